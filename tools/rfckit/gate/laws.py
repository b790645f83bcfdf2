"""Verifies the APIs that a change touches, and excuses the faults that the base has too."""

import contextlib
import dataclasses
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.gate.checkout import Checkout, base_checkout, without_places
from rfckit.gate.held import branch_implementation, edits, loosened
from rfckit.gate.library import Library
from rfckit.gate.lost_laws import lost_apis, lost_laws
from rfckit.gate.sides import Sides
from rfckit.reports.findings.report import Notice
from rfckit.settings.verify import ApiNotes
from rfckit.spelling import module_of
from rfckit.verify.notes import with_settings
from rfckit.verify.results import LawFault, LawResult, VerifyReport
from rfckit.verify.run import verify_targets
from rfckit.verify.targets import KINDS, Target, targets_in_files, targets_in_module
from rfckit.workers.devices import choose_devices
from rfckit.workers.worker import Worker

_Key = tuple[Path | None, str]  # an RFC's place in the base, or None for `modules`; and an API
_Cells = dict[tuple[_Key, str, str], LawResult]  # also by law and device


def verify_change(
    sides: Sides, library: Library, devices: Sequence[str], baseline: Sequence[LawResult] | None
) -> tuple[VerifyReport, list[Notice]]:
    """The matrix, with an old fault as a known failure, and a notice for each weakened check."""
    if not sides.change.files:
        return VerifyReport(), []
    with base_checkout(sides) as checkout:
        return _Comparison(sides, checkout, library, devices, baseline).run()


