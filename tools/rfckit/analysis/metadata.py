"""The title and the table at the head of an RFC."""

import datetime
import re
from pathlib import Path
from typing import get_args

from rfckit.analysis.model import Field, Metadata, MetadataRow
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Document, Heading, Row, Table
from rfckit.profiles.vocabulary import Vocabulary

_FIELDS: tuple[Field, ...] = get_args(Field)
_LABEL = "|".join(f"(?P<{field}><metadata.{field}>)" for field in _FIELDS)
_TAG = re.compile(r"<[^<>]*>")
_VALUE = re.compile(r"(?:[\s`]|\*\*|<(?:br|input)[^<>]*>)*")
_TRAILING_TAG = re.compile(r"<(?:/?br|input)[^<>]*>$")
_DATE_BREAK = r"\s*(?:[-/.－／．]|<metadata.date-unit>)\s*"
_DATE = rf"(?<!\d)(\d{{4}})(?:{_DATE_BREAK}(\d\d?){_DATE_BREAK}(\d\d?)|(\d\d)(\d\d))(?!\d)"


def read_metadata(document: Document, vocabulary: Vocabulary) -> Metadata:
    table = next((block for block in document.blocks if isinstance(block, Table)), None)
    rows = _rows(table, vocabulary) if table else ()
    if sum(row.field is not None for row in rows) < 2 and not any(row.field in ("api", "reference") for row in rows):
        table, rows = None, ()
    title = next((block for block in document.blocks if isinstance(block, Heading)), None)
    if title and table and title.span.start > table.span.start:
        title = None  # the first heading after the table opens a section
    date = next((parse_date(row.value.text, vocabulary) for row in rows if row.field == "date"), None)
    return Metadata(title, table, rows, date)


def parse_date(text: str, vocabulary: Vocabulary) -> datetime.date | None:
    """The first date in `text`: 2023-09-25, 2023/9/25, 2023.9.25, 2023年9月25日 or 20230925."""
    match = vocabulary.regex(_DATE).search(text)
    try:
        return datetime.date(*(int(part) for part in match.groups() if part)) if match else None
    except ValueError:
        return None


def reference_path(document: Document, metadata: Metadata) -> Path | None:
    """The Python file that the `Reference` row names, as a link or as plain text. It may not exist."""
    from urllib.parse import unquote

    row = next((row for row in metadata.rows if row.field == "reference"), None)
    if row is None:
        return None
    links = row.row.cells[1].links
    target = unquote(links[0].target) if links else row.value.text
    if "://" in target or not target.lower().endswith(".py"):
        return None
    return document.source.path.parent / target.replace("\\", "/")


def _rows(table: Table, vocabulary: Vocabulary) -> tuple[MetadataRow, ...]:
    return tuple(_row(row, vocabulary) for row in table.rows if len(row.cells) >= 2 and row.cells[0].text.text)


def _row(row: Row, vocabulary: Vocabulary) -> MetadataRow:
    label = _TAG.sub("", row.cells[0].text.text).strip(" *`:：\u3000")
    match = vocabulary.regex(_LABEL).fullmatch(re.sub(r"[\s_-]", "", label).lower())
    field = next((field for field in _FIELDS if match and match[field]), None)
    return MetadataRow(field, label, _bare(row.cells[1].text), row)


def _bare(cell: Excerpt) -> Excerpt:
    lead = _VALUE.match(cell.text)
    value = cell.cut(lead.end() if lead else 0).stripped(" \t\u3000`*")
    while tag := _TRAILING_TAG.search(value.text):
        value = value.cut(0, tag.start()).stripped(" \t\u3000`*")
    return value
