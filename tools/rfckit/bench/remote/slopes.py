"""Finite differences, which stand in for the gradients of an implementation that has none, such as NumPy's."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from rfckit.bench.remote.inputs import make_direction

Evaluate = Callable[[Mapping[str, np.ndarray]], Sequence[np.ndarray]]
DIRECTIONS = 3


def measure_slopes(
    evaluate: Evaluate, inputs: Mapping[str, np.ndarray], name: str, weights: Sequence[np.ndarray | None], seed: int
) -> np.ndarray:
    """For each seeded direction of the input `name`: the slope of the weighted outputs, and how uncertain that is."""
    wide = {key: array.astype("float64") if array.dtype.kind == "f" else array for key, array in inputs.items()}
    middle = evaluate(wide)
    used = [index for index, weight in enumerate(weights) if weight is not None]
    rounding = max((float(np.finfo(middle[index].dtype).eps) for index in used), default=1e-16)
    size = float(np.nanmean(np.abs(wide[name]))) if np.isfinite(wide[name]).any() else 0
    step = rounding**0.4 * (size or 1)

    def weighted(outputs: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate([[0], *(np.ravel(outputs[index].astype("float64") * weights[index]) for index in used)])

    def slope(direction: np.ndarray, by: float) -> float:
        change = weighted(evaluate({**wide, name: np.asarray(wide[name] + by * direction)})) - start
        return float(np.sum(change[np.isfinite(start)])) / by

    start = weighted(middle)
    noise = rounding * float(np.linalg.norm(start[np.isfinite(start)])) / step
    found = []
    for number in range(DIRECTIONS):
        direction = make_direction(name, wide[name].shape, number, seed)
        ahead, behind, *far = (slope(direction, step * steps) for steps in (1, -1, 4, -4))
        central = (ahead + behind) / 2
        found.append([central, abs(ahead - behind) + abs(central - sum(far) / 2) + noise])  # they differ at a kink
    return np.array(found)


def compare_slopes(name: str, gradient: np.ndarray, slopes: np.ndarray, seed: int, rtol: float) -> str | None:
    """What is wrong with `gradient`; "" if it fits the slopes, and None if they are too uncertain to tell."""
    tolerance = max(1e-3, 10 * rtol, 10 * float(np.finfo(gradient.dtype).eps))
    scale = float(np.linalg.norm(np.nan_to_num(gradient.astype("float64")).ravel()))
    told = False
    for number, (slope, doubt) in enumerate(slopes):
        if doubt <= 0.1 * max(scale, abs(slope)):
            own = float(np.nansum(gradient * make_direction(name, gradient.shape, number, seed)))
            if abs(own - slope) > tolerance * max(scale, abs(slope)) + 4 * doubt:
                return f"gives the slope {own:.6g} in a seeded direction, and finite differences give {slope:.6g}"
            told = True
    return "" if told else None
