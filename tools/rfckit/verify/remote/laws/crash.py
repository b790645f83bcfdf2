"""The law `crash`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from rfckit.verify.remote.cases import CallCase
from rfckit.verify.remote.checks import REFUSED, Check, Seen, forward
from rfckit.verify.remote.differentiation import backward, watch_lists
from rfckit.verify.remote.memory import scribbled
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, Refused, Trial


def crash(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """No input, valid or not, kills or hangs the process.

    Every case is called, and where the call returns, so is its backward pass. Some cases are invalid on purpose: an
    axis or index out of range, a negative size, shapes that do not match, a dtype that nobody promised. For those any
    Python exception will do. A death that another law meets, in static mode for instance, is reported here too.

    A call of `sys.exit` counts as a death. In a reference implementation, so does a slip such as a NameError that
    another value of a flag or a listed choice runs into, unless an oracle is there to report it.
    """
    yield Check(forward)
    if seen.text.startswith(f"{REFUSED}SystemExit"):
        yield Check(_no_exit, topic="exit")
    elif not seen.is_accepted and subject.is_reference and not subject.request.get("oracle"):
        of_shape = subject.slots(case, subject.conventions.axis_parameters + subject.conventions.keepdim_parameters)
        if case.edits and subject.is_promised(case) and case.families.isdisjoint(slot.name for slot in of_shape):
            yield Check(_no_slip)
    if seen.is_accepted and subject.idioms.gradients and not subject.changes_input(case):
        yield from (Check(_backward, watched=names) for names in watch_lists(subject, case))


def _no_exit(trial: Trial, case: CallCase) -> None:
    trial.bind(case)
    trial.write(
        f"try:\n    {trial.expression(case)}\nexcept SystemExit:\n    assert False\nexcept Exception:\n    pass"
    )
    raise Broken("exit", "it calls sys.exit, which ends the process", trial)


def _no_slip(trial: Trial, case: CallCase) -> None:
    try:
        trial.call("got", case)
    except Refused as refused:
        if refused.is_accident:
            raise refused.as_unclear("it") from None


def _backward(trial: Trial, case: CallCase) -> None:
    """An error can come of a read of uninitialised memory, and with other bytes there the same read can be fatal."""
    for byte in (0, 0xAA, 0xFF):
        with scribbled(byte), contextlib.suppress(Refused):
            attempt = trial.aside()
            backward(attempt, case, attempt.call("outputs", case))
            return
