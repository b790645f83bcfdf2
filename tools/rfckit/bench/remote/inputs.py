"""Seeded arrays. `RandomState` gives the same stream in every NumPy, so each interpreter can make its own."""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np


def make_input(name: str, spec: Mapping[str, Any], seed: int) -> np.ndarray:
    random, shape, dtype = _random(name, seed), tuple(spec["shape"]), np.dtype(spec["dtype"])
    if dtype.kind == "b":
        return np.array(random.random_sample(shape) < 0.5)
    if dtype.kind in "iu":
        return np.array(random.randint(math.ceil(spec["low"]), math.ceil(spec["high"]), shape, dtype))
    values: Any = random.uniform(spec["low"], spec["high"], shape)
    if dtype.kind == "c":
        values = values + 1j * random.uniform(spec["low"], spec["high"], shape)
    return np.where(random.random_sample(shape) < spec["nan"], np.nan, values).astype(dtype)


def make_direction(name: str, shape: tuple[int, ...], number: int, seed: int) -> np.ndarray:
    """A direction in which to move the input `name`, for a finite difference."""
    return np.asarray(_random(f"direction {number} of {name}", seed).standard_normal(shape))


def _random(name: str, seed: int) -> np.random.RandomState:
    """A stream for each name, so that adding or moving one input leaves the others as they were."""
    return np.random.RandomState([seed, zlib.crc32(name.encode())])
