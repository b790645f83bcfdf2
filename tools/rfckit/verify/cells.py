"""Makes the saved form of what a law has come to, and applies the known failures of the API's notes."""

from msgspec.structs import replace

from rfckit.reasons import Reason, because
from rfckit.reports.words import joined, said
from rfckit.settings.verify import ApiNotes, KnownFailure
from rfckit.verify.model import Fault, Tally
from rfckit.verify.results import LawFault, LawResult
from rfckit.workers.model import Device


def filled(blank: LawResult, tally: Tally) -> LawResult:
    """A law passes only if it has judged a case, and nothing has cast doubt on that."""
    remarks = tuple(map(_saved, tally.remarks))
    cell = replace(blank, cases=tally.judged, discarded=tally.discarded, remarks=remarks, error=tally.error)
    cell = replace(cell, kept=tuple(tally.kept), held_cases=tally.held_cases, discarded_cases=tally.discarded_cases)
    if tally.faults:
        return cell.with_faults(
            [_saved(fault) for fault in sorted(tally.faults, key=lambda fault: fault.is_on_invalid_input)]
        )
    if why := tally.error or tally.doubt or (None if tally.judged else because("no-valid-input")):
        return replace(cell, status="skipped", reason=said(why, "en"), why=why)
    why = joined(*tally.caveats)
    return replace(cell, status="passed", reason=why and said(why, "en"), why=why)


def with_note(cell: LawResult, note: Reason | None) -> LawResult:
    return replace(cell, note=said(note, "en"), why_note=note) if note else cell


def with_known_failures(cell: LawResult, notes: ApiNotes, device: Device) -> LawResult:
    """A known failure becomes a skip that keeps its reproducer. One that passes becomes a failure."""
    written = notes.known_failures.get(cell.law)
    known = KnownFailure(written) if isinstance(written, str) else written
    if known is None or cell.status == "skipped" or not _applies(known, cell, device):
        return cell
    if cell.status == "passed":
        return cell.with_faults([_saved(Fault(because("known-failure-passes", stated=known.reason)))])
    new = [
        fault for fault in cell.faults if known.matching and not any(text in fault.reason for text in known.matching)
    ]
    return cell.with_faults(new) if new else replace(cell, status="skipped", known=known.reason)


def _saved(fault: Fault) -> LawFault:
    reason, cause = said(fault.reason, "en"), fault.cause or fault.reason.code
    return LawFault(reason, fault.script or None, fault.reason, cause, fault.is_on_invalid_input, fault.lines)


def _applies(known: KnownFailure, cell: LawResult, device: Device) -> bool:
    against = "shipped" if cell.tested == "shipped" else "reference"
    on_device = not known.devices or not {device.name, device.kind, device.place}.isdisjoint(known.devices)
    return on_device and known.against in (None, against)
