"""Saved reports, sorted by the RFC that each result is for."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from rfckit.bench import saved as saved_bench
from rfckit.bench.results import BenchReport, CaseResult
from rfckit.documents.source import display_path
from rfckit.examples import saved as saved_examples
from rfckit.examples.results import Report, Result


class Reports(NamedTuple):
    """One RFC's share of each report. Reports are not merged: one may be stale where another is not."""

    examples: list[Report]
    benches: list[BenchReport]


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
        bench = saved_bench.load_report(file)
        cases: dict[str, list[CaseResult]] = defaultdict(list)
        for case in bench.cases:
            cases[display_path(root / case.path)].append(case)
        for path, measured in cases.items():
            shares[path].benches.append(replace(bench, cases=tuple(measured)))
    return dict(shares)
