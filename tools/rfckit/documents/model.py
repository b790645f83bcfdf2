"""A document is a flat list of blocks, in the order of the file."""

from functools import cached_property
from typing import Literal

import msgspec

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Source, Span

Kind = Literal["markdown", "rest", "python", "yaml"]


class Link(msgspec.Struct, frozen=True):
    span: Span
    target: str  # a local one is percent-encoded, as a browser would get it
    image: bool


class Inline(msgspec.Struct, frozen=True):
    """A run of prose as it was written, markup included."""

    text: Excerpt
    code_spans: tuple[Excerpt, ...] = ()  # what stands between the backticks
    links: tuple[Link, ...] = ()
    html: tuple[Excerpt, ...] = ()  # tags and comments
    stray_backticks: tuple[Span, ...] = ()  # runs that open a code span that nothing closes
    formulas: tuple[Excerpt, ...] = ()  # with their dollars


class Heading(msgspec.Struct, frozen=True):
    span: Span  # of every block: its whole lines, without the last line end
    level: int
    inline: Inline


class Paragraph(msgspec.Struct, frozen=True):
    span: Span
    inline: Inline
    list_depth: int = 0
    opens_item: bool = False  # the first block of a list item
    quoted: bool = False


class Code(msgspec.Struct, frozen=True):
    span: Span
    body: Excerpt  # without fences, container prefixes and the last line end
    language: str  # the first word of the info string in lower case, or ""; "math" for a formula in `$$`
    fence: str = ""  # the opening run of backticks or tildes; "" for an indented block
    closed: bool = True


class Row(msgspec.Struct, frozen=True):
    span: Span
    cells: tuple[Inline, ...]  # as many as the header has: Markdown pads a short row and cuts a long one


class Table(msgspec.Struct, frozen=True):
    span: Span
    rows: tuple[Row, ...]  # the header first, without the row of dashes


class Html(msgspec.Struct, frozen=True):
    """A block of raw HTML or a comment. A comment in reST is one too."""

    span: Span
    body: Excerpt


class Directive(msgspec.Struct, frozen=True):
    """A reST directive other than a code block. The blocks of its content follow it, and lie within its span."""

    span: Span
    name: str  # in lower case
    argument: Excerpt | None = None  # read only for those that declare a Python object


Block = Heading | Paragraph | Code | Table | Html | Directive


class Fault(msgspec.Struct, frozen=True):
    """What docutils has to say about a line."""

    line: int
    level: int  # from 1, a remark, to 4, severe
    message: str


class Document(msgspec.Struct, frozen=True, dict=True):
    source: Source
    kind: Kind
    blocks: tuple[Block, ...]
    faults: tuple[Fault, ...] = ()
    front_matter: Excerpt | None = None  # the YAML between the dashes that open a Markdown file
    labels: tuple[str, ...] = ()  # that Markdown defines for links, in lower case; a footnote's starts with `^`

    @cached_property
    def inlines(self) -> tuple[Inline, ...]:
        return tuple(inline for block in self.blocks for inline in inlines_of(block))


def inlines_of(block: Block) -> tuple[Inline, ...]:
    if isinstance(block, (Paragraph, Heading)):
        return (block.inline,)
    if isinstance(block, Table):
        return tuple([cell for row in block.rows for cell in row.cells])
    return ()
