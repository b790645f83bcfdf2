"""The law `crash`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from rfckit.verify.remote.cases import CallCase
from rfckit.verify.remote.checks import Check, Seen, forward
from rfckit.verify.remote.differentiation import backward, watch_lists
from rfckit.verify.remote.memory import scribbled
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Refused, Trial


def crash(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """No input, valid or not, kills or hangs the process.

    Every case is called, and where the call returns, so is its backward pass. Some cases are invalid on purpose: an
    axis or index out of range, a negative size, shapes that do not match, a dtype that nobody promised. For those any
    Python exception will do. A death that another law meets, in static mode for instance, is reported here too.
    """
    yield Check(forward)
    if seen.is_accepted and subject.idioms.gradients and not subject.changes_input(case):
        yield from (Check(_backward, watched=names) for names in watch_lists(subject, case))


def _backward(trial: Trial, case: CallCase) -> None:
    """An error can come of a read of uninitialised memory, and with other bytes there the same read can be fatal."""
    for byte in (0, 0xAA, 0xFF):
        with scribbled(byte), contextlib.suppress(Refused):
            attempt = trial.aside()
            backward(attempt, case, attempt.call("outputs", case))
            return
