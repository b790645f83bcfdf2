"""The acceptance matrix. The field names are those of the JSON and of a saved report, so they never change."""

import datetime
from collections import Counter
from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec.structs import replace

from rfckit.dependencies import Dependencies
from rfckit.examples.results import Against, DeviceInfo, Status
from rfckit.saved.formats import SavedFormat

# What was held to the laws: the reference implementation, a definition found in the RFC's design, or the installed API.
Tested = Literal["reference", "design", "shipped"]
Mark = Literal["passed", "failed", "known", "skipped"]


class LawFault(msgspec.Struct, frozen=True):
    """One cause of a failure."""

    reason: str  # the smallest input, what was expected and what came
    reproducer: str | None = None  # a script that exits with an error while the fault stands


class NamedCase(msgspec.Struct, frozen=True):
    """A case that passed, as statements that assert. They need `np` and the framework."""

    name: str
    code: str


class LawResult(msgspec.Struct, frozen=True, omit_defaults=True):
    """One cell: an API, a law and a device."""

    path: str  # of the RFC, from the working directory, with `/`; or what `--module` was given
    api: str
    law: str
    device: str
    status: Status
    cases: int
    reason: str | None  # the first fault, why it was skipped, or what a pass left out
    reproducer: str | None
    tested: Tested
    line: int = 0  # where the RFC names the API; 0 for `--module`
    note: str = ""  # why `tested` is not what was asked for
    known: str = ""  # the stated reason for a known failure, whose status is "skipped"
    other_faults: tuple[LawFault, ...] = ()
    kept: tuple[NamedCase, ...] = ()
    digest: str = ""  # `Target.digest` when it ran
    dependencies: Dependencies = Dependencies()

    @property
    def mark(self) -> Mark:
        return "known" if self.known else self.status

    @property
    def faults(self) -> tuple[LawFault, ...]:
        """Every cause of a failure, known or not."""
        is_faulty = self.mark in ("failed", "known")
        return (LawFault(self.reason or "", self.reproducer), *self.other_faults) if is_faulty else ()


class VerifyReport(msgspec.Struct, frozen=True):
    results: tuple[LawResult, ...] = ()
    devices: tuple[DeviceInfo, ...] = ()
    against: Against = "reference"
    seed: int = 0
    date: datetime.date | None = None
    errors: tuple[str, ...] = ()  # documents and modules that could not be read

    @property
    def failed(self) -> bool:
        return any(result.status == "failed" for result in self.results)

    @property
    def laws(self) -> list[str]:
        return list(dict.fromkeys(result.law for result in self.results))

    def marks(self) -> Counter[Mark]:
        return Counter(result.mark for result in self.results)

    def rows(self) -> list[list[LawResult]]:
        """For each API of each RFC on each device, its results in the order of the laws."""
        rows: dict[tuple[str, str, str], list[LawResult]] = {}
        for result in self.results:
            rows.setdefault((result.path, result.api, result.device), []).append(result)
        return list(rows.values())

    def with_paths(self, convert: Callable[[str], str]) -> "VerifyReport":
        """With `convert` applied to each RFC's path."""
        results = (replace(each, path=convert(each.path)) if each.line else each for each in self.results)
        return replace(self, results=tuple(results))


VERIFY_REPORT = SavedFormat(VerifyReport, "rfckit-verify", "a verify report", "rfckit verify --save")
