"""A file's text, and positions in it."""

import os
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import msgspec

from rfckit.errors import RfckitError, error_at, system_message
from rfckit.language import Text
from rfckit.patterns import lazy_pattern

MAX_BYTES = 2 * 1024 * 1024
_BOM = "\ufeff"
_LINE_END = lazy_pattern(r"\r\n?|\n")


class Span(NamedTuple):
    """Offsets in `Source.text`, in characters; `end` is one past the last."""

    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


class Edit(NamedTuple):
    span: Span
    text: str  # with "\n" for line ends; the file's own kind is written


class Position(NamedTuple):
    """Counted in characters, from 1."""

    line: int
    column: int


class Source(msgspec.Struct, frozen=True, eq=False, dict=True):
    """`saved` is the file as it was saved; every reader works on `text`, where lines and columns are the same."""

    path: Path
    saved: str

    @cached_property
    def text(self) -> str:
        """Without a byte order mark, with "\\n" for line ends and plain spaces for non-breaking ones."""
        return self.saved.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")

    @cached_property
    def line_starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.text.split("\n")[:-1]], initial=0))

    def position(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset)
        return Position(line, offset - self.line_starts[line - 1] + 1)

    def line_span(self, line: int) -> Span:
        """Line number `line`, without its line end."""
        starts = self.line_starts
        return Span(starts[line - 1], starts[line] - 1 if line < len(starts) else len(self.text))

    def lines_span(self, first: int, last: int) -> Span:
        """From line `first` to line `last`, or to the end of the text, without the last line end."""
        count = len(self.line_starts)
        return Span(self.line_starts[min(first, count) - 1], self.line_span(min(last, count)).end)

    def lines_of(self, span: Span) -> range:
        """The numbers of the lines that `span` stands on."""
        return range(self.position(span.start).line, self.position(max(span.start, span.end - 1)).line + 1)

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def edited(self, edits: Iterable[Edit]) -> "Source":
        """The source after `edits`, which must not overlap. Every other character stays as it was saved."""
        line_ends = list(_LINE_END.finditer(self.saved))
        saved_starts = [int(self.saved.startswith(_BOM)), *(match.end() for match in line_ends)]

        def saved_offset(offset: int) -> int:
            line, column = self.position(offset)
            return saved_starts[line - 1] + column - 1

        pieces, done = [], 0
        for span, text in sorted(edits):
            line = min(self.position(span.start).line, len(line_ends))
            newline = line_ends[line - 1].group() if line else "\n"
            pieces += [self.saved[done : saved_offset(span.start)], text.replace("\n", newline)]
            done = saved_offset(span.end)
        return Source(self.path, "".join(pieces) + self.saved[done:])


def display_path(path: Path) -> str:
    """Relative to the working directory, with `/`, as every report gives it."""
    return _relative(str(path), os.getcwd())  # noqa: PTH109


def absolute_path(path: Path) -> Path:
    """With `..` folded. Unlike `Path.resolve`, it follows no link and makes no system call."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def relative_path(path: Path, start: Path) -> str:
    """The way from `start` to `path`, with `/`. There is none between two drives of Windows, so there it is `path`."""
    return _relative(str(path.absolute()), str(start.absolute()))


@lru_cache(maxsize=256)  # a report asks for each of a file's findings
def _relative(path: str, folder: str) -> str:
    try:
        return os.path.relpath(path, folder).replace(os.sep, "/")
    except ValueError:  # on another drive
        return path.replace(os.sep, "/")


def decode_source(path: Path, content: bytes) -> Source:
    if len(content) > MAX_BYTES:
        raise RfckitError(
            f"{display_path(path)}: larger than the limit of {MAX_BYTES // 2**20} MiB",
            f"{display_path(path)}: 超过了 {MAX_BYTES // 2**20} MiB 的上限",
        )
    try:
        saved = content.decode("utf-8")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        cause = Text("not UTF-8 (GBK or UTF-16?); save it as UTF-8", "不是 UTF-8（是 GBK 或 UTF-16？）；请另存为 UTF-8")
        raise error_at(f"{display_path(path)}:{line}", cause) from None
    if "\0" in saved:
        raise RfckitError(
            f"{display_path(path)}: not UTF-8 text: it holds NUL bytes (UTF-16?); save it as UTF-8",
            f"{display_path(path)}: 不是 UTF-8 文本：含有 NUL 字节（是 UTF-16？）；请另存为 UTF-8",
        )
    return Source(path, saved)


def read_source(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            return decode_source(path, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise error_at(display_path(path), system_message(error)) from None
