"""Puts saved results under the code blocks that they came from."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.bench.cases import Case, find_cases
from rfckit.bench.results import BenchReport, CaseResult
from rfckit.errors import RfckitError
from rfckit.examples.collect import examples_of
from rfckit.examples.model import Example
from rfckit.examples.results import DeviceInfo, Result
from rfckit.project import Project
from rfckit.site.evidence.reports import Reports
from rfckit.site.templating import render


class ShownResult(NamedTuple):
    result: Result
    stale: bool
    shipped: bool  # run on the released package, not on the reference implementation
    device: DeviceInfo | None

    @property
    def status(self) -> str:
        return "stale" if self.stale else self.result.status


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

    examples: dict[str, Counter[str]]  # statuses by device
    cases: Counter[str]


def runs_of(analysis: Analysis, reports: Reports) -> tuple[Runs, dict[int, str]]:
    """The totals of the saved results, and the HTML to show under each code block, by the block's first line."""
    runs, source = Runs(defaultdict(Counter), Counter()), analysis.source
    beside: dict[int, str] = {}
    for example in examples_of(analysis) if reports.examples else ():
        if not example.skip and (outcomes := list(_outcomes(example, reports, analysis.project))):
            for outcome in outcomes:
                device = outcome.result.device + (", as released" if outcome.shipped else "")
                runs.examples[device][outcome.status] += 1
            markup = render("example.html", outcomes=outcomes, plots=_plots(outcomes), first=not beside)
            beside[source.position(example.span.start).line] = markup
    for line, cases in _cases_by_line(analysis, reports).items():
        measured = [each for case in cases for each in _measured(case, reports)]
        missing = [case.name for case in cases if all(each.result.name != case.name for each in measured)]
        beside[line] = render("bench.html", measured=measured, missing=missing, first=not runs.cases)
        runs.cases.update([*map(_verdict, measured), *("not measured" for _ in missing)])
    return runs, beside


def _outcomes(example: Example, reports: Reports, project: Project) -> Iterator[ShownResult]:
    for report in reports.examples:
        devices = {device.name: device for device in report.devices}
        for result in report.results_for(example):
            stale = result.is_stale(example, project)
            yield ShownResult(result, stale, report.against == "shipped", devices.get(result.device))


def _plots(outcomes: list[ShownResult]) -> list[tuple[str, ShownResult]]:
    """The plots of one run, in base64. Every device draws the same, so a current run is preferred to a stale one."""
    drawn = sorted((each for each in outcomes if each.result.plots), key=lambda each: (each.stale, each.shipped))
    return [(base64.b64encode(plot).decode(), each) for each in drawn[:1] for plot in each.result.plots]


def _cases_by_line(analysis: Analysis, reports: Reports) -> dict[int, list[Case]]:
    by_line: dict[int, list[Case]] = defaultdict(list)
    try:
        for case in find_cases(analysis) if reports.benches else ():
            by_line[case.line].append(case)
    except RfckitError:
        return {}  # no result is for a declaration that cannot run; `rfckit bench` says what is wrong with it
    return by_line


def _measured(case: Case, reports: Reports) -> Iterator[Measured]:
    for report in reports.benches:
        yield from (Measured(each, case.outdates(each), report) for each in report.cases if each.name == case.name)


def _verdict(measured: Measured) -> str:
    failed = any(each.status == "failed" for each in measured.result.measurements)
    return "stale" if measured.stale else "failed" if failed else "measured"
