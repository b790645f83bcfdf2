"""Verifies the APIs that a change touches, and excuses the faults that the base has too."""

import importlib.util
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from rfckit.documents.read import kind_of
from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.gate.checkout import base_checkout, imports_the_head
from rfckit.gate.findings import new_errors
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
    """The matrix, with an old fault as a known failure, and a notice for each law that passed and is now skipped."""
    targets, errors = _targets(sides.head, selection.candidates)
    old_targets, old_errors = _targets(sides.base, sides.base_documents(selection.candidates))
    digests = {(sides.change.place(Path(each.path)), each.api): each.digest for each in old_targets}
    everything = any(name.startswith(_DECIDING) for name in sides.changed_settings) or _changes_the_package(sides)
    has_code = not all(map(is_prose, sides.change.files))

    def key(each: Target | LawResult) -> _Key:
        return sides.origin(Path(each.path)), each.api

    def is_certain(each: Target | LawResult) -> bool:
        edited = sides.change.locate(Path(each.path)) in sides.change.files
        return everything or edited or digests.get(key(each)) != each.digest

    chosen = [each for each in targets if is_certain(each) or (has_code and _may_use_the_project(sides, each))]
    report = verify_targets(chosen, sides.project, devices)
    root = sides.project.root
    results = [each for each in report.results if is_certain(each) or sides.change.touches(each.dependencies, root)]
    base = _run_base(sides, {key(each) for each in results if each.status != "passed"} & digests.keys(), devices)
    pairs = [(each, base.get((key(each), each.law, each.device))) for each in results]
    judged = tuple(_excused(sides, *pair) for pair in pairs)
    return replace(report, results=judged, errors=tuple(new_errors(sides, errors, old_errors))), list(_lost(pairs))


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
    return any(file.is_relative_to(home) for home in map(sides.change.locate, homes) for file in sides.change.files)


def _run_base(sides: Sides, keys: set[_Key], devices: Sequence[str]) -> Mapping[tuple[_Key, str, str], LawResult]:
    """The base's result for each API of `keys`, law and device."""
    if not keys:
        return {}
    with base_checkout(sides) as checkout:

        def key(each: Target | LawResult) -> _Key:
            return checkout.outside(sides.change.place(Path(each.path))), each.api

        targets, _ = targets_in_files(sorted({checkout.inside(path) for path, _ in keys}), checkout.project)
        report = verify_targets([each for each in targets if key(each) in keys], checkout.project, devices)
        return {(key(each), each.law, each.device): each for each in report.results}
    return {}


def _excused(sides: Sides, result: LawResult, old: LawResult | None) -> LawResult:
    """`result` without the faults that the base has too. With none left, it is a known failure."""
    if result.status != "failed" or old is None or old.status != "failed":
        return result
    if imports_the_head(sides, result.dependencies):
        return result
    new = [fault for fault in result.faults if fault.reason not in {each.reason for each in old.faults}]
    if not new:
        return replace(result, status="skipped", known="fails in the base too")
    return replace(result, reason=new[0].reason, reproducer=new[0].reproducer, other_faults=tuple(new[1:]))


def _lost(pairs: Iterable[tuple[LawResult, LawResult | None]]) -> Iterator[Notice]:
    """Laws that are skipped for one reason share a notice."""
    groups: dict[tuple[str, int, str, str, str], list[str]] = {}
    for new, old in pairs:
        if old and (old.status, new.status) == ("passed", "skipped"):
            reason = f"known to fail: {new.known}" if new.known else new.reason or ""
            groups.setdefault((new.path, new.line, new.api, new.device, reason), []).append(f"`{new.law}`")
    for (path, line, api, device, reason), laws in groups.items():
        message = Text(
            f"{api} passed {', '.join(laws)} on {device} in the base, and that is now skipped: {reason}",
            f"{api} 在基线中曾在 {device} 上通过 {'、'.join(laws)}，现在被跳过：{reason}",
        )
        yield Notice(path, line, "check-law-skipped", "warning", message)
