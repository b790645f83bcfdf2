"""Verifies the APIs that a change touches, and excuses the faults that the base has too."""

import importlib.util
import re
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from rfckit.documents.read import kind_of
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.gate.checkout import base_checkout, without_places
from rfckit.gate.findings import new_errors
from rfckit.gate.lost_laws import lost_apis, lost_laws
from rfckit.gate.selection import Selection, is_prose
from rfckit.gate.sides import Sides
from rfckit.linting.linter import Linter
from rfckit.reports.findings.report import Notice
from rfckit.verify.results import LawResult, VerifyReport
from rfckit.verify.run import verify_targets
from rfckit.verify.targets import KINDS, Target, targets_in_files, targets_of

_DECIDING = ("package", "profile.", "doctest.")  # the settings that decide a verdict, but for those in a digest
_Key = tuple[Path, str]  # an RFC's place in the base, and an API


def verify_change(sides: Sides, selection: Selection, devices: Sequence[str]) -> tuple[VerifyReport, list[Notice]]:
    """The matrix, with an old fault as a known failure, and a notice for what is no longer verified."""

    def key(each: Target | LawResult) -> _Key:
        return sides.origin(Path(each.path)), each.api

    targets, errors = _targets(sides.head, selection.candidates)
    old_targets, old_errors = _targets(sides.base, sides.base_documents(selection.candidates))
    before = {(sides.change.place(Path(each.path)), each.api): each for each in old_targets}
    after = {key(each): each for each in targets}
    everything = any(name.startswith(_DECIDING) for name in sides.changed_settings) or _changes_the_package(sides)
    has_code = not all(map(is_prose, sides.change.files))

    def is_certain(each: Target | LawResult) -> bool:
        edited = sides.change.locate(Path(each.path)) in sides.change.files
        return everything or edited or key(each) not in before or before[key(each)].digest != each.digest

    def is_touched(each: LawResult) -> bool:
        return sides.change.touches(each.dependencies, sides.project.root)

    def has_same_code(each: LawResult) -> bool:
        return not (everything or is_touched(each)) and _claims(before[key(each)]) == _claims(after[key(each)])

    chosen = [each for each in targets if is_certain(each) or (has_code and _may_use_the_project(sides, each))]
    report = verify_targets(chosen, sides.project, devices)
    results = [each for each in report.results if is_certain(each) or is_touched(each)]
    unfilled = {*map(key, chosen)} - {*map(key, report.results)}
    doubtful = unfilled | {key(each) for each in results if each.status != "passed"}
    gone = _gone(before.keys() - after.keys(), after.keys() - before.keys())
    base = _run_base(sides, doubtful & before.keys() | gone, devices)
    cells = {((Path(each.path), each.api), each.law, each.device): each for each in base.results}
    pairs = [(each, cells.get((key(each), each.law, each.device))) for each in results]
    judged = (_excused(sides, new, old, same_code=has_same_code(new)) if old else new for new, old in pairs)
    errors = new_errors(sides, [*errors, *report.errors], [*old_errors, *base.errors])
    notices = [*lost_laws(pairs), *lost_apis(each for each in base.results if (Path(each.path), each.api) in gone)]
    return replace(report, results=tuple(judged), errors=tuple(errors)), notices


def _gone(removed: set[_Key], added: set[_Key]) -> set[_Key]:
    """The `removed` APIs that have neither moved to another RFC nor made way for a new one in their own."""
    files, apis = {file for file, _ in added}, {api for _, api in added}
    return {(file, api) for file, api in removed if file not in files and api not in apis}


def _claims(target: Target) -> Hashable:
    """The code and what it is held to: all that decides a verdict, but for the examples that give the inputs."""
    promises = target.promises | {"examples": ()}
    return *(part.text for part in target.parts), repr(promises), repr(replace(target.notes, examples=()))


def _targets(side: Linter, documents: Iterable[Path]) -> tuple[list[Target], list[str]]:
    targets, errors = [], []
    for path in (path for path in documents if kind_of(path) in KINDS):
        try:
            targets += targets_of(side.read(side.tree.read(path)).analysis)
        except RfckitError as error:
            errors.append(str(error))
    return targets, errors


def _may_use_the_project(sides: Sides, target: Target) -> bool:
    """Whether a run could read the project's files. A row takes seconds, and most APIs are only the installed ones."""
    code = " ".join([*(part.text for part in target.parts), repr(target.notes), repr(target.promises)])
    homes = [sides.change.locate(home) for home in (sides.project.root, Path(target.path).parent)]
    names = set(re.findall(r"(?:from|import)\s+(\w+)", code))
    local = (home / f"{name}{suffix}" for home in homes for name in names for suffix in ("", ".py"))
    has_reference = bool(target.parts) and not target.is_draft
    return has_reference or any(path.exists() or path in sides.change.base_paths for path in local)


def _changes_the_package(sides: Sides) -> bool:
    package = sides.project.profile.package
    spec = importlib.util.find_spec(package) if package.isidentifier() else None
    homes = [Path(home) for home in (spec.submodule_search_locations or [spec.origin or ""]) if home] if spec else []
    homes += [sides.project.root / name for name in (package, f"{package}.py") if package]
    edited = (file.is_relative_to(home) for home in map(sides.change.locate, homes) for file in sides.change.files)
    return sides.installed.is_copied or any(edited)


def _run_base(sides: Sides, keys: set[_Key], devices: Sequence[str]) -> VerifyReport:
    """The base's rows for `keys`. A result's path is the RFC's absolute place in the repository."""
    if not keys:
        return VerifyReport()
    with base_checkout(sides) as checkout:

        def place(path: str) -> Path:
            return checkout.outside(sides.change.place(Path(path)))

        targets, _ = targets_in_files(sorted({checkout.inside(path) for path, _ in keys}), checkout.project)
        chosen = [each for each in targets if (place(each.path), each.api) in keys]
        report = verify_targets(chosen, checkout.project, devices)
        results = (replace(each, path=str(place(each.path))) for each in report.results)
        parts = (error.partition(": ") for error in report.errors)
        errors = (f"{display_path(place(path))}: {cause}" for path, _, cause in parts)
        return replace(report, results=tuple(results), errors=tuple(errors))
    return VerifyReport()


def _excused(sides: Sides, result: LawResult, old: LawResult, *, same_code: bool) -> LawResult:
    """`result` without the faults that the base has too. With none left, it is a known failure.

    Other examples show one fault on another input. So with the `same_code`, each old fault answers for any new one.
    """
    if {result.status, old.status} != {"failed"} or sides.installed.may_be_in(result.dependencies):
        return result
    reasons = {without_places(fault.reason, sides.change.root) for fault in old.faults}
    new = [fault for fault in result.faults if without_places(fault.reason, sides.change.root) not in reasons]
    if not new or (same_code and len(result.faults) <= len(old.faults)):
        return replace(result, status="skipped", known="fails in the base too")
    return replace(result, reason=new[0].reason, reproducer=new[0].reproducer, other_faults=tuple(new[1:]))
