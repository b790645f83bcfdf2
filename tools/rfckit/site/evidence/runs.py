"""Puts saved results under the code blocks that they came from."""

import base64
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.bench.cases import Case, find_cases
from rfckit.bench.results import BenchReport, CaseResult
from rfckit.errors import RfckitError
from rfckit.examples.collect import examples_of
from rfckit.examples.model import Example
from rfckit.examples.results import DeviceInfo, Result
from rfckit.grouping import grouped
from rfckit.site.evidence.reports import Reports
from rfckit.site.evidence.tally import Outcome, Tally, tallies
from rfckit.site.templating import render


class ShownResult(NamedTuple):
    result: Result
    stale: bool
    ran_on: str  # "reference", "shipped", or "" if the RFC has neither
    device: DeviceInfo | None

    @property
    def status(self) -> str:
        return "stale" if self.stale else self.result.status


class ExampleResults(NamedTuple):
    example: Example
    outcomes: list[ShownResult]

    @property
    def line(self) -> int:
        """The first of the example's block."""
        return self.example.source.position(self.example.span.start).line


class Measured(NamedTuple):
    result: CaseResult
    stale: bool
    report: BenchReport

    @property
    def slowest(self) -> float:
        speeds = (speed for each in self.result.measurements for speed in (each.forward, each.backward) if speed)
        return max((speed.total for speed in speeds), default=0.0)


class Runs(NamedTuple):
    """The sums, for the head of the page."""

    examples: dict[str, Tally]  # by what they ran on
    cases: Counter[str]


def example_results(analysis: Analysis, reports: Reports, released: bool) -> list[ExampleResults]:
    """Each example that has a saved result. `released` says whether the package has anything that the RFC proposes."""
    examples = (each for each in examples_of(analysis) if not each.skip) if reports.examples else ()
    found = (ExampleResults(each, list(_outcomes(each, reports, analysis, released))) for each in examples)
    return [each for each in found if each.outcomes]


def runs_of(analysis: Analysis, reports: Reports, examples: Sequence[ExampleResults]) -> tuple[Runs, dict[int, str]]:
    """The totals of the saved results, and the HTML to show under each code block, by the block's first line."""
    shown = ((example.line, outcome) for example in examples for outcome in example.outcomes)
    totals = tallies(Outcome(outcome.ran_on, line, outcome.result.device, outcome.status) for line, outcome in shown)
    runs, language = Runs(totals, Counter()), analysis.project.settings.site.language
    beside: dict[int, str] = {}
    for each in examples:
        values = {"outcomes": each.outcomes, "plots": _plots(each.outcomes), "line": each.line, "first": not beside}
        beside[each.line] = render("example.html", language, **values)
    for line, cases in _cases_by_line(analysis, reports).items():
        measured = [each for case in cases for each in _measured(case, reports)]
        missing = [case.name for case in cases if all(each.result.name != case.name for each in measured)]
        beside[line] = render("bench.html", language, measured=measured, missing=missing, first=not runs.cases)
        runs.cases.update([*map(_verdict, measured), *("not measured" for _ in missing)])
    return runs, beside


def _outcomes(example: Example, reports: Reports, analysis: Analysis, released: bool) -> Iterator[ShownResult]:
    for report in reports.examples:
        devices = {device.name: device for device in report.devices}
        on_reference = report.against == "reference" and analysis.implementation.parts
        ran_on = "reference" if on_reference else "shipped" if released or report.against == "shipped" else ""
        for result in report.results_for(example):
            yield ShownResult(result, result.is_stale(example, analysis.project), ran_on, devices.get(result.device))


def _plots(outcomes: list[ShownResult]) -> list[tuple[str, ShownResult]]:
    """The plots of one run, in base64. Every device draws the same, so a current run is preferred to a stale one."""
    drawn = sorted((each for each in outcomes if each.result.plots), key=lambda each: (each.stale, each.ran_on))
    return [(base64.b64encode(plot).decode(), each) for each in drawn[:1] for plot in each.result.plots]


def _cases_by_line(analysis: Analysis, reports: Reports) -> dict[int, list[Case]]:
    try:
        return grouped((case.line, case) for case in find_cases(analysis)) if reports.benches else {}
    except RfckitError:
        return {}  # no result is for a declaration that cannot run; `rfckit bench` says what is wrong with it


def _measured(case: Case, reports: Reports) -> Iterator[Measured]:
    for report in reports.benches:
        yield from (Measured(each, case.outdates(each), report) for each in report.cases if each.name == case.name)


def _verdict(measured: Measured) -> str:
    failed = any(each.status == "failed" for each in measured.result.measurements)
    return "stale" if measured.stale else "failed" if failed else "measured"
