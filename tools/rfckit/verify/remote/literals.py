"""Writes values as Python source, and briefly for messages."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_SHOWN = 12  # elements, in a message
RECIPES = 3  # the seeds that `shuffled` is used with


@dataclass(frozen=True)
class Verbatim:
    """A value that is known by its source, such as `paddle.float32` or the name of a variable."""

    text: str
    needs: tuple[tuple[str, str], ...] = ()  # the names that it uses, each with the statement that binds it


@dataclass(frozen=True)
class Built:
    """An object that an example has built, such as a Layer or a distribution, as the call that builds it again."""

    name: Verbatim
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


def parts_of(value: Any) -> Iterator[Any]:
    """The value, and all that it holds at any depth."""
    yield value
    inner = [value.name, *value.args, *value.kwargs.values()] if isinstance(value, Built) else value
    for item in inner.values() if isinstance(inner, dict) else inner if isinstance(inner, list | tuple) else ():
        yield from parts_of(item)


def literal(value: Any) -> str:
    """Source that evaluates to `value`, given `np`."""
    if isinstance(value, Verbatim):
        return value.text
    if isinstance(value, Built):
        keywords = (f"{name}={literal(item)}" for name, item in value.kwargs.items())
        return f"{value.name.text}({', '.join([*map(literal, value.args), *keywords])})"
    if isinstance(value, slice):
        return f"slice{literal((value.start, value.stop, value.step))}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, float) and not math.isfinite(value):
        return "np.nan" if math.isnan(value) else "np.inf" if value > 0 else "-np.inf"
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    return repr(value)


def shuffled(shape: Sequence[int], seed: int) -> str:
    """Source for distinct values between 0 and 1. An array that holds them is written as this recipe."""
    size = math.prod(shape)
    return f"((np.random.RandomState({seed}).permutation({size}) + 1) / {size + 1}).reshape({list(shape)})"


def array_literal(data: np.ndarray) -> str:
    """Source for exactly this array. One that repeats a few values is written as those values."""
    dtype, shape, flat = f'"{data.dtype.name}"', list(data.shape), data.ravel()
    if data.size == 0:
        return f"np.zeros({shape}, {dtype})"
    for period in range(1, _SHOWN + 1) if data.size > _SHOWN else ():
        if np.resize(flat[:period], flat.size).tobytes() == flat.tobytes():
            return f"np.resize({array_literal(flat[:period])}, {shape})"
    recipes = (f"{shuffled(shape, seed)}.astype({dtype})" for seed in range(RECIPES * (data.size > _SHOWN)))
    recipe = next((recipe for recipe in recipes if np.array_equal(eval(recipe, {"np": np}), data)), None)
    return recipe or f"np.array({literal(_shortest(data))}, {dtype})"


def summary(data: np.ndarray) -> str:
    """The values of a small array, and the shape of any other."""
    return literal(_shortest(data)).replace("np.", "") if _is_short(data) else f"shape={list(data.shape)}"


def contrast(got: np.ndarray, expected: np.ndarray, wrong: np.ndarray, epochs: Sequence[float] = ()) -> tuple[str, str]:
    """Both arrays for a message: whole if they are small, or else their first wrong element.

    `epochs` says which step of a run each row is for.
    """
    if (_is_short(got) and not epochs) or not wrong.any():
        return summary(got), summary(expected)
    index = tuple(map(int, np.argwhere(wrong)[0]))
    where = f"n={epochs[index[0]]}" if epochs else list(index)
    return f"{got[index]!s} @ {where}", str(expected[index])


def _is_short(data: np.ndarray) -> bool:
    return 0 < data.size <= _SHOWN


def _shortest(data: np.ndarray) -> Any:
    """Nested lists, in which a float32 0.1 is 0.1 and not 0.10000000149011612."""
    if data.dtype.kind not in "fc":
        return data.tolist()
    number = float if data.dtype.kind == "f" else complex
    return np.array([number(str(item)) for item in data.ravel()]).reshape(data.shape).tolist()
