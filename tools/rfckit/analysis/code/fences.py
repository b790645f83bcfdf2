"""Fences that GitHub does not see and a manual's builder does: MyST's `:::`, and those indented under `!!! tip`."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from rfckit.documents.dialect import github_parser
from rfckit.documents.excerpt import locate_lines
from rfckit.documents.model import Block, Code, Document, Html
from rfckit.documents.source import Source, Span
from rfckit.patterns import lazy_pattern

_CONTAINER = lazy_pattern(r"(?:!!!|\?\?\?|===)[+!]? +\S")
_UNSEEN = re.compile(r"\n(?:(?:[ \t>]{4,}+|\t++)(?:```|~~~)|[ \t>]*+:::)")  # `^` is slower to find than `\n`


class Spans:
    """Spans that do not overlap, in order."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._spans = spans

    def overlap(self, span: Span) -> bool:
        before = bisect_right(self._spans, span.end, key=lambda each: each.start)
        return before > 0 and self._spans[before - 1].end >= span.start


def with_unseen_fences(document: Document) -> Sequence[Block]:
    """The document's blocks, with each such fence in place of the blocks that GitHub makes of its lines."""
    text = document.source.text
    if "    " not in text and "\t" not in text and ":::" not in text:
        return document.blocks
    seen = Spans([block.span for block in document.blocks if isinstance(block, Code) and block.fence])
    if all(seen.overlap(Span(line.start(), line.end() - 1)) for line in _UNSEEN.finditer(f"\n{text}")):
        return document.blocks
    added = [block for block in _literal_blocks(document.source) if not seen.overlap(Span(*[block.span.start] * 2))]
    taken = Spans([block.span for block in added])
    kept = (block for block in document.blocks if not taken.overlap(block.span))
    return sorted([*kept, *added], key=lambda block: block.span)


@cache
def _parser() -> MarkdownIt:
    from mdit_py_plugins.colon_fence import colon_fence_plugin

    parser = github_parser().use(colon_fence_plugin).disable("code")  # indentation then hides no fence
    parser.core.ruler.enableOnly(["block"])
    parser.block.ruler.before("table", "container", _container_line)
    return parser


def _container_line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Passes over `!!! tip` or `=== "Tab"`. As a paragraph, it would take in the indented lines below it."""
    if not _CONTAINER.match(state.src, state.bMarks[line] + state.tShift[line]):
        return False
    state.line = line + 1
    return True


def _literal_blocks(source: Source) -> Iterator[Code | Html]:
    """Closed fences, and the comments that may mark them."""
    for token in _parser().parse(source.text):
        if token.map is None or token.type not in ("fence", "colon_fence", "html_block"):
            continue
        first, last = token.map[0] + 1, min(token.map[1], len(source.line_starts))
        span, content = (
            Span(source.line_span(first).start, source.line_span(last).end),
            token.content.removesuffix("\n"),
        )
        if token.type == "html_block":
            if "rfckit" in content:
                yield Html(span, locate_lines(source, content, first))
        elif last > first + content.count("\n") + bool(token.content):
            label = token.info.split(maxsplit=1)[0].lower() if token.info.strip() else ""
            yield Code(span, locate_lines(source, content, first + 1), label, token.markup)
