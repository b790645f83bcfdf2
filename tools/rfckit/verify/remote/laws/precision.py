"""The law `precision`."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rfckit.verify.remote.cases import CAST, CallCase
from rfckit.verify.remote.checks import Check, Seen
from rfckit.verify.remote.comparison import agree, epsilon
from rfckit.verify.remote.differentiation import random_direction
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, Output, Refused, Skip, Trial

_TOLERANCE = 1e-3  # float32 has seven digits, and no algorithm should lose four on a well-conditioned input
_COARSE, _MIDDLE, _FINE = 1e-4, 2e-6, 1e-10  # steps that float32 can, just can and cannot resolve


def precision(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """float32 agrees with float64, and float64 is not computed in less.

    On the same values, up to about 100 in size, float32 must have three digits of float64's result, and be finite
    where that fits. An input on which rounding alone moves the result so far is passed over. A float64 result must
    follow a change of its input that is too small for float32 to hold, and by the full amount.
    """
    if not any(case.arrays[name].is_float for name in subject.operands(case)):
        raise Skip("it has no floating-point operand" if not case.edits else "no valid input")
    seen.require_result(case)
    if case.names_a_dtype:
        raise Skip("it is told which dtype to compute in")
    if case.is_finite and not case.is_empty and CAST not in case.families:
        yield Check(_single_against_double, at_most=70)
        if case.is_dense and not case.families & {"tied", "zero", "large"}:
            yield Check(_double_is_double, at_most=12, topic="float64")


def _single_against_double(trial: Trial, case: CallCase) -> None:
    trial.transcript.dtype = "float32"
    single = case.with_floats("float32")
    floats = {name: array for name, array in single.arrays.items() if array.is_float}
    double = single.with_arrays({name: each.cast("float64").holding(each.data) for name, each in floats.items()})
    try:
        trial.bind(single)
        for name in floats:
            trial.run(f"{name} = {trial.idioms.cast.format(tensor=name, dtype='float64')}")
        expected = trial.assign("expected", trial.expression(double))
        got = trial.call("got", single)
    except Refused:
        raise Skip("it does not take both float32 and float64") from None
    if len(got) != len(expected) or not _real(expected):
        raise Skip("no result is a floating-point tensor")
    for ours, theirs in zip(got, expected, strict=True):
        if theirs.data.dtype.kind in "biu" and not np.array_equal(ours.data, theirs.data):
            raise Skip("no valid input: rounding decides a tie")
        if not (np.abs(theirs.data) < 1e30).all():
            raise Skip("no valid input: the result is too large for float32")
    agree(trial, double, got, expected, ("float32", "float64"), lambda _: _TOLERANCE, dtypes=False)


def _double_is_double(trial: Trial, case: CallCase) -> None:
    trial.transcript.dtype = "float64"
    case = case.with_floats("float64")
    if not trial.accepts(case):
        raise Skip("it does not take float64")
    names = [name for name in trial.subject.operands(case) if case.arrays[name].is_float]
    direction = random_direction(case, names, 0)

    def moved(step: float) -> CallCase:
        return case.with_arrays(
            {name: case.arrays[name].holding(case.arrays[name].data * (1 + step * direction[name])) for name in names}
        )

    results = [_real(trial.aside().call("got", moved(step))) for step in (0, _COARSE, -_COARSE)]
    if (
        not all(results)
        or len({each[0].data.shape for each in results}) > 1
        or results[0][0].dtype not in ("float64", "complex128")
    ):
        raise Skip("no result is of float64")
    centre, ahead, behind = (each[0].data for each in results)
    size = np.abs(ahead - behind).max(initial=0) / 2
    bend = np.abs(ahead + behind - 2 * centre).max(initial=0)
    if not (bend < 0.1 * size and size > 0.01 * _COARSE * np.abs(centre).max(initial=0)):
        raise Skip("no valid input: the result is flat, or has a kink")
    before, after = _real(trial.call("before", case))[0], _real(trial.call("got", moved(_FINE)))[0]
    trial.write(f"assert not np.array_equal({after.source}, {before.source})")
    foreseen, largest = (ahead - behind) / 2 * _FINE / _COARSE, size * _FINE / _COARSE
    should = f"in float64, inputs that are {_FINE:g} larger should move the result by {largest:.1e}"
    if np.array_equal(after.data, before.data):
        rise = _real(trial.aside().call("got", moved(_MIDDLE)))[0].data - before.data
        if np.abs(rise * _FINE / _MIDDLE - foreseen).max() > largest / 2:
            raise Skip("no valid input: the result moves in steps that are coarser than those of float32")
        raise Broken("narrow", f"{should}, and leave it as it is", trial)
    # A part that is computed in float32 leaves a gap that grows with the step. Rounding and kinks do not explain it.
    gap = after.data - before.data - foreseen
    wider = _real(trial.aside().call("got", moved(4 * _FINE)))[0].data - before.data - 4 * foreseen
    allowed = (0.01 * size + 10 * bend) * _FINE / _COARSE + 256 * epsilon("float64") * np.abs(centre).max()
    if (missed := np.abs(gap).max()) > 2 * allowed and np.abs(wider - 4 * gap).max() < 0.05 * missed:
        trial.write(f"expected = {trial.constant(foreseen)}  # from a step of {_COARSE:g}, scaled down")
        trial.write(f"np.testing.assert_allclose({after.source} - {before.source}, expected, 0, {allowed:.2g})")
        raise Broken("narrow", f"{should}, and miss that by {missed:.1e}: a part of it has fewer digits", trial)


def _real(outputs: list[Output]) -> list[Output]:
    return [each for each in outputs if each.data.dtype.kind in "fc"]
