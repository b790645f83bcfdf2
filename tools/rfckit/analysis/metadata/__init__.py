"""The head of an RFC as it is written: its title, and the rows of its front matter, table, fields or bullets."""

import re
from collections.abc import Iterator
from typing import get_args

from rfckit.analysis.metadata.dates import parse_date
from rfckit.analysis.metadata.head import body_start, opens_a_section
from rfckit.analysis.metadata.lines import labelled_groups
from rfckit.analysis.model import Field, Metadata, MetadataRow
from rfckit.documents.excerpt import Excerpt, joined
from rfckit.documents.model import Document, Heading, Inline, Row, Table
from rfckit.documents.source import Span
from rfckit.documents.yaml_model import Mapping, Scalar, YamlFault, walk
from rfckit.profiles.vocabulary import Vocabulary

_FIELDS: tuple[Field, ...] = get_args(Field)
_LABEL = "|".join(f"(?P<{field}><metadata.{field.replace('_', '-')}>)" for field in _FIELDS)
_TAG = re.compile(r"<[^<>]*>")
_VALUE = re.compile(r"(?:[\s`]|\*\*|<(?:br|input)[^<>]*>)*")
_TRAILING_TAG = re.compile(r"<(?:/?br|input)[^<>]*>$")
_OF_A_HEAD: tuple[Field, ...] = ("author", "status", "date", "number")  # one of these tells metadata from prose
_WORDY: tuple[Field, ...] = ("author", "title", "feature", "task", "api")  # a long value of these is still no sentence
_ASIDES = re.compile(r"[(（<][^()（）<>]*[)）>]|://\S+")
_WORD = re.compile(r"[\u4e00-\u9fff]{1,2}|[^\W\u4e00-\u9fff][^\s\u4e00-\u9fff]*")


def read_metadata(document: Document, vocabulary: Vocabulary) -> Metadata:
    lines = _line_rows(document, vocabulary)
    table, cells = _table(document, lines, vocabulary)
    rows = sorted([*lines, *cells], key=lambda row: row.row.span.start)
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


def _title(document: Document, rows: list[MetadataRow], vocabulary: Vocabulary) -> Heading | None:
    """The first heading. Below the metadata it opens a section, unless it is the only heading of the first level."""
    headings = [block for block in document.blocks if isinstance(block, Heading)]
    if not headings or (rows and headings[0].span.start < rows[0].row.span.start):
        return headings[0] if headings else None
    is_alone = headings[0].level == 1 and all(each.level > 1 for each in headings[1:])
    if (rows or document.front_matter) and not is_alone:
        return None
    return None if opens_a_section(headings[0], vocabulary) else headings[0]


def _table(
    document: Document, lines: list[MetadataRow], vocabulary: Vocabulary
) -> tuple[Table | None, list[MetadataRow]]:
    """The first table, if it holds metadata. In the body, only a table that can be nothing else counts."""
    table = next((block for block in document.blocks if isinstance(block, Table)), None)
    if table is None:
        return None, []
    if not (rows := _table_rows(table, vocabulary)):
        is_first = len(table.rows) > 2 and table.span.start <= body_start(document, (), vocabulary)
        return None, _history_rows(table, vocabulary) if is_first else []
    fields = {row.field for row in rows}
    if fields & {"api", "reference", "filename"} or ("author" in fields and _is_dated(rows, vocabulary)):
        return table, rows
    headings = sum(isinstance(block, Heading) and block.span.start < table.span.start for block in document.blocks)
    in_head = table.span.start <= body_start(document, [row.row.span for row in lines], vocabulary)
    return (table, rows) if in_head or (headings <= 1 and fields >= {"author", "status"}) else (None, [])


def _is_dated(rows: list[MetadataRow], vocabulary: Vocabulary) -> bool:
    return any(parse_date(row.value.text, vocabulary) for row in rows if row.field in ("date", "updated"))


def _table_rows(table: Table, vocabulary: Vocabulary) -> list[MetadataRow]:
    """Labels down the first column or, above one row of values, along the header. None for any other table."""
    down = [_row(row, vocabulary) for row in _continued(table, vocabulary) if row.cells[0].text.text]
    fields = [row.field for row in down if row.field]
    if len(fields) >= 2 or "api" in fields or "reference" in fields:
        return down
    along = _by_column(table, vocabulary) if len(table.rows) == 2 else []
    return along if sum(bool(row.field) for row in along) >= 2 else []


def _history_rows(table: Table, vocabulary: Vocabulary) -> list[MetadataRow]:
    """The authors and dates of a table that has a row for each version of the document."""
    rows = _by_column(table, vocabulary)
    is_history = {row.field for row in rows} >= {"version", "author"} and _is_dated(rows, vocabulary)
    return [row for row in rows if is_history and row.field in ("author", "date", "updated")]


def _by_column(table: Table, vocabulary: Vocabulary) -> list[MetadataRow]:
    header, *below = table.rows
    pairs = (Row(row.span, pair) for row in below for pair in zip(header.cells, row.cells, strict=False))
    return [_row(row, vocabulary) for row in pairs if row.cells[0].text.text]


def _continued(table: Table, vocabulary: Vocabulary) -> list[Row]:
    """The rows that have a value. A list of authors may go on in rows without a label."""
    rows: list[Row] = []
    for row in (row for row in table.rows if len(row.cells) >= 2):
        if rows and not row.cells[0].text.text and field_of(rows[-1].cells[0].text.text, vocabulary) == "author":
            label, above, more = rows[-1].cells[0], rows[-1].cells[1].text, row.cells[1].text
            between = " " if more.text.startswith("(") else ", "
            value = joined([(above.text, above.span.start), (more.text, more.span.start)], between)
            rows[-1] = Row(Span(rows[-1].span.start, row.span.end), (label, Inline(value)))
        else:
            rows.append(row)
    return rows


def _line_rows(document: Document, vocabulary: Vocabulary) -> list[MetadataRow]:
    """The groups of labelled lines that look like metadata. Prose has colons too."""
    rows: list[MetadataRow] = []
    doubtful: list[MetadataRow] = []  # they count only if more metadata follows
    one_to_a_paragraph = True
    for group in labelled_groups(document, vocabulary, lambda heading: field_of(heading, vocabulary) in _OF_A_HEAD):
        cells = (Row(span, (Inline(label), Inline(value.stripped()))) for label, value, span in group.lines)
        found = [_row(row, vocabulary) for row in cells]
        fields = {row.field for row in found if row.field}
        if group.below_text:
            counts = not rows and "author" in fields and ("status" in fields or _is_dated(found, vocabulary))
            doubtful = []
        elif len(fields) >= 2 or group.lines[0].label.text.startswith(":"):
            counts = True
        else:
            is_like_those_above = one_to_a_paragraph and not doubtful and all(row.value.text for row in found)
            counts = not group.runs_on and not any(map(_is_prose, found)) and bool(fields or is_like_those_above)
        rows, doubtful = ([*rows, *doubtful, *found], []) if counts else (rows, [*doubtful, *found])
        one_to_a_paragraph &= len(found) == 1
    return rows if any(row.field in _OF_A_HEAD and row.value.text for row in rows) else []


def _is_prose(row: MetadataRow) -> bool:
    """Whether a line with a colon reads as a sentence, and not as a label with its value."""
    if row.field in _WORDY:
        return False
    words = len(_WORD.findall(_ASIDES.sub("", row.value.text)))
    is_sentence = words > 12 or (words > 3 and row.value.text.endswith((*".。!！?？:：",)))
    return is_sentence or len(row.label.split()) > 3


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
