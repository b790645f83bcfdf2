"""Asserts that two results agree, allowing for rounding, ill-conditioned inputs and results that are not unique."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.memory import filling_new_memory
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.verdicts import Discard, Refused, Violation
from rfckit.workers.remote.numerics.closeness import (
    DOUBLE,
    Tolerance,
    are_integers,
    epsilon,
    is_close,
    largest,
    mismatches,
    other_algorithm,
    same_algorithm,
    tolerance_for,
    widened,
)

Evaluate = Callable[[Case], Sequence[np.ndarray]]
_NUDGES = 6


class Expected(NamedTuple):
    """The side that a result is held to."""

    outputs: Sequence[Output]
    name: Reason | str
    case: Case  # that gives it
    evaluate: Evaluate | None = None  # gives it for other inputs; by default the API does, with more digits


def agree_in_values(script: Script, got: Sequence[Output], name: Reason, expected: Expected) -> None:
    """For two implementations, which may add in another order and choose other dtypes."""
    agree(script, got, name, expected, other_algorithm, dtypes=False)


def agree(
    script: Script,
    got: Sequence[Output],
    name: Reason | str,
    expected: Expected,
    relative: Callable[[float], float] = same_algorithm,
    *,
    dtypes: bool = True,
) -> None:
    """`got` is in the variable `got`, and `name` says where it comes from. `relative` gives rtol for an epsilon."""
    if not expected.outputs:
        raise Discard(because("no-numbers"))
    if len(got) != len(expected.outputs):
        _assert_count(script, got, name, expected)
    for index, (ours, theirs) in enumerate(zip(got, expected.outputs, strict=True)):
        whose = name if len(got) == 1 else because("numbered-result", name=name, index=index)
        script.assert_shape(ours, theirs.data.shape, whose, expected.name)
        if dtypes and ours.dtype != theirs.dtype and {ours.dtype, theirs.dtype} != {"uint16", "bfloat16"}:
            reason = because("other-value", ours=whose, got=ours.dtype, theirs=expected.name, expected=theirs.dtype)
            script.check(f"{ours.source}.dtype == {theirs.source}.dtype", "dtype", reason)
        eps = epsilon(ours.dtype, theirs.dtype, *(array.dtype for array in expected.case.arrays.values()))
        tolerance = script.subject.tolerance or tolerance_for(theirs.data, eps, relative(eps))
        if mismatches(ours.data, theirs.data, tolerance).any():
            tolerance = tolerance.widened(_allowance(script, expected, index, eps))
            if len(got) > 1 and _differs_in_signs(ours.data, theirs.data, tolerance):
                raise Discard(because("not-unique"))
        script.assert_close(ours, theirs, tolerance, whose, expected.name)


def assert_repeatable(script: Script, compute: Callable[[str], Sequence[Output]], what: Reason) -> None:
    """`compute` assigns to the variable that it is given. It runs twice, with other bytes in new memory."""
    runs = []
    for variable, byte in (("expected", 0xBF), ("got", 0xAA)):
        script.run(filling_new_memory(byte))
        runs.append(compute(variable))
    for first, second in zip(*runs, strict=False):
        if first.data.shape == second.data.shape:
            eps = epsilon(first.dtype)
            try:
                script.assert_close(second, first, tolerance_for(first.data, eps, same_algorithm(eps)), "", "")
            except Violation as violation:
                violation.symptom, violation.reason = "unstable", because("changes-between-runs", what=what)
                raise


def are_same(first: Sequence[Output], second: Sequence[Output]) -> bool:
    """Whether two runs gave the same, up to the order in which a device adds."""
    return len(first) == len(second) and all(
        is_close(one.data, other.data, epsilon(one.dtype), min(same_algorithm(epsilon(one.dtype)), 1e-3))
        for one, other in zip(first, second, strict=True)
    )


def _assert_count(script: Script, got: Sequence[Output], name: Reason | str, expected: Expected) -> None:
    count, value = len(expected.outputs), script.scope["got"]
    reason = because("other-count", ours=name, got=len(got), theirs=expected.name, expected=count)
    if isinstance(value, list | tuple):
        script.check(f"sum(part is not None for part in got) == {count}", "shape", reason)
    else:
        script.check("isinstance(got, (list, tuple))" if got else "hasattr(got, 'dtype')", "shape", reason, "got")
    raise Discard(because("no-numbers"))


def _allowance(script: Script, expected: Expected, index: int, eps: float) -> float:
    """How far rounding may move result `index`. Raises `Discard` if the input is ill-conditioned, and no example's.

    The code under test is never asked at the precision in doubt: unstable code would excuse itself.
    """
    case, given = expected.case.with_more_digits(), expected.outputs[index].data

    def evaluate(other: Case) -> np.ndarray:
        """An element that overflows at the case's own precision sets no scale for the others."""
        result = (expected.evaluate or script.evaluate)(other)[index]
        return np.where(np.isinf(given), given, result) if result.shape == given.shape else result

    try:
        centre = evaluate(case)
    except (Refused, Discard, IndexError):
        case, centre = expected.case, given
    moved, scale = _movement(evaluate, case, centre, eps), largest(centre)
    is_unsteady = moved > 0.01 * scale
    is_chosen = expected.case.is_example or expected.case.families == {"named value"}
    if is_unsteady and not is_chosen:
        raise Discard(because("ill-conditioned"))
    if moved and is_chosen:
        # At a jump, as that of rounding at 0.5, a result moves as far however small the nudge. That excuses nothing.
        small, large = (eps, 64 * eps) if eps == DOUBLE else (eps / 64, eps)
        near, far = (_movement(evaluate, case, centre, size) for size in (small, large))
        if are_integers(centre) or (near >= far / 8 and near > 256 * DOUBLE * scale):
            return 0
    # Where the result is only what rounding has left of larger terms, the inputs give the scale.
    inputs = max((largest(array.data) for array in case.arrays.values()), default=1)
    is_residue = is_unsteady or (not moved and scale <= 16 * DOUBLE * min(inputs, 1))
    return 5 * moved + 16 * eps * min(inputs, 1) * is_residue


