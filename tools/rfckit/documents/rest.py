"""The one reST parse. docutils gives the structure; its nodes have no columns, so each is found again in the text."""

from collections.abc import Iterator
from typing import NamedTuple

from docutils import nodes

from rfckit.documents.excerpt import Excerpt, locate_lines
from rfckit.documents.model import Block, Code, Directive, Document, Heading, Html, Paragraph
from rfckit.documents.rest_directives import CODE, DECLARATIONS, DirectiveNode
from rfckit.documents.rest_inline import read_rest_inline
from rfckit.documents.rest_parser import PastLimitError, RestParse
from rfckit.documents.rest_tables import read_table
from rfckit.documents.source import Source, display_path
from rfckit.errors import error_at
from rfckit.language import Text

MAX_NESTING = 40  # a section or a quote is one level, a list two
_SKIPPED = (nodes.system_message, nodes.substitution_definition, nodes.pending)


class _Place(NamedTuple):
    depth: int = 0
    sections: int = 0
    lists: int = 0
    quoted: bool = False


def read_rest(source: Source) -> Document:
    try:
        parse = RestParse(source.text)
        blocks = tuple(_RestReader(source, parse.lines).children(parse.tree, _Place()))
        return Document(source, "rest", blocks, tuple(parse.faults()))
    except PastLimitError as error:
        raise error_at(f"{display_path(source.path)}:{error.line}", error.text) from None
    except RecursionError:
        cause = Text(f"blocks nest deeper than the limit of {MAX_NESTING} levels", f"嵌套超过了 {MAX_NESTING} 层的上限")
    except (AssertionError, LookupError, AttributeError, ValueError) as error:  # docutils fails on some broken markup
        cause = Text(f"docutils cannot parse this reST: {error!r}", f"docutils 无法解析这份 reST：{error!r}")
    raise error_at(display_path(source.path), cause)


class _RestReader:
    def __init__(self, source: Source, lines: list[str]) -> None:
        self.source = source
        self.lines = lines
        self.cursor = 1  # no block that is still to come starts above this line

    def children(self, parent: nodes.Element, place: _Place) -> Iterator[Block]:
        if place.depth > MAX_NESTING:
            raise RecursionError
        for node in parent.children:
            if isinstance(node, DirectiveNode):
                yield from self._directive(node, place)
            elif isinstance(node, nodes.table):
                for block in read_table(node, self.source, self.cursor):
                    self.cursor = max(self.cursor, self.source.position(block.span.end).line + 1)
                    yield block
            elif isinstance(node, nodes.TextElement) and not isinstance(node, _SKIPPED):
                yield from self._leaf(node, place)
            elif isinstance(node, nodes.Element) and not isinstance(node, _SKIPPED):
                inner = _Place(
                    place.depth + 1,
                    place.sections + isinstance(node, nodes.section),
                    place.lists + isinstance(node, nodes.list_item),
                    place.quoted or isinstance(node, nodes.block_quote),
                )
                yield from self.children(node, inner)

    def _leaf(self, node: nodes.TextElement, place: _Place) -> Iterator[Block]:
        heading = isinstance(node, nodes.title) and isinstance(node.parent, nodes.section)
        if isinstance(node, nodes.paragraph | nodes.literal_block):  # only these know their first line
            self.cursor = max(self.cursor, node.line or 1)
        elif not (heading or isinstance(node, nodes.term | nodes.doctest_block | nodes.comment)):
            return
        text = self._locate(node.rawsource)
        if text is None:
            return
        lines = self.source.lines_of(text.span)
        span = self.source.lines_span(lines[0], self.cursor if heading else lines[-1])
        if heading:
            yield Heading(span, place.sections, read_rest_inline(text))
        elif isinstance(node, nodes.comment):
            yield Html(span, text)
        elif isinstance(node, nodes.literal_block | nodes.doctest_block):
            yield Code(span, text, "pycon" if isinstance(node, nodes.doctest_block) else "")
        else:
            yield Paragraph(span, read_rest_inline(text), place.lists, _opens_item(node), place.quoted)

    def _directive(self, node: DirectiveNode, place: _Place) -> Iterator[Block]:
        first, name = node.line or 1, node["name"]
        last = first + node.rawsource.rstrip().count("\n")
        span = self.source.lines_span(first, last)
        self.cursor = first
        if name in CODE:
            self.cursor = node["content"].offset(0) + 1 if node["content"] else first
            if body := self._locate("\n".join(node["content"])):
                yield Code(span, body, node.language)
        else:
            yield Directive(span, name, self._locate("".join(node["argument"])) if name in DECLARATIONS else None)
            yield from self.children(node, place._replace(depth=place.depth + 1))
        self.cursor = last + 1

    def _locate(self, content: str) -> Excerpt | None:
        """The next lines that end as those of `content` do, which docutils has dedented and rid of tabs."""
        wanted = content.strip("\n").split("\n")
        if not content.strip():
            return None
        for first in range(self.cursor, len(self.lines) - len(wanted) + 2):
            if all(self._written(number, line) is not None for number, line in enumerate(wanted, first)):
                self.cursor = first + len(wanted)
                written = (self._written(number, line) or "" for number, line in enumerate(wanted, first))
                return locate_lines(self.source, "\n".join(written), first)
        return None

    def _written(self, number: int, content: str) -> str | None:
        """`content` with the tabs that it has on line `number`; None if that line does not end with it."""
        words = content.split()
        line = self.lines[number - 1].rstrip()
        if not words:
            return ""
        pieces = line.rsplit(maxsplit=len(words))
        if pieces[-len(words) :] != words:
            return None
        start = line.index(words[0], len(pieces[0]) if len(pieces) > len(words) else 0)
        indentation = content[: len(content) - len(content.lstrip())]
        return indentation + self.source[self.source.line_span(number)][start : len(line)]


def _opens_item(node: nodes.Element) -> bool:
    """An item whose second line is indented too far is, to docutils, a list of definitions."""
    while node.parent is not None and node.parent.children[0] is node:
        if isinstance(node.parent, nodes.list_item):
            return True
        node = node.parent
    return False
