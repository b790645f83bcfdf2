"""Splits an RFC into its title, a card of its metadata, and the rest, each rendered and sanitised.

Only whole blocks that stand above the body move to the title or the card, so no text is cut off or out of its place.
"""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from markdown_it.token import Token

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.metadata.head import body_start, lies_within
from rfckit.analysis.model import MetadataRow
from rfckit.documents.dialect import table_rows
from rfckit.documents.model import Heading, Paragraph, Table
from rfckit.documents.source import Source, Span
from rfckit.site.links import Links
from rfckit.site.markup.headings import ContentsItem, Outline
from rfckit.site.markup.render import Rendering
from rfckit.site.markup.rest import RestRenderer
from rfckit.site.markup.slots import LINE, text_of

_BULLET = re.compile(r"\A[\s>]*[-*+] +")
_NEXT_BULLET = re.compile(r"\s*\n[ >]*[-*+] +")
_PARAGRAPH = re.compile(r"<p>((?:(?!<p>).)*?)</p>", re.DOTALL)
_SAYS_NOTHING = re.compile(r"\s*(?:[\w-]+:)?\s*(?:#.*)?")  # a line of YAML without a value


class CardRow(NamedTuple):
    label: str
    value: str  # HTML
    line: int


class Front(NamedTuple):
    title: str  # HTML
    anchor: str
    card: tuple[CardRow, ...]
    body: str  # HTML, with line comments
    headings: tuple[ContentsItem, ...]
    text: str  # for search
    summary: str


class _Head(NamedTuple):
    """What is taken out of the body."""

    title: Heading | Paragraph | None
    placeholder: Heading | None  # a heading such as `Title`, which the author left above the real one
    rows: list[MetadataRow]  # of front matter, fields and bullets
    table: Table | None


def read_front(analysis: Analysis, links: Links, beside: Mapping[int, str], located: bool) -> Front:
    """`beside` holds HTML to put under the code block on each line. With `located`, blocks get line comments."""
    source, head = analysis.source, _head_of(analysis)
    plain_title = html.escape(analysis.facts.title)
    lifted = [row.row.span for row in head.rows]
    if analysis.document.kind == "rest":
        rendering = Rendering(Source(source.path, ""), links, beside)
        taken = [*lifted, *(block.span for block in (head.title, head.placeholder) if block)]
        renderer, outline = RestRenderer(source, rendering.slots, links, beside, taken), Outline(rendering.slots)
        body = rendering.sanitise(renderer.body())
        anchor = outline.slugger.slug(analysis.facts.title) if head.title else ""
        rows = [*_card_of_lines(head.rows, analysis, rendering, outline, renderer.fields)]
        title = rendering.sanitise(renderer.title) if isinstance(head.title, Heading) else ""
        return _finished(title or plain_title, anchor, rows, body, outline)

    if isinstance(head.title, Paragraph):
        lifted.append(head.title.span)
    rendering = Rendering(_without(lifted, analysis), links, beside)
    tokens, outline = list(rendering.tokens), Outline(rendering.slots)
    title_heading = head.title if isinstance(head.title, Heading) else None
    heading = _block_at(tokens, "heading", source, title_heading or head.placeholder)
    table = _block_at(tokens, "table", source, head.table)
    title = rendering.clean(tokens[heading][1:-1])
    anchor = outline.slugger.slug(rendering.slots.content(title)) if heading.stop else ""
    rows = [*_card_of_lines(head.rows, analysis, rendering, outline, {})]
    rows += _card_of_table(tokens[table], analysis, rendering)
    for block in sorted((heading, table), key=lambda block: -block.start):
        del tokens[block]
    tokens = [token for token in tokens if token.type != "front_matter" or token.content.strip()]
    body = rendering.clean(list(rendering.located(tokens)) if located else tokens)
    rows.sort(key=lambda row: row.line)
    return _finished(title if title and title_heading else plain_title, anchor, rows, body, outline)


def _finished(title: str, anchor: str, card: list[CardRow], clean: str, outline: Outline) -> Front:
    """`title` and `clean`, the body, are sanitised HTML with slots."""
    slots = outline.slots
    body = slots.filled(outline.apply(clean))
    text = " ".join([slots.text(clean), *(f"{row.label} {text_of(row.value)}" for row in card)])
    paragraphs = [slots.text(paragraph) for paragraph in _PARAGRAPH.findall(clean)[:8]]
    opening = next((paragraph for paragraph in paragraphs if len(paragraph) > 40), "".join(paragraphs[:1]))
    summary = opening if len(opening) <= 240 else f"{opening[:239]}…"
    return Front(slots.filled(title), anchor, tuple(card), body, tuple(outline.headings), text, summary)


