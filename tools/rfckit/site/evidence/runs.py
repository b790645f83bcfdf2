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
from rfckit.site.entry import ShippedFailure
from rfckit.site.evidence.reports import Release, Reports
from rfckit.site.templating import render


class ShownResult(NamedTuple):
    result: Result
    stale: bool
    ran_on: str  # "reference", "shipped", or "" if the RFC has neither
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

    examples: dict[tuple[str, str], Counter[str]]  # statuses by what they ran on, and on which device
    cases: Counter[str]
    failures: list[ShippedFailure]


def runs_of(analysis: Analysis, reports: Reports, release: Release | None) -> tuple[Runs, dict[int, str]]:
    """The totals of the saved results, and the HTML to show under each code block, by the block's first line.

    `release` is None if the package has nothing that the RFC proposes.
    """
    runs, language = Runs(defaultdict(Counter), Counter(), []), analysis.project.settings.site.language
    beside: dict[int, str] = {}
    for example in examples_of(analysis) if reports.examples else ():
        if not example.skip and (outcomes := list(_outcomes(example, reports, analysis, release is not None))):
            line = analysis.source.position(example.span.start).line
            for outcome in outcomes:
                result = outcome.result
                runs.examples[outcome.ran_on, result.device][outcome.status] += 1
                if (
                    (outcome.ran_on, outcome.status) == ("shipped", "failed")
                    and release
                    and release.ran_on(outcome.device)
                ):
                    anchor = f"rfckit:example-{line}"
                    runs.failures.append(ShippedFailure("", "", line, result.device, result.reason or "", anchor))
            values = {"outcomes": outcomes, "plots": _plots(outcomes), "line": line, "first": not beside}
            beside[line] = render("example.html", language, **values)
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
