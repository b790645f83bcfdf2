"""Prints to a terminal or a log, and makes a document's text safe for that."""

import re
import sys
from collections.abc import Container, Sequence
from itertools import starmap

from rfckit.language import Text
from rfckit.width import cells

# Controls, line separators, the marks that reorder text, and `##[`, which a GitHub runner obeys anywhere in its log.
_HARMFUL = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\[")
_WORKFLOW_COMMAND = re.compile(r"\A(\s*:):")


def harmless(text: str) -> str:
    """One line that a terminal or a CI log shows as it is, with escapes for what they would act on."""
    if text.isprintable() and "##[" not in text and "::" not in text:
        return text
    return _WORKFLOW_COMMAND.sub(r"\1\\:", _HARMFUL.sub(lambda match: _escape(match.group()), text))


def tell(*messages: Text | str) -> None:
    """Print errors or notices to standard error, one on a line."""
    for message in messages:
        print(f"rfckit: {harmless(message if isinstance(message, str) else message.localized())}", file=sys.stderr)


def harmless_characters(text: str) -> list[str]:
    """What `harmless` shows for each character of a text that does not start a line."""
    shown = list(text)
    for match in _HARMFUL.finditer(text):
        shown[match.start()] = _escape(match.group())
    return shown


def _escape(character: str) -> str:
    if character == "\t":
        return "    "
    return f"\\{character}" if character.isprintable() else character.encode("unicode_escape").decode()


def table_lines(table: Sequence[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """With each column as wide as its widest cell. The columns numbered in `right` are aligned to the right."""
    widths = [max(map(cells, column)) for column in zip(*table, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cells(cell))
        return padding + cell if column in right else cell + padding

    return ["  ".join(starmap(padded, enumerate(row))).rstrip() for row in table]
