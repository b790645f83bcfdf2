"""The head of an RFC's page: one title, the metadata table as a card, and its authors."""

import datetime
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from markdown_it.token import Token

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.metadata import parse_date
from rfckit.analysis.model import Field
from rfckit.documents.source import Source, Span
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.site.markup.headings import Outline
from rfckit.site.markup.render import Rendering

_PLACEHOLDER = "(?i)(?:<site.placeholder>)?"
_SECTION = r"(?i)(?:<numbering.numeral>+\s*[、.．]|\d+(?:\.\d+)*[、.．\s]).*|<site.opening-section>"
_TITLE_LINE = r"(?i)(?:#+|(?:(?P<sample><site.sample-label>)|<site.title-label>)\s*[:：])\s*(?P<title>.{2,100})"
_BETWEEN_AUTHORS = r"[、，,;；/&]|\s<site.between-authors>\s|(?<=[\u4e00-\u9fff])\s+(?=[\u4e00-\u9fff])|\s(?=@)"


class CardRow(NamedTuple):
    label: str
    value: str  # HTML
    line: int


class Front(NamedTuple):
    title: str
    title_html: str | None  # None where the title is not the document's own heading
    anchor: str
    card: tuple[CardRow, ...]
    authors: tuple[str, ...]
    date: datetime.date | None
    body: list[Token]  # what is left


def read_front(analysis: Analysis, rendering: Rendering, outline: Outline) -> Front:
    source, metadata, words = analysis.source, analysis.proposal.metadata, analysis.project.profile.vocabulary
    body, slots = list(rendering.tokens), rendering.slots
    heading = _block_at(body, "heading", source, metadata.title.span if metadata.title else None)
    table = _block_at(body, "table", source, metadata.table.span if metadata.table else None)
    card, values = _card(body[table], analysis, rendering)
    markup = rendering.clean(body[heading][1:-1])
    written = slots.text(markup)
    if words.regex(_SECTION).fullmatch(written) and not table.stop:
        heading, written = slice(0, 0), ""  # it opens a section, and stays
    anchor = outline.slugger.slug(slots.content(markup)) if heading.stop else ""
    del body[table], body[heading]  # in this order, since the table comes later
    own = not words.regex(_PLACEHOLDER).fullmatch(written)
    named = (slots.text(values.get(field, "")) for field in ("task", "api"))
    title = written if own else _title_in_prose(body, heading.start if heading.stop else None, rendering, analysis)
    title = title or next(
        (name for name in named if not words.regex(_PLACEHOLDER).fullmatch(name)), _title_in_name(source.path)
    )
    authors = split_authors(slots.text(re.sub(r"</a>\s*<a |<br>", r"、\g<0>", values.get("author", ""))), words)
    date = metadata.date or parse_date(source.path.name[:10], words)
    return Front(title, slots.filled(markup) if own else None, anchor, card, authors, date, body)


def split_authors(text: str, words: Vocabulary) -> tuple[str, ...]:
    names = (name.strip() for name in words.regex(_BETWEEN_AUTHORS).split(re.sub(r"([(（])\s*@", r"\1", text)))
    return tuple(dict.fromkeys(name.lstrip("@") for name in names if not words.regex(_PLACEHOLDER).fullmatch(name)))


def _block_at(tokens: Sequence[Token], kind: str, source: Source, span: Span | None) -> slice:
    """The tokens of the top-level block that the reader of proposals found at `span`; an empty slice if none."""
    line = source.position(span.start).line - 1 if span else None
    for start, token in enumerate(tokens):
        if token.type == f"{kind}_open" and token.level == 0 and token.map and token.map[0] == line:
            return slice(start, next(i for i in range(start, len(tokens)) if tokens[i].type == f"{kind}_close") + 1)
    return slice(0, 0)


def _card(
    table: Sequence[Token], analysis: Analysis, rendering: Rendering
) -> tuple[tuple[CardRow, ...], dict[Field | None, str]]:
    fields = {analysis.source.position(row.row.span.start).line: row.field for row in analysis.proposal.metadata.rows}
    rows: list[CardRow] = []
    values: dict[Field | None, str] = {}
    for number, (line, cells) in enumerate(_rows(table)):
        label, *others = (re.sub(r"(?:\s|<br>){1,20}$", "", rendering.clean([cell])) for cell in cells)
        value, field = " ".join(filter(None, others)), fields.get(line)
        values.setdefault(field, value)
        names_columns = (
            number == 0
            and field is None
            and analysis.project.profile.vocabulary.regex("(?i)<site.value-column>").fullmatch(value)
        )
        if (label or value) and not names_columns:
            rows.append(CardRow(rendering.slots.text(label), rendering.slots.filled(value), line))
    return tuple(rows), values


def _rows(table: Sequence[Token]) -> Iterator[tuple[int, list[Token]]]:
    line, cells = 0, list[Token]()
    for token in table:
        if token.type == "tr_open":
            line, cells = token.map[0] + 1 if token.map else 0, []
        elif token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            yield line, cells


def _title_in_prose(body: list[Token], after_heading: int | None, rendering: Rendering, analysis: Analysis) -> str:
    """A title written below a placeholder heading, or without the space after `#`. It is taken out of `body`."""
    start, path, words = after_heading or 0, analysis.source.path, analysis.project.profile.vocabulary
    if [token.type for token in body[start : start + 2]] != ["paragraph_open", "inline"]:
        return ""
    markup = rendering.clean([body[start + 1]])
    title = rendering.slots.text(markup)
    if labelled := words.regex(_TITLE_LINE).fullmatch(title):
        title = labelled["title"]
        # The template's own sample is no title, unless the author has changed it to match the file's name.
        if labelled["sample"] and not any(word in path.name.lower() for word in re.findall("[a-z]{3,}", title.lower())):
            return ""
    elif after_heading is None or len(title) > 100 or title.endswith(("。", ".", "：", ":")):
        return ""
    if "<a " not in markup:
        del body[start : start + 3]
    return title


def _title_in_name(path: Path) -> str:
    words = re.sub(r"^\d{8}[_-]|\.(?:md|markdown)$", "", path.name, flags=re.IGNORECASE)
    words = words.replace("_", " ").strip() or path.name
    return f"{path.parent.name} {words}" if words.lower() in ("readme", "template", "index") else words
