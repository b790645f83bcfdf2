"""A document's prose, apart from the code in it."""

import re

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Inline

_MATH = re.compile(r"\$\$[^$]+\$\$|\$[^$\n]+\$")
_BLANK = "\x00"  # no source holds one


def without_code(inline: Inline) -> Excerpt:
    """The text with what stands in code spans, tags, comments and formulas blanked out, so that positions hold."""
    text, pieces, done = inline.text, [], 0
    for start, end in sorted(code.span for code in (*inline.code_spans, *inline.html)):
        first, after = text.index_at(start), text.index_at(end)
        pieces += [text.text[done:first], _blanked(text.text[first:after])]
        done = max(after, done)
    kept = "".join(pieces) + text.text[done:]
    return text._replace(text=_MATH.sub(lambda formula: _blanked(formula[0]), kept))


def _blanked(text: str) -> str:
    return "\n".join(_BLANK * len(line) for line in text.split("\n"))
