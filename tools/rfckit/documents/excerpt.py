"""Text lifted out of a file, such as a fence without its `> ` prefixes, that still knows where each character stood."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rfckit.documents.source import Source, Span

_new = tuple.__new__  # makes a named tuple in half the time, for the methods that every reader calls most


class Excerpt(NamedTuple):
    """The run of `text` that begins at `starts[i]` stands at `origins[i]` in the source."""

    text: str
    starts: tuple[int, ...]
    origins: tuple[int, ...]

    def offset(self, index: int) -> int:
        """Where `text[index]` stands in the source."""
        run = bisect_right(self.starts, index) - 1
        return self.origins[run] + index - self.starts[run]

    def index_at(self, offset: int) -> int:
        """Where the character at `offset` in the source stands in `text`."""
        run = max(bisect_right(self.origins, offset) - 1, 0)
        return self.starts[run] + offset - self.origins[run]

    def span_of(self, start: int, end: int) -> Span:
        if len(origins := self.origins) == 1:
            return _new(Span, (origins[0] + start, origins[0] + (end if end > start else start)))
        first = self.offset(start)
        return Span(first, self.offset(end - 1) + 1 if end > start else first)

    @property
    def span(self) -> Span:
        return self.span_of(0, len(self.text))

    def cut(self, start: int, end: int | None = None) -> "Excerpt":
        """`text[start:end]`, for indexes that are not negative."""
        text = self.text[start:end]
        if len(self.starts) == 1:
            return _new(Excerpt, (text, (0,), (self.origins[0] + start,)))
        later = slice(bisect_right(self.starts, start), bisect_right(self.starts, start + len(text)))
        starts = (0, *(index - start for index in self.starts[later]))
        return Excerpt(text, starts, (self.offset(start), *self.origins[later]))

    def stripped(self, characters: str | None = None) -> "Excerpt":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self.cut(start, start + len(self.text.strip(characters)))

    def lines(self) -> Iterator["Excerpt"]:
        start = 0
        for line in self.text.split("\n"):
            yield self.cut(start, start + len(line))
            start += len(line) + 1


def excerpt_of(source: Source, span: Span) -> Excerpt:
    return Excerpt(source[span], (0,), (span.start,))


def joined(pieces: Iterable[tuple[str, int]], separator: str = "\n") -> Excerpt:
    """One excerpt from one or more (text, offset in the source) pieces."""
    texts, starts, origins, length = [], [], [], 0
    for text, origin in pieces:
        texts.append(text)
        starts.append(length)
        origins.append(origin)
        length += len(text) + len(separator)
    return Excerpt(separator.join(texts), tuple(starts), tuple(origins))


def locate_lines(source: Source, content: str, first_line: int) -> Excerpt:
    """`content` is lines of the source from `first_line` on, each less some prefix (indentation, `>`, a bullet)."""
    start, end = source.line_span(min(first_line, len(source.line_starts)))
    if source.text.endswith(content, start, end):  # one line, as is usual
        return Excerpt(content, (0,), (end - len(content),))
    if source.text.startswith(content, start) and source.text[start + len(content) : start + len(content) + 1] in "\n":
        return Excerpt(content, (0,), (start,))  # no prefix
    pieces = []
    for number, line in enumerate(content.split("\n"), first_line):
        whole = source.line_span(min(number, len(source.line_starts)))
        written, kept = source[whole], line.rstrip()
        # Measured from the right, since a parser may have turned part of a tab into spaces on the left.
        column = len(written.rstrip()) - len(kept) if kept else len(written) - len(line)
        pieces.append((line, whole.start + (column if kept else max(column, 0))))
    return joined(pieces) if len(pieces) > 1 else Excerpt(content, (0,), (pieces[0][1],))
