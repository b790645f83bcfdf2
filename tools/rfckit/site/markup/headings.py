"""Gives headings GitHub's anchors, and levels that nest below the page's one title."""

import re
from typing import NamedTuple

from rfckit.documents.anchors import Slugger
from rfckit.site.markup.slots import Slots

_HEADING = re.compile(r'<h([1-6])((?: [a-z]+="[^"]*")*)>((?:(?!<h[1-6]).)*?)</h\1>|<(/?)h1\b', re.DOTALL)
_ID = re.compile(r' id="([^"]*)"')


class ContentsItem(NamedTuple):
    depth: int  # 1 for those straight below the title
    anchor: str
    text: str


class Outline:
    def __init__(self, slots: Slots) -> None:
        self.headings: list[ContentsItem] = []
        self.slots = slots
        self._open_levels: list[int] = []
        self.slugger = Slugger()

    def apply(self, clean: str) -> str:
        """Sanitised HTML with an anchor on each heading. As on GitHub, headings written as HTML get one too."""
        return _HEADING.sub(self._heading, clean)

    def _heading(self, match: re.Match[str]) -> str:
        if match[1] is None:  # an `<h1>` around another heading
            return f"<{match[4]}h2"
        level, attributes, content = int(match[1]), match[2], match[3]
        self._open_levels = [*(above for above in self._open_levels if above < level), level]
        depth, text = len(self._open_levels), self.slots.text(content)
        tag, anchor = f"h{min(depth + 1, 6)}", self.slugger.slug(self.slots.content(content))
        own = "".join(f'<span id="{name}"></span>' for name in _ID.findall(attributes) if name != anchor)
        if not anchor:
            return f"<{tag}>{own}{content}</{tag}>"
        self.headings.append(ContentsItem(depth, anchor, text))
        permalink = f'<a class="headerlink" href="#{anchor}" aria-label="#{anchor}">#</a>'
        return f'<{tag} id="{anchor}"{_ID.sub("", attributes)}>{own}{content}{permalink}</{tag}>'
