"""Static mode and `to_static` agree with dynamic mode."""

from __future__ import annotations

import itertools

from rfckit.reasons import Reason, because
from rfckit.verify.registry import law
from rfckit.verify.remote.agreement import Expected, agree
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.modes import in_static_mode
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.verdicts import Discard, NotApplicable, Refused, Violation
from rfckit.workers.remote.numerics.closeness import SINGLE, is_close, same_algorithm

_DYNAMIC = because("dynamic-mode")
_TRACED = itertools.count(1)  # SOT would reuse its code for an equal function, whose globals are gone


@law("static", at_most=24, otherwise=because("no-static-form"))
def static_mode(script: Script, case: Case) -> None:
    """What dynamic mode accepts, static mode accepts, with the same shapes, dtypes and values.

    An API is excused if its RFC, its docstring or its error says that it is for dynamic mode only, and so is one that
    works in place. Static mode holds Python's numbers in float32, so a float64 result that differs only beyond that
    precision is a remark. A Layer with parameters is held to `to_static` alone, since static mode would give it others.
    """
    if any(array.dtype == "bfloat16" for array in case.arrays.values()):  # which NumPy cannot feed
        return
    if not (expected := _in_dynamic_mode(script, case)):
        return
    if script.has_weights() or case.builds_objects:
        _convert(script, case, expected)
        return
    code = in_static_mode(script, case, script.subject.callee)
    _compare(script, case, code, because("static-mode"), expected)


@law("static", at_most=2)
def to_static(script: Script, case: Case) -> None:
    """So does `to_static`. It builds the same program, so only the examples are tried.

    It does not rewrite the framework's own `if` and `for`, so it leaves those of a reference implementation alone too.
    """
    if not case.edits and (expected := _in_dynamic_mode(script, case)):
        _convert(script, case, expected)


@law("static", at_most=1)
def under_sot(script: Script, case: Case) -> None:
    """So does SOT, the default of `to_static`, on the first example. It may fall back to dynamic mode."""
    if not case.edits and (expected := _in_dynamic_mode(script, case)):
        _convert(script, case, expected, is_traced=True)


@law("static", at_most=1, topic="unknown size")
def unknown_sizes(script: Script, case: Case) -> None:
    """The first axis may have a length that the program does not know, in all tensors or in one.

    Another result is a fault. A refusal is a remark, since the API may need that length.
    """
    names = [name for name, array in case.arrays.items() if array.data.ndim and array.dtype != "bfloat16"]
    if case.edits or case.builds_objects or not (names and _in_dynamic_mode(script, case)) or script.has_weights():
        return
    for unknown in dict.fromkeys([(), tuple(names), *((name,) for name in names[:3])]):
        attempt, mode = script.aside(), because("with-unknown-length", names=", ".join(unknown))
        expected = attempt.call("expected", case)
        try:
            _compare(attempt, case, in_static_mode(attempt, case, script.subject.callee, unknown), mode, expected)
        except Violation as violation:
            if not unknown:
                return  # as `static_mode` reports
            raise violation.as_remark() if violation.symptom == "raises" else violation from None
    script.has_judged = True


def _in_dynamic_mode(script: Script, case: Case) -> list[Output]:
    """The results in dynamic mode, or none if the case need not work in static mode."""
    subject = script.subject
    if not subject.idioms.static:
        raise NotApplicable(because("no-static-mode"))
    if subject.request.promises.dynamic_only or subject.facts.is_dynamic_only:
        raise NotApplicable(because("dynamic-only"))
    if case.member and subject.kind.name == "function" and not subject.is_reference:
        raise NotApplicable(because("no-layer"))  # the framework may call another of its methods in static mode
    if subject.changes_input(case) or not case.is_dense or script.plain.result != "tensors":
        return []
    expected = script.call("expected", case)
    return expected if all(subject.framework.is_tensor(output.value) for output in expected) else []


def _convert(script: Script, case: Case, expected: list[Output], *, is_traced: bool = False) -> None:
    script.bind(case)  # the call may have changed them
    inputs = ", ".join(case.arrays)
    call = (
        script.expression(case) if script.has_weights() or case.builds_objects else case.source(script.subject.callee)
    )
    subject, idioms, function = script.subject, script.idioms, f"call{next(_TRACED)}" if is_traced else "call"
    script.run(f"def {function}({inputs}):\n    return {call}")
    if subject.is_reference and subject.api.partition(".")[0] == subject.framework.name and not is_traced:
        function = idioms.unconverted.format(function=function)
    converted = (idioms.traced if is_traced else idioms.to_static).format(function=function)
    _compare(script, case, f"got = {converted}({inputs})", "SOT" if is_traced else "to_static", expected)


def _compare(script: Script, case: Case, code: str, mode: Reason | str, expected: list[Output]) -> None:
    try:
        script.run(code)
    except Refused as refused:
        raise _blame(script, case, refused, refused.violation(mode, _DYNAMIC)) from None
    got = script.outputs("got")
    try:
        agree(script, got, mode, Expected(expected, _DYNAMIC, case))
    except Violation as violation:
        pairs = zip(got, expected, strict=False)
        is_rounding = all(is_close(ours.data, theirs.data, SINGLE, same_algorithm(SINGLE)) for ours, theirs in pairs)
        if violation.symptom == "value" and is_rounding:
            raise violation.as_remark(because("rounded-to-float32", fault=violation.reason)) from None
        raise


def _blame(script: Script, case: Case, refused: Refused, violation: Violation) -> Exception:
    """Whether an exception in static mode is a fault, a remark, or a reason to leave the case or the API out."""
    subject, refusal = script.subject, refused.refusal
    if any(array.dtype == "float16" for array in case.arrays.values()):
        return violation.as_remark(because("no-static-kernel", place=subject.framework.place))
    promised = subject.promised_dtypes(case)
    is_unpromised = promised and case.first and case.first.dtype not in promised and case.first.dtype in refusal.text
    # Dynamic mode often returns on an empty input before any check.
    if is_unpromised or (case.is_empty and refusal.is_about_shape):
        return Discard(because("raises", what=because("static-mode"), error=refusal))
    # The same words from something that the API calls, such as `numpy()`, are no excuse.
    itself = rf"\bthis API\b|['`]{subject.api.rpartition('.')[2]}\b"
    if says(refusal.text, *subject.conventions.dynamic_only) and says(refusal.text, itself):
        return NotApplicable(because("dynamic-only"))
    return violation
