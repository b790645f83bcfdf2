"""`--update`: replaces an example's expected output with its actual output, where the two differ."""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.examples.judge import ExampleVerdict
from rfckit.examples.model import Example
from rfckit.examples.rereading import EditedFile, Rewrite, own_examples, plan_rewrite
from rfckit.examples.rewriting import CANNOT_WRITE, NotUpdated
from rfckit.project import Project
from rfckit.reasons import Reason, because
from rfckit.reports.words import words
from rfckit.saved.writing import replace_source

_Verdicts = list[list[ExampleVerdict]]  # for each example, on each device
Run = Callable[[Sequence[Example]], _Verdicts]


def update_examples(
    examples: Sequence[Example], verdicts: _Verdicts, run: Run, project: Project, errors: list[str]
) -> _Verdicts:
    """The verdicts after the update. A file that cannot be written is added to `errors`."""
    by_file, refusals = _planned(examples, verdicts, project)
    refusals |= _refusals_after_trial(by_file, run, project)
    updated: dict[Path, list[Example]] = {}
    for path, planned in by_file.items():
        if not (rewrites := [rewrite for position, rewrite in planned.items() if position not in refusals]):
            continue
        old = rewrites[0].example.source
        new = old.edited(edit for rewrite in rewrites for edit in rewrite.edits)
        try:
            replace_source(old, new)
        except RfckitError as error:
            errors.append(str(error))
            continue
        code = "updated-example" if len(rewrites) == 1 else "updated-examples"
        print(
            "rfckit:", words(because(code, count=len(rewrites), file=display_path(path))).localized(), file=sys.stderr
        )
        updated[path] = own_examples(new, project)
    moved = {
        position: updated[example.source.path][example.index]
        for position, example in enumerate(examples)
        if example.source.path in updated and not example.name
    }
    rows = dict(enumerate(verdicts)) | dict(zip(moved, run(list(moved.values())), strict=True))
    return [[_with_refusal(verdict, refusals.get(position)) for verdict in row] for position, row in rows.items()]


def _planned(
    examples: Sequence[Example], verdicts: _Verdicts, project: Project
) -> tuple[dict[Path, dict[int, Rewrite]], dict[int, Reason]]:
    """The rewrites of each file, and why other examples get none. Both are by the position in `examples`."""
    by_file: dict[Path, dict[int, Rewrite]] = defaultdict(dict)
    refusals = {}
    for position, (example, row) in enumerate(zip(examples, verdicts, strict=True)):
        mismatches = next((verdict.mismatches for verdict in row if verdict.mismatches), ())
        if mismatches and any(verdict.result.status == "passed" for verdict in row):
            refusals[position] = because("update-passes-elsewhere")
        elif mismatches:
            try:
                by_file[example.source.path][position] = plan_rewrite(example, mismatches, project)
            except NotUpdated as refusal:
                refusals[position] = refusal.reason
    return by_file, refusals


def _refusals_after_trial(by_file: dict[Path, dict[int, Rewrite]], run: Run, project: Project) -> dict[int, Reason]:
    """Parses and runs each rewrite before it is saved. The new text gives a new seed, so random output is refused."""
    trials: dict[int, Example] = {}
    for rewrites in by_file.values():
        trials |= EditedFile(next(iter(rewrites.values())).example.source, project).read_again(rewrites)
    refusals = {position: CANNOT_WRITE for rewrites in by_file.values() for position in rewrites.keys() - trials.keys()}
    for position, row in zip(trials, run(list(trials.values())), strict=True):
        if any(verdict.mismatches for verdict in row):
            refusals[position] = because("update-varies")
    return refusals


def _with_refusal(verdict: ExampleVerdict, refusal: Reason | None) -> ExampleVerdict:
    if refusal and verdict.mismatches:
        return verdict._replace(result=verdict.result.with_notes(because("not-updated", why=refusal)))
    return verdict
