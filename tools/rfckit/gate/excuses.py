"""Tells whether an example fails on the branch as it does in the base."""

from collections.abc import Hashable, Iterator
from pathlib import Path

from rfckit.examples.judge import ExampleVerdict
from rfckit.examples.mismatch import exception_type
from rfckit.gate.checkout import without_places
from rfckit.reasons import Reason

_REMARKED = ("varies-with-seed", "varies-between-runs", "varies-with-device")


def fails_as_before(new: ExampleVerdict, old: ExampleVerdict, root: Path, *, by_output: bool) -> bool:
    """Whether each statement that fails did so before. With `by_output`, it must print or raise the same too."""
    if {new.result.status, old.result.status} != {"failed"}:
        return False
    if (new.mismatches and not old.mismatches) or not old.result.cause:  # a saved report keeps less
        shown = [result.detail if new.mismatches else result.reason for result in (old.result, new.result)]
        return _offset(old) == _offset(new) and without_places(shown[0], root) == without_places(shown[1], root)
    return set(_faults(new, root, by_output=by_output)) <= set(_faults(old, root, by_output=by_output))


def _faults(verdict: ExampleVerdict, root: Path, *, by_output: bool) -> Iterator[Hashable]:
    """One for each wrong output, and one for what stopped the example."""

    def identity(reason: Reason | str) -> Hashable:
        if isinstance(reason, str):  # such as `ValueError: the message`
            return without_places(reason, root) if by_output else exception_type(reason)
        if reason.code in _REMARKED:
            return identity(reason.details["reason"])
        return reason.code, *map(identity, reason.details.values())

    result = verdict.result
    for mismatch in verdict.mismatches:
        yield mismatch.step.line - result.line, by_output and without_places(mismatch.got, root)
    yield from (identity(note) for note in result.notes if note.code == "then-stopped")
    if result.cause and not verdict.mismatches:
        yield identity(result.cause), _offset(verdict)


def _offset(verdict: ExampleVerdict) -> int | None:
    return verdict.result.failure_line and verdict.result.failure_line - verdict.result.line
