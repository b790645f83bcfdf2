"""Reads Markdown into blocks, each with its place in the file."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rfckit.documents.dialect import MAX_NESTING, github_parser, table_rows
from rfckit.documents.excerpt import Excerpt, excerpt_of, joined, locate_lines
from rfckit.documents.markdown_inline import read_inline, record_positions
from rfckit.documents.model import Block, Code, Document, Heading, Html, Paragraph, Row, Table
from rfckit.documents.source import Source, Span, display_path
from rfckit.errors import RfckitError

_LITERALS = ("fence", "code_block", "html_block", "math_block")
_CONTAINERS = ("list_item_open", "list_item_close", "blockquote_open", "blockquote_close", "alert_open", "alert_close")
_READ = frozenset(("paragraph_open", "heading_open", "table_open", *_LITERALS, *_CONTAINERS))


@cache
def _parser() -> MarkdownIt:
    parser = github_parser()
    encode = parser.normalizeLink  # slow, and only local links are ever followed
    parser.normalizeLink = lambda url: url if "://" in url else encode(url)  # type: ignore[method-assign]
    parser.core.ruler.enableOnly(["block"])  # `Source.text` is normalised, and inline text is parsed once located
    record_positions(parser)
    return parser


def read_markdown(source: Source) -> Document:
    environment: dict[str, Any] = {}  # what markdown-it notes on the way, such as the labels of links
    tokens = _parser().parse(source.text, environment)
    reader = _MarkdownReader(source, environment.get("references", {}))
    opens_with_yaml = tokens and tokens[0].type == "front_matter"
    front_matter = Excerpt(tokens[0].content, (0,), (source.line_starts[1],)) if opens_with_yaml else None
    notes = (f"^{key[1:]}" for key in environment.get("footnotes", {}).get("refs", ()))
    labels = tuple(label.lower() for label in (*environment.get("references", ()), *notes))
    return Document(source, "markdown", tuple(reader.blocks(tokens)), front_matter=front_matter, labels=labels)


class _MarkdownReader:
    def __init__(self, source: Source, references: object) -> None:
        self.source = source
        self._inline = partial(read_inline, _parser(), references)

    def blocks(self, tokens: Sequence[Token]) -> Iterator[Block]:
        lists = quotes = 0
        for index, token in enumerate(tokens):
            if (kind := token.type) not in _READ:
                continue
            content = tokens[index + token.nesting].content  # a token that opens leaves its text to the next
            if kind == "paragraph_open":
                text = locate_lines(self.source, content, _first_line(token))
                opens_item = tokens[index - 1].type == "list_item_open"
                yield Paragraph(self._span(token), self._inline(text), lists, opens_item, quotes > 0)
            elif kind == "heading_open":
                yield self._heading(token, content)
            elif kind in ("list_item_open", "list_item_close"):
                lists += token.nesting
            elif kind == "table_open":
                rows = table_rows(tokens, index)
                yield Table(self._span(token), tuple(self._row(line, cells) for line, cells in rows.items()))
            elif kind in _LITERALS:
                yield self._literal(token)
            else:
                quotes += token.nesting
            if 2 * lists + quotes > MAX_NESTING:
                where = f"{display_path(self.source.path)}:{_first_line(token)}"
                raise RfckitError(
                    f"{where}: lists and quotes nest deeper than the limit of {MAX_NESTING} levels",
                    f"{where}: 列表和引用的嵌套超过了 {MAX_NESTING} 层的上限",
                )

    def _span(self, token: Token) -> Span:
        first, after = token.map or (0, 1)
        return self.source.lines_span(first + 1, after)

    def _heading(self, token: Token, content: str) -> Heading:
        span = self._span(token)
        if token.markup.startswith("#"):
            level = len(token.markup)
            after_marker = self.source.text.index(token.markup, span.start) + len(token.markup)
            text = Excerpt(content, (0,), (self.source.text.index(content, after_marker),))
        else:
            level, text = int(token.tag[1]), locate_lines(self.source, content, _first_line(token))
        return Heading(span, level, self._inline(text))

    def _literal(self, token: Token) -> Code | Html:
        span, content = self._span(token), token.content.removesuffix("\n")
        if token.type == "math_block":
            start, end = self.source.text.index("$$", *span) + 2, self.source.text.rindex("$$", *span)
            return Code(span, excerpt_of(self.source, Span(start, end)), "math")
        if token.type != "fence":
            body = locate_lines(self.source, content, _first_line(token))
            return Html(span, body) if token.type == "html_block" else Code(span, body, "")
        if token.content:
            body = locate_lines(self.source, content, _first_line(token) + 1)
        else:
            opening_end = self.source.line_span(_first_line(token)).end
            body = excerpt_of(self.source, Span(opening_end, opening_end))
        body_lines = content.count("\n") + 1 if token.content else 0
        closed = self.source.position(span.end).line > _first_line(token) + body_lines
        language = token.info.split(maxsplit=1)[0].lower() if token.info.strip() else ""
        return Code(span, body, language, token.markup, closed)

    def _row(self, line: int, tokens: Sequence[Token]) -> Row:
        span, cells = self.source.line_span(line), []
        cursor = span.start
        for token in tokens:
            text = self._cell(token.content, cursor, span.end)
            cursor = text.span.end
            cells.append(self._inline(text))
        return Row(span, tuple(cells))

    def _cell(self, content: str, cursor: int, end: int) -> Excerpt:
        """A `|` in a cell was written `\\|`, so the pieces around it stand one character further apart."""
        start = max(self.source.text.find(content.replace("|", "\\|"), cursor, end), cursor)
        if "|" not in content:
            return Excerpt(content, (0,), (start,))
        first, *others = content.split("|")
        pieces = [(first, start)]
        for piece in others:
            pieces.append(("|" + piece, pieces[-1][1] + len(pieces[-1][0]) + 1))
        return joined(pieces, "")


def _first_line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1
