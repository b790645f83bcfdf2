"""A document's prose, apart from the code in it."""

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Inline

_BLANK = "\x00"  # no source holds one


def without_code(inline: Inline) -> Excerpt:
    """The text with what stands in code spans, tags, comments and formulas blanked out, so that positions hold."""
    text, pieces, done = inline.text, [], 0
    for start, end in sorted(code.span for code in (*inline.code_spans, *inline.html, *inline.formulas)):
        first, after = text.index_at(start), text.index_at(end)
        pieces += [text.text[done:first], _blanked(text.text[first:after])]
        done = max(after, done)
    return text._replace(text="".join(pieces) + text.text[done:])


def _blanked(text: str) -> str:
    return "\n".join(_BLANK * len(line) for line in text.split("\n"))
