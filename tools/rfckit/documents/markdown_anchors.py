"""Finds the anchors of a Markdown page as GitHub does: in the HTML that it renders to."""

from functools import cache
from html import escape
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from rfckit.documents.anchors import Slugger, anchor_id
from rfckit.documents.dialect import github_parser
from rfckit.documents.source import Source

_HEADING_TAGS = frozenset(f"h{level}" for level in range(1, 7))


def anchors_of(source: Source) -> list[str]:
    """Every anchor of a Markdown page: its headings, those written as HTML too, and each `id` and `<a name>`."""
    finder = _AnchorFinder()
    finder.feed(_parser().render(source.text).replace("<![", "<!-["))  # HTMLParser fails on an unknown `<![`
    return finder.anchors


@cache
def _parser() -> MarkdownIt:
    parser = github_parser()
    for token_type in ("math", "math_block"):
        parser.add_render_rule(token_type, lambda _, tokens, index, *__: escape(tokens[index].content))
    return parser


class _AnchorFinder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.anchors: list[str] = []
        self._slugger = Slugger()
        self._heading: list[str] | None = None  # the text so far of the heading that is open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        naming = ("id", "name") if tag == "a" else ("id",)
        self.anchors += (anchor_id(value) for name, value in attrs if value and name in naming)
        if tag in _HEADING_TAGS:
            self._heading = []

    def handle_data(self, data: str) -> None:
        if self._heading is not None:
            self._heading.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag in _HEADING_TAGS and self._heading is not None:
            self.anchors.append(self._slugger.slug("".join(self._heading)))
            self._heading = None
