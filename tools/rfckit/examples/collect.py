"""Finds a document's examples, without running or importing anything."""

from collections.abc import Sequence
from dataclasses import replace

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.code.blocks import CodeBlock
from rfckit.analysis.code.markers import MARKERS
from rfckit.analysis.code.traits import PROMPT, why_sketch
from rfckit.examples.model import Example, ExampleContext, ExampleKind, OutputBlock
from rfckit.examples.notebooks import is_cell, why_cell_is_skipped
from rfckit.examples.pages import groups_of, on_one_page
from rfckit.reasons import Reason, because
from rfckit.settings.doctest import DoctestSettings, Style
from rfckit.spelling import closest

_SPHINX_SCRIPTS = ("testcode", "testsetup", "testcleanup")


def examples_of(analysis: Analysis) -> list[Example]:
    """Every block that looks like Python or holds a prompt, in order. If it will not run, `skip` has the reason."""
    settings = analysis.project.settings.doctest
    context, style, last_cell = ExampleContext(analysis.implementation), settings.style, None
    outputs = _outputs(analysis.code_blocks)
    paired = {output for found in outputs.values() for output in found}
    examples: list[Example] = []
    for block in analysis.code_blocks:
        if block in paired or (block.role == "other" and block.directive.name != "testoutput"):
            continue
        skip = _why_skipped(block, settings, has_output=block in outputs, in_proposal=bool(analysis.proposal.names))
        previous = examples[-1] if examples and "continue" in block.markers and style == "default" else None
        if previous and previous.skip and not skip:
            skip = because("continues-skipped")
        example = Example(analysis.source, block.code.span, block.code.body, _kind(block, style), len(examples), skip)
        expected = tuple(OutputBlock(output.code.body, output.directive) for output in outputs.get(block, ()))
        example = replace(example, context=context, continues=previous, directive=block.directive, outputs=expected)
        if style == "default" and is_cell(block.directive) and block.is_python and "skip" not in block.markers:
            example = replace(example, skip=why_cell_is_skipped(example, last_cell), continues=None)
            last_cell = last_cell if example.skip == because("cell-not-executed") else example
        examples.append(replace(example, problem=_misspelt_marker(block)))
    return on_one_page(examples, style)


def _outputs(blocks: Sequence[CodeBlock]) -> dict[CodeBlock, list[CodeBlock]]:
    """The `testoutput` blocks of each `testcode`. As in Sphinx, an output belongs to its group's last test."""
    latest: dict[str, CodeBlock] = {}
    outputs: dict[CodeBlock, list[CodeBlock]] = {}
    for block in blocks:
        groups = groups_of(block.directive)
        if block.directive.name in ("testcode", "doctest"):
            latest |= dict.fromkeys([*groups, *(latest if "*" in groups else ())], block)
        elif block.directive.name == "testoutput":
            tests = latest.values() if "*" in groups else (latest.get(name, latest.get("*")) for name in groups)
            for test in {test for test in tests if test and test.directive.name == "testcode"}:
                outputs.setdefault(test, []).append(block)
    return outputs


def _kind(block: CodeBlock, style: Style) -> ExampleKind:
    if block.role == "implementation":
        return "implementation"
    if style == "sphinx" and block.directive.name in _SPHINX_SCRIPTS:
        return "script"
    return "session" if block.role == "session" or (style != "default" and _is_prompted(block)) else "script"


def _is_prompted(block: CodeBlock) -> bool:
    return bool(PROMPT.search(block.code.body.text)) and block.directive.name != "testcode"


def _why_skipped(block: CodeBlock, settings: DoctestSettings, *, has_output: bool, in_proposal: bool) -> Reason | None:
    if "skip" in block.markers:
        why = block.markers["skip"]
        return because("marked-skip-because", why=why) if why else because("marked-skip")
    if block.is_marked_to_run or has_output:
        return None
    if block.directive.name == "testoutput":
        return because("output-without-test")
    if block.why_quotation and (settings.style == "default" or in_proposal):
        return block.why_quotation
    return _why_style_skips(block, settings.style, settings.setup)


def _why_style_skips(block: CodeBlock, style: Style, setup: str) -> Reason | None:
    directive = block.directive.name
    if style == "scipy":
        return None if _is_prompted(block) or block.role == "session" else because("not-a-session")
    if block.placement != "block":
        return because("in-a-comment") if block.placement == "comment" else because("outside-a-block")
    if style == "sphinx":
        is_test = directive in ("doctest", *_SPHINX_SCRIPTS) or _is_doctest_block(block)
        return None if is_test else because("not-a-sphinx-test")
    if directive in ("testsetup", "testcleanup"):
        return because("needs-sphinx-style", directive=directive)
    if setup and block.role == "sketch" and block.is_python:
        return why_sketch(block.code.body.text, block.profile, setup)
    return block.why_sketch if block.role == "sketch" else None


def _is_doctest_block(block: CodeBlock) -> bool:
    """Whether it is a paragraph of reST that starts with a prompt."""
    return block.code.language == "pycon" and not block.code.fence and not block.directive.name


def _misspelt_marker(block: CodeBlock) -> Reason | None:
    """Reports only a word that resembles one of our markers, since a plug-in may have markers of its own."""
    for word in sorted(block.markers.keys() - MARKERS):
        anagrams = (marker for marker in MARKERS if sorted(marker) == sorted(word))
        if meant := closest(word, MARKERS) or next(anagrams, None):
            return because("unknown-marker", marker=word, meant=meant)
    return None
