"""Finite differences."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from rfckit.workers.remote.numerics.closeness import DOUBLE, largest, widened

Arrays = Mapping[str, np.ndarray]  # a point, or a direction in which to move some of its arrays


class Slope(NamedTuple):
    value: float
    error: float  # how far the truth may lie from it where the function is smooth
    kink: float = 0  # how far the slopes ahead and behind are apart
    drift: float = 0  # how far the slope over a longer step is from it

    @property
    def is_smooth(self) -> bool:
        return self.kink <= 2 * self.error < np.inf and self.drift <= self.error / 2


class Differences:
    """Slopes at `point` of the sum of `function`'s elements, each times its weight.

    `eps` is that of the coarsest dtype in use, and `size` that of the inputs. An element that is not finite at
    `point` is left out.
    """

    def __init__(
        self, function: Callable[[Arrays], np.ndarray], point: Arrays, weights: np.ndarray, eps: float, size: float = 1
    ) -> None:
        self.function, self.point, self.weights, self.eps, self.size = function, point, weights, eps, size
        self.centre = widened(function(point))
        self.coarse, self.fine = (1e-4 * size, 1e-6 * size) if eps == DOUBLE else (1e-2 * size, 3e-3 * size)
        self._tolerance = 1e-3 if eps == DOUBLE else 0.03
        self._counted = np.isfinite(self.centre)
        self._rounding = 8 * eps * float(np.abs(weights * self.centre)[self._counted].sum())

    def moved(self, direction: Arrays, step: float) -> Arrays:
        return {**self.point, **{name: np.asarray(self.point[name] + step * way) for name, way in direction.items()}}

    def change(self, direction: Arrays, step: float) -> np.ndarray:
        """Of each element. It is nan if the step changes their number."""
        there = self.function(self.moved(direction, step))
        return widened(there) - self.centre if there.shape == self.centre.shape else np.full_like(self.centre, np.nan)

    def rough_slope(self, direction: Arrays) -> Slope:
        """For half the calls of `slope`, and with no drift."""
        ahead, behind = self._rise(direction, self.fine) / self.fine, -self._rise(direction, -self.fine) / self.fine
        value = (ahead + behind) / 2
        # A result that does not move may have lost its slope to rounding, so it says nothing about its scale.
        scale = min(largest(self.centre) / self.size, 1) if ahead and behind else 1
        error = 2 * (self._tolerance * (abs(value) + 0.01 * scale) + self._rounding / self.fine)
        return Slope(value, error, abs(ahead - behind))

    def slope(self, direction: Arrays) -> Slope:
        slope = self.rough_slope(direction)
        wide = (self._rise(direction, self.coarse) - self._rise(direction, -self.coarse)) / (2 * self.coarse)
        return slope._replace(drift=abs(wide - slope.value))

    def nearby(self, direction: Arrays) -> Differences:
        """The same a few steps away."""
        return Differences(self.function, self.moved(direction, 3 * self.coarse), self.weights, self.eps, self.size)

    def _rise(self, direction: Arrays, step: float) -> float:
        return float((self.weights.conj() * self.change(direction, step)).real[self._counted].sum())


def weights_for(output: np.ndarray) -> np.ndarray:
    """The gradient that flows into an output. Ones would hide faults: the sum of a softmax has the gradient 0."""
    weights = np.resize([1.0, 0.5, 2.0, 1.5, 0.75, 1.25, 0.25], output.shape)
    return (weights * (1 + 0.5j) if output.dtype.kind == "c" else weights).astype(output.dtype)


def random_direction(data: np.ndarray, seed: int) -> np.ndarray:
    """Each element is between 0.5 and 1 in size, so that none is overlooked. A nan stays where it is."""
    random = np.random.RandomState(seed)
    sizes = random.randint(4, 9, data.shape) / 8
    return np.asarray(sizes * random.choice([-1, 1], data.shape) * np.isfinite(data))
