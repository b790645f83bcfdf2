"""The settings on both sides of a change."""

import contextlib
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from rfckit.api.catalogue import Catalogue
from rfckit.api.store import load_catalogue
from rfckit.errors import RfckitError
from rfckit.gate import git
from rfckit.gate.change import Change
from rfckit.language import localized
from rfckit.profiles import load_profile
from rfckit.project import Project, load_project
from rfckit.settings import Settings, find_settings_file


def rooted(project: Project, change: Change) -> Project:
    """Without settings, the project is the whole repository, whichever folder the command runs in."""
    return project if project.settings_file else replace(project, root=change.root)


def base_project(change: Change, project: Project) -> Project:
    """The project with the base's settings.

    It keeps ours where the base's are broken, and where the base has none, runs rfckit in no workflow or hook, and
    ours name another package. No run on the base would mean anything then, and mending or adopting has to pass.
    """
    files = _settings_files(change, project)
    if change.files.isdisjoint(files):
        return project
    try:
        if found := next(filter(None, (_project_in(change, file) for file in files)), None):
            return found
    except RfckitError:
        return project
    defaults = Settings()
    is_gated = git.try_asking(change.root, "grep", "-q", "rfckit", change.base, "--", "*.yml", "*.yaml") is not None
    if defaults.package != project.settings.package and not is_gated:
        return project
    return Project(change.root, None, defaults, load_profile(defaults.package, framework=defaults.package))


def changed_settings(change: Change, base: Project, head: Project) -> dict[str, str]:
    """How each setting differs, by its dotted name. The index and the templates that they name count as settings."""
    old, new = (dict(_flattened(msgspec.to_builtins(side.settings))) for side in (base, head))
    changes = {
        name: f"{old.get(name, 'unset')} -> {new.get(name, 'unset')}"
        for name in sorted(old.keys() | new.keys())
        if old.get(name) != new.get(name)
    }
    for setting, names in (("index", [head.settings.index]), ("templates", head.settings.templates)):
        if edited := [name for name in names if name and change.locate(head.root / name) in change.files]:
            changes.setdefault(setting, localized(f"the content of {', '.join(edited)}", f"{'、'.join(edited)} 的内容"))
    if change.locate(base.root) != change.locate(head.root):
        changes.setdefault("paths", localized("they start from another folder", "起始文件夹变了"))
    return changes


def settings_changed(change: Change, project: Project) -> bool:
    """Whether any result may depend on the change by way of the settings. The rest of pyproject.toml is no setting."""
    base = base_project(change, project)
    adopted = base is project and not change.files.isdisjoint(_settings_files(change, project))
    return adopted or bool(changed_settings(change, base, project))


def base_catalogue(change: Change, base: Project) -> Catalogue:
    index = base.settings.index
    if not index or (file := change.locate(base.root / index)) not in change.files:
        return load_catalogue(base)
    with change.base_file(file) as copy:
        return load_catalogue(replace(base, settings=replace(base.settings, index=str(copy))))


def base_source_catalogue(change: Change, project: Project, source: Path) -> Catalogue | None:
    """Of the base's version of the project's own package, whose `__init__.py` or one file is `source`."""
    from rfckit.api.from_source import index_from_source  # griffe is slow to import

    with tempfile.TemporaryDirectory() as scratch, contextlib.suppress(RfckitError):
        copy = git.export(change.root, change.base, Path(scratch).resolve()) / source.relative_to(change.root)
        return Catalogue(index_from_source(project.profile.package, copy), "source")
    return None


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, json.dumps(value, ensure_ascii=False)


def _settings_files(change: Change, project: Project) -> list[Path]:
    """Where the base may have kept its settings, in the order in which a run there would look."""
    own = [change.locate(project.settings_file)] if project.settings_file else []
    root, here = change.locate(project.root), change.locate(Path.cwd())
    start = here if here.is_relative_to(root) and project.settings_file == find_settings_file(Path.cwd()) else root
    usual = [folder / name for folder in (start, *start.parents) for name in ("rfckit.toml", "pyproject.toml")]
    files = usual if set(own) <= set(usual) else own + usual
    return [file for file in files if file.is_relative_to(change.root)]


def _project_in(change: Change, file: Path) -> Project | None:
    """The project that the base's version of `file` describes, if it has one."""
    if file not in change.base_paths:
        return None
    with change.base_file(file) as copy:
        if file.name == "pyproject.toml" and find_settings_file(copy.parent) != copy:
            return None
        return replace(load_project(copy), root=file.parent, settings_file=file)
