"""float32 agrees with float64, and a float64 result is not computed in float32."""

from __future__ import annotations

import numpy as np

from rfckit.reasons import because
from rfckit.verify.registry import law
from rfckit.verify.remote.agreement import Expected, agree
from rfckit.verify.remote.cases import CAST, Case
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.gradients import differences_of
from rfckit.verify.remote.literals import summary
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.verdicts import Discard, Refused, Violation
from rfckit.workers.remote.numerics.closeness import DOUBLE, SINGLE, largest
from rfckit.workers.remote.numerics.slopes import random_direction

_TOLERANCE = 1e-3  # float32 has seven digits, and no algorithm should lose four on a well-conditioned input
_COARSE, _MIDDLE, _FINE = 1e-4, 2e-6, 1e-10  # steps that float32 resolves well, barely, and not at all


@law("precision", at_most=70, otherwise=because("no-precision-to-judge"), extremes=["large tensor"])
def single_against_double(script: Script, case: Case) -> None:
    """On the same values, up to about 100 in size, float32 has three digits of float64's result.

    It is finite if float32 can hold it. An ill-conditioned input is discarded.
    A library that is built on the framework may guard a division with its dtype's epsilon, or not be meant for large
    values. So beyond its examples, other finite results are a remark.
    """
    if not _can_judge_precision(script, case):
        return
    script.transcript.dtype = "float32"
    single = (
        case
        if all(array.dtype == "float32" for array in case.arrays.values() if array.is_float)
        else case.with_floats("float32")
    )
    double = single.with_more_digits()
    try:
        script.bind(single)
        for name in (name for name, array in single.arrays.items() if array.is_float):
            script.run(f"{name} = {script.idioms.cast.format(tensor=name, dtype='float64')}")
        expected = script.assign("expected", script.expression(double))
        got = script.call("got", single)
    except Refused:
        raise Discard(because("not-both-precisions")) from None
    if len(got) != len(expected) or not _floating(expected):
        return
    for ours, theirs in zip(got, expected, strict=True):
        if theirs.data.dtype.kind in "biu" and not np.array_equal(ours.data, theirs.data):
            raise Discard(because("rounding-decides"))
        if not (np.abs(theirs.data) < 1e30).all():
            raise Discard(because("too-large-for-float32"))
    try:
        agree(script, got, "float32", Expected(expected, "float64", single), lambda _: _TOLERANCE, dtypes=False)
    except Violation as violation:
        # A tiny result that is what remains of terms near 1, as in `1 - cos(x)`, loses digits in any library.
        gaps = (largest(ours.data - theirs.data) for ours, theirs in zip(got, expected, strict=True))
        is_tiny = violation.symptom == "value" and max(gaps) < 4 * SINGLE
        script.spares = "libraries" if case.edits and violation.symptom != "not finite" else "nothing"
        raise violation.as_remark() if is_tiny else violation from None


