"""Finds metadata that is written as lines at the head of a document, in any of these ways:

:Status: Draft        Status: Draft        - **Status**: Draft        ## Status
                                                                      Draft
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.model import Directive, Document, Heading, Html, Paragraph
from rfckit.documents.source import Source, Span
from rfckit.patterns import lazy_pattern

_LABELLED = lazy_pattern(
    r"(?P<margin>[ >]*)(?:[-*+] +)?(?P<label>:[^\s:][^:]{0,40}:(?= |$)"
    r"|[*_]{0,2}\w[^:：`\[\]]{0,40}(?:：|:(?!//|:))[*_]{0,2})"
)
_ITEM = lazy_pattern(r"[ >]*[-*+] +")
_WITH_OPTIONS = lazy_pattern(r"\.\. .*(?:\n[ \t]+\S.*)+")  # as in a substitution, which is no block of the document
_IGNORED = lazy_pattern(r"[\s>]*(?:\.\. .*|[-=*_]{3,}\s*)?")  # a blank line, a reST label or a rule


class Labelled(NamedTuple):
    label: Excerpt
    value: Excerpt  # it may go on over several lines
    span: Span  # whole lines


def labelled_lines(document: Document, is_label: Callable[[str], bool]) -> Iterator[Labelled]:
    """Each label with its value, from the top to the first line that is neither that, the title, a comment nor a
    reST directive.

    A heading counts as a label only if `is_label` knows its text.
    """
    source, seen_title = document.source, False
    blocks = {source.position(block.span.start).line: index for index, block in enumerate(document.blocks[:60])}
    line = source.position(document.front_matter.span.end).line + 2 if document.front_matter else 1
    while line <= len(source.line_starts):
        span = source.line_span(line)
        block = document.blocks[blocks[line]] if line in blocks else None
        if (
            isinstance(block, Heading)
            and is_label(block.inline.text.text)
            and (found := _section(document, blocks[line]))
        ):
            yield found
            span = found.span
        elif isinstance(block, Html | Directive) or (isinstance(block, Heading) and not seen_title):
            span, seen_title = block.span, seen_title or isinstance(block, Heading)
        elif markup := _WITH_OPTIONS.match(source.text, span.start):
            span = Span(*markup.span())
        elif not isinstance(block, Heading) and (match := _LABELLED.match(source.text, *span)):
            span = Span(span.start, _value_end(source, line, match))
            yield Labelled(
                excerpt_of(source, Span(*match.span("label"))), excerpt_of(source, Span(match.end(), span.end)), span
            )
        elif not _IGNORED.fullmatch(source.text, *span):
            return
        line = source.position(span.end).line + 1


def _value_end(source: Source, line: int, label: re.Match[str]) -> int:
    """A value goes on in the lines indented below it. After a bare label, it is the list that follows."""
    end = source.line_span(line).end
    takes_list = not source.text[label.end() : end].strip() and not _ITEM.match(label[0])
    for number in range(line + 1, len(source.line_starts) + 1):
        text = source[source.line_span(number)]
        if not text.strip():
            if takes_list and number == line + 1:
                continue
            break
        indented = len(text) - len(text.lstrip(" \t>")) > len(label["margin"])
        if not (indented or (takes_list and _ITEM.match(text))):
            break
        end = source.line_span(number).end
    return end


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
