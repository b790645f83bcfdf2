"""When two arrays count as equal."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

DOUBLE, SINGLE = 2.0**-52, 2.0**-23
_EPSILON = {"bfloat16": 2.0**-7, "float16": 2.0**-10, "float32": SINGLE, "complex64": SINGLE}
# Below these sizes a dtype loses digits, and hardware may flush a number to zero.
_UNDERFLOW = {2.0**-7: 1e-36, 2.0**-10: 1e-4, SINGLE: 1e-36, DOUBLE: 1e-300}


class Tolerance(NamedTuple):
    """As `np.allclose` takes them."""

    rtol: float = 0
    atol: float = 0

    def widened(self, by: float) -> Tolerance:
        return Tolerance(self.rtol, self.atol + by)

    def rounded(self) -> Tolerance:
        """To two digits, as a script writes it."""
        return Tolerance(float(f"{self.rtol:.2g}"), float(f"{self.atol:.2g}"))


def epsilon(*dtypes: str) -> float:
    """Of the coarsest of them."""
    return max((_EPSILON.get(dtype, DOUBLE) for dtype in dtypes), default=DOUBLE)


def same_algorithm(eps: float) -> float:
    """The relative tolerance for one computation that is made in two ways."""
    return min(256 * eps, 0.03)


def other_algorithm(eps: float) -> float:
    """The relative tolerance for two implementations of one formula."""
    return max(same_algorithm(eps), 1e-4 if eps > DOUBLE else 1e-6)


def tolerance_for(expected: np.ndarray, eps: float, rtol: float) -> Tolerance:
    """It follows the scale of `expected`: a small element may hold the rounding error of a large one."""
    scale = largest(expected)
    return Tolerance(rtol, rtol * min(scale, 1) + 16 * eps * scale + _UNDERFLOW[eps])


def widened(data: np.ndarray) -> np.ndarray:
    """In a dtype in which differences neither overflow nor wrap."""
    return data.astype(np.result_type(data, np.float64))


def largest(data: np.ndarray) -> float:
    """The size of the largest finite element, or 0."""
    sizes = np.abs(widened(data))
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def are_integers(*arrays: np.ndarray) -> bool:
    return all(array.dtype.kind in "biu" for array in arrays)


def mismatches(got: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    """Where two arrays of one shape differ. A nan equals a nan, and an integer that is nearly right is wrong."""
    if are_integers(got, expected):
        return np.asarray(got != expected)
    with np.errstate(all="ignore"):
        return np.asarray(~np.isclose(widened(got), widened(expected), *tolerance, equal_nan=True))


def is_close(got: np.ndarray, expected: np.ndarray, eps: float, rtol: float) -> bool:
    """In shape and in values."""
    return got.shape == expected.shape and not mismatches(got, expected, tolerance_for(expected, eps, rtol)).any()
