"""Saved reports, sorted by the RFC that each result is for."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from rfckit.bench.results import BENCH_REPORT, BenchReport, CaseResult
from rfckit.documents.source import display_path
from rfckit.examples import saved as saved_examples
from rfckit.examples.results import ExampleReport, Result


class Reports(NamedTuple):
    """One RFC's share of each report. Reports are not merged: one may be stale where another is not."""

    examples: list[ExampleReport]
    benches: list[BenchReport]

    def files(self, root: Path) -> list[Path]:
        """The files that the results depended on. A change to one may make a result stale."""
        records = [result.dependencies for report in self.examples for result in report.results]
        records += [case.dependencies for report in self.benches for case in report.cases]
        return [root / name for record in records for name in record.files]


def load_reports(doctest_files: Sequence[Path], bench_files: Sequence[Path], root: Path) -> dict[str, Reports]:
    """By the RFC's path from the working directory."""
    shares: dict[str, Reports] = defaultdict(lambda: Reports([], []))
    for file in doctest_files:
        report = saved_examples.load_report(file, root)
        results: dict[str, list[Result]] = defaultdict(list)
        for result in report.results:
            results[result.path].append(result)
        for path, own in results.items():
            shares[path].examples.append(replace(report, results=tuple(own)))
    for file in bench_files:
        bench = BENCH_REPORT.load(file)
        cases: dict[str, list[CaseResult]] = defaultdict(list)
        for case in bench.cases:
            cases[display_path(root / case.path)].append(case)
        for path, measured in cases.items():
            shares[path].benches.append(replace(bench, cases=tuple(measured)))
    return dict(shares)
