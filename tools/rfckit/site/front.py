"""Splits an RFC into its title, a card of its metadata, and the rest, each rendered and sanitised."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from markdown_it.token import Token

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import MetadataRow
from rfckit.documents.model import Heading, Paragraph
from rfckit.documents.plain import plain_text
from rfckit.documents.source import Source, Span
from rfckit.site.links import Links
from rfckit.site.markup.headings import Outline
from rfckit.site.markup.render import Rendering
from rfckit.site.markup.rest import rest_html
from rfckit.site.markup.slots import LINE

_BULLET = re.compile(r"\A[\s>]*[-*+] +")
_NEXT_BULLET = re.compile(r"\s*\n[ >]*[-*+] +")
_SAYS_NOTHING = re.compile(r"\s*(?:[\w-]+:)?\s*(?:#.*)?")  # a line of YAML without a value


class CardRow(NamedTuple):
    label: str
    value: str  # HTML
    line: int


class Front(NamedTuple):
    title_html: str | None  # None where the title is not a heading of Markdown
    anchor: str
    card: tuple[CardRow, ...]
    body: str  # sanitised HTML, with slots and line comments, and without anchors on its headings yet
    outline: Outline  # it has named the headings that are not in `body`


def read_front(analysis: Analysis, links: Links, beside: Mapping[int, str], located: bool) -> Front:
    """`beside` holds HTML to put under the code block on each line. With `located`, blocks get line comments."""
    source, metadata, block = analysis.source, analysis.proposal.metadata, analysis.facts.title_block
    rows = [row for row in metadata.rows if not (metadata.table and metadata.table.span.holds(row.row.span.start))]
    lifted = [row.row.span for row in rows]
    if analysis.document.kind == "rest":
        rendering = Rendering(Source(source.path, ""), links.link, links.image, beside)
        body = rendering.sanitise(
            rest_html(source, rendering.slots, beside, [*lifted, block.span] if block else lifted)
        )
        outline = Outline(rendering.slots)
        anchor = outline.slugger.slug(analysis.facts.title) if block else ""
        return Front(None, anchor, tuple(_card_of_lines(rows, analysis, rendering, outline)), body, outline)

    if isinstance(block, Paragraph) and not block.inline.links:
        lifted.append(block.span)
    rendering = Rendering(_without(lifted, analysis), links.link, links.image, beside)
    tokens, outline = list(rendering.tokens), Outline(rendering.slots)
    heading = _block_at(tokens, "heading", source, _title_heading(analysis))
    table = _block_at(tokens, "table", source, metadata.table.span if metadata.table else None)
    title = rendering.clean(tokens[heading][1:-1])
    anchor = outline.slugger.slug(rendering.slots.content(title)) if heading.stop else ""
    card = (*_card_of_lines(rows, analysis, rendering, outline), *_card_of_table(tokens[table], analysis, rendering))
    for taken in sorted((heading, table), key=lambda each: -each.start):
        del tokens[taken]
    tokens = [token for token in tokens if token.type != "front_matter" or token.content.strip()]
    body = rendering.clean(list(rendering.located(tokens)) if located else tokens)
    title_html = rendering.slots.filled(title) if heading.stop and isinstance(block, Heading) else None
    return Front(title_html, anchor, card, body, outline)


def _title_heading(analysis: Analysis) -> Span | None:
    """The heading that the page's title replaces: the title itself, or a placeholder that the author left."""
    heading, words = analysis.proposal.metadata.title, analysis.project.profile.vocabulary
    if isinstance(block := analysis.facts.title_block, Heading):
        return block.span
    text = plain_text(heading.inline.text.text, "markdown") if heading else ""
    return heading.span if heading and words.regex("(?i)(?:<metadata.placeholder>)?").fullmatch(text) else None


