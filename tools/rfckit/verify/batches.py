"""Splits the lines of `--cases` into targets, and folds their results into one row for each API."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rfckit.grouping import grouped
from rfckit.project import Project
from rfckit.reasons import Reason, because
from rfckit.reports.words import said, words
from rfckit.settings.verify import ApiNotes
from rfckit.verify.cells import with_note
from rfckit.verify.model import REPLAY, Line
from rfckit.verify.notes import with_settings
from rfckit.verify.results import LawFault, LawResult, VerifyReport
from rfckit.verify.targets import Target

_MOST_LINES = 20  # each may kill a few processes, and a row stops after 100
_BYTES = 128  # for each element, since the laws hold many copies in float64
_SHOWN = 5


class Batches:
    """A batch is a row of its own until it is folded, so batches run side by side, and the cache keeps each."""

    def __init__(self, lines: Sequence[Line], path: str, project: Project) -> None:
        self._path, self._mib = path, project.settings.doctest.memory_limit
        self._first = {line.api: line.number for line in reversed(lines)}
        self._too_large = defaultdict[str, list[int]](list)
        batches, most = defaultdict[str, list[list[Line]]](lambda: [[]]), self._mib * 2**20 // _BYTES
        for line in lines:
            last = batches[line.api][-1]
            if line.elements > most:
                self._too_large[line.api].append(line.number)
            elif len(last) < _MOST_LINES and sum(other.elements for other in (*last, line)) <= most:
                last.append(line)
            else:
                batches[line.api].append([line])
        self.targets = [
            Target(api, path, 0, project, with_settings(ApiNotes(), api, project), lines=tuple(batch))
            for api in batches
            for batch in batches[api]
        ]

    def folded(self, report: VerifyReport) -> VerifyReport:
        groups = grouped(((cell.api, cell.device, cell.law), cell) for cell in report.results)
        cells, errors = [], list(report.errors)
        for (api, _, law), group in groups.items():
            if law == REPLAY and (why := group[0].why) and why.code in ("no-implementation", "not-a-function"):
                why_not = because("not-a-function", api=api)
                errors.append(f"{self._path}:{self._first[api]}: {words(why_not).localized()}")
            large = self._too_large[api] if law == REPLAY else []
            cells.append(_folded(group, _on_lines(large, because("line-too-large", mib=self._mib)) if large else None))
        return replace(report, results=tuple(cells), errors=tuple(dict.fromkeys(errors)))


def _folded(cells: Sequence[LawResult], left_out: Reason | None) -> LawResult:
    """The gravest mark holds. A batch that gave a law nothing to judge takes nothing from a pass, but a doubt does."""
    order = ("failed", "error", "known", "doubt", "passed", "skipped")
    gravest = min(cells, key=lambda cell: (order.index("doubt" if _is_doubt(cell) else cell.mark), not cell.why))
    cell = replace(
        gravest,
        cases=sum(cell.cases for cell in cells),
        discarded=sum(cell.discarded for cell in cells),
        remarks=_by_cause(remark for cell in cells for remark in cell.remarks),
    )
    if left_out and cell.mark == "passed" and not cell.why:
        return replace(cell, reason=said(left_out, "en"), why=left_out)
    faults = _by_cause(fault for other in cells if other.mark == cell.mark for fault in other.faults)
    return with_note(replace(cell.with_faults(faults), status=cell.status) if faults else cell, left_out)


def _is_doubt(cell: LawResult) -> bool:
    doubts = ("meets-other-fault", "not-confirmed", "unexplained-death", "died-too-often")
    return cell.mark == "skipped" and (cell.law == REPLAY or bool(cell.why and cell.why.code in doubts))


def _by_cause(faults: Iterable[LawFault]) -> tuple[LawFault, ...]:
    groups = grouped((fault.cause, fault) for fault in faults)
    merged = []
    for first, *others in groups.values():
        lines = tuple(sorted({number for fault in (first, *others) for number in fault.lines}))
        why = _on_lines(lines, first.why) if lines and first.why else first.why
        merged.append(replace(first, lines=lines, why=why, reason=said(why or first.reason, "en")))
    return tuple(merged)


def _on_lines(numbers: Sequence[int], reason: Reason) -> Reason:
    shown = ", ".join([*map(str, numbers[:_SHOWN]), *["…"] * (len(numbers) > _SHOWN)])
    return because("on-lines" if numbers[1:] else "on-line", count=len(numbers), lines=shown, what=reason)
