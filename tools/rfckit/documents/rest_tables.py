"""reST tables, whose columns are drawn: where their cells stand, and how the columns stay straight after an edit."""

import re
from collections.abc import Iterator, Sequence

from docutils import nodes
from docutils.utils import column_width

from rfckit.documents.excerpt import Excerpt, excerpt_of, joined
from rfckit.documents.model import Code, Row, Table
from rfckit.documents.rest_inline import read_rest_inline
from rfckit.documents.source import Edit, Source, Span

_BORDER = re.compile(r"\s*(?:\+[-=+]+|=+(?: +=+)+|-+(?: +-+)*)\s*")
_OPENS_TABLE = re.compile(r"\+-[-+]+-\+\s*$|=+(?: +=+)+\s*$|\.\. list-table::")


def read_table(node: nodes.table, source: Source, first_line: int) -> Iterator[Table | Code]:
    """The next table from `first_line` on, and then each session in its cells."""
    lines = range(first_line, len(source.line_starts) + 1)
    top = next((line for line in lines if _OPENS_TABLE.search(source[source.line_span(line)])), None)
    if top is None:
        return
    finder, rows, sessions = _CellFinder(source, top + 1), [], []
    for row in node.findall(nodes.row):
        cells = []
        for entry in row.findall(nodes.entry, descend=True):
            leaves = entry.findall(lambda leaf: isinstance(leaf, nodes.paragraph | nodes.doctest_block))
            texts = finder.cell([leaf for leaf in leaves if isinstance(leaf, nodes.Element)])
            sessions += [Code(text.span, text, "pycon") for text in texts if text.text.startswith(">>>")]
            prose = [text for text in texts if not text.text.startswith(">>>")]
            pieces = [(line.text, line.offset(0)) for text in prose for line in text.lines()]
            cells += [joined(pieces) if pieces else finder.empty()] + [finder.empty()] * entry.get("morecols", 0)
        rows.append((finder.end_row(), cells))
    width, last = max((len(cells) for _, cells in rows), default=0), finder.last
    while last < len(source.line_starts) and source[source.line_span(last + 1)].strip():
        last += 1  # a blank line ends every table
    if width:
        padded = (
            Row(span, tuple(map(read_rest_inline, (cells + [finder.empty()] * width)[:width]))) for span, cells in rows
        )
        yield Table(source.lines_span(top, last), tuple(padded))
    yield from sessions


class _CellFinder:
    """Finds each line of a cell as the leftmost text that no earlier cell has taken."""

    def __init__(self, source: Source, top: int) -> None:
        self._source, self._top, self.last = source, top, top - 1
        self._untaken: dict[int, str] = {}
        self._row: list[int] = []  # the lines of the row that is being read

    def cell(self, leaves: Sequence[nodes.Element]) -> list[Excerpt]:
        found, number = [], self._top
        for leaf in leaves:
            pieces = []
            for text in leaf.rawsource.split("\n"):
                if place := self._take(text, number):
                    pieces.append((text, place[1]))
                    number = place[0] + 1
            found += [joined(pieces)] if pieces else []
        return found

    def empty(self) -> Excerpt:
        start = self._source.lines_span(self._top, self._top).start
        return excerpt_of(self._source, Span(start, start))

    def end_row(self) -> Span:
        first, last = min(self._row, default=self.last), max(self._row, default=self.last)
        self._top, self.last, self._row = first + 1, max(self.last, last), []
        return self._source.lines_span(first, last)

    def _take(self, text: str, first: int) -> tuple[int, int] | None:
        """The line and the offset."""
        for number in range(first, min(max(first, self.last) + 20, len(self._source.line_starts) + 1)):
            span = self._source.line_span(number)
            line = self._untaken.get(number, self._source[span])
            if (column := line.find(text)) >= 0 and not _BORDER.fullmatch(line):
                self._untaken[number] = line[:column] + "\0" * len(text) + line[column + len(text) :]
                self._row.append(number)
                return number, span.start + column
        return None


def realigned(source: Source, table: Table, edits: Sequence[Edit]) -> Iterator[Edit]:
    """The spaces and borders to add or remove, so that the columns of `table` stay straight after `edits` inside it."""
    lines = [line for line in excerpt_of(source, table.span).lines() if line.text.strip()]
    is_grid = lines[0].text.rstrip().endswith("+")
    borders = [line.text for line in lines if _BORDER.fullmatch(line.text)]
    # Where each column ends. The last one of a simple table may be of any width.
    pattern = r"(?<=[-=])\+" if is_grid else r"(?<==) +="
    ends = sorted({match.start() for border in borders for match in re.finditer(pattern, border)})
    cells = {line: _cell_ends(line.text, ends, is_grid) for line in lines}
    growth: dict[tuple[Excerpt, int], int] = {}  # by the line, and the index in it at which the cell ends
    needed = dict.fromkeys(ends, 0)
    for span, text in edits:
        line = next(line for line in reversed(lines) if line.offset(0) <= span.start)
        for column, end in [pair for pair in cells[line].items() if pair[1] > line.index_at(span.start)][:1]:
            growth[line, end] = growth.get((line, end), 0) + column_width(text) - column_width(source[span])
            spare = len(line.text[:end]) - len(line.text[:end].rstrip()) + max(end - len(line.text), 0) - is_grid
            needed[column] = max(needed[column], growth[line, end] - max(spare, 0))
    for line in lines:
        changes: dict[int, int] = {}
        for column, end in cells[line].items():
            changes[end] = changes.get(end, -growth.get((line, end), 0)) + needed[column]
        for end, change in changes.items():
            filler = line.text[end - 1] if line.text[end - 2 : end] in ("--", "==") else " "
            if change and end < len(line.text) + (filler != " "):
                yield Edit(line.span_of(end + min(change, 0), end), filler * change)


def _cell_ends(line: str, columns: Sequence[int], is_grid: bool) -> dict[int, int]:
    """For the end of each column, the index in `line` at which the cell ends that covers it."""
    ends, index = {}, 0
    for column in columns:
        while column_width(line[:index].ljust(index)) < column:
            index += 1
        ends[column] = index
    real = [end for end in ends.values() if not is_grid or line[end : end + 1] in "|+"]
    return {column: min((later for later in real if later >= end), default=end) for column, end in ends.items()}
