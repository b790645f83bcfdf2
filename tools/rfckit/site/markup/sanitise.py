"""What may remain of a stranger's HTML: about what GitHub keeps."""

import re
from collections.abc import Callable

import nh3

from rfckit.documents.anchors import anchor_id
from rfckit.language import Text

OUR_IDS = "rfckit:"  # no heading's anchor holds a colon
TAGS = (
    "a abbr b bdo blockquote br caption cite code dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 "
    "hr i img ins kbd li mark ol p picture pre q rp rt ruby s samp section small source span strike strong sub summary "
    "sup table tbody td tfoot th thead time tr tt ul var wbr"
)
_ATTRIBUTES = {
    "*": {"align", "dir", "id", "lang", "title"},
    "a": {"href", "name"},
    "details": {"open"},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start", "type"},
    "source": {"srcset", "media", "type", "width", "height"},
    "span": {"data-slot"},
    "td": {"colspan", "rowspan", "valign", "width", "style"},
    "th": {"colspan", "rowspan", "valign", "width", "style"},
}
_ALERTS = {f"markdown-alert-{kind}" for kind in ("note", "tip", "important", "warning", "caution")}
_CLASSES = {
    "div": {"markdown-alert", *_ALERTS},
    "p": {"markdown-alert-title"},
    "li": {"task-list-item"},
    "section": {"footnotes"},
}
_CHOICE = re.compile(r"([^\s,](?:\S*[^\s,])?)( +[\d.]+[wx]\b)?")


class Resolver:
    """Gives the address to publish for one that was written, or None to drop it, and hears of what is not shown.

    This one serves text that is no RFC, such as a rule's page, and leaves addresses as they are.
    """

    def link(self, written: str) -> str | None:
        return written

    def image(self, written: str) -> str | None:
        return written

    def warn(self, cause: Text) -> None:
        """No file is there to name."""


def make_sanitiser(links: Resolver) -> Callable[[str], str]:
    def rewrite(_tag: str, attribute: str, value: str) -> str | None:
        if attribute in ("id", "name"):
            return None if anchor_id(value).startswith(OUR_IDS) else anchor_id(value)
        if attribute == "href":
            return links.link(value)
        if attribute == "srcset":
            return _source_set(value, links.image)
        return links.image(value) if attribute == "src" else value

    cleaner = nh3.Cleaner(
        tags=set(TAGS.split()),
        attributes=_ATTRIBUTES,
        allowed_classes=_CLASSES,
        attribute_filter=rewrite,
        filter_style_properties={"text-align"},
        url_schemes={"http", "https", "mailto"},
        link_rel=None,
    )
    return cleaner.clean


def _source_set(written: str, image: Callable[[str], str | None]) -> str | None:
    """A `srcset`, such as `a.png, b.png 2x`, with the address to publish for each image."""
    choices = ((image(address), size) for address, size in _CHOICE.findall(written))
    return ", ".join(f"{address.replace(' ', '%20')}{size}" for address, size in choices if address) or None