@dataclasses.dataclass
class _Comparison:
    sides: Sides
    checkout: Checkout
    library: Library
    devices: Sequence[str]
    baseline: Sequence[LawResult] | None

    def run(self) -> tuple[VerifyReport, list[Notice]]:
        sides, (head, errors), base = self.sides, self._head_targets(), self._base_targets()
        for target in self._module_targets():
            key, project = (None, target.api), self.checkout.project
            head |= {key: target} if self._is_verified(target.api) else {}
            base[key] = dataclasses.replace(target, project=project, notes=with_settings(ApiNotes(), key[1], project))
        certain = {key for key, target in head.items() if self._is_certain(target, base.get(key))}
        chosen = [target for key, target in head.items() if key in certain or self._may_use_the_project(target)]
        report = verify_targets(chosen, sides.running, self.devices)
        cells = self._cells(report.results)
        failed = {key for (key, _, _), result in cells.items() if result.status == "failed"}
        touched = certain | {key for (key, _, _), result in cells.items() if self._is_touched(result)}
        held = {key: found for key in base if (found := self._held(base[key], head.get(key)))}
        held_report = verify_targets([*held.values()], sides.held, self.devices)
        held_cells = self._cells(held_report.results)

        unfilled = {*map(self._key, chosen)} - {key for key, _, _ in cells}
        doubtful = {key for (key, _, _), result in cells.items() if result.status != "passed" and key in touched}
        gone = _gone(base.keys() - head.keys(), head.keys() - base.keys())
        wanted = (failed | doubtful | unfilled | gone | held.keys()) & base.keys()
        past, old_errors = self._in_base([target for key, target in base.items() if key in wanted])
        judged = {cell: self._excused(result, past.get(cell), head, base) for cell, result in cells.items()}
        blamed = {key for (key, _, _), result in judged.items() if result.status == "failed"}
        shown = {cell: result for cell, result in judged.items() if cell[0] in touched | blamed}
        notices = [
            *self._loosened({key: (base[key], head.get(key)) for key in held if key not in blamed}, held_cells, past),
            *lost_laws([(self._placed(cells[cell]), past.get(cell)) for cell in shown]),
            *lost_apis(self._placed(result) for (key, _, _), result in past.items() if key in gone),
        ]
        errors += [error for error in report.errors if error not in old_errors]
        return replace(report, results=tuple(map(self._placed, shown.values())), errors=tuple(errors)), notices

    def _head_targets(self) -> tuple[dict[_Key, Target], list[str]]:
        sides, targets, errors = self.sides, [], []
        for path in sides.followed(sides.documents(KINDS)):
            found, problems = targets_in_files([path] * (path.suffix != ".py"), sides.running)
            targets += found
            place = sides.change.place(path)
            is_old = problems and place not in sides.change.files
            if not (is_old and targets_in_files([self.checkout.inside(place)], self.checkout.project)[1]):
                errors += problems
        return {self._key(target): target for target in targets}, errors

    def _base_targets(self) -> dict[_Key, Target]:
        files = self.sides.in_base_scope(sorted(self.sides.change.base_paths), KINDS)
        copies = [self.checkout.inside(file) for file in files if file.suffix != ".py"]
        return {self._key(target): target for target in targets_in_files(copies, self.checkout.project)[0]}

    def _module_targets(self) -> list[Target]:
        """The public APIs of `modules` that the change reaches, each under one name."""
        sides, library = self.sides, self.library
        noted = any(name.startswith("verify.api.") for name in sides.changed_settings)
        if not sides.modules or not (noted or library.reach.is_anything):
            return []
        owners = {*map(module_of, library.apis)} - library.apis.keys()
        with Worker(choose_devices(self.devices, sides.running)[0]) as worker:
            library.check_imports(worker)
            targets: dict[object, Target] = {}
            for module in sorted({*sides.modules, *owners}, key=len):
                with contextlib.suppress(*[RfckitError] * (module not in library.reach.doubtful_modules())):
                    for target in targets_in_module(module, worker, sides.running):
                        targets.setdefault(library.identity(target.api), target)
        return [
            target
            for target in targets.values()
            if sides.is_asked_for(library.place_of(target.api)[0])
            and (
                library.reach.touches_name(target.api)
                or any(f".{target.api}." in name for name in sides.changed_settings)
            )
        ]

    def _is_verified(self, api: str) -> bool:
        return api.startswith(tuple(f"{name}." for name in self.sides.project.settings.modules))

    def _is_certain(self, target: Target, old: Target | None) -> bool:
        sides = self.sides
        edited = not target.line or sides.change.locate(Path(target.path)) in sides.change.files
        is_rebuilt = not sides.installed.base_runs_own_code
        return is_rebuilt or sides.settings_decide or edited or old is None or old.digest != target.digest

    def _is_touched(self, result: LawResult) -> bool:
        return self.sides.change.touches(result.dependencies, self.sides.project.root)

    def _may_use_the_project(self, target: Target) -> bool:
        """Whether a run could read the project's files. A row takes seconds, and most APIs are only installed ones."""
        sides, change = self.sides, self.sides.change
        texts = [*(part.text for part in target.parts), sides.project.settings.doctest.setup]
        code = " ".join([*texts, repr(target.notes), repr(target.promises)])
        homes = [*map(change.locate, (sides.project.root, Path(target.path).parent)), *sides.installed.folders]
        names = {*re.findall(r"(?:from|import)\s+(\w+)", code), target.api.partition(".")[0]}
        local = (home / f"{name}{suffix}" for home in homes for name in names for suffix in ("", ".py"))
        has_reference = bool(target.parts) and not target.is_draft
        return has_reference or any(path.exists() or path in change.base_paths for path in local)

    def _held(self, old: Target, new: Target | None) -> Target | None:
        """The base's target with the branch's code, unless the head's asks just the same of it."""
        if new and _checks(old) == _checks(new) and not self.sides.settings_decide:
            return None
        # A known failure that the head no longer states may be mended. The base's own run excuses what is left of it.
        stated = new.notes.known_failures if new else {}
        known = {law: why for law, why in old.notes.known_failures.items() if stated.get(law) == why}
        held = dataclasses.replace(old, project=self.sides.held, notes=replace(old.notes, known_failures=known))
        if new and new.parts:
            return dataclasses.replace(held, parts=new.parts, proposed=new.proposed, is_draft=new.is_draft)
        if old.analysis is None:
            return held
        rfc = self.checkout.outside(self.sides.change.place(Path(old.path)))
        found = branch_implementation(self.sides, self.checkout, rfc, old.analysis.implementation)
        return dataclasses.replace(held, parts=found.parts) if found and (found.parts or new) else None

    def _loosened(
        self, pairs: dict[_Key, tuple[Target, Target | None]], held: _Cells, past: _Cells
    ) -> Iterator[Notice]:
        for key, (old, new) in pairs.items():
            cells = [cell for cell in held if cell[0] == key and held[cell].status == "failed"]
            faults = [(held[cell], fault) for cell in cells for fault in self._new_faults(held[cell], past.get(cell))]
            is_unusable = not any(cell[0] == key for cell in held) and any(cell[0] == key for cell in past)
            if not (faults or is_unusable):
                continue
            laws = ", ".join(dict.fromkeys(f"`{result.law}`" for result, _ in faults))
            how = Text(f"{old.api} fails {laws} as the base states it", f"{old.api} 不满足基线所规定的 {laws}")
            if is_unusable:
                how = Text(f"what the base states of {old.api} no longer fits it", f"基线对 {old.api} 的规定已不适用")
            details = [edits(_checks(old), _checks(new) if new else ""), *(fault.reason for _, fault in faults[:3])]
            yield loosened(self.sides, self._place(new or old), old.api, how, details)

    def _in_base(self, targets: Sequence[Target]) -> tuple[_Cells, list[str]]:
        """Its cells, and its errors on unchanged files as the head would word them."""
        if self.baseline is not None:
            keys = {*map(self._key, targets)}
            return {cell: result for cell, result in self._cells(self.baseline).items() if cell[0] in keys}, []
        with contextlib.suppress(RfckitError):  # nothing runs in a broken base, so nothing is excused
            report = verify_targets(targets, self.checkout.project, self.devices)
            files = {target.path: self._key(target)[0] for target in targets}
            same = {path: file for path, file in files.items() if file and file not in self.sides.change.files}
            errors = [error.replace(path, display_path(file)) for path, file in same.items() for error in report.errors]
            return self._cells(report.results), errors
        return {}, []

    def _excused(
        self, result: LawResult, old: LawResult | None, head: dict[_Key, Target], base: dict[_Key, Target]
    ) -> LawResult:
        """`result` without the faults that the base has too. With none left, it is a known failure."""
        if result.status != "failed" or old is None or old.status != "failed":
            return result
        key, new = self._key(result), self._new_faults(result, old)
        same_code = not self._is_touched(result) and _texts(head[key]) == _texts(base[key]) and key[0]
        if not new or (same_code and self.sides.installed.base_runs_own_code and len(result.faults) <= len(old.faults)):
            return replace(result, status="skipped", known="fails in the base too")
        return result.with_faults(new)

    def _new_faults(self, result: LawResult, old: LawResult | None) -> list[LawFault]:
        root, is_known = self.sides.change.root, self.baseline is not None or self.sides.installed.base_runs_own_code
        reasons = {without_places(fault.reason, root) for fault in old.faults} if old and is_known else set()
        return [fault for fault in result.faults if without_places(fault.reason, root) not in reasons]

    def _cells(self, results: Iterable[LawResult]) -> _Cells:
        return {(self._key(result), result.law, result.device): result for result in results}

    def _key(self, of: Target | LawResult) -> _Key:
        """The same on both sides."""
        return self.sides.origin(
            self.checkout.outside(self.sides.change.place(Path(of.path)))
        ) if of.line else None, of.api

    def _place(self, of: Target | LawResult) -> tuple[str, int]:
        """In the repository: where the RFC names the API, or where a module defines it."""
        if of.line:
            return display_path(self.checkout.outside(self.sides.change.place(Path(of.path)))), of.line
        file, line = self.library.place_of(of.api)
        return display_path(file), line

    def _placed(self, result: LawResult) -> LawResult:
        path, line = self._place(result)
        return replace(result, path=path, line=line)


def _gone(removed: set[_Key], added: set[_Key]) -> set[_Key]:
    """The `removed` APIs that have neither moved to another RFC nor made way for a new one in their own."""
    files, apis = {file for file, _ in added}, {api for _, api in added}
    return {(file, api) for file, api in removed if file not in files and api not in apis}


def _texts(target: Target) -> object:
    return (
        [part.text for part in target.parts],
        dataclasses.replace(target.promises, examples=()),
        replace(target.notes, examples=()),
    )


def _checks(target: Target) -> str:
    """All that the code is held to, with a line for each statement."""
    stated = [*msgspec.to_builtins(target.notes).items(), *dataclasses.asdict(target.promises).items()]
    return "\n".join(f"{name} = {msgspec.json.encode(value, order='sorted').decode()}" for name, value in stated)
