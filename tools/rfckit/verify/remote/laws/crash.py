"""The law `crash`."""

from __future__ import annotations

from collections.abc import Iterator

from rfckit.verify.remote.cases import CallCase
from rfckit.verify.remote.checks import REFUSED, Check, Seen, forward
from rfckit.verify.remote.deaths import STRAY, quotes_stray_number
from rfckit.verify.remote.differentiation import backward, watch_lists
from rfckit.verify.remote.memory import scribbled
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, Refused, Trial


def crash(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """No input, valid or not, kills or hangs the process.

    Every case is called, and where the call returns, so is its backward pass. Some cases are invalid on purpose: an
    axis or index out of range, a negative size, shapes that do not match, a dtype that nobody promised. For those any
    Python exception will do. A death that another law meets, in static mode for instance, is reported here too. An
    error that quotes what looks like a stray address is tried in fresh interpreters, and counts if one of them dies.

    A call of `sys.exit` counts as a death. In a reference implementation, so does a slip such as a NameError that
    another value of a flag or a listed choice runs into, unless an oracle is there to report it.
    """
    yield Check(forward)
    if seen.text.startswith(f"{REFUSED}SystemExit"):
        yield Check(_no_exit, topic="exit")
    elif quotes_stray_number(seen.text, case):
        yield Check(_no_stray_read)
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


def _no_stray_read(trial: Trial, case: CallCase) -> None:
    try:
        trial.call("got", case)
    except Refused as refused:
        _suspect(refused, case)


def _suspect(refused: Refused, case: CallCase) -> None:
    if quotes_stray_number(str(refused), case):
        raise Broken(STRAY, "it reads stray memory, and the process crashed in a fresh interpreter", refused.trial)


def _backward(trial: Trial, case: CallCase) -> None:
    """An error can come of a read of uninitialised memory, and with other bytes there the same read can be fatal."""
    for byte in (0, 0xAA, 0xFF):
        try:
            with scribbled(byte):
                attempt = trial.aside()
                backward(attempt, case, attempt.call("outputs", case))
            return
        except Refused as refused:
            _suspect(refused, case)
