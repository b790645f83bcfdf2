"""Readies an author's HTML for the sanitiser, which drops in silence whatever it does not know.

A tag is kept, or left out because it only styles its text. Anything else that opens with `<` is shown as it was typed.
"""

import html
import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it.token import Token

from rfckit.documents.source import Source
from rfckit.language import Text
from rfckit.site.markup.sanitise import TAGS, Resolver
from rfckit.site.markup.slots import Slots

PLAYERS = {
    **dict.fromkeys((".mp4", ".webm", ".mov", ".m4v", ".ogv"), "video"),
    **dict.fromkeys((".mp3", ".wav", ".ogg", ".m4a", ".flac"), "audio"),
}
_ONLY_STYLE = (
    "address article aside bdi big body center col colgroup font footer header html input label main nav nobr track u"
)
_PASSED_ON = frozenset(f"{TAGS} {_ONLY_STYLE}".split())
_DRAWINGS = frozenset({"svg", "canvas", "math", "object", "embed", "iframe"})
# A whole comment; a whole tag, as a browser reads it; or the start of one that would swallow the text after it.
_OPENING = re.compile(
    r"""<!--(?:-?>|.*?-->|.*)|<(?P<end>/?)(?P<name>[a-z][^\s/<>]*+)(?:[^<>=]|=\s*"[^"]*"|=\s*'[^']*'|=(?!\s*["']))*+>|<""",
    re.DOTALL | re.IGNORECASE,
)
_SOURCE = re.compile(r"""\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)


def is_playable(address: str) -> bool:
    return _suffix(address) in PLAYERS


def _suffix(address: str) -> str:
    return PurePosixPath(re.split("[?#]", address)[0]).suffix.lower()


class RawHtml:
    def __init__(self, source: Source, slots: Slots, links: Resolver) -> None:
        self._slots, self._links = slots, links
        self._last_comment_end = source.text.count("\n", 0, source.text.rfind("-->") + 1)  # the index of its line

    def shown(self, token: Token) -> str:
        return _OPENING.sub(lambda opening: self._shown(opening, token), token.content)

    def player(self, written: str) -> str:
        """A film or a sound plays in the page if the site holds it. Any other is a link, so nothing is fetched."""
        address = self._links.link(written)
        if address is None:
            self._links.warn(
                Text(
                    f"{unquote(written)!r} cannot be played, since the site does not hold it",
                    f"站点中没有 {unquote(written)!r}，因此无法播放",
                )
            )
        elif is_playable(address) and "//" not in address and ":" not in address:
            tag = PLAYERS[_suffix(address)]
            return self._slots.hold(f'<{tag} controls preload="metadata" src="{html.escape(address)}"></{tag}>')
        return f'<a href="{html.escape(written)}">{html.escape(written)}</a>'

    def _shown(self, opening: re.Match[str], token: Token) -> str:
        written, name = opening[0], (opening["name"] or "").lower()
        if written.startswith("<!--"):
            is_closed = written.endswith("-->") or (token.map and token.map[1] <= self._last_comment_end)
            return written if is_closed else html.escape(written)
        if name in ("video", "audio", "source") and (address := _SOURCE.search(written)):
            return self.player(html.unescape("".join(address.groups(""))))
        if name in ("video", "audio"):
            return ""
        if name in _PASSED_ON:
            return written
        if name in _DRAWINGS and not opening["end"]:
            self._links.warn(
                Text(
                    f"`<{name}>` is shown as text; for a picture, link to an image file",
                    f"`<{name}>` 按文本显示；如需图片，请链接图片文件",
                )
            )
        # In a heading, GitHub makes the anchor without the tag.
        return self._slots.hold(html.escape(written)) if token.type == "html_inline" else html.escape(written)
