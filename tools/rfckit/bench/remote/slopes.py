"""Slopes, which stand in for the gradients of an implementation that has none, such as NumPy's."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rfckit.bench.remote.inputs import make_direction
from rfckit.reasons import Reason, because
from rfckit.workers.remote.numerics.closeness import epsilon
from rfckit.workers.remote.numerics.slopes import Arrays, Differences

Evaluate = Callable[[Arrays], Sequence[np.ndarray]]
DIRECTIONS = 3


def measure_slopes(
    evaluate: Evaluate, inputs: Arrays, name: str, weights: Sequence[np.ndarray | None], seed: int
) -> np.ndarray:
    """For each seeded direction of the input `name`: the slope of the weighted outputs, and how uncertain that is."""
    wide = {key: array.astype("float64") if array.dtype.kind == "f" else array for key, array in inputs.items()}
    used = {index: weight for index, weight in enumerate(weights) if weight is not None}
    middle = evaluate(wide)
    size = float(np.nanmean(np.abs(wide[name]))) if np.isfinite(wide[name]).any() else 0

    def flat(point: Arrays) -> np.ndarray:
        outputs = evaluate(point)
        return np.concatenate([[0], *(outputs[index].ravel() for index in used)])

    flat_weights = np.concatenate([[0], *(weight.ravel() for weight in used.values())])
    eps = epsilon(*(middle[index].dtype.name for index in used))
    differences = Differences(flat, wide, flat_weights, eps, size or 1)
    noise = eps * float(np.linalg.norm(np.nan_to_num(flat_weights * differences.centre))) / differences.fine
    directions = ({name: make_direction(name, wide[name].shape, number, seed)} for number in range(DIRECTIONS))
    return np.array([[slope.value, slope.kink + slope.drift + noise] for slope in map(differences.slope, directions)])


def compare_slopes(name: str, gradient: np.ndarray, slopes: np.ndarray, seed: int, rtol: float) -> list[Reason] | None:
    """The first mismatch of `gradient` with the slopes, if it has one. None if they are too uncertain to tell."""
    tolerance = max(1e-3, 10 * rtol, 10 * float(np.finfo(gradient.dtype).eps))
    scale = float(np.linalg.norm(np.nan_to_num(gradient.astype("float64")).ravel()))
    told = False
    for number, (slope, doubt) in enumerate(slopes):
        if doubt <= 0.1 * max(scale, abs(slope)):
            own = float(np.nansum(gradient * make_direction(name, gradient.shape, number, seed)))
            if abs(own - slope) > tolerance * max(scale, abs(slope)) + 4 * doubt:
                return [because("bench-slope", name=name, found=f"{own:.6g}", wanted=f"{slope:.6g}")]
            told = True
    return [] if told else None
