"""The two sides of a change, each with its own settings, files and documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from rfckit.api.store import load_catalogue
from rfckit.documents.discovery import find_documents, matches_any, would_find
from rfckit.documents.read import kind_of
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.gate.change import BaseTree, Change
from rfckit.gate.installed import InstalledCode
from rfckit.gate.renames import find_renames
from rfckit.gate.settings import base_catalogue, base_project, changed_settings, settings_changed
from rfckit.linting.files import FOLDER_KINDS
from rfckit.linting.linter import Linter
from rfckit.project import Project


@dataclass(frozen=True)
class Sides:
    """The head is the working tree, and the base is the commit at which it left the other branch."""

    change: Change
    project: Project  # the head's
    paths: Sequence[Path] = ()  # from the command line; they stand in for the setting on both sides

    @cached_property
    def head(self) -> Linter:
        return Linter(self.project, load_catalogue(self.project), DiskTree())

    @cached_property
    def base(self) -> Linter:
        """Lints as the base did, or with the head's settings if it could not lint at all."""
        tree = BaseTree(self.change)
        if self.settings_changed:
            try:
                project = base_project(self.change, self.project)
                return Linter(project, base_catalogue(self.change, project), tree)
            except RfckitError:
                pass
        return replace(self.head, tree=tree)

    @cached_property
    def settings_changed(self) -> bool:
        return settings_changed(self.change, self.project)

    @cached_property
    def changed_settings(self) -> dict[str, str]:
        return changed_settings(self.change, base_project(self.change, self.project), self.project)

    @cached_property
    def renames(self) -> dict[Path, Path]:
        return find_renames(self.change, BaseTree(self.change))

    @cached_property
    def installed(self) -> InstalledCode:
        return InstalledCode(self.change, self.project.root)

    def origin(self, path: Path) -> Path:
        """Where the head's file lay in the base, or would have lain."""
        place = self.change.place(path)
        return self.renames.get(place, place)

    def documents(self) -> list[Path]:
        """What a full run on the head reads. A path that yields nothing is an error, unless the change emptied it."""
        found: dict[Path, None] = {}
        root, exclude = self.project.root, self.project.settings.exclude
        for path in self._scope(self.project):
            try:
                # A folder that cannot be listed is passed over: git has found no change in it.
                found |= dict.fromkeys(find_documents([path], FOLDER_KINDS, root, exclude, errors=[]))
            except RfckitError:
                if not any(file.is_relative_to(self.change.locate(path)) for file in self.change.deleted):
                    raise
        return list(found)

    def base_documents(self, documents: Iterable[Path]) -> list[Path]:
        """What a full run on the base reads, less the unchanged files that are not among the head's `documents`."""
        change = self.change
        files = change.base_paths if self.settings_changed else {*map(self.origin, documents), *change.files}
        return self.in_base_scope(file for file in sorted(files) if file not in change.added)

    def in_base_scope(self, files: Iterable[Path]) -> list[Path]:
        """Those of `files` that the base's settings count as documents."""
        project = self.base.project
        root, scope = self.change.locate(project.root), [*map(self.change.locate, self._scope(project))]
        # An RFC without `.md` is known by its text, which is gone from the disk once it has been given a proper name.
        proper = {old: old.with_name(f"{old.name}.md") for old in self.renames.values() if kind_of(old) == "markdown"}
        return [
            file
            for file in files
            if any(file == path or would_find(proper.get(file, file), path, FOLDER_KINDS) for path in scope)
            and not matches_any(file, root, project.settings.exclude)
            and not file.is_dir()
        ]

    def _scope(self, project: Project) -> Sequence[Path]:
        return self.paths or [project.root / path for path in project.settings.paths]
