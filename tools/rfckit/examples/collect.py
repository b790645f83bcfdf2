"""Finds a document's examples, without running or importing anything."""

from dataclasses import replace
from typing import Literal

from rfckit.analysis.code.languages import PYTHON_LANGUAGES
from rfckit.analysis.code.traits import is_session, other_framework, uses_package, why_sketch
from rfckit.analysis.metadata import reference_path
from rfckit.analysis.model import Proposal
from rfckit.documents.model import Code, Document
from rfckit.documents.source import Source
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.examples.markers import marked_blocks
from rfckit.examples.model import Context, Example, Implementation
from rfckit.profiles import Profile

_OURS = frozenset({"run", "continue", "reference"})


def find_examples(document: Document, proposal: Proposal, profile: Profile, tree: Tree) -> list[Example]:
    """Every block of Python, in order. One that should not run has the reason in `skip`."""
    blocks = [(code, markers) for code, markers in marked_blocks(document) if _is_python(code, markers, profile)]
    context = context_of(document, proposal, tree)
    examples: list[Example] = []
    for index, (code, markers) in enumerate(blocks):
        skip = _why_skipped(code, markers, proposal, profile)
        previous = examples[-1] if examples and "continue" in markers else None
        if previous and previous.skip and not skip:
            skip = "continues a block that is skipped"
        example = Example(document.source, code.span, code.body, _kind(code, markers), index, skip)
        examples.append(replace(example, context=context, continues=previous))
    return examples


def context_of(document: Document, proposal: Proposal, tree: Tree) -> Context:
    implementations = _reference_file(document, proposal, tree) + tuple(
        Implementation(document.source, code.body, _names(markers["reference"]))
        for code, markers in marked_blocks(document)
        if "reference" in markers and "skip" not in markers
    )
    proposed = dict.fromkeys([*proposal.names, *(name for each in implementations for name in each.names)])
    return Context(tuple(proposed), implementations, (document.source.path.parent,) if implementations else ())


def _is_python(code: Code, markers: dict[str, str], profile: Profile) -> bool:
    text = code.body.text
    if not text.strip():
        return False
    if code.language in PYTHON_LANGUAGES or not _OURS.isdisjoint(markers) or text.lstrip().startswith(">>> "):
        return True
    return not code.language and uses_package(text, profile) and not why_sketch(text, profile)


def _kind(code: Code, markers: dict[str, str]) -> Literal["session", "script", "reference"]:
    if "reference" in markers:
        return "reference"
    return "session" if is_session(code.body.text) else "script"


def _why_skipped(code: Code, markers: dict[str, str], proposal: Proposal, profile: Profile) -> str:
    text = code.body.text
    if "skip" in markers:
        return f"marked skip: {markers['skip']}" if markers["skip"] else "marked skip"
    if not _OURS.isdisjoint(markers):
        return ""
    if framework := other_framework(text, profile):
        return f"quotes another framework: {framework}"
    if proposal.quotes(code.body.span.start) and not uses_package(text, profile):
        return "quotes another framework"
    return "" if is_session(text) else why_sketch(text, profile)


def _names(argument: str) -> tuple[str, ...]:
    words = argument.replace(",", " ").replace("，", " ").replace("`", " ").split()
    return tuple(word for word in words if "." in word and all(part.isidentifier() for part in word.split(".")))


def _reference_file(document: Document, proposal: Proposal, tree: Tree) -> tuple[Implementation, ...]:
    path = reference_path(document, proposal.metadata)
    if path is None:
        return ()
    try:
        return (Implementation(tree.read(path)),)
    except RfckitError as error:
        return (Implementation(Source(path, ""), problem=str(error)),)
