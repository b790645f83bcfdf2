"""The acceptance matrices of saved verify reports, as a page shows them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.errors import RfckitError
from rfckit.examples.results import DeviceInfo
from rfckit.site.entry import ShippedFailure
from rfckit.site.evidence.reports import Release
from rfckit.verify.results import LawResult, Tested, VerifyReport


class Cell(NamedTuple):
    result: LawResult
    stale: bool

    @property
    def status(self) -> str:
        return "stale" if self.stale else self.result.mark

    @property
    def anchor(self) -> str:
        return law_anchor(self.result)


class Matrix(NamedTuple):
    """One API in one report: a row for each law, and a column for each device."""

    api: str
    tested: Tested
    report: VerifyReport
    cells: list[Cell]

    @property
    def devices(self) -> list[str]:
        return list(dict.fromkeys(cell.result.device for cell in self.cells))

    @property
    def rows(self) -> dict[str, dict[str, Cell]]:
        rows: dict[str, dict[str, Cell]] = {}
        for cell in self.cells:
            rows.setdefault(cell.result.law, {})[cell.result.device] = cell
        return rows

    def device(self, name: str) -> DeviceInfo | None:
        return next((each for each in self.report.devices if each.name == name), None)


def law_anchor(result: LawResult) -> str:
    """The anchor, on its RFC's page, of the faults of a result that has any."""
    return "rfckit:" + re.sub(r"[^\w.]", "-", f"{result.tested} {result.api} {result.law} {result.device}").lower()


def matrices_of(analysis: Analysis, reports: Sequence[VerifyReport]) -> list[Matrix]:
    if not reports:
        return []
    from rfckit.verify.targets import targets_of  # it imports the workers, which most builds never need

    try:
        targets = {target.api: target for target in targets_of(analysis)}
    except RfckitError:
        targets = {}  # the RFC can no longer be verified as it stands, so every result is stale
    matrices: dict[tuple[int, str, Tested], Matrix] = {}
    for number, report in enumerate(reports):
        for result in report.results:
            stale = result.api not in targets or targets[result.api].outdates(result)
            empty = Matrix(result.api, result.tested, report, [])
            matrices.setdefault((number, result.api, result.tested), empty).cells.append(Cell(result, stale))
    return list(matrices.values())


def law_totals(matrices: Sequence[Matrix]) -> dict[tuple[str, str], Counter[str]]:
    """The statuses, by what was tested and on which device."""
    totals: dict[tuple[str, str], Counter[str]] = {}
    for cell in (cell for matrix in matrices for cell in matrix.cells):
        totals.setdefault((cell.result.tested, cell.result.device), Counter())[cell.status] += 1
    return totals


def failed_laws(matrices: Sequence[Matrix], release: Release) -> Iterator[ShippedFailure]:
    """The laws that `release` fails. A failure that the RFC lists as known is one too."""
    for matrix in (matrix for matrix in matrices if matrix.tested == "shipped"):
        for result, stale in matrix.cells:
            if result.faults and not stale and release.ran_on(matrix.device(result.device)):
                yield ShippedFailure(result.api, result.law, 0, result.device, result.reason or "", law_anchor(result))
