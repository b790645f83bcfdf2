"""The tolerance for rounding error in a small number that is printed beside larger ones, such as 6e-17 for zero."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from rfckit.examples.tokens import Token, read_tokens
from rfckit.settings.doctest import MOST_RESIDUE

# Relative to the largest number: a few hundred ulps of float64, and a few ulps of float32.
_DOUBLE, _SINGLE = 1e-13, 1e-6
_SINGLE_WORDS = frozenset({"float32", "complex64", "float16", "bfloat16", "tensor"})  # PyTorch names no float32
_DOUBLE_WORDS = frozenset({"float64", "complex128"})
_DEPTH = {**dict.fromkeys("([{", 1), **dict.fromkeys(")]}", -1)}


@lru_cache(maxsize=8)
def residue_bounds(output: str) -> dict[int, float]:
    """The absolute tolerance of each number in `output`, by its offset."""
    bounds: dict[int, float] = {}
    for value in _values(output):
        words = {token.text for token in value}
        share = _SINGLE if words & _SINGLE_WORDS and not words & _DOUBLE_WORDS else _DOUBLE
        for numbers in _number_groups(value):
            sizes = (abs(part) for token in numbers for part in (token.number.real, token.number.imag))
            bound = min(share * max(filter(math.isfinite, sizes), default=0), MOST_RESIDUE)
            bounds |= dict.fromkeys((token.start for token in numbers), bound)
    return bounds


def _number_groups(value: list[Token]) -> Iterator[list[Token]]:
    """Splits the numbers at each label. In `T_max=1e5, eps=1e-10`, `T_max` must not widen the tolerance of `eps`."""
    for is_label, tokens in groupby(value, lambda token: token.text in (":", "=")):
        if not is_label:
            yield [token for token in tokens if token.kind in ("real", "complex")]


def _values(output: str) -> Iterator[list[Token]]:
    """The tokens of each line, or of several lines while a bracket is open."""
    value: list[Token] = []
    depth = 0
    for token in read_tokens(output):
        if value and not depth and "\n" in output[value[-1].start : token.start]:
            yield value
            value = []
        value.append(token)
        depth = max(depth + _DEPTH.get(token.text, 0), 0)
    yield value
