"""The law `shipped`."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from rfckit.verify.remote.cases import CallCase, Callee, Validity
from rfckit.verify.remote.checks import NO_TENSOR, RANDOM, Check, Seen
from rfckit.verify.remote.comparison import agree, other_algorithm
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.inputs.binding import signature
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import NotOnDevice, Refused, Skip, Trial
from rfckit.workers.remote.mount import resolve


def shipped(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """The shipped API agrees with the reference implementation.

    Where both return, the shapes, dtypes and values must be the same. The shipped API must accept the calls in the
    examples, and other values of their flags, axes and choices, if the reference does. It may accept more, and it may
    refuse on purpose a shape or a number that the reference fails to check. A reference that calls the shipped API
    extends it, and its new parameters are not yet due.
    """
    if subject.api not in subject.request["references"]:
        raise Skip("there is no reference implementation")
    if not subject.request["is_shipped"]:
        raise Skip("it has not shipped")
    if seen.text in (RANDOM, NO_TENSOR):
        raise Skip(seen.text)
    if case.validity is not Validity.INVALID and "huge" not in case.families:
        yield Check(_as_the_reference)


def _as_the_reference(trial: Trial, case: CallCase) -> None:
    subject = trial.subject
    trial.load_reference()
    reference = Callee(subject.request["references"][subject.api])
    try:
        expected = trial.call("expected", case, reference)
    except Refused as refused:
        raise Skip(f"no valid input: the reference implementation raises {refused}") from None
    try:
        got = trial.call("got", case, subject.shipped(subject.api))
    except Refused as refused:
        if (
            case.first
            and case.first.dtype.endswith("float16")
            and says(refused.text, (trial.idioms.missing_kernel or "$^",))
        ):
            raise NotOnDevice(f"{case.first.dtype} is not available on {subject.framework.place}") from None
        if name := next(_additions(subject, case), None):
            raise NotOnDevice(f"the parameter {name} has not shipped") from None
        if case.validity is Validity.VALID and (refused.is_accident or subject.is_promised(case)):
            raise refused.as_fault("the reference accepts it, and the shipped API") from None
        raise Skip("no valid input") from None
    agree(trial, case, got, expected, ("the shipped API", "the reference"), other_algorithm)


def _additions(subject: Subject, case: CallCase) -> Iterator[str]:
    """The arguments that the shipped API has no parameter for, if the reference extends that API by calling it."""
    codes = (ast.parse(part["text"]) for part in subject.request["mount"])
    calls = (node for code in codes for node in ast.walk(code) if isinstance(node, ast.Call))
    if any(getattr(call.func, "attr", "") == subject.api.rpartition(".")[2] for call in calls):
        known = signature(resolve(subject.api)).parameters
        yield from (
            slot.keyword for slot in case.slots if slot.name in case.arguments and slot.keyword not in ("", *known)
        )