def _head_of(analysis: Analysis) -> _Head:
    document, metadata, vocabulary = analysis.document, analysis.proposal.metadata, analysis.project.profile.vocabulary
    title, heading, table = analysis.facts.title_block, metadata.title, metadata.table
    rows = [row for row in metadata.rows if not (table and table.span.holds(row.row.span.start))]
    spans = [row.row.span for row in rows]
    # A paragraph that goes on as prose stays whole, and so does a table with a row for each version.
    last = spans[-1].end if spans else 0
    partial = [block.span for block in document.blocks if block.span.start < last and not lies_within(block, spans)]
    partial += [span for span in spans if "[^" in document.source[span]]  # a footnote needs its reference in the body
    rows = [row for row in rows if not any(_overlap(row.row.span, span) for span in partial)]
    table = table if document.kind == "markdown" else None
    taken = [*(row.row.span for row in rows), *(block.span for block in (title, table) if block)]
    body = body_start(document, sorted(taken), vocabulary)
    # As plain text, a paragraph would lose its links.
    has_links = isinstance(title, Paragraph) and re.search(r"[\[<]|://", title.inline.text.text)
    if title and (has_links or title.span.start > body):
        title = None
    text = heading.inline.text.text.strip("*_ ") if heading else ""
    is_placeholder = heading is not title and vocabulary.regex("(?i)(?:<metadata.blank-title>)?").fullmatch(text)
    return _Head(
        title,
        heading if is_placeholder else None,
        [row for row in rows if row.row.span.start < body],
        table if table and table.span.start < body else None,
    )


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _without(spans: Sequence[Span], analysis: Analysis) -> Source:
    """The source with the lines of `spans` left blank. Front matter stays whole if it holds more than the card does."""
    source, lines = analysis.source, analysis.source.text.split("\n")
    blank = {number for span in spans for number in source.lines_of(span)}
    if analysis.document.front_matter:
        matter = set(source.lines_of(analysis.document.front_matter.span))
        is_shown = all(_SAYS_NOTHING.fullmatch(lines[number - 1]) for number in matter - blank)
        blank = blank | matter if is_shown else blank - matter
    return Source(source.path, "\n".join("" if number in blank else line for number, line in enumerate(lines, 1)))


def _block_at(tokens: Sequence[Token], kind: str, source: Source, block: Heading | Table | None) -> slice:
    """The tokens of `block`, which is of this `kind`; an empty slice if it is not at the top level."""
    line = source.position(block.span.start).line - 1 if block else None
    for start, token in enumerate(tokens):
        if token.type == f"{kind}_open" and token.level == 0 and token.map and token.map[0] == line:
            return slice(start, next(i for i in range(start, len(tokens)) if tokens[i].type == f"{kind}_close") + 1)
    return slice(0, 0)


def _card_of_lines(
    rows: Sequence[MetadataRow], analysis: Analysis, rendering: Rendering, outline: Outline, fields: Mapping[int, str]
) -> Iterator[CardRow]:
    """The rows of front matter, fields and bullets, but for the title. Neighbours with one label make one row.

    `fields` has the HTML of each reST field's value, by its line.
    """
    document, source = analysis.document, analysis.source
    headings = {block.span.start for block in document.blocks if isinstance(block, Heading)}

    def value(row: MetadataRow) -> str:
        if (field := fields.get(source.position(row.row.span.start).line)) is not None:
            return rendering.sanitise(field)
        written = _NEXT_BULLET.sub(", ", _BULLET.sub("", row.row.cells[1].text.text))
        written = re.sub(r"\s*\n[ >]*", " ", written).strip()
        if document.kind == "rest":  # the escaped space keeps a value such as `A. Lee` from being a list
            alone = Source(source.path, f"\\ {written}")
            return rendering.sanitise(RestRenderer(alone, rendering.slots, rendering.links, {}).body())
        if document.front_matter and document.front_matter.span.holds(row.row.span.start):
            written = re.sub(r"(https?://\S+)|[!-/:-@\[-`{-~]", lambda match: match[1] or f"\\{match[0]}", written)
        # A row that was a section keeps its anchor.
        anchor = outline.slugger.slug(row.row.cells[0].text.text) if row.row.span.start in headings else ""
        return (anchor and f'<span id="{html.escape(anchor)}"></span>') + rendering.inline(written)

    def is_the_title(row: MetadataRow) -> bool:
        return row.field == "title" and " ".join(row.row.cells[1].text.text.split()) == analysis.facts.title

    for label, group in groupby((row for row in rows if not is_the_title(row)), lambda row: row.label):
        alike = list(group)
        values = (re.sub("</?p>", " ", LINE.sub("", rendering.slots.filled(value(row)))).strip() for row in alike)
        yield CardRow(label, ", ".join(values), source.position(alike[0].row.span.start).line)


def _card_of_table(table: Sequence[Token], analysis: Analysis, rendering: Rendering) -> Iterator[CardRow]:
    stated = [(analysis.source.position(row.row.span.start).line, row) for row in analysis.proposal.metadata.rows]
    known = {line for line, row in stated if row.field}
    column_name = analysis.project.profile.vocabulary.regex("(?i)<site.value-column>")
    rows = list(table_rows(table, 0).items())
    if len(rows) == 2 and sum(line == rows[1][0] for line, _ in stated) > 1:  # the labels stand along the header
        rows = [(rows[1][0], list(pair)) for pair in zip(rows[0][1], rows[1][1], strict=True)]
    for number, (line, cells) in enumerate(rows):
        label, *others = (re.sub(r"(?:\s|<br>){1,20}$", "", rendering.clean([cell])) for cell in cells)
        value = " ".join(filter(None, others))
        if number == 0 and line not in known and column_name.fullmatch(value):
            value = ""
        if label or value:
            yield CardRow(rendering.slots.text(label), rendering.slots.filled(value), line)
