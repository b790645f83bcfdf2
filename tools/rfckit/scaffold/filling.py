"""Fills in what is already known of a new RFC, in any template's Markdown."""

from collections.abc import Iterator, Mapping

from rfckit.analysis.metadata import read_metadata
from rfckit.analysis.model import Metadata
from rfckit.documents.markdown import read_markdown
from rfckit.documents.model import Document, Heading, Row
from rfckit.documents.source import Edit, Source, Span
from rfckit.findings import Language
from rfckit.profiles import Profile
from rfckit.profiles.templates import heading_key
from rfckit.scaffold.blank import said

_NEEDED_ROWS = ("api", "reference")  # the linter and the examples find the API through these


def filled(
    template: Source,
    title: str,
    rows: Mapping[str, str],
    additions: Mapping[str, str],
    language: Language,
    profile: Profile,
) -> str:
    """`rows` are values by field. `additions` go at the end of a section, given as a part of the built-in templates."""
    if not template.text.endswith("\n"):
        template = template.edited([Edit(Span(len(template.text), len(template.text)), "\n")])
    document = read_markdown(template)
    metadata = read_metadata(document, profile.vocabulary)
    insertions: dict[int, str] = {}
    for offset, text in (
        *_new_rows(template, metadata, rows, language, profile),
        *_placed(document, metadata, additions, profile),
    ):
        insertions[offset] = insertions.get(offset, "") + text
    edits = [
        _value_edit(row.row, rows[row.field], template) for row in metadata.rows if row.field and row.field in rows
    ]
    edits += [Edit(metadata.title.inline.text.span, title)] if metadata.title else []
    edits += [Edit(Span(offset, offset), text) for offset, text in insertions.items()]
    return template.edited(edits).saved


def _value_edit(row: Row, value: str, template: Source) -> Edit:
    """Writes `value` into a row of a table or a line such as `- Author:`. An empty one has no cell to replace."""
    label, cell = (each.text for each in row.cells[:2])
    if cell.text:
        return Edit(cell.span, value)
    if "|" in template[row.span]:
        return Edit(Span(label.span.end, row.span.end), f" | {value} |")
    return Edit(Span(row.span.end, row.span.end), f" {value}")


def _new_rows(
    template: Source, metadata: Metadata, rows: Mapping[str, str], language: Language, profile: Profile
) -> Iterator[tuple[int, str]]:
    missing = [
        field for field in _NEEDED_ROWS if field in rows and not any(row.field == field for row in metadata.rows)
    ]
    labelled = [(said(profile.templates.rows[field], language), rows[field]) for field in missing]
    lines = [f"\n| {label} | {value} |" for label, value in labelled]
    if metadata.table:
        yield metadata.table.span.end, "".join(lines)
    elif metadata.rows:  # lines, such as `- Author: …`, which the new ones imitate
        last = metadata.rows[-1].row
        margin = template[
            Span(template.line_span(template.position(last.span.start).line).start, last.cells[0].text.span.start)
        ].rstrip("*")
        yield last.span.end, "".join(f"\n{margin}{label}: {value}" for label, value in labelled)
    elif lines:
        table = "".join([lines[0], "\n|---|---|", *lines[1:]])
        yield (metadata.title.span.end, f"\n{table}\n") if metadata.title else (0, f"{table.lstrip()}\n\n")


def _placed(
    document: Document, metadata: Metadata, additions: Mapping[str, str], profile: Profile
) -> Iterator[tuple[int, str]]:
    headings = [block for block in document.blocks if isinstance(block, Heading) and block is not metadata.title]
    keys = [heading_key(heading.inline.text.text, profile.vocabulary) for heading in headings]
    for name, text in additions.items():
        parts = profile.templates.parts
        words = [word for part in (name, parts[name].parent) if part for word in parts[part].words]
        index = next((index for word in words for index, key in enumerate(keys) if word in key), len(keys))
        if index + 1 < len(headings):
            yield headings[index + 1].span.start, f"{text}\n\n"
        else:
            yield len(document.source.text), f"\n{text}\n"
