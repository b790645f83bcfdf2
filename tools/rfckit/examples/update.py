"""`--update`: writes what an example printed in place of what it expected, where the two differed."""

import ast
import codecs
import contextlib
import io
import sys
import tokenize
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from rfckit.analysis.python import parse_python
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.model import Code
from rfckit.documents.read import kind_of, read_document
from rfckit.documents.source import Edit, Source, Span, display_path
from rfckit.errors import RfckitError
from rfckit.examples.directives import Malformed
from rfckit.examples.files import examples_in
from rfckit.examples.judge import ExampleVerdict
from rfckit.examples.mismatch import Mismatch
from rfckit.examples.model import Example
from rfckit.examples.rewriting import CANNOT_WRITE, NotUpdated, edit_for, new_rows
from rfckit.examples.steps import read_program
from rfckit.project import Project
from rfckit.saved.writing import replace_source
from rfckit.settings.doctest import Style

Run = Callable[[Sequence[Example]], list[list[ExampleVerdict]]]


def update_examples(
    examples: Sequence[Example], verdicts: list[list[ExampleVerdict]], run: Run, project: Project, errors: list[str]
) -> list[list[ExampleVerdict]]:
    """The verdicts after the update. A file that cannot be written is added to `errors`."""
    edits, refusals = _verified_edits(examples, verdicts, run, project)
    by_file: dict[Path, list[int]] = defaultdict(list)
    for index in edits:
        by_file[examples[index].source.path].append(index)
    rewritten: dict[int, Example] = {}
    for path, indexes in by_file.items():
        old = examples[indexes[0]].source
        new = old.edited(edit for index in indexes for edit in edits[index])
        try:
            replace_source(old, new)
        except RfckitError as error:
            errors.append(str(error))
            continue
        print(
            f"rfckit: updated {len(indexes)} example{'s' * (len(indexes) > 1)} in {display_path(path)}", file=sys.stderr
        )
        now = _own_examples(new, project)
        rewritten |= {
            index: now[each.index] for index, each in enumerate(examples) if each.source.path == path and not each.name
        }
    verdicts = list(verdicts)
    for index, row in zip(rewritten, run(list(rewritten.values())), strict=True):  # their lines have moved
        verdicts[index] = row
    for index, refusal in refusals.items():
        verdicts[index] = [_with_refusal(verdict, refusal) for verdict in verdicts[index]]
    return verdicts


def _verified_edits(
    examples: Sequence[Example], verdicts: list[list[ExampleVerdict]], run: Run, project: Project
) -> tuple[dict[int, list[Edit]], dict[int, str]]:
    """Nothing is written until it has been tried. New text means a new random seed, so luck shows here."""
    edits, refusals, trials = {}, {}, {}
    for index, (example, row) in enumerate(zip(examples, verdicts, strict=True)):
        mismatches = next((verdict.mismatches for verdict in row if verdict.mismatches), ())
        if mismatches and any(verdict.result.status == "passed" for verdict in row):
            refusals[index] = "it passes on another device"
        elif mismatches:
            try:
                edits[index], trials[index] = _rewritten(example, mismatches, project)
            except NotUpdated as refusal:
                refusals[index] = str(refusal)
    for index, row in zip(trials, run(list(trials.values())), strict=True):
        if any(verdict.mismatches for verdict in row):
            refusals[index] = "its output changes between runs or devices; set a seed, or write `...` for what varies"
    return {index: edits[index] for index in edits if index not in refusals}, refusals


def _rewritten(example: Example, mismatches: Sequence[Mismatch], project: Project) -> tuple[list[Edit], Example]:
    """The edits, and the example as it is read after them. Raises `NotUpdated` unless all else reads as before."""
    if not example.editable:
        raise NotUpdated(CANNOT_WRITE)
    source, style = example.source, project.settings.doctest.style
    rows = [new_rows(mismatch, keeps_blank_lines=style != "default") for mismatch in mismatches]
    wants = {mismatch.step.line: "\n".join(each) for mismatch, each in zip(mismatches, rows, strict=True)}
    if not all(want.isascii() for want in wants.values()) and _declares_other_encoding(source):
        raise NotUpdated(CANNOT_WRITE)
    before = _own_examples(source, project)
    for backslash in ("\\", "\\\\"):  # a docstring that is not raw needs the second
        written = ([row.replace("\\", backslash) for row in each] for each in rows)
        edits = [edit_for(source, mismatch, each) for mismatch, each in zip(mismatches, written, strict=True)]
        with contextlib.suppress(RfckitError, Malformed):
            edited = source.edited(edits)
            after = _own_examples(edited, project)
            if len(before) == len(after) and _outline(source) == _outline(edited):
                trial = replace(after[example.index], context=example.context)
                others = [[_texts(each) for each in side if each.index != example.index] for side in (before, after)]
                if others[0] == others[1] and _steps(trial, style, {}) == _steps(example, style, wants):
                    return edits, trial
    raise NotUpdated(CANNOT_WRITE)


def _declares_other_encoding(source: Source) -> bool:
    """Whether Python would read the file as something else than the UTF-8 that we write."""
    if kind_of(source.path) != "python":
        return False
    encoding, _ = tokenize.detect_encoding(io.BytesIO(source.text.encode()).readline)
    return not codecs.lookup(encoding).name.startswith("utf-8")


def _outline(source: Source) -> list[object]:
    """The kinds of a document's blocks and whether its fences are closed, or the shape of a Python file."""
    if kind_of(source.path) != "python":
        blocks = read_document(source).blocks
        return [each.closed if isinstance(each, Code) else type(each) for each in blocks]
    tree = parse_python(excerpt_of(source, Span(0, len(source.text)))).tree
    return [type(node) for node in ast.walk(tree)] if tree else []


def _texts(example: Example) -> list[str]:
    return [example.code.text, *(output.text.text for output in example.outputs)]


def _steps(example: Example, style: Style, wants: dict[int, str]) -> list[tuple[str, list[str], str]]:
    """Each statement with its output and the prose below it. `wants` replaces the output of those at its lines."""
    steps = read_program(example, style).steps
    return [(step.code, wants.get(step.line, step.want or "").split(), step.prose) for step in steps]


def _own_examples(source: Source, project: Project) -> list[Example]:
    return [example for example in examples_in(source, project) if example.source.path == source.path]


def _with_refusal(verdict: ExampleVerdict, refusal: str) -> ExampleVerdict:
    if not verdict.mismatches:
        return verdict
    detail = f"{verdict.result.detail}\nNot updated: {refusal}."
    return verdict._replace(result=msgspec.structs.replace(verdict.result, detail=detail))
