"""Comments that say what to do with the code block after them: `<!-- rfckit: skip needs a GPU -->`."""

import re
from collections.abc import Iterator

from rfckit.documents.model import Code, Document, Html

_IN_MARKDOWN = re.compile(r"<!--\s*rfckit\s*[:：]\s*([\w-]+)((?:(?!-->|<!--).)*)-->", re.DOTALL | re.IGNORECASE)
_IN_REST = re.compile(r"\A\s*(?:\.\.\s+)?rfckit\s*[:：]\s*([\w-]+)(.*)", re.DOTALL | re.IGNORECASE)


def marked_blocks(document: Document) -> Iterator[tuple[Code, dict[str, str]]]:
    """Each code block, with the markers that stand directly before it: their first word, and the rest.

    Every word is given, known or not, since other commands have markers of their own.
    """
    pattern = _IN_MARKDOWN if document.kind == "markdown" else _IN_REST
    markers: dict[str, str] = {}
    for block in document.blocks:
        if isinstance(block, Html):
            for word, rest in pattern.findall(block.body.text):
                markers[word.lower()] = " ".join(rest.split()).lstrip(":：,， ")
            continue
        if isinstance(block, Code):
            yield block, markers
        markers = {}
