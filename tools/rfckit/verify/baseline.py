"""Excuses the faults that an earlier run has too, by their cause. Both `--baseline` and the gate ask this."""

import difflib
import re
from collections.abc import Sequence

from msgspec.structs import replace

from rfckit.grouping import grouped
from rfckit.verify.results import LawFault, LawResult, VerifyReport


def held_to_baseline(report: VerifyReport, baseline: Sequence[LawResult], known: str) -> VerifyReport:
    """Each cell is compared with the old cells of its API and law: those of its own device, if there are any."""
    past = grouped(((old.api, old.law), old) for old in baseline)
    results, laws = [], report.laws
    for cell in report.results:
        cells = [old for old in past[cell.api, cell.law] if old.device == cell.device] or past[cell.api, cell.law]
        mended = tuple(fault for old in cells if old.device == cell.device for fault in _mended(cell, old))
        faults = [fault for old in cells for fault in old.faults]
        if "crash" not in laws:  # then a crash is reported under the law that meets it
            faults += [fault for old in past[cell.api, "crash"] for fault in old.faults if fault.cause]
        results.append(replace(excused(cell, faults, known), mended=mended))
    return replace(report, results=tuple(results))


def excused(cell: LawResult, old: Sequence[LawFault], known: str) -> LawResult:
    """`cell` without the `old` faults. With none left, it is a known failure, whose stated reason is `known`."""
    if cell.status != "failed":
        return cell
    return cell.with_faults(new) if (new := new_faults(cell, old)) else replace(cell, status="skipped", known=known)


def new_faults(cell: LawResult, old: Sequence[LawFault]) -> list[LawFault]:
    """The first release saved no causes. Each fault of such a report excuses the one with the most similar text."""
    causes = set(map(_cause, old))
    new = {fault.reason: fault for fault in cell.faults if _cause(fault) not in causes}
    for reason in dict.fromkeys(fault.reason for fault in old if not fault.cause):
        for closest in difflib.get_close_matches(reason, new, n=1, cutoff=0):
            del new[closest]
    return list(new.values())


def _mended(cell: LawResult, old: LawResult) -> list[LawFault]:
    """A law that was skipped, or that tested other code, does not show that anything is mended."""
    if cell.error or cell.tested != old.tested or cell.mark == "skipped":
        return []
    causes = set(map(_cause, cell.faults))
    gone = (fault for fault in old.faults if not causes or (fault.cause and _cause(fault) not in causes))
    return [replace(fault, reproducer=None) for fault in gone]


def _cause(fault: LawFault) -> str:
    """The cause up to the first absolute path. An exception may quote one, and it differs between checkouts."""
    return re.split(r"(?<![\w.])(?:/|[A-Za-z]:\\)\S", fault.cause)[0]