def _movement(evaluate: Callable[[Case], np.ndarray], case: Case, centre: np.ndarray, eps: float) -> float:
    """How far the result moves when the inputs move by a few roundings; inf if it changes its shape or is refused."""
    random = np.random.RandomState(0)
    inexact = {name: array.data for name, array in case.arrays.items() if array.data.dtype.kind in "fc"}
    moved = 0.0
    for _ in range(_NUDGES // 2 if inexact else 0):
        shares = {name: 4 * eps * random.uniform(0.5, 1, data.shape) for name, data in inexact.items()}
        shares = {name: share * random.choice([-1, 1], np.shape(share)) for name, share in shares.items()}
        for sign in (1, -1):
            try:
                nudged = case.with_data({name: data * (1 + sign * shares[name]) for name, data in inexact.items()})
                other = evaluate(nudged)
            except (Refused, Discard, IndexError):
                return np.inf
            if other.shape != centre.shape or (np.isfinite(other) != np.isfinite(centre)).any():
                return np.inf
            moved = max(moved, largest(widened(other) - centre))
    return moved


def _differs_in_signs(got: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> bool:
    """Whether whole columns or rows differ by a sign or a phase, as the factors of a decomposition may."""
    if got.ndim < 2 or got.dtype.kind not in "fc" or mismatches(np.abs(got), np.abs(expected), tolerance).any():
        return False
    overlaps = [(expected.conj() * got).sum(axis, keepdims=True) for axis in (-1, -2)]
    return any(not mismatches(got, expected * np.exp(1j * np.angle(turn)), tolerance).any() for turn in overlaps)