@law("precision", at_most=8, topic="float64")
def float64_keeps_its_digits(script: Script, case: Case) -> None:
    """If the input moves by a step that is too small for float32, a float64 result moves as its slope predicts."""
    if not (_can_judge_precision(script, case) and case.is_dense) or case.families & {"tied", "zero", "large"}:
        return
    if case.has_own_dtype and not script.subject.is_reference:
        return
    script.transcript.dtype = "float64"
    case = case.with_floats("float64")
    outputs = script.call("before", case)
    if not (results := _floating(outputs)) or results[0].dtype not in ("float64", "complex128"):
        return
    before, position = results[0], [output.name for output in outputs].index(results[0].name)
    differences = differences_of(script, case.watching(*script.subject.float_operands(case)), outputs, [position])
    direction = {name: data * random_direction(data, 0) for name, data in differences.point.items()}
    ahead, behind = (differences.change(direction, step) for step in (_COARSE, -_COARSE))
    size, curvature = np.abs(ahead - behind).max(initial=0) / 2, np.abs(ahead + behind).max(initial=0)
    if not (curvature < 0.1 * size and size > 0.01 * _COARSE * largest(before.data)):
        return  # the result is flat, or has a kink
    predicted, most = (ahead - behind) / 2 * _FINE / _COARSE, size * _FINE / _COARSE
    change = differences.change(direction, _FINE)
    gap, wider_gap = change - predicted, differences.change(direction, 4 * _FINE) - 4 * predicted
    allowed = 2 * ((0.01 * size + 10 * curvature) * _FINE / _COARSE + 256 * DOUBLE * largest(before.data))
    if not change.any():
        if largest(differences.change(direction, _MIDDLE) * _FINE / _MIDDLE - predicted) > most / 2:
            return  # it moves in steps that are coarser than those of float32
        allowed = min(allowed, most / 2)
    elif largest(gap) > allowed and not largest(wider_gap - 4 * gap) < 0.05 * largest(gap):
        # A part that is computed in float32 leaves a gap that grows with the step. Rounding and kinks do not.
        raise Discard(because("ill-conditioned"))
    after = script.call("got", case.with_data(differences.moved(direction, _FINE)))[position]
    script.run(f"expected = {script.constant(predicted)}  # from a step of {_COARSE:g}, scaled down")
    reason = because("fewer-digits", step=f"{_FINE:g}", expected=f"{most:.1e}", missed=f"{largest(gap):.1e}")
    script.check(
        f"np.allclose(np.ravel({after.source} - {before.source}), expected, 0, {allowed:.2g})", "value", reason
    )


@law("precision", topic="nan")
def no_needless_nan(script: Script, case: Case) -> None:
    """It is a remark if a flag, a word or a count alone turns a part of the result to nan."""
    varies_only_options = all(type(case.arguments.get(name)) in (bool, str, int) for name in case.families)
    if varies_only_options and case.origin and _can_judge_precision(script, case):
        got = script.call("got", case)[0]
        # Where all is nan, the function is undefined, as the variance of single elements is.
        if 0 < np.isnan(got.data).sum() < got.data.size and np.isfinite(script.evaluate(case.origin)[0]).all():
            script.spares = "all"
            script.check(f"not np.isnan({got.source}).any()", "not finite", because("needless-nan"))


@law("precision", topic="overflow", extremes=["limit"])
def no_early_overflow(script: Script, case: Case) -> None:
    """It is a remark if a result of the input's shape overflows near float32's limits, although it would fit."""
    if "limit" in case.families and len(case.arrays) == 1 and _can_judge_precision(script, case):
        wide, got = script.evaluate(case.with_more_digits())[0], script.call("got", case)[0]
        ((name, array),) = case.arrays.items()
        moderate = case.with_data({name: np.where(abs(array.data) > 88, np.sign(array.data) * 100, array.data)})
        narrow, double = (script.evaluate(one)[0] for one in (moderate, moderate.with_more_digits()))
        if (np.abs(double) < 1e30).all() and not np.isfinite(narrow).all():
            return  # it overflows at about 100 too, which `single_against_double` reports as a fault
        if wide.shape == case.shape and (np.abs(wide) <= np.finfo("float32").max).all():
            reason = because("overflows-early", expected=summary(wide))
            script.spares = "all"
            script.check(f"np.isfinite({got.source}).all()", "not finite", reason)


def _can_judge_precision(script: Script, case: Case) -> bool:
    is_plain = case.is_finite and not case.is_empty and CAST not in case.families
    for array in case.arrays.values():  # a probability of 0 or 1 may be moved inside by its dtype's epsilon
        is_plain &= not (
            matches(array.parameter, script.subject.conventions.probabilities) and np.isin(array.data, (0, 1)).any()
        )
    return is_plain and bool(script.subject.float_operands(case)) and not case.names_a_dtype


def _floating(outputs: list[Output]) -> list[Output]:
    return [output for output in outputs if output.data.dtype.kind in "fc"]
