"""The saved results that a change may have brought about: those for new or edited code, or code that uses it."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.errors import RfckitError
from rfckit.examples.collect import examples_of
from rfckit.gate.sides import Sides
from rfckit.reports.examples import reason_text
from rfckit.reports.laws import law_title, reason_of
from rfckit.site.evidence.laws import matrices_of
from rfckit.site.evidence.reports import Reports
from rfckit.site.evidence.runs import example_results
from rfckit.verify.targets import targets_of


class NewVerdict(NamedTuple):
    status: str
    line: int  # of the example; 0 for a law
    subject: str  # the API and the law, or nothing for an example
    device: str
    reason: str
    anchor: str  # of the evidence on the RFC's page


def new_verdicts(sides: Sides, old: Analysis | None, new: Analysis, reports: Reports) -> list[NewVerdict]:
    """Failures first."""
    verdicts = [*_examples(sides, old, new, reports), *_laws(sides, old, new, reports)]
    return sorted(verdicts, key=lambda verdict: verdict.status != "failed")


def _examples(sides: Sides, old: Analysis | None, new: Analysis, reports: Reports) -> Iterator[NewVerdict]:
    known = {example.digest for example in examples_of(old)} if old and not sides.changed_settings else set()
    for run in example_results(new, reports, released=False):
        for outcome in run.outcomes:
            result = outcome.result
            if run.example.digest not in known or sides.change.touches(result.dependencies, new.project.root):
                reason = "" if outcome.stale else reason_text(result).in_language(new.project.settings.site.language)
                yield NewVerdict(outcome.status, run.line, "", result.device, reason, f"rfckit:example-{run.line}")


def _laws(sides: Sides, old: Analysis | None, new: Analysis, reports: Reports) -> Iterator[NewVerdict]:
    """One verdict for each failure, and one for all the laws that an API passes on a device."""
    known: set[str] = set()
    language = new.project.settings.site.language
    with contextlib.suppress(RfckitError):  # then the base could not be verified
        known = {target.digest for target in targets_of(old)} if old and reports.verifies else known
    for matrix in matrices_of(new, reports.verifies):
        laws: dict[tuple[str, str], list[str]] = {}
        for cell in matrix.cells:
            result = cell.result
            if result.digest in known and not sides.change.touches(result.dependencies, new.project.root):
                continue
            title = law_title(result.law, language)
            if cell.status in ("failed", "known", "error"):
                reason = result.known or reason_of(result, language).partition("\n")[0]
                anchor = cell.anchor if result.faults else "rfckit:laws"
                yield NewVerdict(cell.status, 0, f"{result.api}: {title}", result.device, reason, anchor)
            elif cell.status != "skipped":
                laws.setdefault((cell.status, result.device), []).append(title)
        for (status, device), names in laws.items():
            yield NewVerdict(status, 0, f"{matrix.api}: {', '.join(names)}", device, "", "rfckit:laws")
