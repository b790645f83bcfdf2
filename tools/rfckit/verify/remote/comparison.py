"""Decides whether two results agree, allowing for rounding, ill-conditioned inputs and results that are not unique."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rfckit.verify.remote.cases import CallCase
from rfckit.verify.remote.literals import summary
from rfckit.verify.remote.trial import Broken, Output, Refused, Skip, Trial

_EPSILON = {"bfloat16": 2.0**-7, "float16": 2.0**-10, "float32": 2.0**-23, "complex64": 2.0**-23}
_FINEST = 2.0**-52
_NUDGES = 6


def epsilon(*dtypes: str) -> float:
    """Of the coarsest of them."""
    return max((_EPSILON.get(dtype, _FINEST) for dtype in dtypes), default=_FINEST)


def own_precision(eps: float) -> float:
    """The relative tolerance for one computation made in two ways."""
    return min(256 * eps, 0.03)


def other_algorithm(eps: float) -> float:
    """The relative tolerance for two implementations of one formula."""
    return max(own_precision(eps), 1e-4 if eps > _FINEST else 1e-6)


def agree(
    trial: Trial,
    case: CallCase,
    got: Sequence[Output],
    expected: Sequence[Output],
    names: tuple[str, str],
    tolerance: Callable[[float], float] = own_precision,
    *,
    dtypes: bool = True,
) -> None:
    """Raises `Broken` unless they agree. `names` says where each comes from, and `case` is what gives `expected`."""
    if not expected:
        raise Skip("its result is no tensor")
    if len(got) != len(expected):
        trial.write(
            f"assert len(got) == {len(expected)}"
            if isinstance(trial.scope["got"], list | tuple)
            else "assert isinstance(got, (list, tuple))"
        )
        raise Broken("count", f"{names[0]} gives {len(got)} results, and {names[1]} {len(expected)}", trial)
    inputs = [array.dtype for array in case.arrays.values()]
    for index, (ours, theirs) in enumerate(zip(got, expected, strict=True)):
        whose = f"{names[0]} gives" if len(got) == 1 else f"as result {index}, {names[0]} gives"
        same_shape(trial, ours, theirs.data.shape, whose, f"and {names[1]}")
        if dtypes and ours.dtype != theirs.dtype and {ours.dtype, theirs.dtype} != {"uint16", "bfloat16"}:
            trial.write(f"assert {ours.source}.dtype == {theirs.source}.dtype")
            raise Broken("dtype", f"{whose} {ours.dtype}, and {names[1]} {theirs.dtype}", trial)
        eps = epsilon(ours.dtype, theirs.dtype, *inputs)
        is_exact = ours.data.dtype.kind in "biu" and theirs.data.dtype.kind in "biu"
        rtol, scale = 0.0 if is_exact else tolerance(eps), _largest(theirs.data)
        atol = 0.0 if is_exact else rtol * min(max(scale, 0.01), 1) + 16 * eps * scale
        if _wrong(ours.data, theirs.data, rtol, atol).any():
            atol += 10 * _sensitivity(trial, case, index, eps)
            if len(got) > 1 and _differs_in_signs(ours.data, theirs.data, rtol, atol):
                raise Skip("its result is not unique")
        trial.write(f"np.testing.assert_allclose({ours.source}, {theirs.source}, rtol={rtol:.2g}, atol={atol:.2g})")
        if (wrong := _wrong(ours.data, theirs.data, 1.1 * rtol, 1.1 * atol)).any():  # the script rounds them
            found, wanted = contrast(ours.data, theirs.data, wrong)
            kind = (
                "value"
                if np.isfinite(ours.data[wrong]).all() and np.isfinite(theirs.data[wrong]).all()
                else "not finite"
            )
            raise Broken(kind, f"{whose} {found}, and {names[1]} {wanted}", trial)


def same_shape(trial: Trial, output: Output, shape: Sequence[int], whose: str, other: str) -> None:
    """Raises `Broken` with the message "`whose` the shape [..], `other` [..]"."""
    found = list(output.data.shape)
    if found != list(shape) or trial.is_kept:
        trial.write(f"assert {output.source}.shape == {tuple(shape)}, {output.source}.shape")
    if found != list(shape):
        raise Broken("shape", f"{whose} the shape {found}, {other} {list(shape)}", trial)


def contrast(got: np.ndarray, expected: np.ndarray, wrong: np.ndarray) -> tuple[str, str]:
    """Both arrays for a message: whole if they are small, or else their first wrong element."""
    if not summary(got).startswith("of shape"):
        return summary(got), summary(expected)
    index = tuple(int(each) for each in np.argwhere(wrong)[0])
    return f"{got[index]!s} at {list(index)}", str(expected[index])


def are_close(first: Sequence[Output], second: Sequence[Output]) -> bool:
    """Whether two runs gave the same, up to the order in which a device adds."""
    return len(first) == len(second) and all(
        one.data.shape == other.data.shape
        and not _wrong(one.data, other.data, 0, min(own_precision(epsilon(one.dtype)), 1e-3) * _largest(one.data)).any()
        for one, other in zip(first, second, strict=True)
    )


def _wrong(got: np.ndarray, expected: np.ndarray, rtol: float, atol: float) -> np.ndarray:
    wide = np.result_type(got, expected, np.float64)
    return np.asarray(~np.isclose(got.astype(wide), expected.astype(wide), rtol, atol, equal_nan=True))


def _largest(data: np.ndarray) -> float:
    wide = np.abs(data.astype(np.result_type(data, np.float64)))
    return float(wide[np.isfinite(wide)].max(initial=0))


def _sensitivity(trial: Trial, case: CallCase, index: int, eps: float) -> float:
    """How far result `index` moves when the inputs move by a few roundings. Raises `Skip` if that has no bound."""
    random = np.random.RandomState(0)
    floats = {name: array for name, array in case.arrays.items() if array.data.dtype.kind in "fc"}
    moved = 0.0
    try:
        centre = trial.aside().call("got", case)[index].data
        for _ in range(_NUDGES if floats else 0):
            factors = {name: 1 + 4 * eps * random.uniform(-1, 1, each.data.shape) for name, each in floats.items()}
            nudged = case.with_arrays({name: each.holding(each.data * factors[name]) for name, each in floats.items()})
            other = trial.aside().call("got", nudged)[index].data
            if other.shape != centre.shape or (np.isfinite(other) != np.isfinite(centre)).any():
                raise Skip("the input is ill-conditioned")
            moved = max(moved, _largest(other.astype(np.result_type(other, np.float64)) - centre))
    except (Refused, IndexError):
        raise Skip("the input is on the edge of the domain") from None
    if moved > 0.01 * _largest(centre):
        raise Skip("the input is ill-conditioned")
    return moved


def _differs_in_signs(got: np.ndarray, expected: np.ndarray, rtol: float, atol: float) -> bool:
    """Whether whole columns or rows differ by a sign or a phase, as the factors of a decomposition may."""
    if got.ndim < 2 or got.dtype.kind not in "fc" or _wrong(np.abs(got), np.abs(expected), rtol, atol).any():
        return False
    overlaps = [(expected.conj() * got).sum(axis, keepdims=True) for axis in (-1, -2)]
    return any(not _wrong(got, expected * np.exp(1j * np.angle(each)), rtol, atol).any() for each in overlaps)
