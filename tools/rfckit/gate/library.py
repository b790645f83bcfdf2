"""The project's own packages, which the setting `modules` names: their files, and what a change reaches in them."""

import ast
import contextlib
import re
import warnings
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from rfckit.api.public import PROGRAMS, Surface, read_surface
from rfckit.documents.discovery import document_kind
from rfckit.documents.modules import import_folder, own_files, source_of
from rfckit.documents.tree import DiskTree, Tree
from rfckit.errors import RfckitError
from rfckit.gate.change import BaseTree
from rfckit.gate.reach import Reach
from rfckit.gate.sides import Sides
from rfckit.gate.statements import Statement, docstring_in, statements_of
from rfckit.project import Project
from rfckit.spelling import module_of
from rfckit.verify.targets import list_modules
from rfckit.workers.devices import choose_devices
from rfckit.workers.worker import Worker


class Library:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._names: dict[Path, str] = {}  # of the module in each file
        self._head: dict[str, list[Statement]] = {}
        self._base: dict[str, list[Statement]] = {}  # of the modules that changed
        self._texts: list[str] = []  # of the modules that were read
        self._is_opaque = sides.settings_decide or sides.installed.has_new_build

    @cached_property
    def reach(self) -> Reach:
        """Over the packages, and the other code of the repository that they import."""
        sides, change = self._sides, self._sides.change
        root = change.locate(sides.project.root)
        homes = [*filter(None, (import_folder(name, root) for name in sides.modules)), root, *sides.installed.folders]
        seen, pending = set(), [name.partition(".")[0] for name in sides.modules]
        while pending:
            if (top := pending.pop()) in seen:
                continue
            seen.add(top)
            for file, name in self._files_of(top, homes).items():
                self._names[file] = name
                if file not in change.deleted:
                    self._head[name] = self._read(DiskTree(), file, name)
                    imports = (found for statement in self._head[name] for found in statement.imports)
                    pending += [(found.module or found.name).partition(".")[0] for found in imports]
                if file in change.files:
                    self._base[name] = [] if file in change.added else self._read(BaseTree(change), file, name)
        reach = Reach(self._head, self._base, data_changed=any(map(self._may_be_data, change.files)))
        setup = re.findall(r"\w+", sides.project.settings.doctest.setup)
        reach.is_everything |= self._is_opaque or reach.is_named_in(setup)
        return reach

    def check_imports(self, worker: Worker, base: Project) -> list[str]:
        """The errors of the modules that the change makes unimportable. That may break any API, so all are reached.

        A module that the base cannot import either only lacks something optional.
        """
        names = sorted(name for name in self.reach.doubtful_modules() if PROGRAMS.isdisjoint(name.split(".")))
        errors, excused = list_modules(names, worker)[1], dict[str, str]()
        if (
            old := [name for name in errors if self._base.get(name) != []]
        ) and self._sides.installed.base_runs_own_code:
            with contextlib.suppress(RfckitError), Worker(choose_devices([worker.device.name], base)[0]) as base_worker:
                excused = list_modules(old, base_worker)[1]
        new = [error for name, error in errors.items() if name not in excused]
        self.reach.is_everything |= bool(new)
        return new

    def is_code(self, file: Path) -> bool:
        """Whether it lies in the packages, or they import it."""
        return self._sides.is_in_modules(file) or bool(self._sides.modules and self.reach and file in self._names)

    def leaves_alone(self, file: Path, line: int) -> bool:
        """Whether this line of the head lies in a statement of the packages that the change does not reach."""
        if not self._sides.is_in_modules(file):
            return False
        reach = self.reach
        around = [found for found in self._head.get(self._names.get(file, ""), ()) if line in found.lines]
        return bool(around) and not any(map(reach.touches, around))

    @cached_property
    def surfaces(self) -> dict[str, Surface]:
        """The head's public names, for each of `modules`."""
        return {module: read_surface(module, self._sides.project.root) for module in self._sides.modules}

    def public_name(self, module: str, name: str) -> str:
        """The shortest one of what `module` defines as `name`. Empty if it is private."""
        apis = (item for surface in self.surfaces.values() for item in surface.apis.items())
        return min((public for public, api in apis if api.definition == f"{module}.{name}"), key=len, default="")

    def docstring(self, api: str, *, of_base: bool) -> str:
        """As the source has it. In the base, it may stand in another module that changed."""
        for found in self.reach.definitions(api)[-1:]:
            is_changed = of_base and found.module in self._base
            old = (statement.node for module in (found.module, *self._base) for statement in self._base[module])
            return docstring_in(old if is_changed else [found.node], getattr(found.node, "name", ""))
        return ""

    def place_of(self, api: str) -> tuple[Path, int]:
        """Where the head defines it, else the top of its module."""
        files = {name: file for file, name in self._names.items()}
        for found in self.reach.definitions(api)[-1:]:
            return files[found.module], found.node.lineno
        return files.get(module_of(api), self._sides.project.root), 1

    def _may_be_data(self, file: Path) -> bool:
        """Whether the packages may open this changed file.

        Most changes also edit a page, a test or a workflow. Outside the packages, one counts only if code names it.
        """
        if file in self._names:
            return False
        is_hidden = file.relative_to(self._sides.change.root).parts[0].startswith(".")
        is_usual = is_hidden or file.name == "rfckit.toml" or document_kind(file) in ("markdown", "rest", "python")
        is_inside = any(file.is_relative_to(module.parent) for module in self._names if module.stem == "__init__")
        ends = [f"{file.name}{quote}" for quote in "'\""]  # of a string, as opposed to a comment
        return is_inside or not is_usual or any(name in text for text in self._texts for name in ends)

    def _files_of(self, top: str, homes: Iterable[Path]) -> dict[Path, str]:
        """Those of the module `top` on either side, each with its dotted name."""
        deleted = [file for file in self._sides.change.deleted if file.suffix == ".py"]
        for home in homes:
            files = own_files(top, home) if source_of(top, home) or (home / top).is_dir() else []
            files += [file for file in deleted if file.is_relative_to(home / top) or file == home / f"{top}.py"]
            if files:
                names = (".".join(file.relative_to(home).with_suffix("").parts) for file in files)
                return {file: name.removesuffix(".__init__") for file, name in zip(files, names, strict=True)}
        return {}

    def _read(self, tree: Tree, file: Path, name: str) -> list[Statement]:
        try:
            self._texts.append(text := tree.read(file).text)
            with warnings.catch_warnings(action="ignore"):
                return list(statements_of(ast.parse(text), name, is_package=file.stem == "__init__"))
        except (RfckitError, SyntaxError, ValueError, RecursionError):
            self._is_opaque = True
            return []
