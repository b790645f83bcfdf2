"""Lints one file of a run, which reads each of its files once."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rfckit.dependencies import Dependencies, Snapshot
from rfckit.errors import RfckitError
from rfckit.findings import Finding

if TYPE_CHECKING:  # the rules are slow to import, and not needed where all findings are cached
    from rfckit.linting.linter import Linter
    from rfckit.rules.library import Library
    from rfckit.rules.registry import Context


class Linted(NamedTuple):
    findings: list[Finding]
    implementation: Path | None = None  # the file that the document names as its own, if it is there
    error: str = ""  # why the file could not be checked
    dependencies: Dependencies | None = None  # None unless they were asked for


class FileLinter:
    """With `recording`, each result has its dependencies, as a `Snapshot` records them."""

    def __init__(self, linter: "Linter", snapshot: Snapshot | None = None, *, recording: bool = False) -> None:
        self._linter, self._recording = linter, recording
        self._library = self._new_library(snapshot)

    def lint(self, path: Path) -> Linted:
        from rfckit.rules.registry import Context

        implementation = None
        try:
            context = Context(self._library.begin(path), self._linter.catalogue, library=self._library)
            implementation = named_implementation(context)
            findings = self._linter.check(context)
        except RfckitError as error:
            return Linted([], implementation, str(error))
        return Linted(findings, implementation, dependencies=self._library.record() if self._recording else None)

    def forget(self) -> None:
        """After a file has been changed."""
        self._library = self._new_library()

    def _new_library(self, snapshot: Snapshot | None = None) -> "Library":
        from rfckit.rules.library import Library

        return Library(self._linter.project, snapshot or Snapshot(self._linter.tree))


def named_implementation(context: "Context") -> Path | None:
    file = context.analysis.implementation.file
    return file.source.path if file and context.tree.exists(file.source.path) else None
