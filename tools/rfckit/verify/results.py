"""The acceptance matrix. The field names are those of the JSON and of a saved report, so they never change."""

import datetime
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from rfckit.dependencies import Dependencies
from rfckit.examples.results import Against, DeviceInfo, Status
from rfckit.grouping import grouped
from rfckit.language import Text
from rfckit.reasons import Reason
from rfckit.saved.formats import SavedFormat
from rfckit.verify.model import Difference, KeptCase
from rfckit.verify.pairings import Comparison

# What was held to the laws: the reference implementation, a definition found in the RFC's design, or the installed API.
Tested = Literal["reference", "design", "shipped"]
Mark = Literal["passed", "failed", "known", "skipped", "error"]


class LawFault(msgspec.Struct, frozen=True, omit_defaults=True):
    """One cause of a failure, or one remark."""

    reason: str  # in English: the smallest input, what was expected and what came
    reproducer: str | None  # a script that exits with an error while the fault stands
    why: Reason | None = None  # `reason` as a value. Reports of the first release lack this field and those after it
    cause: str = ""  # the same for any input that shows this fault
    on_invalid_input: bool = False
    lines: tuple[int, ...] = ()  # of `--cases`, that show it


class LawResult(msgspec.Struct, frozen=True, omit_defaults=True):
    """One cell: an API, a law and a device. Its first fault is spread over its own fields."""

    path: str  # of the RFC, from the working directory, with `/`; or what `--module` was given
    api: str
    law: str
    device: str
    status: Status
    cases: int  # that were judged
    reason: str | None  # in English: the first fault, why it was skipped, or what a pass left out
    reproducer: str | None
    tested: Tested
    line: int = 0  # where the RFC names the API; 0 for `--module`
    note: str = ""  # why `tested` is not what was asked for
    known: str = ""  # the stated reason for a known failure, whose status is "skipped"
    other_faults: tuple[LawFault, ...] = ()
    kept: tuple[KeptCase, ...] = ()
    digest: str = ""  # `Target.digest` when it ran
    dependencies: Dependencies = Dependencies()
    discarded: int = 0  # cases that could not be judged
    remarks: tuple[LawFault, ...] = ()
    why: Reason | None = None  # `reason` as a value
    why_note: Reason | None = None  # `note` as a value
    cause: str = ""
    on_invalid_input: bool = False
    lines: tuple[int, ...] = ()
    error: Reason | None = None  # of rfckit's own, or of a plug-in's
    counterpart: str = ""  # the dotted name of the API that it was compared with
    comparison: Comparison | None = None  # only in the cell of the law `counterpart`
    mended: tuple[LawFault, ...] = ()  # the faults of a baseline that it no longer has
    held_cases: str = ""  # their digests, for `oracle` and `counterpart`: the gate sees which inputs are newly refused
    discarded_cases: str = ""
    differences: tuple[Difference, ...] = ()  # from the branch's code, in the gate's run of the base; never saved

    @property
    def mark(self) -> Mark:
        return "known" if self.known else "error" if self.error and self.status != "failed" else self.status

    @property
    def faults(self) -> tuple[LawFault, ...]:
        """Every cause of a failure, known or not."""
        first = LawFault(self.reason or "", self.reproducer, self.why, self.cause, self.on_invalid_input, self.lines)
        return (first, *self.other_faults) if self.mark in ("failed", "known") else ()

    @property
    def has_judged(self) -> bool:
        return self.mark in ("passed", "failed", "known") or bool(self.remarks)

    def with_faults(self, faults: Sequence[LawFault]) -> "LawResult":
        """A failure for these causes, of which there must be one."""
        return replace(self, status="failed", other_faults=tuple(faults[1:]), **msgspec.structs.asdict(faults[0]))


class VerifyReport(msgspec.Struct, frozen=True):
    results: tuple[LawResult, ...] = ()
    devices: tuple[DeviceInfo, ...] = ()
    against: Against = "reference"
    seed: int = 0
    date: datetime.date | None = None
    errors: tuple[str, ...] = ()  # documents and modules that could not be read, and our own errors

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
        return list(grouped(((cell.path, cell.api, cell.device), cell) for cell in self.results).values())

    def with_paths(self, convert: Callable[[str], str]) -> "VerifyReport":
        """With `convert` applied to each RFC's path."""
        results = (replace(result, path=convert(result.path)) if result.line else result for result in self.results)
        return replace(self, results=tuple(results))


VERIFY_REPORT = SavedFormat(VerifyReport, "rfckit-verify", Text("a verify report", "检验报告"), "rfckit verify --save")
