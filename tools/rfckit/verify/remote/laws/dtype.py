"""The law `dtype`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rfckit.verify.remote.cases import CAST, CallCase, Validity
from rfckit.verify.remote.checks import NO_TENSOR, Check, Seen
from rfckit.verify.remote.docstrings import says_it_refuses
from rfckit.verify.remote.literals import literal
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, NotOnDevice, Output, Refused, Skip, Trial

_HALF = ("float16", "bfloat16")
_FLOATS = (*_HALF, "float32", "float64")
_COMPLEX = {"float32": "complex64", "float64": "complex128"}


def dtype(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """Each dtype that is promised works, and the result's dtype follows the input's.

    The promise is the RFC's, or else that of the first tensor's entry in the docstring. Half precision for which a
    device has no kernel is shown as not available there, and is no fault, unless `half-everywhere` is declared. As with
    its neighbours in the package, a floating-point result has the dtype of its floating-point operands, or else the
    one that `dtype=` asks for. A reference whose docstring lists only floating-point dtypes for a tensor, and a
    TypeError for it under "Raises", must refuse integers.
    """
    if seen.is_accepted and _must_refuse(subject, case):
        yield Check(_is_refused, topic="refusal")
    if case.validity is not Validity.VALID:
        raise Skip("no valid input")
    if seen.text == NO_TENSOR:
        raise Skip(NO_TENSOR)
    asked = [slot for slot in subject.slots(case, subject.conventions.dtype_parameters) if case.value(slot) is not None]
    if case.first and case.families <= {CAST} and case.first.dtype in subject.promised_dtypes(case):
        yield Check(_works, topic="promise")
    if seen.is_accepted and asked and not case.member:  # a layer is cast to the dtype of its input
        yield Check(_is_as_asked, at_most=20, topic="result dtype")
    if (
        seen.is_accepted
        and not case.names_a_dtype
        and len({array.dtype for array in case.arrays.values() if array.is_float}) == 1
    ):
        yield Check(_follows, at_most=30, topic="result dtype")
    elif not case.edits and not asked:
        raise Skip("no dtype is promised, and no input is of floating point")


def _must_refuse(subject: Subject, case: CallCase) -> bool:
    if not (subject.is_reference and case.families == {CAST} and case.first and case.first.dtype == "int64"):
        return False
    promised = set(subject.promised_dtypes(case))
    is_for_floats = bool(promised) and promised <= set(_FLOATS)
    return is_for_floats and says_it_refuses(subject.docstring, case.first.parameter, r"TypeError(?=.*(?:float|dtype))")


def _is_refused(trial: Trial, case: CallCase) -> None:
    trial.bind(case)
    trial.expect_error(trial.expression(case))
    raise Broken("accepted", "it returns, though its docstring promises a TypeError", trial)


def _works(trial: Trial, case: CallCase) -> None:
    assert case.first
    name = case.first.dtype
    try:
        trial.call("got", case)
    except Refused as refused:
        pattern = rf"{trial.idioms.missing_kernel or '$^'}|\b(?:cpu|gpu|cuda)\b"
        is_optional = name in _HALF and not trial.subject.request.get("half_everywhere")
        if is_optional and re.search(pattern, refused.text, re.IGNORECASE):
            raise NotOnDevice(f"{name} is not available on {trial.subject.framework.place}") from None
        is_about_dtype = re.search(rf"(?i){name}|type|kernel", refused.text) and "out of range" not in refused.text
        if not is_about_dtype or _works_alone(trial, case):
            raise Skip("no valid input") from None  # it is the values that the cast has spoilt
        raise Broken("raises for a dtype", f"{name} is promised, and raises {refused}", trial) from None


def _works_alone(trial: Trial, case: CallCase) -> bool:
    """Whether the call works if only the first tensor has the new dtype, or if all its operands have."""
    if case.origin is None or case.first is None or len(case.arrays) < 2:
        return False
    first = next(iter(case.arrays))
    others = {name: each for name, each in case.origin.arrays.items() if name != first and name in case.arrays}
    operands = {name: case.arrays[name].cast(case.first.dtype) for name in trial.subject.operands(case)}
    return any(trial.accepts(case.with_arrays(arrays)) for arrays in (others, operands))


def _follows(trial: Trial, case: CallCase) -> None:
    given = next(array.dtype for array in case.arrays.values() if array.is_float)
    if not any(case.arrays[name].is_float for name in trial.subject.operands(case)):
        raise Skip("no operand is of floating point")
    if case.member.startswith(".") and not any(slot.of_constructor and slot.name in case.arrays for slot in case.slots):
        raise Skip("the instance has a dtype of its own")
    results = [each for each in _tensors(trial, case) if each.data.dtype.kind in "fc"]
    if not results:
        raise Skip("no result is a floating-point tensor")
    result = results[0]  # later ones may be statistics, which are often kept wider
    wanted = _COMPLEX.get(given, result.dtype) if result.data.dtype.kind == "c" else given
    returns = trial.subject.docstring.partition("Return")[2]
    if result.dtype != wanted and re.search(rf"(?i)(?:otherwise[^.]*|will be |always )\b{result.dtype}", returns):
        raise Skip(f"no valid input: it says that its result is {result.dtype}")
    _assert_dtype(trial, result, wanted, f"the result is {result.dtype}, and the input {given}")


def _is_as_asked(trial: Trial, case: CallCase) -> None:
    slot = next(each for each in trial.subject.slots(case, trial.subject.conventions.dtype_parameters))
    wanted = literal(case.value(slot)).strip("'").rpartition(".")[2]
    if wanted not in _FLOATS or not (results := _tensors(trial, case)):
        raise Skip("it is given no floating-point dtype")
    result = next((each for each in results if each.dtype == wanted), results[0])
    _assert_dtype(trial, result, wanted, f"the result is {result.dtype}")


def _tensors(trial: Trial, case: CallCase) -> list[Output]:
    return [each for each in trial.call("got", case) if trial.subject.framework.is_tensor(each.value)]


def _assert_dtype(trial: Trial, result: Output, wanted: str, message: str) -> None:
    trial.write(f"assert {result.name}.dtype == {trial.subject.framework.name or 'np'}.{wanted}, {result.name}.dtype")
    if result.dtype != wanted:
        raise Broken("dtype", message, trial)
