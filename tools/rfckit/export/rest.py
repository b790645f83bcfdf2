"""Turns the prose of an RFC into reST, the markup of Paddle's pages and docstrings."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from textwrap import dedent, fill, indent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from rfckit.documents.dialect import github_parser
from rfckit.documents.model import Document
from rfckit.profiles.templates import GAP

IDEOGRAPH = re.compile("[\u4e00-\u9fff]")
_SPECIAL = re.compile(r"[\\*`|]|_(?![A-Za-z0-9_])")  # an underscore that ends a word makes it a link
_BLOCK_MARKER = re.compile(r"\A(?=[-+•]|:(?!\w+:`)|\.\.|>>>|\(?(?:\d+|[A-Za-z#])[.)] )")
_LINE_BREAK = re.compile(r"(?<=[^\x00-\x7f])\s*\n\s*(?=[^\x00-\x7f])|(?<=[，。；：、])\s*\n\s*")
_FOOTNOTE = re.compile(r"^ {0,3}(\[\^[^\]\s]+\]):[ \t]*(.*(?:\n+ {4}.*)*)", re.MULTILINE)
_TAG = re.compile(r"<!--.*?-->|</?(?:a|b|br|center|code|div|em|font|i|p|span|strong|sub|sup|u)\b[^<>]*>", re.DOTALL)
_NO_PROSE = re.compile(r"\s|[-*+] |\d+\. |#\. |\.\. |>>>|[:|+=]")  # how a line starts that must stay a line
_VERBATIM = re.compile(r"( *)\.\. (?:math|code-block|list-table)::.*|( *)(?!\.\. )[^\s:].*::|( *)>>>.*")
_BULLET = re.compile(r" *(?:[-*+] |\d+\. |#\. )?")
_UNSPACED = re.compile(
    r"``.*?``|:math:`.*?`|<http\S*>|((?<=[\u4e00-\u9fff])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[\u4e00-\u9fff]))"
)


class Converter:
    """For pieces of one document, which may use its footnotes and the links that it defines."""

    def __init__(self, document: Document) -> None:
        self._is_rest, self._notes = document.kind == "rest", dict(_FOOTNOTE.findall(document.source.text))
        self._defined: dict[str, object] = {}
        _parser().parse("" if self._is_rest else document.source.text, self._defined)

    def __call__(self, text: str) -> str:
        return "\n\n".join(self.blocks(text))

    def blocks(self, text: str) -> list[str]:
        """Each paragraph, on one line, and each list, formula or table. A footnote goes into brackets."""
        if self._is_rest:
            return [unwrapped(part) for part in re.split(r"\n\n+(?=\S)", dedent(text).strip("\n")) if part]
        text = _FOOTNOTE.sub("", dedent(text))
        for mark, note in self._notes.items():
            text = text.replace(mark, f" ({on_one_line(note)})")
        tokens = _parser().parse(f"\n{text}", {"references": self._defined.get("references", {})})
        return list(filter(None, map(_block, SyntaxTreeNode(tokens).children)))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "inline":
            return _paragraph(node)
        case "math_block":
            return _formula(node.content)
        case "fence" | "code_block" | "html_block":
            return _literal(node)
        case "table":
            rows = [[_block(cell) for cell in row.children] for part in node.children for row in part.children]
            listed = "\n".join("* - " + "\n  - ".join(row) for row in rows)
            return f".. list-table::\n    :header-rows: 1\n\n{indent(listed, '    ')}"
    inner = list(filter(None, map(_block, node.children)))
    if node.type.endswith("_list"):
        bullet, between = (
            "- " if node.type == "bullet_list" else "#. ",
            "\n" * (1 + any("\n" in item for item in inner)),
        )
        return between.join(hanging(bullet, item, " " * len(bullet)) for item in inner)
    if node.type in ("blockquote", "alert"):
        kind = inner.pop(0).lower() if node.type == "alert" else "note"
        return f".. {kind}::\n\n" + indent("\n\n".join(inner), "    ") if inner else ""
    return f".. rubric:: {inner[0]}" if node.type == "heading" and inner else "\n\n".join(inner)


def _literal(node: SyntaxTreeNode) -> str:
    language, text = next(iter(node.info.split()), "text"), node.content.strip("\n")
    if node.type == "html_block":  # Paddle's pages allow no HTML
        text = on_one_line(_TAG.sub(" ", text))
        return f"{GAP}: " * ("<" in text) + _BLOCK_MARKER.sub(r"\\", _escaped(text)) if text else ""
    if language == "math" or not text:
        return text and _formula(text)
    # Paddle's checker runs every Python block, and these are sketches.
    return f".. code-block:: {'text' if language.startswith('py') else language}\n\n{indent(text, '    ')}"


def _paragraph(inline: SyntaxTreeNode) -> str:
    """One line that shows the same text. A link to a file beside the RFC loses its address, which would be dead."""
    if [(child.type, child.info) for child in inline.children] == [("math", "display")]:
        return _formula(inline.children[0].content)
    text, after_markup = "", False
    for piece, is_markup in _pieces(inline):
        # reST sees markup only between spaces or punctuation, which Chinese text does not have.
        if (is_markup and text and not _separates(text[-1], "Ps Pi")) or (
            after_markup and not _separates(piece[0], "Pe Pf")
        ):
            text += " "
        text, after_markup = text + piece, is_markup
    text = re.sub(r"(:(?:ref|math|attr|class|func):)``([^`]+)``", r"\1`\2`", text)  # pasted from a page
    return re.sub("::$", r":\\:", _BLOCK_MARKER.sub(r"\\", on_one_line(text)))


def _formula(tex: str) -> str:
    lines = [line.rstrip() for line in tex.strip().split("\n") if line.strip()]
    return ".. math::\n\n" + indent("\n".join(lines), "    ")


def on_one_line(text: str) -> str:
    """A line break becomes a space, except within Chinese text."""
    return " ".join(_LINE_BREAK.sub("", text).split())


def unwrapped(text: str) -> str:
    """With each plain paragraph on one line. Lists, directives and indented lines stay as they are."""
    parts = re.split(r"\n\s*\n", text.strip("\n").rstrip())
    return "\n\n".join(part if any(map(_NO_PROSE.match, part.split("\n"))) else on_one_line(part) for part in parts)


def hanging(head: str, text: str, margin: str) -> str:
    """`text` after `head`, with its later lines indented. A list or a directive starts on a line of its own."""
    if head.strip() not in ("-", "#.") and _NO_PROSE.match(text):
        return f"{head.rstrip()}\n\n{indent(text, margin)}"
    return head + indent(text, margin).lstrip()


def wrapped(text: str, width: int) -> str:
    """No line but the first of a paragraph starts with `>>>`, which a checker of examples would run."""

    def wrap(line: str) -> str:
        bullet, glued = _BULLET.match(line), line.replace(" >>>", "\0>>>")
        margin = " " * (bullet.end() if bullet else 0)
        lines = fill(glued, width, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False)
        return lines.replace("\0", " ")

    return "\n".join(wrap(line) if is_prose else line for line, is_prose in _lines(text))


def spaced(text: str) -> str:
    """With a space between Chinese and Latin words, as Paddle's pages must have."""
    return "\n".join(
        _UNSPACED.sub(lambda found: found[0] or " ", line) if is_prose else line for line, is_prose in _lines(text)
    )


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is prose, as opposed to a formula or code."""
    margin = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip())
        margin = None if margin is not None and line.strip() and depth <= margin else margin
        if margin is None and _VERBATIM.fullmatch(line):
            margin = depth
        yield line, margin is None and not line.lstrip().startswith(("+-", "|", "==", ".. "))


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


@cache
def _parser() -> MarkdownIt:
    return github_parser()


def _pieces(node: SyntaxTreeNode) -> Iterator[tuple[str, bool]]:
    """Each run of reST, and whether it is markup. reST cannot nest markup, so the outer one gives way."""
    for child in node.children:
        inner = list(_pieces(child))
        is_plain = len(inner) == 1 and not inner[0][1] and inner[0][0].strip()
        if child.type in ("code_inline", "math") and ("``" if child.type != "math" else "`") in child.content:
            yield _escaped(child.content), False  # as markup it would end too early
        elif child.type == "code_inline" and child.content.strip():
            yield f"``{child.content.strip()}``", True
        elif child.type == "math":
            yield f":math:`{on_one_line(child.content)}`", True
        elif child.type in ("strong", "em") and _is_product(child):
            yield from [(_escaped(child.markup), False), *inner, (_escaped(child.markup), False)]
        elif child.type in ("strong", "em") and is_plain:
            stars = "**" if child.type == "strong" else "*"
            yield f"{stars}{inner[0][0].strip()}{stars}", True
        elif child.type == "link" and is_plain and re.match("https?://", address := str(child.attrs["href"])):
            label = inner[0][0].strip().replace("<", r"\<")
            yield f"`{label} <{address}>`__", True
        elif child.type in ("text", "softbreak", "hardbreak", "html_inline"):
            text = (
                _TAG.sub("", child.content)
                if child.type == "html_inline"
                else child.content or "\n" * ("break" in child.type)
            )
            yield from [(_escaped(text), False)] if text else []
        elif child.type in ("image", "s"):  # reST has neither within a line
            what = f"the picture {_escaped(str(child.attrs['src']))}" if child.type == "image" else "struck out"
            yield from [(f"({GAP}: {what}: ", False), *inner, (")", False)]
        else:
            yield from inner


def _is_product(emphasis: SyntaxTreeNode) -> bool:
    """Markdown takes the stars of `a*b + c*d` for emphasis."""
    before, after = (node.content if node else "" for node in (emphasis.previous_sibling, emphasis.next_sibling))
    return bool(re.fullmatch(r"[\w)][\w(]", before[-1:] + after[:1], re.ASCII))


def _separates(character: str, brackets: str) -> bool:
    """Whether inline markup may stand beside `character`; `brackets` are the Unicode categories on that side."""
    category = unicodedata.category(character)
    if character.isascii():
        return character in (" \n-:/'\"<([{" if brackets == "Ps Pi" else " \n-.,:;!?/'\")]}>")
    return category in ("Pd", "Po", *brackets.split())
