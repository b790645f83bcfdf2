"""The law `oracle`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from rfckit.verify.remote.cases import REQUIRED, CallCase, Validity
from rfckit.verify.remote.checks import NO_TENSOR, RANDOM, Check, Seen
from rfckit.verify.remote.comparison import agree, epsilon, other_algorithm
from rfckit.verify.remote.consulting import OracleError, consult, names_in
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.docstrings import says_it_refuses
from rfckit.verify.remote.inputs.domain import outside_bounds
from rfckit.verify.remote.literals import Verbatim, literal
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, Output, Refused, Skip, Trial


def oracle(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """It agrees with an expression in NumPy, SciPy or PyTorch that the RFC declares.

    The expression uses the parameters by name. It judges the cases that it accepts, and that leave at its default each
    parameter that it does not name. An expression for one result is compared with the first of several. The oracle can
    be wrong too, so a case counts only if it gives the same in the input's dtype as in float64. The API may refuse on
    purpose what the oracle accepts, but not by accident, and not another value of an example's flag, axis or listed
    choice.

    A reference implementation owes more. For an argument that is left out, the oracle gets the default in the RFC's
    signature. Where its docstring says under "Raises" that a parameter is checked, it must refuse an axis that the
    oracle refuses, and a number outside the declared `domain`.
    """
    if not (expression := subject.request.get("oracle")):
        raise Skip("no oracle is declared")
    if seen.text in (RANDOM, NO_TENSOR):
        raise Skip(seen.text)
    free = names_in(expression)
    for slot in case.slots:
        is_idle = (slot.gathered_in or slot.name) in free or matches(slot.name, subject.conventions.ignored_parameters)
        if not is_idle and slot.name in case.arguments and case.value(slot) != slot.default:
            raise Skip(f"no valid input: the oracle does not use {slot.name}")
    if case.validity is not Validity.INVALID and not any(each.dtype == "bfloat16" for each in case.arrays.values()):
        yield Check(_as_the_oracle)
    axes = {slot.name for slot in subject.slots(case, subject.conventions.axis_parameters)}
    if case.validity is Validity.INVALID and seen.is_accepted and subject.is_reference:
        wrong = [edit.family for edit in case.edits if edit.validity is Validity.INVALID and edit.family in axes]
        if wrong and wrong[0] in free and says_it_refuses(subject.docstring, wrong[0]):
            yield Check(_refused_by_both, topic="refusal")
        if any(says_it_refuses(subject.docstring, name, "ValueError") for name in outside_bounds(subject, case)):
            yield Check(_refused_outside, topic="domain")


def _refused_outside(trial: Trial, case: CallCase) -> None:
    trial.bind(case)
    trial.expect_error(trial.expression(case))
    raise Broken("accepted", "it returns outside its domain, though its docstring promises a ValueError", trial)


def _refused_by_both(trial: Trial, case: CallCase) -> None:
    try:
        _answers(trial.subject, case)
    except Skip:
        trial.bind(case)
        trial.expect_error(trial.expression(case))
        raise Broken("accepted", "it returns, though its docstring and the oracle refuse that axis", trial) from None
    raise Skip("no valid input")


def _as_the_oracle(trial: Trial, case: CallCase) -> None:
    expression = trial.subject.request["oracle"]
    answers = _answers(trial.subject, case)
    try:
        got = trial.call("got", case)
    except Refused as refused:
        is_due = bool(case.edits) and trial.subject.is_promised(case)  # an example may be one of an error
        if case.validity is Validity.VALID and (refused.is_accident or is_due):
            raise refused.as_fault("the oracle accepts it, and it") from None
        raise Skip("no valid input") from None
    eps = epsilon(*(each.dtype for each in case.arrays.values()))
    for narrow, wide in zip(answers, _answers(trial.subject, case.with_floats("float64")), strict=False):
        if narrow.shape != wide.shape or not np.allclose(narrow, wide, other_algorithm(eps), eps, equal_nan=True):
            raise Skip("no valid input: the oracle disagrees with itself in float64")
    trial.run(f"expected = [{', '.join(map(trial.constant, answers))}]  # {' '.join(expression.split())}")
    expected: list[Output] = trial.outputs("expected")
    agree(
        trial,
        case,
        got[:1] if len(expected) == 1 else got,
        expected,
        ("it", "the oracle"),
        other_algorithm,
        dtypes=False,
    )


def _answers(subject: Subject, case: CallCase) -> list[np.ndarray]:
    scope: dict[str, Any] = {"np": np, **{name: array.data.copy() for name, array in case.arrays.items()}}
    scope[subject.framework.name or "np"] = np  # so that `paddle.float32` is NumPy's
    values = {slot.name: case.value(slot) for slot in case.slots}
    if subject.is_reference:
        stated = subject.request.get("defaults", {})
        values |= {name: Verbatim(stated[name]) for name in values.keys() & stated.keys() - case.arguments.keys()}
    for name in {slot.gathered_in for slot in case.slots} - {""}:
        values[name] = [values.pop(slot.name) for slot in case.slots if slot.gathered_in == name]
    known = {name: value for name, value in values.items() if value is not REQUIRED and value != Verbatim("<default>")}
    try:
        return consult(subject.request, {name: eval(literal(value), scope) for name, value in known.items()})
    except OracleError as error:
        raise Skip(f"no valid input: the oracle raises {error}") from None
