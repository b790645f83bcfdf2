"""What happened to each example on each device."""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec.structs import replace

from rfckit.dependencies import Dependencies
from rfckit.documents.source import display_path
from rfckit.examples.model import Example
from rfckit.project import Project
from rfckit.reasons import Reason
from rfckit.reports.words import said

Status = Literal["passed", "failed", "skipped"]
STATUS_RANK = {"skipped": 0, "passed": 1, "failed": 2}  # of two statuses for one example, the higher counts
Against = Literal["reference", "shipped"]


class Result(msgspec.Struct, frozen=True):
    path: str  # from the working directory, with `/`
    line: int  # the example's first
    device: str
    status: Status
    reason: str | None = None  # `cause` in English; None for a pass
    name: str = ""  # of the object, for an example in a docstring
    index: int = 0  # among the examples of its document or docstring
    digest: str = ""  # `Example.digest` when it ran
    failure_line: int | None = None
    detail: str = ""  # a traceback, or `notes` in English
    output: str = ""  # the end of what a script printed; a session shows its own
    seconds: float = 0.0
    plots: tuple[bytes, ...] = ()  # PNG; drawn only for a report that is saved
    dependencies: Dependencies = Dependencies()  # the project's files that it read or imported, and the settings
    cause: Reason | None = None  # None also in a report of a release that saved only `reason`
    notes: tuple[Reason, ...] = ()  # the paragraphs that show where the output differs

    def with_status(self, status: Status, cause: Reason | None) -> "Result":
        return replace(self, status=status, cause=cause, reason=said(cause, "en") if cause else None)

    def with_notes(self, *notes: Reason) -> "Result":
        """A copy with `notes` appended."""
        notes = (*self.notes, *notes)
        return replace(self, notes=notes, detail="\n\n".join(said(note, "en") for note in notes) or self.detail)

    def is_stale(self, example: Example, project: Project) -> bool:
        """Whether the example, a file that it read or a setting that decides its verdict has changed since."""
        settings = project.settings.doctest.deciding()
        return self.digest != example.digest or bool(self.dependencies.changes(project.root, settings))

    @property
    def key(self) -> tuple[str, int]:
        """Identifies the example across machines. An installed module's path differs, so its name is used."""
        return (self.name or self.path, self.index)


class DeviceInfo(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    framework: str
    version: str  # the framework's
    python: str
    platform: str
    tf32: bool | None = None  # whether TF32 was allowed, on a GPU
    built_on: str = ""  # such as "torch 2.13.0". `framework` and `version` are then those of the library

    @property
    def details(self) -> str:
        """Such as "torch 2.11.0, TF32 off"."""
        tf32 = "" if self.tf32 is None else f", TF32 {'allowed' if self.tf32 else 'off'}"
        return f"{self.framework} {self.version}".strip() + (f", {self.built_on}" if self.built_on else "") + tf32


class ExampleReport(msgspec.Struct, frozen=True):
    results: tuple[Result, ...] = ()
    devices: tuple[DeviceInfo, ...] = ()
    against: Against = "reference"
    errors: tuple[str, ...] = ()  # files that could not be read

    @property
    def failed(self) -> bool:
        return any(result.status == "failed" for result in self.results)

    def rows(self) -> list[dict[str, Result]]:
        """The matrix: for each example, its result by device. After a merge, a row may lack a device."""
        rows: dict[tuple[str, int], dict[str, Result]] = {}
        for result in self.results:
            rows.setdefault(result.key, {})[result.device] = result
        return list(rows.values())

    def results_for(self, example: Example) -> list[Result]:
        """The example's result on each device, even if it is stale."""
        path, digest = display_path(example.source.path), example.digest
        near = [result for result in self.results if result.path == path and result.name == example.name]
        found = {result.device: result for result in near if result.index == example.index}
        for result in near:
            if result.digest == digest and (result.device not in found or found[result.device].digest != digest):
                found[result.device] = result  # the example has moved
        return list(found.values())


def depends_on_device(row: Iterable[Result]) -> bool:
    """Whether an example passes on one device and fails on another."""
    return {"passed", "failed"} <= {result.status for result in row}
