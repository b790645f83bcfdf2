"""Lints and fixes many files, so that a bad one does not stop the rest."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec

from rfckit.dependencies import Dependencies, Snapshot
from rfckit.documents.discovery import matches_any
from rfckit.documents.model import Kind
from rfckit.documents.source import Source, absolute_path
from rfckit.errors import RfckitError
from rfckit.findings import Finding
from rfckit.language import localized
from rfckit.project import Project

if TYPE_CHECKING:  # the rules are slow to import, and not needed where all findings are cached
    from rfckit.linting.linter import Linter
    from rfckit.rules.registry import Context

FOLDER_KINDS: tuple[Kind, ...] = ("markdown", "rest", "yaml")  # Python is read only where it is asked for
Fixes = Literal["none", "safe", "all"]


class Linted(NamedTuple):
    findings: list[Finding]
    implementation: Path | None = None  # the file that the document names as its own, if it is there
    error: str = ""  # why the file could not be checked
    dependencies: Dependencies | None = None  # None unless they were asked for


class FileLinter:
    """Reads each file of a run once. With `recording`, each result has its dependencies."""

    def __init__(self, linter: "Linter", snapshot: Snapshot, *, recording: bool = False) -> None:
        self._linter, self._recording = linter, recording
        self.start(snapshot)

    def start(self, snapshot: Snapshot) -> None:
        """Again after a file has been changed."""
        from rfckit.rules.library import Library

        self._library = Library(self._linter.project, snapshot)

    def lint(self, path: Path) -> Linted:
        from rfckit.rules.registry import Context

        implementation = None
        try:
            context = Context(self._library.begin(path), self._linter.catalogue, library=self._library)
            implementation = _named_implementation(context)
            findings = self._linter.check(context)
        except RfckitError as error:
            return Linted([], implementation, str(error))
        return Linted(findings, implementation, dependencies=self._library.record() if self._recording else None)


class Run(msgspec.Struct):
    findings: list[Finding] = msgspec.field(default_factory=list)  # those left after the fixes
    errors: list[str] = msgspec.field(default_factory=list)
    changes: list[tuple[Source, Source]] = msgspec.field(default_factory=list)  # before and after the fixes
    checked: int = 0
    fixed: int = 0

    def add(self, linted: Linted) -> None:
        self.findings += linted.findings
        self.errors += [linted.error] if linted.error else []
        self.checked += not linted.error


def lint_files(linter: "Linter", paths: Iterable[Path], fixes: Fixes = "none", *, save: bool = False) -> Run:
    """Each of `paths`, and each reference implementation that one of them names, one after another in this process."""
    files = FileLinter(linter, Snapshot(linter.tree))
    run = Run(errors=plugin_errors())
    for linted in with_implementations(files.lint, paths, linter.project):
        if fixes != "none" and linted.findings:
            changed = len(run.changes)
            linted = linted._replace(findings=_fix(linter, linted.findings, fixes, save, run))
            if save and len(run.changes) > changed:
                files.start(Snapshot(linter.tree))
        run.add(linted)
    return run


def plugin_errors() -> list[str]:
    from rfckit.rules.registry import failed_rule_plugins

    return [
        localized(f"the rules of the plug-in `{name}` did not run", f"插件 `{name}` 的规则没有运行")
        for name in failed_rule_plugins()
    ]


def with_implementations(lint: Callable[[Path], Linted], paths: Iterable[Path], project: Project) -> Iterator[Linted]:
    """`lint` of each path. An implementation follows the first document that names it, unless it is in `paths`."""
    paths = list(paths)
    seen = {os.path.abspath(path) for path in paths}  # noqa: PTH100 - also folds `..`, without a system call
    for path in paths:
        yield (linted := lint(path))
        if (file := _admitted(linted.implementation, path, project)) and str(file) not in seen:
            seen.add(str(file))
            yield lint(file)


def linted_implementation(context: "Context") -> Path | None:
    """The file of the document's reference implementation, if it is to be linted too."""
    return _admitted(_named_implementation(context), context.document.source.path, context.project)


def _named_implementation(context: "Context") -> Path | None:
    file = context.analysis.implementation.file
    return file.source.path if file and context.tree.exists(file.source.path) else None


def _admitted(file: Path | None, document: Path, project: Project) -> Path | None:
    """It must lie in the project or beside the document: naming a file elsewhere must not get it read or changed."""
    if file is None or matches_any(file, project.root, project.settings.exclude):
        return None
    homes = (project.root, document.parent)
    inside = any(Path(os.path.realpath(file)).is_relative_to(os.path.realpath(home)) for home in homes)
    return absolute_path(file) if inside else None


def _fix(linter: "Linter", findings: list[Finding], fixes: Fixes, save: bool, run: Run) -> list[Finding]:
    """The findings that are left: all of them, if the file cannot be changed."""
    from rfckit.linting.fixing import fix_source
    from rfckit.saved.writing import replace_source

    source = findings[0].source
    try:
        fixed = fix_source(source, findings, linter.lint, unsafe=fixes == "all")
        if fixed.applied and save:
            replace_source(source, fixed.source)
    except RfckitError as error:
        run.errors.append(str(error))
        return findings
    if fixed.applied:
        run.fixed += fixed.applied
        run.changes.append((source, fixed.source))
    return fixed.findings
