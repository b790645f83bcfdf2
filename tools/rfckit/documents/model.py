"""A document is a flat list of blocks, in the order of the file."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Source, Span

Kind = Literal["markdown", "rest", "python", "yaml"]


class Link(NamedTuple):
    span: Span
    target: str  # percent-encoded, as a browser would get it
    image: bool


class Inline(NamedTuple):
    """A run of prose as it was written, markup included."""

    text: Excerpt
    code_spans: tuple[Excerpt, ...] = ()  # what stands between the backticks
    links: tuple[Link, ...] = ()
    html: tuple[Excerpt, ...] = ()  # tags and comments
    stray_backticks: tuple[Span, ...] = ()  # runs that open a code span that nothing closes


class Heading(NamedTuple):
    span: Span  # of every block: its whole lines, without the last line end
    level: int
    inline: Inline


class Paragraph(NamedTuple):
    span: Span
    inline: Inline
    list_depth: int = 0
    opens_item: bool = False  # the first block of a list item
    quoted: bool = False


class Code(NamedTuple):
    span: Span
    body: Excerpt  # without fences, container prefixes and the last line end
    language: str  # the first word of the info string in lower case, or ""
    fence: str = ""  # the opening run of backticks or tildes; "" for an indented block
    closed: bool = True


class Row(NamedTuple):
    span: Span
    cells: tuple[Inline, ...]  # as many as the header has: Markdown pads a short row and cuts a long one


class Table(NamedTuple):
    span: Span
    rows: tuple[Row, ...]  # the header first, without the row of dashes


class Html(NamedTuple):
    """A block of raw HTML or a comment. A comment in reST is one too."""

    span: Span
    body: Excerpt


Block = Heading | Paragraph | Code | Table | Html


@dataclass(frozen=True, slots=True)
class Document:
    source: Source
    kind: Kind
    blocks: tuple[Block, ...]


def inlines_of(block: Block) -> tuple[Inline, ...]:
    if isinstance(block, Heading | Paragraph):
        return (block.inline,)
    if isinstance(block, Table):
        return tuple(cell for row in block.rows for cell in row.cells)
    return ()
