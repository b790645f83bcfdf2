"""The settings on both sides of a change."""

import dataclasses
import tempfile
from pathlib import Path

from msgspec.structs import replace

from rfckit.api.catalogue import Catalogue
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
    """The index and the templates that the settings name count as settings. The rest of pyproject.toml does not."""
    named = [project.root / name for name in (project.settings.index, *project.settings.templates) if name]
    changed = change.files.intersection([*map(change.locate, named), *_settings_files(change, project)])
    if any(file.name != "pyproject.toml" for file in changed):
        return True
    return bool(changed) and (_base_settings(change, project) or Settings()) != project.settings


def base_linter(linter: Linter, change: Change) -> Linter:
    """Lints as the base did. A base whose settings are missing or broken gets ours, so that adopting them passes."""
    tree = BaseTree(change)
    if not settings_changed(change, linter.project):
        return dataclasses.replace(linter, tree=tree)
    settings = _base_settings(change, linter.project) or linter.project.settings
    try:
        profile = load_profile(settings.package, settings.profile)
        project = dataclasses.replace(linter.project, settings=settings, profile=profile)
        return Linter(project, _base_catalogue(change, project), tree)
    except RfckitError:
        return dataclasses.replace(linter, tree=tree)


def _base_catalogue(change: Change, project: Project) -> Catalogue:
    index = project.settings.index
    if not index or (file := change.locate(project.root / index)) not in change.files:
        return load_catalogue(project)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, file.name)
        copy.write_bytes(change.base_content(file) or b"")
        return load_catalogue(dataclasses.replace(project, settings=replace(project.settings, index=str(copy))))


def _settings_files(change: Change, project: Project) -> list[Path]:
    """Where the base may have kept its settings, the likeliest first."""
    here = change.locate(project.root)
    own = [change.locate(project.settings_file)] if project.settings_file else []
    others = [folder / name for folder in (here, *here.parents) for name in ("rfckit.toml", "pyproject.toml")]
    return [file for file in dict.fromkeys(own + others) if file.is_relative_to(change.root)]


def _base_settings(change: Change, project: Project) -> Settings | None:
    for file in _settings_files(change, project):
        if (content := change.base_content(file)) is None:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            (copy := Path(scratch, file.name)).write_bytes(content)
            try:
                settings = read_settings(copy)
            except RfckitError:
                return None
        if file.name != "pyproject.toml" or settings != Settings():
            return settings
    return None