def _without(spans: Sequence[Span], analysis: Analysis) -> Source:
    """The source with the lines of `spans` left blank. Front matter stays whole if it holds more than the card does."""
    source, lines = analysis.source, analysis.source.text.split("\n")

    def numbers(span: Span) -> set[int]:
        return set(range(source.position(span.start).line - 1, source.position(max(span.start, span.end - 1)).line))

    blank = set[int]().union(*map(numbers, spans))
    if analysis.document.front_matter:
        matter = numbers(analysis.document.front_matter.span)
        is_shown = all(_SAYS_NOTHING.fullmatch(lines[number]) for number in matter - blank)
        blank = blank | matter if is_shown else blank - matter
    return Source(source.path, "\n".join("" if number in blank else line for number, line in enumerate(lines)))


def _block_at(tokens: Sequence[Token], kind: str, source: Source, span: Span | None) -> slice:
    """The tokens of the top-level block of this `kind` that starts at `span`; an empty slice if there is none."""
    line = source.position(span.start).line - 1 if span else None
    for start, token in enumerate(tokens):
        if token.type == f"{kind}_open" and token.level == 0 and token.map and token.map[0] == line:
            return slice(start, next(i for i in range(start, len(tokens)) if tokens[i].type == f"{kind}_close") + 1)
    return slice(0, 0)


def _card_of_lines(
    rows: Sequence[MetadataRow], analysis: Analysis, rendering: Rendering, outline: Outline
) -> Iterator[CardRow]:
    """The rows of front matter, fields and bullets, but for the title. Neighbours with one label make one row."""
    document = analysis.document
    headings = {block.span.start for block in document.blocks if isinstance(block, Heading)}

    def value(row: MetadataRow) -> str:
        written = _NEXT_BULLET.sub(", ", _BULLET.sub("", row.row.cells[1].text.text))
        written = re.sub(r"\s*\n[ >]*", " ", written).strip()
        if document.kind == "rest":  # the escaped space keeps a value such as `A. Lee` from being a list
            return rendering.sanitise(rest_html(Source(analysis.source.path, f"\\ {written}"), rendering.slots, {}))
        if document.front_matter and document.front_matter.span.holds(row.row.span.start):
            written = re.sub(r"(https?://\S+)|[!-/:-@\[-`{-~]", lambda match: match[1] or f"\\{match[0]}", written)
        # A row that was a section keeps its anchor.
        anchor = outline.slugger.slug(row.row.cells[0].text.text) if row.row.span.start in headings else ""
        return (anchor and f'<span id="{html.escape(anchor)}"></span>') + rendering.inline(written)

    for label, group in groupby((row for row in rows if row.field != "title"), lambda row: row.label):
        alike = list(group)
        values = (re.sub("</?p>", "", LINE.sub("", rendering.slots.filled(value(row)))) for row in alike)
        yield CardRow(label, ", ".join(values), analysis.source.position(alike[0].row.span.start).line)


def _card_of_table(table: Sequence[Token], analysis: Analysis, rendering: Rendering) -> Iterator[CardRow]:
    known = {analysis.source.position(row.row.span.start).line for row in analysis.proposal.metadata.rows if row.field}
    column_name = analysis.project.profile.vocabulary.regex("(?i)<site.value-column>")
    for number, (line, cells) in enumerate(_rows(table)):
        label, *others = (re.sub(r"(?:\s|<br>){1,20}$", "", rendering.clean([cell])) for cell in cells)
        value = " ".join(filter(None, others))
        is_header = number == 0 and line not in known and column_name.fullmatch(value)
        if (label or value) and not is_header:
            yield CardRow(rendering.slots.text(label), rendering.slots.filled(value), line)


def _rows(table: Sequence[Token]) -> Iterator[tuple[int, list[Token]]]:
    """Each row's line and cells."""
    line, cells = 0, list[Token]()
    for token in table:
        if token.type == "tr_open":
            line, cells = token.map[0] + 1 if token.map else 0, []
        elif token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            yield line, cells
