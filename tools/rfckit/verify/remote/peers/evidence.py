"""Says who is wrong where an API and its counterpart disagree. The counterpart's word alone is never enough."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.peers.counterpart import Counterpart
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Discard, Refused
from rfckit.workers.remote.numerics.closeness import (
    SINGLE,
    Tolerance,
    epsilon,
    is_close,
    largest,
    mismatches,
    other_algorithm,
    tolerance_for,
)

Results = Sequence[np.ndarray]
_FAR = (1e6, 1e12)  # stand for inf, one after the other
_HEADROOM = 16


def are_close(first: Results, second: Results, case: Case) -> bool:
    """In the results that both have."""
    pairs = list(zip(first, second, strict=False))
    eps = epsilon(
        *(array.dtype for array in case.arrays.values()), *(data.dtype.name for pair in pairs for data in pair)
    )
    return bool(pairs) and all(is_close(one, other, eps, other_algorithm(eps)) for one, other in pairs)


def opinion_of(peer: Counterpart | None, script: Script, case: Case) -> Results:
    """Nothing if there is no such peer, or it does not answer."""
    with contextlib.suppress(Discard):
        return peer.evaluate(script, case) if peer and peer.covers(case) else []
    return []


def is_only_at_the_limit(script: Script, case: Case, peer: Counterpart) -> bool:
    """Whether the two agree once the input is a few times smaller than the largest number of its dtype.

    Hardly any formula is safe there, as a factor of two is enough to overflow.
    """
    floats = {name: array.data for name, array in case.arrays.items() if array.is_float}
    lowered = {
        name: np.where(np.abs(data) > np.finfo(data.dtype).max / _HEADROOM, data / _HEADROOM, data)
        for name, data in floats.items()
    }
    if not case.is_finite or (lower := case.with_data(lowered)).key == case.key:
        return False
    with contextlib.suppress(Refused, Discard):
        return are_close(script.evaluate(lower), opinion_of(peer, script, lower), lower)
    return False


def own_evidence(script: Script, case: Case, ours: Results, theirs: Results) -> Reason | None:
    """How the API itself, on inputs nearby, sides with the counterpart. None if it does not."""
    pairs = [(index, one, other) for index, (one, other) in enumerate(zip(ours, theirs, strict=False))]
    found = next((pair for pair in pairs if not are_close([pair[1]], [pair[2]], case)), None)
    if found is None or found[1].shape != found[2].shape or found[1].dtype.kind not in "fc":
        return None
    index, got, expected = found
    eps = epsilon(got.dtype.name)
    wrong = mismatches(got, expected, tolerance_for(expected, eps, other_algorithm(eps)))
    with contextlib.suppress(Refused, Discard, IndexError, ValueError):
        if case.is_finite:
            return _by_more_digits(script.evaluate(case.with_more_digits())[index], got, expected, wrong)
        if _has(case, np.isnan):
            low, high = (script.evaluate(_replacing(case, np.isnan, value))[index] for value in (-7.5, 9.25))
            return _by_dependence(low, high, got, expected, wrong)
        infinities = sum(np.isinf(array.data).sum() for array in case.arrays.values())
        if np.isnan(got[wrong]).sum() > (infinities if len(case.arrays) == 1 else 0):
            return None  # a formula that joins several tensors or elements may well meet `inf - inf` or `0 * inf`
        near, far = (script.evaluate(_replacing(case, np.isinf, size))[index] for size in _FAR)
        return _by_limit(near, far, expected, wrong)
    return None


def _by_more_digits(wide: np.ndarray, got: np.ndarray, expected: np.ndarray, wrong: np.ndarray) -> Reason | None:
    """A result that has three digits right is not worth a report."""
    is_far_off = mismatches(got, expected, tolerance_for(expected, SINGLE, 1e-3)).any()
    sides = not mismatches(wide, expected, tolerance_for(expected, SINGLE, other_algorithm(SINGLE)))[wrong].any()
    return because("more-digits-agree") if is_far_off and sides and got.dtype != wide.dtype else None


def _by_dependence(
    low: np.ndarray, high: np.ndarray, got: np.ndarray, expected: np.ndarray, wrong: np.ndarray
) -> Reason | None:
    """`low` and `high` are the results with two different numbers in place of each nan."""
    depends = mismatches(low, high, Tolerance(1e-9))
    if (wrong & np.isnan(expected) & ~np.isnan(got) & depends).any():
        return because("nan-is-lost")
    is_same = ~mismatches(low, expected, tolerance_for(expected, SINGLE, other_algorithm(SINGLE)))
    return because("nan-spreads") if (wrong & np.isnan(got) & ~depends & is_same).any() else None


def _by_limit(near: np.ndarray, far: np.ndarray, expected: np.ndarray, wrong: np.ndarray) -> Reason | None:
    """`near` and `far` are the results with a large and a larger number in place of each inf."""
    grows = np.isinf(expected) & (np.sign(far) == np.sign(expected)) & (np.abs(far) > 1.5 * np.abs(near))
    settles = np.isfinite(expected) & (np.abs(far - expected) <= 1e-5 * max(largest(expected), 1))
    return because("limit-agrees") if (grows | settles)[wrong].all() and not np.isnan(expected).any() else None


def _has(case: Case, test: np.ufunc) -> bool:
    return any(test(array.data).any() for array in case.arrays.values())


def _replacing(case: Case, test: np.ufunc, value: float) -> Case:
    """In float64. An inf keeps its sign."""
    wide = case.with_more_digits()
    inexact = {name: array.data for name, array in wide.arrays.items() if array.is_float}
    return wide.with_data(
        {name: np.where(test(data), np.where(data < 0, -value, value), data) for name, data in inexact.items()}
    )
