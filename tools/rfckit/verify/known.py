"""Applies the known failures of an API's notes to a result."""

from msgspec.structs import replace

from rfckit.settings.verify import ApiNotes, KnownFailure
from rfckit.verify.results import LawResult
from rfckit.workers.model import Device


def with_known_failures(result: LawResult, notes: ApiNotes, device: Device) -> LawResult:
    """A known failure becomes a skip that keeps its reproducer. One that passes becomes a failure."""
    written = notes.known_failures.get(result.law)
    known = KnownFailure(written) if isinstance(written, str) else written
    if known is None or result.status == "skipped" or not _applies(known, result, device):
        return result
    if result.status == "passed":
        reason = f"passes, but is listed as a known failure ({known.reason}); remove it from `known-failures`"
        return replace(result, status="failed", reason=reason)
    new = [each for each in result.faults if known.matching and not any(t in each.reason for t in known.matching)]
    if not new:
        return replace(result, status="skipped", known=known.reason)
    return replace(result, reason=new[0].reason, reproducer=new[0].reproducer, other_faults=tuple(new[1:]))


def _applies(known: KnownFailure, result: LawResult, device: Device) -> bool:
    against = "shipped" if result.tested == "shipped" else "reference"
    on_device = not known.devices or not {device.name, device.kind, device.place}.isdisjoint(known.devices)
    return on_device and known.against in (None, against)
