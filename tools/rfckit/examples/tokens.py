"""Reads printed output as values, words and marks. Whitespace only separates them."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

# In `1...` the dots are an ellipsis, and in `1....` the first is the number's.
_MAGNITUDE = r"(?:(?:[0-9]++(?:\.(?!\.\.(?!\.))[0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|(?ai:nan|inf)(?:\.(?!\.))?)"
_COMPLEX = rf"[-+]?{_MAGNITUDE}(?:[ ]*+[-+][ ]*+{_MAGNITUDE})?j"
_WORD = r"[A-Za-z0-9_]"
_TOKEN = re.compile(
    rf"""
    (?P<hidden><BLANKLINE>|,\s*+device='[a-z]++(?::[0-9]++)?')
    | (?P<place>place\s*+=\s*+(?:\w*Place\b(?:\([^()\n]*+\))?))
    | (?P<ellipsis>\.\.\.)
    | (?P<version>[0-9]++(?:\.[0-9]++){{2,}})
    | (?P<quoted>'[-+]?[0-9]++\.[0-9]++'|"[-+]?[0-9]++\.[0-9]++")
    | (?P<complex>\([ ]*+{_COMPLEX}[ ]*+\)|{_COMPLEX}(?!{_WORD}))
    | (?P<integer>[-+]?[0-9]++(?!{_WORD}|\.(?!\.\.(?!\.))))
    | (?P<real>[-+]?(?>{_MAGNITUDE})(?!{_WORD}))
    | (?P<word>{_WORD}++(?:\.[0-9]++)*+|\S)  # `v1.10` and `blocks.10` hold no fraction
    """,
    re.VERBOSE,
)
_NOT_PYTHON = re.compile(r" |(?<=[nNfF])\.")  # Paddle prints `inf.`

Kind = Literal["place", "ellipsis", "version", "quoted", "complex", "integer", "real", "word"]


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int

    @property
    def number(self) -> complex:
        return (
            complex(_NOT_PYTHON.sub("", self.text)) if self.kind == "complex" else complex(float(self.text.rstrip(".")))
        )


@lru_cache(maxsize=8)  # one text is compared with several
def read_tokens(text: str) -> tuple[Token, ...]:
    """A tensor's place is one token. PyTorch prints it only off the CPU, so there it is none."""
    matches = (match for match in _TOKEN.finditer(text) if match.lastgroup != "hidden")
    return tuple(Token(match.lastgroup, match[0], match.start()) for match in matches)  # type: ignore[arg-type]
