"""`--update`: writes what an example printed in place of what it expected, where the two differed."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from rfckit.documents.source import Edit, Source, Span, display_path
from rfckit.errors import RfckitError
from rfckit.examples.directives import Malformed
from rfckit.examples.files import examples_in
from rfckit.examples.judge import ExampleVerdict
from rfckit.examples.mismatch import Mismatch
from rfckit.examples.model import Example
from rfckit.examples.steps import read_program
from rfckit.project import Project
from rfckit.saved.writing import replace_source

Run = Callable[[Sequence[Example]], list[list[ExampleVerdict]]]

_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_HEADER = re.compile(r"^Traceback \(most recent call last\):$", re.MULTILINE)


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
        rewritten |= {index: now[each.index] for index, each in enumerate(examples) if each.source.path == path}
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
        if not mismatches:
            continue
        edits[index] = [edit_for(example, mismatch) for mismatch in mismatches]
        if any(verdict.result.status == "passed" for verdict in row):
            refusals[index] = "it passes on another device"
        elif trial := _tried_out(example, edits[index], project):
            trials[index] = trial
        else:
            refusals[index] = "this output cannot be written here as it is"
    for index, row in zip(trials, run(list(trials.values())), strict=True):
        if any(verdict.mismatches for verdict in row):
            refusals[index] = "its output changes between runs or devices; set a seed, or write `...` for what varies"
    return {index: edits[index] for index in edits if index not in refusals}, refusals


def edit_for(example: Example, mismatch: Mismatch) -> Edit:
    """Replaces the lines of the expected output. The new ones take the prefix of their prompt."""
    source, step = example.source, mismatch.step
    prompt = source[source.line_span(step.line)]
    lead = prompt[: prompt.rfind(">>>", 0, len(prompt) - len(step.code.partition("\n")[0].strip()))]
    # `> >>> x` has the prefix `> `. A bullet before a prompt becomes spaces, and a docstring's quotes become nothing.
    prefix = re.sub(r"[^\s>]", " ", re.sub(r"""\w*["']+""", "", lead))
    end = list(example.code.lines())[step.want_rows[-1]].span.end
    start = source.line_span(example.top_line + step.want_rows[0] - 1).end
    got = _HEADER.sub(lambda header: f"{header[0]}\n  ...", mismatch.got, count=1)
    # A blank line would end the output, and comparing ignores it.
    return Edit(Span(start, end), "".join(f"\n{prefix}{row.rstrip()}" for row in got.split("\n") if row.strip()))


def _tried_out(example: Example, edits: list[Edit], project: Project) -> Example | None:
    """The example as it would be read after the edits, unless they would change more than its expected output."""
    if not example.editable or any(_UNWRITABLE.search(edit.text) for edit in edits):
        return None
    try:
        before = _own_examples(example.source, project)
        after = _own_examples(example.source.edited(edits), project)
        others = [[each.code.text for each in side if each.index != example.index] for side in (before, after)]
        if len(before) != len(after) or others[0] != others[1]:
            return None
        trial = replace(after[example.index], context=example.context)
        return trial if trial.editable and _outline(trial) == _outline(example) else None
    except (RfckitError, Malformed):
        return None


def _outline(example: Example) -> list[tuple[str, str]]:
    return [(step.code, step.after_blank) for step in read_program(example).steps]


def _own_examples(source: Source, project: Project) -> list[Example]:
    return [example for example in examples_in(source, project) if example.source.path == source.path]


def _with_refusal(verdict: ExampleVerdict, refusal: str) -> ExampleVerdict:
    if not verdict.mismatches:
        return verdict
    detail = f"{verdict.result.detail}\nNot updated: {refusal}."
    return verdict._replace(result=msgspec.structs.replace(verdict.result, detail=detail))
