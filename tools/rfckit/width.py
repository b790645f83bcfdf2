"""How wide a text is in a terminal."""

import unicodedata
from functools import cache


def cells(text: str) -> int:
    """How many columns of a terminal `text` fills: a Chinese character two, an accent none."""
    return len(text) if text.isascii() else sum(map(_cells_of, text))


@cache
def _cells_of(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
