"""The anchors that GitHub gives a Markdown page, for the linter and the site alike."""

import re
import unicodedata
from html.parser import HTMLParser

from rfckit.documents.dialect import github_renderer
from rfckit.documents.source import Source

_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")  # letters, accents, digits, numerals such as Ⅳ, and `_`
_KEPT_OTHERS = re.compile("[ \u24b6-\u24e9\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189-]")  # Ⓐ
_HEADING_TAGS = frozenset(f"h{level}" for level in range(1, 7))


class Slugger:
    """Names the headings of one page in order, by the rules of github-slugger."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def slug(self, text: str) -> str:
        """The anchor for a heading's text: `1. Two  Words` gives `1-two--words`, and the next time `1-two--words-1`."""
        anchor = plain = "".join(filter(_is_kept, text.lower())).replace(" ", "-")
        while anchor in self._repeats:
            self._repeats[plain] += 1
            anchor = f"{plain}-{self._repeats[plain]}"
        self._repeats[anchor] = 0
        return anchor


def _is_kept(character: str) -> bool:
    return unicodedata.category(character).startswith(_KEPT_CATEGORIES) or bool(_KEPT_OTHERS.match(character))


def anchor_id(name: str) -> str:
    """An anchor or a link's fragment in the form in which they are compared. GitHub ignores case and its own prefix."""
    return name.lower().removeprefix("user-content-")


def anchors_of(source: Source) -> list[str]:
    """Every anchor of a Markdown page: its headings, those written as HTML too, and each `id` and `<a name>`."""
    finder = _AnchorFinder()
    finder.feed(github_renderer().render(source.text))
    return finder.anchors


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
