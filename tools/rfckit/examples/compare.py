"""Whether printed output is the expected one, and if not, where it first differs."""

import doctest
import math
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from rfckit.examples.residue import residue_bounds
from rfckit.examples.tokens import Token, read_tokens

_SHAPE = re.compile(r"\bpaddle\.Size\((\[[-\d, ]*\])\)")  # older releases of Paddle printed the bare list
_Same = Callable[[Token, Token], bool]


class Tolerance(NamedTuple):
    relative: float
    absolute: float | None  # None allows only rounding residue


class Difference(NamedTuple):
    """The first token on each side that does not match. A side that ended early has an empty token at its end."""

    want: Token
    got: Token


def first_difference(want: str, got: str, tolerance: Tolerance, flags: Collection[str]) -> Difference | None:
    if "EXACT" in flags:
        return _exact_difference(want, got)
    if "Size(" in got and "Size(" not in want:  # padded with spaces, so that token offsets stay valid
        got = _SHAPE.sub(lambda shape: shape[1].rjust(len(shape[0]) - 1) + " ", got)
    wanted, printed, dtype_is_stated = read_tokens(want), read_tokens(got), "dtype=" in want
    bounds = residue_bounds(got) if tolerance.absolute is None else {}

    def same(expected: Token, actual: Token) -> bool:
        absolute = tolerance.absolute or bounds.get(actual.start, 0)
        return _same(expected, actual, tolerance.relative, absolute, dtype_is_stated=dtype_is_stated)

    gaps = [index for index, token in enumerate(wanted) if token.kind == "ellipsis"]
    # If a long tensor prints its own ellipses, the expected ellipses match only those and are no wildcards.
    if "ELLIPSIS" not in flags or len(gaps) == sum(token.kind == "ellipsis" for token in printed):
        gaps = []
    indexes = _mismatch(wanted, printed, gaps, same)
    if indexes is None or (gaps and _matches_as_text(want, got)):
        return None
    return Difference(_token_at(wanted, indexes[0], want), _token_at(printed, indexes[1], got))


def _mismatch(want: Sequence[Token], got: Sequence[Token], gaps: list[int], same: _Same) -> tuple[int, int] | None:
    """The indexes of the first tokens that differ, or None. `gaps` are the indexes of the wildcards in `want`.

    The runs of tokens between wildcards must match in order: the first at the start, and the last at the end.
    """
    position = 0
    for start, end in zip([0, *(gap + 1 for gap in gaps)], [*gaps, len(want)], strict=True):
        run = want[start:end]
        last = max(position, len(got) - len(run))
        offsets = [0] if start == 0 else [last] if end == len(want) else range(position, last + 1)
        best, best_offset = -1, position
        for offset in offsets:
            if (length := _common_length(run, got, offset, same)) > best:
                best, best_offset = length, offset
            if best == len(run):
                break
        position = best_offset + best
        if best < len(run):
            return start + best, position
    return None if position == len(got) else (len(want), position)


def _common_length(run: Sequence[Token], got: Sequence[Token], offset: int, same: _Same) -> int:
    for index, token in enumerate(run):
        if offset + index >= len(got) or not same(token, got[offset + index]):
            return index
    return len(run)


def _same(want: Token, got: Token, relative: float, absolute: float, *, dtype_is_stated: bool) -> bool:
    """Integers are shapes, lengths and indexes, so they have no tolerance.

    `1` equals `1.` only if the output states its dtype. Otherwise the point is the only sign of the dtype.
    """
    if want.kind != got.kind:
        respelt = dtype_is_stated and {want.kind, got.kind} == {"integer", "real"}
        return respelt and _close(want.number, got.number, relative, absolute)
    if want.text == got.text or want.kind == "place":
        return True
    return want.kind in ("real", "complex") and _close(want.number, got.number, relative, absolute)


def _close(want: complex, got: complex, relative: float, absolute: float) -> bool:
    parts = [(want.real, got.real), (want.imag, got.imag)]
    # A complex number's rounding error is in proportion to its size, also in a part that should be zero.
    size = max((abs(expected) for expected, _ in parts if math.isfinite(expected)), default=0)
    allowed = absolute + relative * size
    return all(a == b or abs(a - b) <= allowed or (math.isnan(a) and math.isnan(b)) for a, b in parts)


def _matches_as_text(want: str, got: str) -> bool:
    """For an ellipsis inside a word or a number: `0x...`, `3.14...`."""
    return doctest.OutputChecker().check_output(want, got, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)


def _exact_difference(want: str, got: str) -> Difference | None:
    """Compares exactly, except for a tensor's place, blank lines and trailing spaces."""
    wanted, printed = _with_spacing(want), _with_spacing(got)
    texts = [[token.text if token.kind != "place" else "" for token in side] for side in (wanted, printed)]
    if texts[0] == texts[1]:
        return None
    index = next((i for i, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), min(map(len, texts)))
    return Difference(_token_at(wanted, index, want), _token_at(printed, index, got))


def _with_spacing(text: str) -> list[Token]:
    """The tokens of `text`, with an extra token for the whitespace between each two."""
    tokens: list[Token] = []
    end = 0
    for token in read_tokens(text):
        before, line_end, spaces = text[end : token.start].rpartition("\n")
        if gap := (line_end if tokens else "") + spaces:
            tokens.append(Token("word", gap, end + len(before)))
        tokens.append(token)
        end = token.start + len(token.text)
    return tokens


def _token_at(tokens: Sequence[Token], index: int, text: str) -> Token:
    return tokens[index] if index < len(tokens) else Token("word", "", len(text.rstrip()))
