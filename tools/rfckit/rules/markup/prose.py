"""A document's prose, apart from the code in it."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Document, Inline, inlines_of

_MATH = re.compile(r"\$\$[^$]+\$\$|\$[^$\n]+\$")
_BLANK = "\x00"  # no source holds one


def all_inlines(document: Document) -> Iterator[Inline]:
    return (inline for block in document.blocks for inline in inlines_of(block))


def without_code(inline: Inline) -> Excerpt:
    """The text with what stands in code spans, tags, comments and formulas blanked out, so that positions hold."""
    text, pieces, done = inline.text, [], 0
    for start, end in sorted(code.span for code in (*inline.code_spans, *inline.html)):
        first, after = _index(text, start), _index(text, end)
        pieces += [text.text[done:first], _blanked(text.text[first:after])]
        done = max(after, done)
    kept = "".join(pieces) + text.text[done:]
    return text._replace(text=_MATH.sub(lambda formula: _blanked(formula[0]), kept))


def _index(text: Excerpt, offset: int) -> int:
    """The reverse of `Excerpt.offset`."""
    run = max(bisect_right(text.origins, offset) - 1, 0)
    return text.starts[run] + offset - text.origins[run]


def _blanked(text: str) -> str:
    return "\n".join(_BLANK * len(line) for line in text.split("\n"))
