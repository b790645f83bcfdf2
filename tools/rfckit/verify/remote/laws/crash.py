"""The law `crash`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.checks import Check, Seen, forward
from rfckit.verify.remote.differentiation import backward, watch_lists
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Refused, Trial


def crash(subject: Subject, case: Case, seen: Seen) -> Iterator[Check]:
    """No input, valid or not, kills or hangs the process.

    Every case is called, and where the call returns, so is its backward pass. Some cases are invalid on purpose: an
    axis or index out of range, a negative size, shapes that do not match, a dtype that nobody promised. For those any
    Python exception will do. A death that another law meets, in static mode for instance, is reported here too.
    """
    yield Check(forward)
    if seen.is_accepted and subject.idioms.gradients and not subject.changes_input(case):
        lists = watch_lists(subject, case)  # which inputs need a gradient matters most where nothing else is varied
        yield from (Check(_backward, watched=names) for names in (lists if len(case.edits) < 2 else lists[:1]))


def _backward(trial: Trial, case: Case) -> None:
    with contextlib.suppress(Refused):
        backward(trial, case, trial.call("outputs", case))
