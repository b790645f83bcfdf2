"""Comments that say what to do with the code block after them: `<!-- rfckit: skip needs a GPU -->`."""

import re

from rfckit.documents.model import Html, Kind
from rfckit.patterns import lazy_pattern

MARKERS = ("skip", "run", "continue", "reference", "bench", "verify", "ignore", "ignore-file")
_IN_MARKDOWN = lazy_pattern(r"<!--\s*rfckit\s*[:：]\s*([\w-]+)((?:(?!-->|<!--).)*)-->", re.DOTALL | re.IGNORECASE)
_IN_REST = lazy_pattern(r"\A\s*(?:\.\.\s+)?rfckit\s*[:：]\s*([\w-]+)(.*)", re.DOTALL | re.IGNORECASE)


def markers_in(comment: Html, kind: Kind) -> dict[str, str]:
    """The first word of each marker, known or not, and the rest of it."""
    found = (_IN_MARKDOWN if kind == "markdown" else _IN_REST).findall(comment.body.text)
    return {word.lower(): " ".join(rest.split()).lstrip(":：,， ") for word, rest in found}
