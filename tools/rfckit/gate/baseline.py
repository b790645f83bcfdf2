"""Reads the reports that `--baseline` names, which stand in for runs in the base."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from rfckit.errors import RfckitError
from rfckit.examples import saved as examples
from rfckit.examples.results import Result
from rfckit.gate.sides import Sides
from rfckit.verify import saved as laws
from rfckit.verify.results import LawResult


class Baseline(NamedTuple):
    """None where no report of that kind was given."""

    examples: list[Result] | None = None
    laws: list[LawResult] | None = None


def read_baseline(sides: Sides, files: Iterable[Path]) -> Baseline:
    """A report that the change edits is read as the base has it, or the change could excuse itself."""
    found, change, root = Baseline(), sides.change, sides.project.root
    for file in files:
        is_edited = change.locate(file) in change.modified
        with change.base_file(change.locate(file)) if is_edited else nullcontext(file) as source:
            try:
                found = found._replace(examples=[*(found.examples or ()), *examples.load_report(source, root).results])
            except RfckitError:  # then the error is that of the other kind
                found = found._replace(laws=[*(found.laws or ()), *laws.load_report(source, root).results])
    return found
