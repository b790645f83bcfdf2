"""Lints and fixes files one after another, so that a bad one does not stop the rest."""

import os
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from rfckit.documents.discovery import matches_any
from rfckit.documents.model import Kind
from rfckit.documents.source import Source
from rfckit.errors import RfckitError
from rfckit.findings import Finding
from rfckit.linting.linter import Linter
from rfckit.rules.library import Library
from rfckit.rules.registry import Context, failed_rule_plugins

FOLDER_KINDS: tuple[Kind, ...] = ("markdown", "rest", "yaml")  # Python is read only where it is asked for
Fixes = Literal["none", "safe", "all"]


@dataclass(slots=True)
class Run:
    findings: list[Finding] = field(default_factory=list)  # those left after the fixes
    errors: list[str] = field(default_factory=list)
    changes: list[tuple[Source, Source]] = field(default_factory=list)  # before and after the fixes
    checked: int = 0
    fixed: int = 0


def lint_files(linter: Linter, paths: Iterable[Path], fixes: Fixes = "none", *, save: bool = False) -> Run:
    """Each of `paths`, and each reference implementation that one of them names."""
    run, waiting, library = Run(), deque(paths), Library(linter.project, linter.tree)
    run.errors += (f"the rules of the plug-in `{name}` did not run" for name in failed_rule_plugins())
    seen = {os.path.abspath(path) for path in waiting}  # noqa: PTH100 - also folds `..`, without a system call
    while waiting:
        try:
            context = linter.read(linter.tree.read(waiting.popleft()), library)
            if (implementation := linted_implementation(context)) and str(implementation) not in seen:
                seen.add(str(implementation))
                waiting.appendleft(implementation)
            findings = linter.check(context)
        except RfckitError as error:
            run.errors.append(str(error))
            continue
        run.checked += 1
        run.findings += findings if fixes == "none" or not findings else _fix(linter, findings, fixes, save, run)
        if save and findings:
            library.forget(context.document.source.path)
    return run


def linted_implementation(context: Context) -> Path | None:
    """The file of the document's reference implementation, if it is to be linted too.

    It must lie in the project or beside the document: naming a file elsewhere must not get it read out or changed.
    """
    file, project = context.analysis.implementation.file, context.project
    path = file.source.path if file else None
    if path is None or not context.tree.exists(path) or matches_any(path, project.root, project.settings.exclude):
        return None
    homes = (project.root, context.document.source.path.parent)
    inside = any(Path(os.path.realpath(path)).is_relative_to(os.path.realpath(home)) for home in homes)
    return Path(os.path.abspath(path)) if inside else None  # noqa: PTH100


def _fix(linter: Linter, findings: list[Finding], fixes: Fixes, save: bool, run: Run) -> list[Finding]:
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
