"""A page's own HTML as a tree, to compare and write out again. It reads only what the sanitiser has written."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from rfckit.site.markup.slots import TAG

_MAX_DEPTH = 60  # deeper tags are dropped, and their text is kept
_PIECE = re.compile(rf"{TAG.pattern}|[^<]+")
_NAME = re.compile(r"</?([a-zA-Z][^\s/>]*)")
_ATTRIBUTE = re.compile(r'\s([^\s="/>]+)(?:="([^"]*)")?')
_VOID = frozenset({"br", "col", "hr", "img", "input", "source", "wbr"})
_BLOCK = re.compile(
    r"p|div|pre|h[1-6r]|[oud]l|li|d[dt]|table|t(?:head|body|foot|[rdh])|caption|blockquote|details|summary|section"
    r"|fig(?:ure|caption)"
)


@dataclass(eq=False)
class Element:
    name: str = ""  # empty for the root, and for a run of text between blocks
    attributes: dict[str, str] = field(default_factory=dict)  # the values stay escaped, as text does
    children: list["Element | str"] = field(default_factory=list)

    @property
    def is_block(self) -> bool:
        return bool(_BLOCK.fullmatch(self.name))

    @cached_property
    def markup(self) -> str:
        return self.around("".join(each if isinstance(each, str) else each.markup for each in self.children))

    @cached_property
    def blocks(self) -> list["Element"]:
        """Its children as blocks, each run of text between them being one. Empty if it holds only text."""
        blocks: list[Element] = []
        for child in self.children:
            if isinstance(child, Element) and child.is_block:
                blocks.append(child)
            elif blocks and not blocks[-1].name:
                blocks[-1].children.append(child)
            else:
                blocks.append(Element(children=[child]))
        has_blocks = self.name != "pre" and any(block.name for block in blocks)
        return [block for block in blocks if block.markup.strip()] if has_blocks else []

    def start_tag(self, change: str = "") -> str:
        """With `change`, "added" or "removed". A removed link leads nowhere: its target may not be published."""
        dropped = ("href", "src", "srcset") if change == "removed" and self.name != "img" else ()
        attributes = {name: value for name, value in self.attributes.items() if name not in dropped}
        attributes |= {"data-change": change} if change and self.is_block else {}
        written = "".join(f' {name}="{value}"' for name, value in attributes.items())
        return f"<{self.name}{written}>" if self.name else ""

    def around(self, content: str, change: str = "") -> str:
        return self.start_tag(change) + content + (f"</{self.name}>" if self.name and self.name not in _VOID else "")


def parse(markup: str, relink: Callable[[str], str] = str) -> Element:
    """The tree, without ids and permalinks, since one page shows several documents. `relink` rewrites each `href`."""
    open_elements = [Element()]
    for piece in _PIECE.findall(markup):
        parent, tag = open_elements[min(len(open_elements) - 1, _MAX_DEPTH)], _NAME.match(piece)
        if not piece.startswith("<"):
            parent.children.append(piece)
        elif tag and piece.startswith("</"):
            if len(open_elements) > 1:
                open_elements.pop()
        elif tag:
            attributes = {name: value for name, value in _ATTRIBUTE.findall(piece) if name not in ("id", "name")}
            attributes |= {"href": relink(attributes["href"])} if "href" in attributes else {}
            element = Element(tag[1], attributes)
            if len(open_elements) <= _MAX_DEPTH and attributes.get("class") != "headerlink":
                parent.children.append(element)
            if element.name not in _VOID:
                open_elements.append(element)
    return open_elements[0]
