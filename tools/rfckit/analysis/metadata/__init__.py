"""The head of an RFC as it is written: its title, and the rows of its front matter, table, fields or bullets."""

import re
from collections.abc import Iterator
from typing import get_args

from rfckit.analysis.metadata.dates import parse_date
from rfckit.analysis.metadata.lines import labelled_lines
from rfckit.analysis.model import Field, Metadata, MetadataRow
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Document, Heading, Inline, Row, Table
from rfckit.documents.source import Span
from rfckit.documents.yaml_model import Mapping, Scalar, YamlFault, walk
from rfckit.profiles.vocabulary import Vocabulary

_FIELDS: tuple[Field, ...] = get_args(Field)
_LABEL = "|".join(f"(?P<{field}><metadata.{field.replace('_', '-')}>)" for field in _FIELDS)
_NUMBERED = r"<numbering.numeral>+\s*[、.．]|\d{1,2}(?:\.\d+)*[、.．\s]"
_SECTION = rf"(?i)[\s*]*(?:(?:{_NUMBERED}).*|<metadata.opening-section>[\s*:：]*)"
_TAG = re.compile(r"<[^<>]*>")
_VALUE = re.compile(r"(?:[\s`]|\*\*|<(?:br|input)[^<>]*>)*")
_TRAILING_TAG = re.compile(r"<(?:/?br|input)[^<>]*>$")
_OF_A_HEAD: tuple[Field, ...] = ("author", "status", "date", "number")  # one of these tells metadata from prose


def read_metadata(document: Document, vocabulary: Vocabulary) -> Metadata:
    table = next((block for block in document.blocks if isinstance(block, Table)), None)
    rows = _table_rows(table, vocabulary) if table else []
    if not rows:
        table, rows = None, _line_rows(document, vocabulary)
    title = _title(document, rows, vocabulary)
    rows = [*_front_matter_rows(document, vocabulary), *rows]
    date = next((parse_date(row.value.text, vocabulary) for row in rows if row.field == "date"), None)
    return Metadata(title, table, tuple(rows), date)


def field_of(label: str, vocabulary: Vocabulary) -> Field | None:
    """What a label stands for: `**Author(s)**:` gives `author`. None if it is not in the vocabulary."""
    match = vocabulary.regex(_LABEL).fullmatch(label_key(label))
    return next((field for field in _FIELDS if match and match[field]), None)


def label_key(label: str) -> str:
    """A label in the form in which labels are compared: `**RFC #**` gives `rfc#`."""
    return re.sub(r"[\s_*`:：-]|\(s\)", "", _TAG.sub("", label).lower())


def opens_a_section(heading: Heading, vocabulary: Vocabulary) -> bool:
    """Whether a heading reads like `Summary` or `1. Goals`, and so is no title."""
    return bool(vocabulary.regex(_SECTION).fullmatch(heading.inline.text.text))


def _title(document: Document, rows: list[MetadataRow], vocabulary: Vocabulary) -> Heading | None:
    """The first heading. Below the metadata it opens a section, unless it is the only heading of the first level."""
    headings = [block for block in document.blocks if isinstance(block, Heading)]
    if not headings or (rows and headings[0].span.start < rows[0].row.span.start):
        return headings[0] if headings else None
    is_alone = headings[0].level == 1 and all(each.level > 1 for each in headings[1:])
    if (rows or document.front_matter) and not is_alone:
        return None
    return None if opens_a_section(headings[0], vocabulary) else headings[0]


def _table_rows(table: Table, vocabulary: Vocabulary) -> list[MetadataRow]:
    """Labels down the first column or, above one row of values, along the header. None for any other table."""
    layouts = [[row for row in table.rows if len(row.cells) >= 2]]
    if len(table.rows) == 2:
        labels, values = table.rows
        layouts.append([Row(values.span, pair) for pair in zip(labels.cells, values.cells, strict=True)])
    for layout in layouts:
        rows = [_row(row, vocabulary) for row in layout if row.cells[0].text.text]
        fields = [row.field for row in rows if row.field]
        if len(fields) >= 2 or (layout is layouts[0] and ("api" in fields or "reference" in fields)):
            return rows
    return []


def _line_rows(document: Document, vocabulary: Vocabulary) -> list[MetadataRow]:
    found = labelled_lines(document, lambda heading: field_of(heading, vocabulary) in _OF_A_HEAD)
    rows = [_row(Row(span, (Inline(label), Inline(value.stripped()))), vocabulary) for label, value, span in found]
    return rows if any(row.field in _OF_A_HEAD and row.value.text for row in rows) else []


def _front_matter_rows(document: Document, vocabulary: Vocabulary) -> Iterator[MetadataRow]:
    """A row for each key. A key that holds a list gives one for each item."""
    if not document.front_matter:
        return
    from rfckit.documents.yaml_parser import parse_yaml  # PyYAML is slow to import

    parsed = parse_yaml(document.source, document.front_matter)
    root = parsed[0] if parsed and not isinstance(parsed, YamlFault) else None
    for key, node in root.pairs.values() if isinstance(root, Mapping) else ():
        for path, value in walk(node):
            if isinstance(value, Scalar) and value.type != "null" and path in ((), ("name",)):
                # Where YAML has folded or unescaped the text, the value still starts at its place.
                cells = (Inline(key.written), Inline(Excerpt(value.text, (0,), (value.span.start,))))
                yield _row(Row(Span(key.span.start, value.span.end), cells), vocabulary)


def _row(row: Row, vocabulary: Vocabulary) -> MetadataRow:
    label = _TAG.sub("", row.cells[0].text.text).strip(" *`:：\u3000")
    return MetadataRow(field_of(label, vocabulary), label, _bare(row.cells[1].text), row)


def _bare(cell: Excerpt) -> Excerpt:
    lead = _VALUE.match(cell.text)
    value = cell.cut(lead.end() if lead else 0).stripped(" \t\u3000`*")
    while tag := _TRAILING_TAG.search(value.text):
        value = value.cut(0, tag.start()).stripped(" \t\u3000`*")
    return value
