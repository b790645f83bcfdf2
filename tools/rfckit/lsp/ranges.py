"""Between our offsets, which count characters, and the protocol's positions, which count a client's code units."""

from collections.abc import Iterable
from typing import NamedTuple

from lsprotocol import types

from rfckit.documents.source import Edit, Source, Span

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}  # with bytes per unit


class Ranges(NamedTuple):
    """The positions in one source. pygls's own converter is not used, since it also ends lines at U+2028 and U+000C."""

    source: Source
    encoding: str = "utf-16"

    def range_of(self, span: Span) -> types.Range:
        return types.Range(self._position_of(span.start), self._position_of(span.end))

    def span_of(self, given: types.Range) -> Span:
        return Span(self.offset_of(given.start), self.offset_of(given.end))

    def offset_of(self, position: types.Position) -> int:
        """A position past the end of a line, or of the text, counts as that end."""
        if position.line >= len(self.source.line_starts):
            return len(self.source.text)
        codec, width = _CODECS[self.encoding]
        hidden, line = self._saved_line(position.line + 1)
        before = (hidden + line).encode(codec, "replace")[: position.character * width].decode(codec, "ignore")
        return self.source.line_starts[position.line] + max(len(before) - len(hidden), 0)

    def text_edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        line_end = "\r\n" if "\r\n" in self.source.saved else "\n"
        return [types.TextEdit(self.range_of(span), text.replace("\n", line_end)) for span, text in sorted(set(edits))]

    def _position_of(self, offset: int) -> types.Position:
        number, column = self.source.position(min(offset, len(self.source.text)))
        codec, width = _CODECS[self.encoding]
        hidden, line = self._saved_line(number)
        return types.Position(number - 1, len((hidden + line[: column - 1]).encode(codec, "replace")) // width)

    def _saved_line(self, number: int) -> tuple[str, str]:
        """The byte order mark before the line, if any, and the line as the client has it."""
        saved, line = self.source.saved, self.source[self.source.line_span(number)]
        if self.encoding == "utf-8" and "\xa0" in saved:  # two bytes, where `Source.text` has a space
            line = saved.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")[number - 1]
        return "\ufeff" if number == 1 and saved.startswith("\ufeff") else "", line
