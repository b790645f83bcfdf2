"""Each dtype that is promised works, and the result has the expected dtype."""

from __future__ import annotations

from rfckit.reasons import Reason, because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.cases import CAST, Case
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.inputs.domain import where_errors_are_promised
from rfckit.verify.remote.literals import literal
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.verdicts import Discard, Refused

_FLOATS = ("float16", "bfloat16", "float32", "float64")
_COMPLEX = {"float32": "complex64", "float64": "complex128"}


@law("dtype", inputs=Inputs.VALID, topic="promise", otherwise=because("no-dtype-to-judge"))
def promised_dtype(script: Script, case: Case) -> None:
    """The promise is the RFC's, or else that of the first tensor's entry in the docstring.

    Half precision for which a device has no kernel is a remark, unless `half-everywhere` is declared. In a shipped
    API, so is any other dtype without a kernel.
    """
    subject = script.subject
    if not (case.first and case.families <= {CAST} and case.first.dtype in subject.promised_dtypes(case)):
        return
    name = case.first.dtype
    try:
        script.call("got", case)
    except Refused as refused:
        violation, text = refused.violation(because("promised-dtype", dtype=name)), refused.refusal.text
        if _may_lack_kernel(script, name, text):
            violation.topic = "" if name.endswith("float16") else "no kernel"  # so that both are told
            raise violation.as_remark(because("no-kernel", dtype=name, place=subject.framework.place)) from None
        if not says(text, name, "type|kernel") or "out of range" in text or _works_with_other_casts(script, case):
            raise Discard(because("spoilt-by-cast")) from None
        raise violation from None
    script.has_judged = not script.plain.obstacle or script.plain.result == "random"


def _may_lack_kernel(script: Script, dtype: str, error: str) -> bool:
    subject, missing_kernel = script.subject, script.idioms.missing_kernel
    if dtype.endswith("float16"):
        return not subject.request.half_everywhere and says(error, missing_kernel, r"\b(?:cpu|gpu|cuda)\b")
    return not subject.is_reference and says(error, missing_kernel)


@law("dtype", inputs=Inputs.ACCEPTED, at_most=20, topic="result dtype")
def result_follows_input(script: Script, case: Case) -> None:
    """A floating-point result has the dtype of its floating-point operands.

    For a shipped API whose docstring does not say so, that is only a convention, and another dtype is a remark.
    But a promised float64 tensor must not come back as a float32 one of its shape. The dtype that PyTorch's
    counterpart gives is always right.
    """
    subject, given = script.subject, {array.dtype for array in case.arrays.values() if array.is_float}
    if case.names_a_dtype or len(given) != 1 or not subject.float_operands(case):
        return
    if case.has_own_dtype:
        return
    # Later results may be statistics, which are often kept wider.
    result = next((output for output in _tensors(script, case) if output.data.dtype.kind in "fc"), None)
    if result is None:
        return
    dtype = given.pop()
    wanted = _COMPLEX.get(dtype, result.dtype) if result.data.dtype.kind == "c" else dtype
    if result.dtype != wanted and (result.dtype in subject.facts.result_dtypes or _follows_torch(script, case, result)):
        return
    is_narrowed = (dtype, result.dtype, result.data.shape) == ("float64", "float32", case.shape)
    is_promised = is_narrowed and result.data.size > 1 and dtype in subject.promised_dtypes(case)
    script.spares = "nothing" if subject.facts.keeps_dtype or is_promised else "shipped code"
    _assert_dtype(script, result, wanted, because("result-dtype-of-input", got=result.dtype, given=dtype))


@law("dtype", inputs=Inputs.ACCEPTED, at_most=20, topic="result dtype")
def result_as_asked(script: Script, case: Case) -> None:
    """With `dtype=`, the result has that dtype. In a library, it may be meant for only a part of several results."""
    slots = script.subject.slots(case, script.subject.conventions.dtype_parameters)
    wanted = literal(case.value(slots[0])).strip("'").rpartition(".")[2] if slots else ""
    has_out = any(map(case.value, script.subject.slots(case, script.subject.conventions.out_parameters)))
    if wanted in _FLOATS and not (case.member or has_out) and (results := _tensors(script, case)):
        result = min(results, key=lambda output: (output.dtype != wanted, output.data.dtype.kind != "f"))
        script.spares = "libraries" if len(results) > 1 else "nothing"
        _assert_dtype(script, result, wanted, because("result-dtype", got=result.dtype))


@law("dtype", inputs=Inputs.ANY, topic="refusal", variants=where_errors_are_promised)
def refuses_integers(script: Script, case: Case) -> None:
    """A reference whose docstring lists only floating-point dtypes, and a TypeError under "Raises", refuses others."""
    subject, first = script.subject, case.first
    if subject.is_reference and case.families == {CAST} and first and first.dtype == "int64":
        promised = set(subject.promised_dtypes(case))
        is_for_floats = promised and promised <= set(_FLOATS)
        if is_for_floats and case.slot(first.parameter).stated.refuses_dtypes and not script.plain.refusal:
            script.assert_refuses(case, because("promised-error", error="TypeError"))


def _follows_torch(script: Script, case: Case, result: Output) -> bool:
    """Whether PyTorch's counterpart gives that dtype too. NumPy widens far more often than a framework should."""
    peers = script.subject.torch_peers(case)
    answers = [answer for peer in peers if isinstance(answer := peer.ask(script, case), list)]
    return any(data.dtype.name == result.dtype for answer in answers for data in answer[:1])


def _works_with_other_casts(script: Script, case: Case) -> bool:
    """Whether the call works if only the first tensor has the new dtype, or if all its operands have."""
    if case.origin is None or case.first is None or len(case.arrays) < 2:
        return False
    first = next(iter(case.arrays))
    others = {name: array for name, array in case.origin.arrays.items() if name != first and name in case.arrays}
    operands = {name: case.arrays[name].cast(case.first.dtype) for name in script.subject.operands(case)}
    return any(script.accepts(case.with_arrays(arrays)) for arrays in (others, operands))


def _tensors(script: Script, case: Case) -> list[Output]:
    return [output for output in script.call("got", case) if script.subject.framework.is_tensor(output.value)]


def _assert_dtype(script: Script, result: Output, wanted: str, reason: Reason) -> None:
    module = script.subject.framework.name or "np"
    script.check(f"{result.name}.dtype == {module}.{wanted}", "dtype", reason, f"{result.name}.dtype")
