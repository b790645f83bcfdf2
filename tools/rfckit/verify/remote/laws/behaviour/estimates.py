"""What samples say of a distribution. Scripts copy these functions, so they need only `np`. Axis 0 counts samples."""

import numpy as np


def quadrature(samples: np.ndarray) -> "tuple[np.ndarray, np.ndarray]":
    """Points and their widths: each whole number once, or else the middle of each gap between two samples."""
    ordered = np.sort(samples, axis=0)
    if (ordered == ordered.round()).all():
        return ordered, np.diff(ordered, axis=0, append=np.inf) > 0
    return (ordered[1:] + ordered[:-1]) / 2, np.diff(ordered.astype("float64"), axis=0)


def expectation(values: np.ndarray, masses: np.ndarray) -> "tuple[np.ndarray, np.ndarray]":
    """The weighted mean and seven standard errors, which are infinite if a thousandth of the values dominates."""
    spread = np.sort(np.abs(values - values.mean(0, "float64")), axis=0)
    is_steady = spread[-len(spread) // 1000 :].sum(0) <= 0.1 * spread.sum(0) + 0.001
    mean = np.average(values, 0, np.broadcast_to(masses, values.shape))
    return mean, np.where(
        is_steady, 7 * values.std(0, "float64") / len(values) ** 0.5 + 0.002 * (1 + abs(mean)), np.inf
    )
