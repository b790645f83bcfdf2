"""Verifies the APIs that a change touches, and excuses the faults that the base has too."""

import contextlib
import dataclasses
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.gate.checkout import Checkout
from rfckit.gate.held import edits, loosened
from rfckit.gate.library import Library
from rfckit.gate.lost_laws import lost_answers, lost_apis, lost_laws
from rfckit.gate.sides import Sides
from rfckit.gate.targets import Key, Targets
from rfckit.language import localized
from rfckit.project import Project
from rfckit.reports.findings.report import Notice
from rfckit.verify.baseline import excused, new_faults
from rfckit.verify.results import LawFault, LawResult, VerifyReport
from rfckit.verify.row import VerifyOptions
from rfckit.verify.run import verify_targets
from rfckit.verify.targets import Target
from rfckit.workers.devices import choose_devices

_Row = dict[tuple[str, str], LawResult]  # of one API, by law and device
_Rows = defaultdict[Key, _Row]


@dataclasses.dataclass
class LawComparison:
    sides: Sides
    checkout: Checkout
    library: Library
    devices: Sequence[str]
    jobs: int | None
    baseline: Sequence[LawResult] | None

    def run(self) -> tuple[VerifyReport, list[Notice]]:
        """The matrix, with an old fault as a known failure, and a notice for each weakened check."""
        if not self.sides.change.files:
            return VerifyReport(), []
        device = choose_devices(self.devices, self.sides.running)[0]
        self.targets = Targets(self.sides, self.checkout, self.library, device)
        head, base = self.targets.head, self.targets.base
        chosen = [key for key in head if self.targets.is_edited(key) or self.targets.may_use_the_project(head[key])]
        report = self._verify({key: head[key] for key in chosen}, self.sides.running)
        rows = self._rows(report.results)
        touched = {key for key in chosen if self._is_touched(key, rows[key])}
        held = {key: target for key in base if (target := self.targets.held(key))}
        held_rows = self._rows(self._verify(held, self.sides.held).results)  # its answers replace the head's
        gone = _gone(base.keys() - head.keys(), head.keys() - base.keys())
        doubtful = touched | {key for key in chosen if _is_doubtful(rows[key])}
        past, old_errors = self._in_base({key: base[key] for key in base if key in doubtful | gone or key in held})
        # A new example may uncover an old fault, for which its author is not to blame.
        failing = (key for key in chosen if any(result.status == "failed" for result in rows[key].values()))
        uncovered, _ = self._in_base({key: old for key in failing if (old := self.targets.with_new_examples(key))})

        results, notices = list[LawResult](), list[Notice]()
        for key in chosen:
            row = [self._excused(new, past[key].get(cell), uncovered[key].get(cell)) for cell, new in rows[key].items()]
            if any(result.status == "failed" for result in row):
                held.pop(key, None)
            elif key not in touched:
                continue
            results += map(self._placed, row)
            notices += lost_laws([(self._placed(result), past[key].get(cell)) for cell, result in rows[key].items()])
            notices += self._differences(key, held_rows[key] or rows[key], past[key])
        notices[:0] = (notice for key in held for notice in self._loosened(key, held_rows[key], past[key]))
        notices += lost_apis(self._placed(result) for key in base if key in gone for result in past[key].values())
        errors = [*self.targets.errors, *(error for error in report.errors if error not in old_errors)]
        return replace(report, results=tuple(results), errors=tuple(errors)), notices

    def _is_touched(self, key: Key, row: _Row) -> bool:
        change, root = self.sides.change, self.sides.project.root
        return self.targets.is_edited(key) or any(change.touches(cell.dependencies, root) for cell in row.values())

    def _loosened(self, key: Key, held: _Row, past: _Row) -> Iterator[Notice]:
        failed = ((cell, result) for cell, result in held.items() if result.status == "failed")
        faults = [(new.law, fault) for cell, new in failed for fault in new_faults(new, self._faults(past.get(cell)))]
        laws, api = ", ".join(dict.fromkeys(f"`{law}`" for law, _ in faults)), key[1]
        how = Text(f"{api} fails {laws} as the base states it", f"{api} 不满足基线所规定的 {laws}")
        if not faults:
            if not any(old.has_judged and (cell not in held or held[cell].error) for cell, old in past.items()):
                return
            how = Text(f"what the base states of {api} cannot be checked now", f"基线对 {api} 的规定已无法检查")
        details = [edits(*self.targets.checks(key)), *(fault.reason for _, fault in faults[:3])]
        place = self.targets.place(self.targets.head.get(key) or self.targets.base[key])
        yield loosened(self.sides, place, api, how, details)

    def _differences(self, key: Key, row: _Row, past: _Row) -> list[Notice]:
        """A notice that names a call makes one that only counts them needless."""
        found = list(lost_answers(self.targets.place(self.targets.head[key]), key[1], past.values()))
        return (
            found if any(notice.severity == "error" for notice in found) else [*self._narrowed(key, row, past), *found]
        )

    def _narrowed(self, key: Key, row: _Row, past: _Row) -> Iterator[Notice]:
        """A law discards what the code refuses, so code could pass by refusing the inputs that it gets wrong."""
        for cell, new in row.items():
            is_binding = new.status == "passed" and (new.law == "oracle" or self.baseline is not None)
            before = past[cell].held_cases.split() if cell in past and is_binding else []
            if lost := len({*before} & {*new.discarded_cases.split()}):
                how = Text(
                    f"{new.api} refuses, or cannot be judged on, {lost} inputs that passed `{new.law}` in the base",
                    f"{new.api} 拒绝了基线中通过 `{new.law}` 的 {lost} 个输入，或无法在这些输入上判定",
                )
                yield loosened(self.sides, self.targets.place(self.targets.head[key]), new.api, how, [])
                return

    def _verify(self, targets: dict[Key, Target], project: Project, *, is_base: bool = False) -> VerifyReport:
        """The branch's runs leave their answers for the base's. A sketch in a design has no callers to break."""

        def answers(key: Key) -> str:
            is_compared = (
                self.baseline is None and self.sides.installed.base_runs_own_code and not targets[key].is_draft
            )
            return str(self.checkout.root.with_name(hashlib.sha256(repr(key).encode()).hexdigest())) * is_compared

        chosen = [dataclasses.replace(target, answers=answers(key)) for key, target in targets.items()]
        options = VerifyOptions(finds_all=True, is_base=is_base)
        return verify_targets(chosen, project, self.devices, options, jobs=self.jobs)

    def _in_base(self, targets: dict[Key, Target]) -> tuple[_Rows, list[str]]:
        """Its rows, and its errors on unchanged RFCs as the head would word them."""
        if self.baseline is not None:
            devices = self.devices or self.sides.base.project.settings.doctest.devices
            return self._rows(result for result in self.baseline if result.device in devices), []
        with contextlib.suppress(RfckitError):  # nothing runs in a broken base, so nothing is excused
            report = self._verify(targets, self.checkout.project, is_base=True)
            same = [old for (file, _), old in targets.items() if file and file not in self.sides.change.files]
            errors = [error.replace(old.path, self.targets.place(old)[0]) for old in same for error in report.errors]
            return self._rows(report.results), errors
        return self._rows([]), []

    def _excused(self, result: LawResult, *old: LawResult | None) -> LawResult:
        """`result` without the faults that the base has too. With none left, it is a known failure."""
        failed = (cell for cell in old if cell and cell.status == "failed")
        return excused(result, self._faults(*failed), localized("fails in the base too", "基准版本中同样失败"))

    def _faults(self, *cells: LawResult | None) -> list[LawFault]:
        """Those that excuse a fault of the head. A base that ran the head's build proves nothing."""
        is_known = self.baseline is not None or self.sides.installed.base_runs_own_code
        return [fault for cell in cells if cell and is_known for fault in cell.faults]

    def _rows(self, results: Iterable[LawResult]) -> _Rows:
        rows: _Rows = defaultdict(dict)
        for result in results:
            rows[self.targets.key(result)][result.law, result.device] = result
        return rows

    def _placed(self, result: LawResult) -> LawResult:
        path, line = self.targets.place(result)
        return replace(result, path=path, line=line)


def _is_doubtful(row: _Row) -> bool:
    """Whether only the base can tell who is to blame for an error or a failure."""
    return not row or any(result.mark in ("failed", "error") for result in row.values())


def _gone(removed: set[Key], added: set[Key]) -> set[Key]:
    """The `removed` APIs that have neither moved to another RFC nor made way for a new one in their own."""
    files, apis = {file for file, _ in added}, {api for _, api in added}
    return {(file, api) for file, api in removed if file not in files and api not in apis}
