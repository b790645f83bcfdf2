"""Turns the prose of an RFC into reST, the markup of Paddle's pages and docstrings."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from textwrap import indent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from rfckit.documents.dialect import github_parser

IDEOGRAPH = re.compile("[\u4e00-\u9fff]")
_SPECIAL = re.compile(r"[\\*`|]|_(?![A-Za-z0-9_])")  # an underscore that ends a word makes it a link
_BLOCK_MARKER = re.compile(r"\A(?=[-+•:]|\.\.|>>>|\(?(?:\d+|[A-Za-z#])[.)] )")
_LINE_BREAK = re.compile(r"(?<=[^\x00-\x7f])\s*\n\s*(?=[^\x00-\x7f])|(?<=[，。；：、])\s*\n\s*")


def paragraph_as_rest(markdown: str) -> str:
    """One line that shows the same text. A link to a file beside the RFC loses its address, which would be dead."""
    (inline,) = SyntaxTreeNode(_parser().parseInline(on_one_line(markdown))).children
    text, after_markup = "", False
    for piece, is_markup in _pieces(inline):
        # reST sees markup only between spaces or punctuation, which Chinese text does not have.
        if (is_markup and text and not _separates(text[-1], "Ps Pi")) or (
            after_markup and not _separates(piece[0], "Pe Pf")
        ):
            text += " "
        text, after_markup = text + piece, is_markup
    return re.sub("::$", r":\\:", _BLOCK_MARKER.sub(r"\\", text.strip()))


def formula_as_rest(tex: str) -> str:
    lines = [line.rstrip() for line in tex.strip().split("\n") if line.strip()]
    return ".. math::\n\n" + indent("\n".join(lines), "    ")


def on_one_line(text: str) -> str:
    """A line break becomes a space, except within Chinese text."""
    return " ".join(_LINE_BREAK.sub("", text).split())


@cache
def _parser() -> MarkdownIt:
    return github_parser()


def _pieces(node: SyntaxTreeNode) -> Iterator[tuple[str, bool]]:
    """Each run of reST, and whether it is markup. reST cannot nest markup, so the outer one gives way."""
    for child in node.children:
        inner = list(_pieces(child))
        is_plain = len(inner) == 1 and not inner[0][1] and inner[0][0].strip()
        if child.type in ("code_inline", "math") and ("``" if child.type != "math" else "`") in child.content:
            yield _SPECIAL.sub(r"\\\g<0>", child.content), False  # as markup it would end too early
        elif child.type == "code_inline" and child.content.strip():
            yield f"``{child.content.strip()}``", True
        elif child.type == "math":
            yield f":math:`{child.content.strip()}`", True
        elif child.type in ("strong", "em") and is_plain:
            stars = "**" if child.type == "strong" else "*"
            yield f"{stars}{inner[0][0].strip()}{stars}", True
        elif child.type == "link" and is_plain and re.match("https?://", address := str(child.attrs["href"])):
            label = inner[0][0].strip().replace("<", r"\<")
            yield f"`{label} <{address}>`__", True
        elif child.type == "text" and child.content:
            yield _SPECIAL.sub(r"\\\g<0>", child.content), False
        elif child.type != "s":  # struck out
            yield from inner


def _separates(character: str, brackets: str) -> bool:
    """Whether inline markup may stand beside `character`; `brackets` are the Unicode categories on that side."""
    category = unicodedata.category(character)
    if character.isascii():
        return character in (" -:/'\"<([{" if brackets == "Ps Pi" else " -.,:;!?/'\")]}>")
    return category in ("Pd", "Po", *brackets.split())
