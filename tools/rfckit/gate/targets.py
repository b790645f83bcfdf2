"""The APIs on each side of a change, and the base's with the branch's code."""

import ast
import contextlib
import dataclasses
import re
import textwrap
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rfckit.api.public import read_surface
from rfckit.documents.source import display_path
from rfckit.gate.checkout import Checkout
from rfckit.gate.held import branch_implementation
from rfckit.gate.library import Library
from rfckit.gate.sides import Sides
from rfckit.gate.statements import docstring_in
from rfckit.settings.verify import ApiNotes
from rfckit.spelling import last_part
from rfckit.verify.notes import with_settings
from rfckit.verify.remote.docstrings import example_source
from rfckit.verify.results import LawResult
from rfckit.verify.targets import KINDS, Target, targets_in_files, targets_in_package
from rfckit.workers.model import Device
from rfckit.workers.worker import Worker

Key = tuple[Path | None, str]  # an RFC's place in the base, or None for `modules`; and an API


class Targets:
    """Those of every RFC, and the public APIs of `modules` that the change reaches."""

    def __init__(self, sides: Sides, checkout: Checkout, library: Library, device: Device) -> None:
        self._sides, self._checkout, self._library = sides, checkout, library
        self.head: dict[Key, Target] = {}
        self.errors: list[str] = []
        for path in sides.followed(file for file in sides.documents(KINDS) if file.suffix != ".py"):
            self._read(path)
        files = sides.in_base_scope(sorted(sides.change.base_paths), KINDS)
        copies = [checkout.inside(file) for file in files if file.suffix != ".py"]
        self.base = {self.key(target): target for target in targets_in_files(copies, checkout.project)[0]}
        for target in self._of_modules(device):
            api, project = target.api, checkout.project
            self.base[None, api] = Target(api, target.path, 0, project, with_settings(ApiNotes(), api, project))
            if api.startswith(tuple(f"{name}." for name in sides.project.settings.modules)):
                self.head[None, api] = target

    def key(self, of: Target | LawResult) -> Key:
        """The same on both sides."""
        return self._sides.origin(self._file(of)) if of.line else None, of.api

    def place(self, of: Target | LawResult) -> tuple[str, int]:
        """In the repository: where the RFC names the API, or where a module defines it."""
        file, line = (self._file(of), of.line) if of.line else self._library.place_of(of.api)
        return display_path(file), line

    def is_edited(self, key: Key) -> bool:
        """Whether the change is known to touch the head's target. Of the others, only a run tells."""
        sides, new, old = self._sides, self.head[key], self.base.get(key)
        is_any = sides.settings_decide or not sides.installed.base_runs_own_code
        return is_any or not (old and new.line) or self._file(new) in sides.change.files or old.digest != new.digest

    def may_use_the_project(self, target: Target) -> bool:
        """Whether a run could read the project's files. A row takes seconds, and most APIs are only installed ones."""
        sides, change = self._sides, self._sides.change
        code = " ".join([*(part.text for part in target.parts), sides.project.settings.doctest.setup])
        code += f" {target.notes} {target.promises}"
        homes = [*map(change.locate, (sides.project.root, Path(target.path).parent)), *sides.installed.folders]
        names = {*re.findall(r"(?:from|import)\s+(\w+)", code), target.api.partition(".")[0]}
        local = (home / f"{name}{suffix}" for home in homes for name in names for suffix in ("", ".py"))
        has_reference = bool(target.parts) and not target.is_draft
        return has_reference or any(path.exists() or path in change.base_paths for path in local)

    def held(self, key: Key) -> Target | None:
        """The base's target with the branch's code. None if the head's asks the same of it, or the code is gone."""
        old, new, (checks, new_checks) = self.base[key], self.head.get(key), self.checks(key)
        if (checks == new_checks and not self._sides.settings_decide) or (not old.line and old.api in self._new_apis):
            return None
        # A known failure that the head no longer states may be mended. The base's own run excuses what is left of it.
        stated = new.notes.known_failures if new else {}
        known = {law: why for law, why in old.notes.known_failures.items() if stated.get(law) == why}
        notes, docstring = replace(old.notes, known_failures=known), self._docstring(old, of_base=True)
        held = dataclasses.replace(old, project=self._sides.held, notes=notes, docstring=docstring or None)
        if new and new.parts:
            return dataclasses.replace(held, parts=new.parts, proposed=new.proposed, is_draft=new.is_draft)
        if old.analysis is None:
            return held
        found = branch_implementation(self._sides, self._checkout, self._file(old), old.analysis.implementation)
        return dataclasses.replace(held, parts=found.parts) if found and (found.parts or new) else None

    def with_new_examples(self, key: Key) -> Target | None:
        """The base's API of `modules`, with its own promises and the head's examples. None if those are the same."""
        if key[0] or key not in self.head:
            return None
        old, new = (self._library.docstring(key[1], of_base=of_base) for of_base in (True, False))
        if example_source(old) == example_source(new):
            return None
        promises, examples = old.partition(">>>")[0], "".join(new.partition(">>>")[1:])
        return dataclasses.replace(self.base[key], docstring=f"{promises}\n{examples}")

    def checks(self, key: Key) -> tuple[str, str]:
        """All that the base and the head hold the code to, as text."""

        def text(target: Target | None, *, of_base: bool) -> str:
            if target is None:
                return ""
            promises = ((name, value) for name, value in dataclasses.asdict(target.promises).items() if value)
            stated = [*msgspec.to_builtins(target.notes).items(), *promises]
            lines = [f"{name} = {msgspec.json.encode(value, order='sorted').decode()}" for name, value in stated]
            return "\n".join([target.api, *lines, self._docstring(target, of_base=of_base)])

        return text(self.base[key], of_base=True), text(self.head.get(key), of_base=False)

    @cached_property
    def _new_apis(self) -> set[str]:
        """Those of `modules` of which the base states nothing, since it lacks them."""
        surfaces, root = self._library.surfaces, self._checkout.project.root
        return {api for name, new in surfaces.items() for api in new.apis.keys() - read_surface(name, root).apis.keys()}

    def _docstring(self, target: Target, *, of_base: bool) -> str:
        if not target.line:
            return self._library.docstring(target.api, of_base=of_base)
        with contextlib.suppress(SyntaxError, ValueError):
            trees = [ast.parse(textwrap.dedent(part.text)) for part in target.parts]
            return docstring_in((node for tree in trees for node in tree.body), last_part(target.api))
        return ""

    def _file(self, of: Target | LawResult) -> Path:
        return self._checkout.outside(self._sides.change.place(Path(of.path)))

    def _read(self, path: Path) -> None:
        """An unchanged RFC that the base cannot read either is an old fault."""
        found, errors = targets_in_files([path], self._sides.running)
        self.head |= {self.key(target): target for target in found}
        place, checkout = self._sides.change.place(path), self._checkout
        may_be_old = errors and place not in self._sides.change.files
        if not (may_be_old and targets_in_files([checkout.inside(place)], checkout.project)[1]):
            self.errors += errors

    def _of_modules(self, device: Device) -> list[Target]:
        """Those that the change reaches, or whose table in the settings it edits."""
        sides, library, targets = self._sides, self._library, list[Target]()
        noted = [name for name in sides.changed_settings if name.startswith("verify.api.")]
        if not (sides.modules and (noted or library.reach.is_anything)):
            return []
        with Worker(device) as worker:
            self.errors += library.check_imports(worker, self._checkout.project)
            for package, surface in library.surfaces.items():
                targets += targets_in_package(package, worker, sides.running, surface)[0]
        return [
            target
            for target in targets
            if (library.reach.touches_name(target.api) or any(f".{target.api}." in name for name in noted))
            and sides.is_asked_for(library.place_of(target.api)[0])
        ]
