"""Writes values as Python source, and briefly for messages."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

_SHOWN = 12  # elements, in a message


@dataclass(frozen=True)
class Verbatim:
    """A value that is known by its source, such as `paddle.float32` or the name of a variable."""

    text: str


def literal(value: Any) -> str:
    """Source that evaluates to `value`, given `np`."""
    if isinstance(value, Verbatim):
        return value.text
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, float) and not math.isfinite(value):
        return "np.nan" if math.isnan(value) else "np.inf" if value > 0 else "-np.inf"
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    return repr(value)


def array_literal(data: np.ndarray) -> str:
    """Source for exactly this array. One that repeats a few values is written as those values."""
    dtype, shape, flat = f'"{data.dtype.name}"', list(data.shape), data.ravel()
    if data.size == 0:
        return f"np.zeros({shape}, {dtype})"
    for period in range(1, _SHOWN + 1) if data.size > _SHOWN else ():
        if np.resize(flat[:period], flat.size).tobytes() == flat.tobytes():
            return f"np.resize({array_literal(flat[:period])}, {shape})"
    return f"np.array({literal(_shortest(data))}, {dtype})"


def summary(data: np.ndarray) -> str:
    """The values of a small array, and the shape of any other."""
    if 0 < data.size <= _SHOWN:
        return literal(_shortest(data)).replace("np.", "")
    return f"of shape {list(data.shape)}"


def _shortest(data: np.ndarray) -> Any:
    """Nested lists, in which a float32 0.1 is 0.1 and not 0.10000000149011612."""
    if data.dtype.kind not in "fc":
        return data.tolist()
    number = float if data.dtype.kind == "f" else complex
    return np.array([number(str(each)) for each in data.ravel()]).reshape(data.shape).tolist()
