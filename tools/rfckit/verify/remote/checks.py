"""What a law is made of, and the plain call that comes before every law."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rfckit.verify.remote.cases import CallCase, Validity
from rfckit.verify.remote.comparison import are_close
from rfckit.verify.remote.memory import scribbled
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Refused, Skip, Trial

RANDOM, NO_TENSOR, NUMBERS = "it is random, or leaves memory uninitialised", "its result is no tensor", "numbers"
REFUSED = "it raises "


class Check(NamedTuple):
    """`run` raises `Broken` or `Skip`, or returns if the law holds."""

    run: Callable[[Trial, CallCase], str | None]
    at_most: int = 1000  # cases that pass, for a check that is slow
    watched: tuple[str, ...] = ()  # the tensors that need a gradient
    topic: str = ""  # checks with one topic have one cause, whichever input breaks them

    @property
    def stage(self) -> str:
        """Failures at one stage, on one kind of input, have one cause, whichever law meets them."""
        return "backward" if self.watched else self.run.__name__.strip("_")


class Seen(NamedTuple):
    """What the plain call of a case did: the text that `forward` has returned."""

    text: str

    @property
    def is_accepted(self) -> bool:
        return not self.text.startswith(REFUSED)

    def require_result(self, case: CallCase, up_to: Validity = Validity.VALID) -> None:
        """Raises `Skip` unless the case is valid, and gives tensors that can be compared with others."""
        if case.validity > up_to or not self.is_accepted:
            raise Skip("no valid input")
        if self.text in (RANDOM, NO_TENSOR):
            raise Skip(self.text)


Law = Callable[[Subject, CallCase, Seen], Iterator[Check]]


def forward(trial: Trial, case: CallCase) -> str:
    """Returns why the result of the call cannot be compared, if so.

    An example, and each other value of a parameter, is called again on dirty memory to see whether it is random.
    """
    try:
        trial.bind(case)
        call = trial.expression(case)
        first = trial.assign("got", call)
        second = first
        if case.validity is Validity.VALID and len(case.edits) < 2 and case.families <= case.arguments.keys():
            with scribbled(0xA5):
                trial.bind(case)
                second = trial.assign("got", call)  # with the same layer, since building another sets the seed
    except Refused as refused:
        return f"{REFUSED}{refused}"
    if not first:
        return NO_TENSOR
    if not are_close(first, second):
        return RANDOM
    return "" if any(trial.subject.framework.is_tensor(output.value) for output in first) else NUMBERS
