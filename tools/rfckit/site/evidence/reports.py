"""Saved reports, sorted by the RFC that each result is for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from rfckit.bench.results import BENCH_REPORT, BenchReport
from rfckit.documents.source import display_path
from rfckit.examples import saved as saved_examples
from rfckit.examples.results import DeviceInfo, ExampleReport
from rfckit.grouping import grouped
from rfckit.verify import saved as saved_verify
from rfckit.verify.results import VerifyReport


class Release(NamedTuple):
    """The package that the site's statuses are about."""

    package: str
    version: str

    def __str__(self) -> str:
        return f"{self.package} {self.version}"

    def ran_on(self, device: DeviceInfo | None) -> bool:
        """False if a result from `device` is known to be of another version, and so says nothing of this one."""
        versions = {each.partition("+")[0] for each in (self.version, device.version)} if device else set()
        return device is None or device.framework != self.package or len(versions) == 1


class Reports(NamedTuple):
    """One RFC's share of each report. Reports are not merged: one may be stale where another is not."""

    examples: list[ExampleReport]
    benches: list[BenchReport]
    verifies: list[VerifyReport]

    def files(self, root: Path) -> list[Path]:
        """The files that the results depended on. A change to one may make a result stale."""
        records = [result.dependencies for report in self.examples for result in report.results]
        records += [case.dependencies for report in self.benches for case in report.cases]
        records += [result.dependencies for report in self.verifies for result in report.results]
        return [root / name for record in records for name in record.files]


def load_reports(files: Mapping[str, Sequence[Path]], root: Path) -> dict[str, Reports]:
    """Each RFC's share of the `files` of each command, by its path from the working directory, or a module's name."""
    shares: dict[str, Reports] = defaultdict(lambda: Reports([], [], []))
    for report in (saved_examples.load_report(file, root) for file in files["doctest"]):
        for path, results in grouped((result.path, result) for result in report.results).items():
            shares[path].examples.append(replace(report, results=tuple(results)))
    for bench in map(BENCH_REPORT.load, files["bench"]):
        for path, cases in grouped((case.path, case) for case in bench.cases).items():
            shares[display_path(root / path)].benches.append(replace(bench, cases=tuple(cases)))
    for laws in (saved_verify.load_report(file, root) for file in files["verify"]):
        for path, cells in grouped((cell.path, cell) for cell in laws.results).items():
            shares[path].verifies.append(replace(laws, results=tuple(cells)))
    return dict(shares)
