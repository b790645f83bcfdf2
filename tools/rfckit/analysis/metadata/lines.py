"""Finds lines with a label at the head of a document, written in any of these ways:

:Status: Draft        Status: Draft        - **Status**: Draft        ## Status
                                                                      Draft
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rfckit.analysis.metadata.head import heads_the_document, is_aside, opens_a_section
from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.model import Block, Directive, Document, Heading, Paragraph
from rfckit.documents.source import Span
from rfckit.patterns import lazy_pattern
from rfckit.profiles.vocabulary import Vocabulary

# The colon of an address or of a reST role ends no label.
_LABELLED = lazy_pattern(
    r"(?P<margin>[ >]*)(?P<bullet>[-*+][ \t]+)?(?P<label>:[^\s:][^:]{0,40}:(?=\s|$)"
    r"|[*_]{0,2}\w[^:：`\[\]]{0,40}(?:：|:(?!//|:|[\w:+-]+:`))[*_]{0,2})"
)
_ITEM = lazy_pattern(r"[ >]*[-*+] +")
_MARKUP = lazy_pattern(r"\.\. .*(?:\n[ \t]+\S.*)*")  # a reST label or substitution, which is no block of the document
_BLANK = lazy_pattern(r"[\s>]*(?:([!-/:-@\[-`{-~])\1{2,}\s*|\[[^\]]+\]: .*)?")  # or a rule, or a link's definition
_MOST_BLOCKS = 60


class Labelled(NamedTuple):
    label: Excerpt
    value: Excerpt  # it may go on over several lines
    span: Span  # whole lines


class Group(NamedTuple):
    """Labelled lines with no blank line between them."""

    lines: list[Labelled]
    below_text: bool  # prose or a subheading stands above them
    runs_on: bool = False  # their paragraph goes on as prose


def labelled_groups(document: Document, vocabulary: Vocabulary, is_label: Callable[[str], bool]) -> Iterator[Group]:
    """Those above the first section. A heading counts as a label only if `is_label` knows its text."""
    source, blocks = document.source, document.blocks[:_MOST_BLOCKS]
    starts = {block.span.start: index for index, block in reversed(list(enumerate(blocks)))}
    end = blocks[-1].span.start if len(blocks) == _MOST_BLOCKS else len(source.text)
    line = source.position(document.front_matter.span.end).line + 2 if document.front_matter else 1
    title: Heading | None = None
    below_text = below_labels = False
    while line <= len(source.line_starts) and (span := source.line_span(line)).start < end:
        block = blocks[starts[span.start]] if span.start in starts else None
        if isinstance(block, Heading):
            span = block.span
            if is_label(block.inline.text.text) and (found := _section(document, starts[span.start])):
                yield Group([found], below_text)
                span = found.span
            elif not heads_the_document(block, title, vocabulary):
                if below_text or opens_a_section(block, vocabulary):
                    return
                below_text = True
            title = title or block
        elif block is not None and not isinstance(block, Paragraph):
            span = block.span
            below_text |= not is_aside(block, document)
        elif markup := _MARKUP.match(source.text, span.start):
            span = Span(*markup.span())
        elif lines := list(_labelled_from(document, line, starts)):
            span = lines[-1].span
            runs_on = any(_goes_past(block, span.end) for block in blocks)
            yield Group(lines, below_text, runs_on)
            below_labels = True
        elif not _BLANK.fullmatch(source.text, *span):
            span = block.span if block else span
            below_text |= below_labels or block is None or not is_aside(block, document)
        line = source.position(span.end).line + 1


def _goes_past(block: Block, offset: int) -> bool:
    return block.span.start < offset < block.span.end and not isinstance(block, Directive)


def _labelled_from(document: Document, line: int, starts: dict[int, int]) -> Iterator[Labelled]:
    source = document.source
    while line <= len(source.line_starts) and (label := _LABELLED.match(source.text, *source.line_span(line))):
        start, line = label.start(), _last_line(document, line, label, starts) + 1
        value = Span(label.end(), source.line_span(line - 1).end)
        yield Labelled(
            excerpt_of(source, Span(*label.span("label"))), excerpt_of(source, value), Span(start, value.end)
        )


def _last_line(document: Document, first: int, label: re.Match[str], starts: dict[int, int]) -> int:
    """A value goes on in the lines indented below it, after a comma, and to the end of a bullet's paragraph.

    After a bare label, it is the list that follows.
    """
    source, last = document.source, first
    takes_list = not source.text[label.end() : source.line_span(first).end].strip() and not label["bullet"]
    is_field = label["label"].startswith(":") and document.kind == "rest"
    for number in range(first + 1, len(source.line_starts) + 1):
        span = source.line_span(number)
        if not (text := source[span]).strip():
            if is_field or (takes_list and number == first + 1):
                continue
            break
        indented = len(text) - len(text.lstrip(" \t>")) > len(label["margin"])
        wraps = label["bullet"] or source[source.line_span(last)].rstrip().endswith((*",，、",))
        goes_on = wraps and number == last + 1 and span.start not in starts and not _BLANK.fullmatch(text)
        if not (indented or (takes_list and _ITEM.match(text)) or (goes_on and not _LABELLED.match(text))):
            break
        last = number
    return last


def _section(document: Document, index: int) -> Labelled | None:
    """The heading at `index` as a label, if all that stands under it is one short line or a list of such."""
    heading, *later = document.blocks[index : index + 30]
    content = later[: next((place for place, block in enumerate(later) if isinstance(block, Heading)), len(later))]
    paragraphs = [block for block in content if isinstance(block, Paragraph) and len(block.inline.text.text) < 120]
    if not isinstance(heading, Heading) or not content or len(paragraphs) < len(content):
        return None
    if len(paragraphs) > 1 and not all(block.opens_item for block in paragraphs):
        return None
    value = Span(content[0].span.start, content[-1].span.end)
    return Labelled(heading.inline.text, excerpt_of(document.source, value), Span(heading.span.start, value.end))
