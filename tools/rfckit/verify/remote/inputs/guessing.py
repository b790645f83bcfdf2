"""Calls for a scheduler or an optimizer that no example builds."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from rfckit.verify.remote.cases import STEPS, Case
from rfckit.verify.remote.inputs.binding import bind, signature
from rfckit.verify.remote.literals import Verbatim
from rfckit.verify.remote.recording.calls import Recorded
from rfckit.verify.remote.recording.values import Passed
from rfckit.verify.remote.subject import Subject

_VALUES = (0.5, 4, [2, 5], Verbatim("lambda n: 0.9**n"))
_MOST_GUESSES = 64


def guesses(subject: Subject) -> Iterator[Case]:
    """Plain values for the required parameters. Most will be refused."""
    required = [
        name
        for name, parameter in signature(subject.target).parameters.items()
        if parameter.default is parameter.empty and parameter.kind is parameter.POSITIONAL_OR_KEYWORD
    ]
    choices = [[None] if name in subject.driver.given else _VALUES for name in required]
    for values in itertools.islice(itertools.product(*choices), _MOST_GUESSES):
        call = Recorded(Passed((), {}), STEPS, Passed((), dict(zip(required, values, strict=True))))
        if isinstance(case := bind(call, subject), Case):
            yield case
