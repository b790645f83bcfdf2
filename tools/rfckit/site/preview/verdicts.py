"""The saved results that a change may have brought about: those for new or edited code, or code that uses it."""

from collections.abc import Iterator
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.examples.collect import examples_of
from rfckit.gate.sides import Sides
from rfckit.site.evidence.reports import Reports


class NewVerdict(NamedTuple):
    status: str
    line: int  # of the example; 0 for a law
    subject: str  # the API and the law, or nothing for an example
    device: str
    reason: str
    anchor: str  # of the evidence on the RFC's page


def new_verdicts(sides: Sides, old: Analysis | None, new: Analysis, reports: Reports) -> list[NewVerdict]:
    """Failures first."""
    verdicts = [*_examples(sides, old, new, reports)]
    return sorted(verdicts, key=lambda verdict: verdict.status != "failed")


def _examples(sides: Sides, old: Analysis | None, new: Analysis, reports: Reports) -> Iterator[NewVerdict]:
    known = {example.digest for example in examples_of(old)} if old and not sides.changed_settings else set()
    for example in (each for each in examples_of(new) if not each.skip):
        line = new.source.position(example.span.start).line
        for result in (each for report in reports.examples for each in report.results_for(example)):
            if example.digest not in known or sides.change.touches(result.dependencies, new.project.root):
                stale = result.is_stale(example, new.project)
                status, reason = ("stale", "") if stale else (result.status, result.reason or "")
                yield NewVerdict(status, line, "", result.device, reason, f"rfckit:example-{line}")
