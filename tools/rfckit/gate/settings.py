"""The settings on both sides of a change."""

import dataclasses
import tempfile
from pathlib import Path

from msgspec.structs import replace

from rfckit.api.store import load_catalogue
from rfckit.errors import RfckitError
from rfckit.gate.change import BaseTree, Change
from rfckit.linting.linter import Linter
from rfckit.profiles import load_profile
from rfckit.project import Project
from rfckit.settings import Settings, read_settings


def rooted(project: Project, change: Change) -> Project:
    """Without settings, the project is the whole repository, whichever folder the command runs in."""
    return project if project.settings_file else dataclasses.replace(project, root=change.root)


def settings_changed(change: Change, project: Project) -> bool:
    """The index and the templates that the settings name count as settings."""
    named = [project.root / name for name in (project.settings.index, *project.settings.templates) if name]
    if any(change.locate(path) in change.files for path in named):
        return True
    files = _changed_settings_files(change, project)
    if any(file.name != "pyproject.toml" for file in files):
        return True
    return bool(files) and (_base_settings(change, project) or Settings()) != project.settings


def base_linter(linter: Linter, change: Change) -> Linter:
    """Lints as the base did. A base whose settings are missing or broken gets ours, so that adopting them passes."""
    project, catalogue, tree = linter.project, linter.catalogue, BaseTree(change)
    try:
        if (settings := _base_settings(change, project) or project.settings) != project.settings:
            project = dataclasses.replace(project, settings=settings, profile=load_profile(settings.package))
        index = change.locate(project.root / settings.index) if settings.index else None
        if index and index in change.files:
            with tempfile.TemporaryDirectory() as scratch:
                copy = _base_copy(change, index, scratch)
                catalogue = load_catalogue(dataclasses.replace(project, settings=replace(settings, index=str(copy))))
        elif project is not linter.project:
            catalogue = load_catalogue(project)
        return Linter(project, catalogue, tree)
    except RfckitError:
        return dataclasses.replace(linter, tree=tree)


def _changed_settings_files(change: Change, project: Project) -> list[Path]:
    """The nearest first. Any of them may have held the base's settings."""
    here = change.locate(project.root)
    files = [folder / name for folder in (here, *here.parents) for name in ("rfckit.toml", "pyproject.toml")]
    own = [change.locate(project.settings_file)] if project.settings_file else []
    # Beside unchanged settings, only a file that is gone can have come before them.
    gone = change.deleted if own and own[0] not in change.files else change.files
    return [file for file in own if file in change.files] + [file for file in files if file in gone]


def _base_settings(change: Change, project: Project) -> Settings | None:
    for file in _changed_settings_files(change, project):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                settings = read_settings(_base_copy(change, file, scratch))
            except RfckitError:
                continue
        if file not in change.added and (file.name != "pyproject.toml" or settings != Settings()):
            return settings
    return None


def _base_copy(change: Change, file: Path, scratch: str) -> Path:
    copy = Path(scratch, file.name)
    copy.write_bytes(change.base_content(file) or b"")
    return copy
