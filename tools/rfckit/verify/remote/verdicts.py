"""The exceptions with which a check ends, and what the plain call of a case does."""

from __future__ import annotations

import contextlib
import dis
import re
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rfckit.reasons import Reason, because
from rfckit.verify.model import Symptom
from rfckit.workers.remote.reading import is_installed

if TYPE_CHECKING:
    from rfckit.verify.remote.script import Transcript

# The errors that Python raises by itself, unless a `raise` statement is where they come from.
_SLIPS = (IndexError, KeyError, AttributeError, ZeroDivisionError, NameError, RecursionError, StopIteration)
_PACKAGE = str(Path(__file__).parents[2])
_ABOUT_SHAPE = r"(?i)rank|dim|shape|size|\d-?d\b|ax[ie]s|empty|zero|numel|element|length|scalar|matri|vector|should be"


class Discard(Exception):
    """This case cannot be judged. The cell counts it."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class NotApplicable(Exception):
    """The check applies to no case of this API, so it gets no more."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class Violation(Exception):
    """The last statement of `transcript` has shown that the law does not hold."""

    def __init__(self, symptom: Symptom, reason: Reason, transcript: Transcript, exception: str = "") -> None:
        self.symptom, self.reason, self.transcript, self.exception = symptom, reason, transcript, exception
        self.is_remark = False
        self.topic = ""  # violations with one topic have one cause, whichever input shows them

    def as_remark(self, reason: Reason | None = None) -> Violation:
        """It is then shown, and fails nothing."""
        self.is_remark, self.reason = True, reason or self.reason
        return self


@dataclass(frozen=True)
class Refusal:
    """An exception that the code under test has raised."""

    name: str  # of its class
    text: str  # on one line
    opening: str  # the start of the text as it was
    is_accident: bool  # nobody meant to raise it: an IndexError from `shape[-1]`, or an `assert` without a message
    is_deliberate: bool  # the project's own code refuses, by `raise` or `assert`
    place: str = field(compare=False)  # the last line of the project's own code that led to it

    @classmethod
    def of(cls, error: BaseException) -> Refusal:
        name, text, (file, operation) = type(error).__name__, " ".join(str(error).split()), _source_of(error)
        # Native code reports its checks from within a call, as any of these classes.
        is_slip = isinstance(error, _SLIPS) and not operation.startswith(("RAISE_VARARGS", "CALL", "PRECALL"))
        is_deliberate = operation == "RAISE_VARARGS" and not is_installed(file)
        return cls(name, text, str(error).partition("\n")[0][:40], is_slip or not text, is_deliberate, _place_of(error))

    def __str__(self) -> str:
        """Without the traceback that a framework may put before its message, and the hints and source path after it."""
        text = re.split(r"\w+Error: ", self.text)[-1] if 'File "' in self.text else self.text
        gist = re.split(r" \[Hint: | \(at [/\w]", text)[0][:240]
        return f"{self.name}: {gist}".removesuffix(": ")

    @property
    def with_place(self) -> str:
        """For a message that has no reproducer."""
        return f"{self} ({self.place})" if self.place else str(self)

    @property
    def without_numbers(self) -> str:
        return re.sub(r"[-\d\[\](), ]+", " ", str(self))[:70]

    @property
    def is_about_shape(self) -> bool:
        """Whether it is meant, and tells the caller what is wrong with a shape."""
        return not self.is_accident and re.search(_ABOUT_SHAPE, self.text) is not None


class Refused(Exception):
    """A statement of a script has raised. Unless the check catches this, the case is discarded."""

    def __init__(self, refusal: Refusal, transcript: Transcript) -> None:
        self.refusal, self.transcript = refusal, transcript

    def violation(self, what: Reason | str, accepted_by: Reason | str = "") -> Violation:
        """For when `what` should not have raised."""
        reason = because("raises", what=what, error=self.refusal)
        if accepted_by:
            reason = because("although-accepted", other=accepted_by, fault=reason)
        return Violation("raises", reason, self.transcript, self.refusal.without_numbers)


@contextlib.contextmanager
def must_work(what: Reason | str, accepted_by: Reason | str = "") -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        raise refused.violation(what, accepted_by) from None


@dataclass(frozen=True)
class Plain:
    """What a case gives when it is simply called."""

    result: Literal["tensors", "numbers", "nothing", "unreadable", "random", "refusal"] = "tensors"
    refusal: Refusal | None = None
    size: int = field(default=0, compare=False)  # the elements of its largest result

    @property
    def obstacle(self) -> Reason | None:
        """Why a result that there is cannot be compared with another."""
        if self.result == "random":
            return because("random")
        return because("no-numbers") if self.result in ("nothing", "unreadable") else None


def _place_of(error: BaseException) -> str:
    lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)][1:]
    own = [(file, line) for file, line in lines if not (file.startswith(("<", _PACKAGE)) or is_installed(file))]
    return f"{Path(own[-1][0]).name}:{own[-1][1]}" if own else ""


def _source_of(error: BaseException) -> tuple[str, str]:
    """The file and the bytecode operation that have raised it."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None:
        return "", ""
    return last.tb_frame.f_code.co_filename, dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]]
