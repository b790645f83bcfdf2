"""The acceptance matrices of saved verify reports, as a page shows them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.errors import RfckitError
from rfckit.examples.results import DeviceInfo
from rfckit.grouping import grouped
from rfckit.site.evidence.tally import Outcome, Tally, tallies
from rfckit.verify.results import LawResult, Tested, VerifyReport


class Cell(NamedTuple):
    result: LawResult
    stale: bool

    @property
    def status(self) -> str:
        is_partial = self.result.mark == "passed" and self.result.reason
        return "stale" if self.stale else "partly passed" if is_partial else self.result.mark

    @property
    def anchor(self) -> str:
        """Where on its RFC's page the result's faults and remarks stand, if it has any."""
        result = self.result
        return "rfckit:" + re.sub(r"[^\w.]", "-", f"{result.tested} {result.api} {result.law} {result.device}").lower()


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
        by_law = grouped((cell.result.law, cell) for cell in self.cells)
        return {law: {cell.result.device: cell for cell in cells} for law, cells in by_law.items()}

    @property
    def detailed(self) -> list[Cell]:
        """The current cells that have faults, and then those that have only remarks."""
        cells = (cell for cell in self.cells if (cell.result.faults or cell.result.remarks) and not cell.stale)
        return sorted(cells, key=lambda cell: not cell.result.faults)

    def is_skipped_alike(self, law: str) -> bool:
        """Whether every device skipped `law` for one reason, which then needs saying only once."""
        cells = list(self.rows[law].values())
        said = {(cell.status, cell.result.reason, len(cell.result.remarks)) for cell in cells}
        return len(cells) == len(self.devices) and said == {("skipped", cells[0].result.reason, 0)}

    def device(self, name: str) -> DeviceInfo | None:
        return next((each for each in self.report.devices if each.name == name), None)


def matrices_of(analysis: Analysis, reports: Sequence[VerifyReport]) -> list[Matrix]:
    if not reports:
        return []
    from rfckit.verify.targets import targets_of  # it imports the workers, which most builds never need

    try:
        targets = {target.api: target for target in targets_of(analysis)}
    except RfckitError:
        targets = {}  # the RFC can no longer be verified as it stands, so every result is stale
    matrices = []
    for report in reports:
        for (api, tested), results in grouped(((row.api, row.tested), row) for row in report.results).items():
            cells = [Cell(result, api not in targets or targets[api].outdates(result)) for result in results]
            matrices.append(Matrix(api, tested, report, cells))
    return matrices


def law_totals(matrices: Sequence[Matrix]) -> dict[str, Tally]:
    cells = ((matrix, cell) for matrix in matrices for cell in matrix.cells)
    return tallies(
        Outcome(matrix.tested, (matrix.api, cell.result.law), cell.result.device, cell.status) for matrix, cell in cells
    )
