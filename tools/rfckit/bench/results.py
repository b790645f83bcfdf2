"""What a run measured. The field names are those of a saved report, so they never change."""

import datetime
import statistics
from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from rfckit.dependencies import Dependencies
from rfckit.language import Text, counted
from rfckit.reasons import Reason
from rfckit.reports.words import words
from rfckit.saved.formats import SavedFormat

REFERENCE = "reference"

Status = Literal["passed", "failed", "skipped"]


class Speed(msgspec.Struct, frozen=True):
    """As Paddle's operator benchmark states it."""

    repeat: int
    begin: int
    end: int
    total: float  # milliseconds: the mean of the sorted samples from `begin` up to `end`

    @classmethod
    def of(cls, milliseconds: Sequence[float]) -> "Speed":
        repeat = len(milliseconds)
        dropped = 0 if repeat <= 2 else 1 if repeat <= 10 else 5 if repeat <= 20 else 10
        end = repeat - dropped
        return cls(repeat, dropped, end, statistics.fmean(sorted(milliseconds)[dropped:end]))


class Accuracy(msgspec.Struct, frozen=True):
    consistent: bool
    num_outputs: int  # the arrays that were compared, gradients included
    diff: float | None  # the largest absolute difference; None if no finite number states it


class Measurement(msgspec.Struct, frozen=True):
    """One implementation on one case."""

    implementation: str
    framework: str
    status: Status
    version: str = ""
    reason: str = ""  # `causes` in English. A report of the first release has only this
    forward: Speed | None = None
    backward: Speed | None = None  # a forward pass and its backward pass, together
    accuracy: Accuracy | None = None  # against the reference, so the reference has none
    place: str = "cpu"  # where it really ran: NumPy stays on the cpu, whatever the case's device
    causes: tuple[Reason, ...] = ()  # why it failed or was skipped, or what was left out of a pass

    @property
    def diff(self) -> float | None:
        return self.accuracy.diff if self.accuracy else None

    @property
    def reason_text(self) -> Text:
        if not self.causes:
            return Text(self.reason, self.reason)
        english, chinese = zip(*map(words, self.causes), strict=True)
        separator = Text("\n", "\n") if self.status == "failed" else Text("; ", "；")
        return Text(separator.en.join(english), separator.zh.join(chinese))

    def with_status(self, status: Status, *causes: Reason) -> "Measurement":
        changed = replace(self, status=status, causes=causes)
        return replace(changed, reason=changed.reason_text.en)


class CaseResult(msgspec.Struct, frozen=True):
    path: str  # of the RFC, from the project's root, with `/`
    line: int
    name: str
    digest: str  # `Case.digest` when it ran
    device: str
    description: str  # its inputs and arguments
    measurements: tuple[Measurement, ...]  # the reference first
    dependencies: Dependencies = Dependencies()  # the project's files that its calls imported or read

    def ratio(self, measurement: Measurement, direction: Literal["forward", "backward"]) -> float | None:
        """Its time over the reference's: below 1 is faster."""
        own: Speed | None = getattr(measurement, direction)
        reference: Speed | None = getattr(self.measurements[0], direction)
        return own.total / reference.total if own and reference and reference.total else None


class Hardware(msgspec.Struct, frozen=True):
    processor: str
    cores: int
    system: str
    threads: int = 1  # that each framework was allowed
    accelerators: tuple[str, ...] = ()

    @property
    def text(self) -> Text:
        machine = ", ".join([*self.accelerators, self.processor])
        threads, cores = counted(self.threads, Text("thread", "线程")), counted(self.cores, Text("core", "核心"))
        return Text(
            f"{machine}, {threads.en} on {cores.en}, {self.system}",
            f"{machine}，{cores.zh}上的 {threads.zh}，{self.system}",
        )


class BenchReport(msgspec.Struct, frozen=True):
    date: datetime.date
    hardware: Hardware
    cases: tuple[CaseResult, ...]

    def count(self, status: Status) -> int:
        return sum(measurement.status == status for case in self.cases for measurement in case.measurements)


BENCH_REPORT = SavedFormat(
    BenchReport, "rfckit-bench", Text("a bench report", "性能报告"), "rfckit bench --save", indent=1
)
