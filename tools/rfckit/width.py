"""How wide a text is in a terminal."""

import unicodedata


def cells(text: str) -> int:
    """How many columns of a terminal `text` fills: a Chinese character two, an accent none."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
