"""Keeps a document's markup whole when its words are edited."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from rfckit.documents.model import Document, Heading, Table
from rfckit.documents.source import Edit, Span
from rfckit.patterns import lazy_pattern

# A reST reference by name: `Some title`_, `text <Some title_>`_ or title_. Literals are matched only to be passed over.
_REFERENCE = lazy_pattern(
    r"(?s)``.+?``|`[^`]*<([^`<>]+)_>`__?|`([^`<]+)`_(?!_)|`[^`]+`|(?<![\w.-])(\w[\w.-]*?)_(?![\w(])"
)


def with_markup(document: Document, edits: Sequence[Edit]) -> list[Edit]:
    """`edits`, and those that they call for: in a heading's underline, in links to it, and in a table's borders."""
    headings = [
        (block, inside)
        for block in document.blocks
        if isinstance(block, Heading)
        if (inside := _inside(block.inline.text.span, edits))
    ]
    if document.kind != "rest":
        return [*edits, *_links_to_headings(document, edits)] if headings else list(edits)
    from rfckit.documents.rest_tables import realigned  # docutils is slow to import

    source, references = document.source, dict(_references(document))
    # A reference changes with its target, and never by itself.
    kept = [edit for edit in edits if not any(span.holds(edit.span.start) for span in references)]
    for heading, inside in headings:
        kept += _follow_heading(document, heading, inside, references)
    for table in (block for block in document.blocks if isinstance(block, Table)):
        words = [edit for edit in _inside(table.span, kept) if source[edit.span].strip() and "\n" not in edit.text]
        kept += realigned(source, table, words) if words else ()
    return kept


def breaks_markup(before: Document, after: Document) -> bool:
    """Whether docutils has a complaint of the edited document that it did not have before."""
    old, new = (Counter(fault.message for fault in side.faults if fault.level > 1) for side in (before, after))
    return bool(new - old)


def _inside(span: Span, edits: Sequence[Edit]) -> list[Edit]:
    return sorted({edit for edit in edits if span.start <= edit.span.start and edit.span.end <= span.end})


def _references(document: Document) -> Iterator[tuple[Span, str]]:
    for text in (inline.text for inline in document.inlines if "_" in inline.text.text):
        for match in _REFERENCE.finditer(text.text):
            if match.lastindex:
                yield text.span_of(*match.span(match.lastindex)), _name(match[match.lastindex])


def _name(title: str) -> str:
    """As docutils compares a reference with a heading: without markup, letter case or runs of spaces."""
    return " ".join(re.sub(r":[\w:]+:(?=`)|[`*]", "", title).lower().split())


def _follow_heading(document: Document, heading: Heading, edits: list[Edit], references: dict[Span, str]) -> list[Edit]:
    from docutils.utils import column_width

    source, title, more = document.source, heading.inline.text, []
    number, growth = source.position(title.span.start).line, 0
    for span, text in edits:
        growth += column_width(text) - column_width(source[span])
    width = column_width(source[source.line_span(number)].rstrip())
    underline = source[source.line_span(number + 1)].rstrip()
    length = width + growth if len(underline) == width else max(len(underline), width + growth)
    for line in (source.line_span(other) for other in (number - 1, number + 1) if other):
        if source[line].rstrip() == underline and length != len(underline):
            more.append(Edit(Span(line.start, line.start + len(underline)), underline[0] * length))
    renamed = {source[span].lower(): text for span, text in edits}
    word = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, renamed))})(?![^\W_])", re.IGNORECASE)
    for span in (span for span, name in references.items() if name == _name(title.text)):
        found = word.finditer(source[span])
        more += (Edit(Span(span.start + at.start(), span.start + at.end()), renamed[at[0].lower()]) for at in found)
    return more


def _links_to_headings(document: Document, edits: Sequence[Edit]) -> Iterator[Edit]:
    from rfckit.documents.markdown_anchors import anchors_of

    source = document.source
    before, after = anchors_of(source), anchors_of(source.edited(set(edits)))
    for old, new in zip(before, after, strict=True) if len(before) == len(after) else ():
        for spell in (str, quote) if old != new else ():
            link = rf"""(?:\]\(|\]: *|href=["'])#({re.escape(spell(old))})(?![^\s)"'])"""
            for span in (Span(*match.span(1)) for match in re.finditer(link, source.text, re.IGNORECASE)):
                if not _inside(span, edits) and (spell is str or quote(old) != old):
                    yield Edit(span, spell(new))
