"""The two sides of a change, each with its own settings, files and documents."""

import contextlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from rfckit.api.catalogue import Catalogue
from rfckit.api.model import export_bytes
from rfckit.api.store import installed_index, load_catalogue, packaged_export
from rfckit.documents.discovery import find_documents, matches_any, would_find
from rfckit.documents.model import Kind
from rfckit.documents.modules import import_folder, own_files, source_of
from rfckit.documents.read import kind_of
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.gate.change import BaseTree, Change
from rfckit.gate.installed import InstalledCode
from rfckit.gate.renames import find_renames
from rfckit.gate.settings import base_catalogue, base_project, base_source_catalogue, changed_settings, settings_changed
from rfckit.linting.files import FOLDER_KINDS
from rfckit.linting.linter import Linter
from rfckit.project import Project

_DECIDING = ("package", "profile.", "doctest.", "verify.conventions")


@dataclass(frozen=True)
class Sides:
    """The head is the working tree, and the base is the commit at which it left the other branch."""

    change: Change
    project: Project  # the head's
    paths: Sequence[Path] = ()  # from the command line; they stand in for the setting on both sides

    @cached_property
    def head(self) -> Linter:
        project, source = self.project, self._edited_package
        catalogue = Catalogue(installed_index(project.profile, source), "source") if source else load_catalogue(project)
        return Linter(project, catalogue, DiskTree())

    @cached_property
    def base(self) -> Linter:
        """Lints as the base did, or with the head's settings if it could not lint at all."""
        linter = replace(self.head, tree=BaseTree(self.change))
        if self.settings_changed:
            with contextlib.suppress(RfckitError):
                project = base_project(self.change, self.project)
                linter = Linter(project, base_catalogue(self.change, project), linter.tree)
        if self._edited_package and not {"index", "package"} & self.changed_settings.keys():
            old = base_source_catalogue(self.change, self.project, self._edited_package)
            is_same = old is None or export_bytes(old.index) == export_bytes(self.head.catalogue.index)
            linter = replace(linter, catalogue=self.head.catalogue if is_same else old)
        return linter

    @cached_property
    def _edited_package(self) -> Path | None:
        """The `__init__.py` or the one file of `package`, if the change edits its code and no export stands for it."""
        package, code = self.project.profile.package, [file for file in self.change.files if file.suffix == ".py"]
        if not (code and package) or self.project.settings.index or packaged_export(package).is_file():
            return None
        home = import_folder(package, self.change.locate(self.project.root))
        if home and any(file.with_suffix("").is_relative_to(home / package) for file in code):
            return source_of(package, home)
        return None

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
        return InstalledCode(self.change, self.project, self.modules)

    @cached_property
    def running(self) -> Project:
        """The head's project, whose workers import the working tree's code."""
        return replace(self.project, import_path=tuple(self.installed.folders))

    @cached_property
    def held(self) -> Project:
        """The base's settings, on the working tree's code."""
        return replace(self.base.project, import_path=self.running.import_path)

    @cached_property
    def settings_decide(self) -> bool:
        """Whether a setting changed that may decide the verdict on any example or API."""
        return any(name.startswith(_DECIDING) for name in self.changed_settings)

    @cached_property
    def lints_all(self) -> bool:
        """Whether any document's findings may differ."""
        return self.settings_changed or self.base.catalogue is not self.head.catalogue

    @cached_property
    def modules(self) -> list[str]:
        """Those of either side. A package that comes under the gate keeps its old faults, as a repository does."""
        old = base_project(self.change, self.project).settings.modules
        return list(dict.fromkeys([*self.project.settings.modules, *old]))

    @cached_property
    def _module_places(self) -> list[Path]:
        """The folder of each on either side. For a module that is one file, it is the file without `.py`."""
        root, paths = self.change.locate(self.project.root), {name: name.replace(".", "/") for name in self.modules}
        moved = [
            file.parent for file in self.change.deleted for to in paths.values() if file.match(f"{to}/__init__.py")
        ]
        return [*moved, *(home / path for name, path in paths.items() if (home := import_folder(name, root)))]

    def is_in_modules(self, file: Path) -> bool:
        inside = (self.change.place(file).with_suffix("").is_relative_to(home) for home in self._module_places)
        return file.suffix == ".py" and any(inside)

    def is_asked_for(self, file: Path) -> bool:
        """Whether the command line's paths, if there are any, include it."""
        return not self.paths or any(map(self.change.place(file).is_relative_to, map(self.change.locate, self.paths)))

    def followed(self, files: Iterable[Path]) -> list[Path]:
        """Without those that git ignores."""
        change = self.change
        return [file for file in files if change.place(file) in change.base_paths or change.place(file) in change.files]

    def successor(self, path: Path) -> Path:
        """Where the base's file lies in the head, or would lie."""
        return next((new for new, old in self.renames.items() if old == path), path)

    def origin(self, path: Path) -> Path:
        """Where the head's file lay in the base, or would have lain."""
        place = self.change.place(path)
        return self.renames.get(place, place)

    def documents(self, kinds: Collection[Kind] = FOLDER_KINDS) -> list[Path]:
        """What a full run on the head reads. A path that yields nothing is an error, unless the change emptied it."""
        found: dict[Path, None] = {}
        root, exclude = self.project.root, self.project.settings.exclude
        modules = self.project.settings.modules
        for path in self._scope(self.project):
            try:
                # A folder that cannot be listed is passed over: git has found no change in it.
                found |= dict.fromkeys(find_documents([path], kinds, root, exclude, [], may_be_empty=bool(modules)))
            except RfckitError:
                if not any(file.is_relative_to(self.change.locate(path)) for file in self.change.deleted):
                    raise
        for name in modules:
            if not (files := own_files(name, root)):
                raise RfckitError(
                    f"{self.project.settings_file}: `modules` names `{name}`, whose source is not here",
                    f"{self.project.settings_file}: `modules` 中列有 `{name}`，但这里没有它的源码",
                )
            found |= dict.fromkeys(find_documents(filter(self.is_asked_for, files), kinds, root, exclude))
        return list({self.change.place(file): file for file in found}.values()) if modules else list(found)

    def base_documents(self, documents: Iterable[Path]) -> list[Path]:
        """What a full run on the base reads, less the unchanged files that are not among the head's `documents`."""
        change = self.change
        files = change.base_paths if self.lints_all else {*map(self.origin, documents), *change.files}
        return self.in_base_scope(file for file in sorted(files) if file not in change.added)

    def in_base_scope(self, files: Iterable[Path], kinds: Collection[Kind] = FOLDER_KINDS) -> list[Path]:
        """Those of `files` that the base's settings count as documents."""
        project = self.base.project
        root, scope = self.change.locate(project.root), [*map(self.change.locate, self._scope(project))]
        # An RFC without `.md` is known by its text, which is gone from the disk once it has been given a proper name.
        proper = {old: old.with_name(f"{old.name}.md") for old in self.renames.values() if kind_of(old) == "markdown"}
        return [
            file
            for file in files
            if (
                any(file == path or would_find(proper.get(file, file), path, kinds) for path in scope)
                or (self.is_in_modules(file) and self.is_asked_for(file))
            )
            and not matches_any(file, root, project.settings.exclude)
            and not file.is_dir()
        ]

    def _scope(self, project: Project) -> Sequence[Path]:
        return self.paths or [project.root / path for path in project.settings.paths]
