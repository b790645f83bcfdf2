"""Reads the comments that silence a rule: `rfckit: ignore RULE, RULE: reason`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

import msgspec

from rfckit.analysis.model import Word
from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.model import Document, Html
from rfckit.documents.source import Source, Span
from rfckit.patterns import lazy_pattern

_MARKER = r"rfckit\s*[:：]"
_OPENING = rf"{_MARKER}(?=\s*(?:ignor|disable|noqa))"  # other words are markers for examples
_HTML_COMMENT = lazy_pattern(rf"<!--\s*{_OPENING}(?P<text>.*?)(?:-->|\Z)", re.DOTALL)
_HASH = r"(?<!\S)#"
_DOTS = r"(?<!\S)\.\.(?=\s)"
_LINE_COMMENTS = {
    kind: lazy_pattern(rf"(?:{marker})[ \t]*{_OPENING}(?P<text>.*)")
    for kind, marker in {"rest": _DOTS, "yaml": _HASH, "python": f"{_HASH}|{_DOTS}"}.items()
}
_COMMAND = lazy_pattern(r"\s*(ignore(?:-file)?)\s+([^:：]*)[:：]?(.*)", re.DOTALL)
_NAME = lazy_pattern(r"[^\s,，、`]+")
_MOST_STACKED = 20  # comments above one block
_MARGIN = lazy_pattern(r"[\s>]*")


class Suppression(msgspec.Struct, frozen=True):
    span: Span  # the whole comment
    names: tuple[Word, ...] = ()  # of rules or families; none if the comment cannot be read
    reason: str = ""
    scope: Span = Span(0, 0)  # a finding that starts here is silenced


def read_suppressions(document: Document) -> list[Suppression]:
    if "rfckit" not in document.source.text:
        return []
    return [_suppression(document, span, text) for span, text in _comments(document)]


def _comments(document: Document) -> Iterator[tuple[Span, Excerpt]]:
    if document.kind == "markdown":
        pattern = _HTML_COMMENT
        places = [block.body for block in document.blocks if isinstance(block, Html)]
        places += [tag for inline in document.inlines for tag in inline.html]
    else:
        pattern = _LINE_COMMENTS[document.kind]
        places = [excerpt_of(document.source, Span(0, len(document.source.text)))]
    for place in places:
        for match in pattern.finditer(place.text):
            yield place.span_of(*match.span()), place.cut(*match.span("text"))


def _suppression(document: Document, span: Span, text: Excerpt) -> Suppression:
    command = _COMMAND.match(text.text)
    if not command:
        return Suppression(span)
    names = tuple(Word(name[0], text.span_of(*name.span())) for name in _NAME.finditer(text.text, *command.span(2)))
    scope = Span(0, len(document.source.text) + 1) if command[1] == "ignore-file" else _scope(document, span)
    return Suppression(span, names, command[3].strip(), scope)


def _scope(document: Document, comment: Span) -> Span:
    """Beside text, its own line. On a line of its own, the next block and whatever is indented below that."""
    source = document.source
    first, last = (source.position(offset).line for offset in comment)
    lines = Span(source.line_span(first).start, source.line_span(last).end + 1)
    sides = ((lines.start, comment.start), (comment.end, lines.end))
    if not all(_MARGIN.fullmatch(source.text, *side) for side in sides):
        return lines
    following = _written_lines(source, last + 1)
    target, depth = next(
        ((line, depth) for line, depth in islice(following, _MOST_STACKED) if not _is_marker(source[line])), (lines, 0)
    )
    end = target.end
    decorating = document.kind == "python" and source[target].lstrip().startswith("@")
    for line, indent in following:
        if indent <= depth:
            opening = source[line].lstrip()[:1]
            if not decorating and opening not in ")]}":
                break
            decorating = decorating and opening in "@)"
        end = line.end
    index = bisect_right(document.blocks, target.end, key=lambda block: block.span.start) - 1
    if index >= 0 and document.blocks[index].span.start >= comment.end:
        end = max(end, document.blocks[index].span.end)
    return Span(target.start, end + 1)


def _written_lines(source: Source, first: int) -> Iterator[tuple[Span, int]]:
    """Each line from `first` on that is not blank, with its indentation."""
    for number in range(first, len(source.line_starts) + 1):
        span = source.line_span(number)
        if text := source[span].lstrip(" \t>"):
            yield span, span.end - span.start - len(text)


def _is_marker(line: str) -> bool:
    return bool(re.fullmatch(rf"[\s>]*(?:<!--\s*{_MARKER}.*-->\s*|(?:#|\.\.)\s*{_MARKER}.*)", line))
