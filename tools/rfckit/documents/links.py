"""A document's local links, and the files that they lead to on GitHub."""

import html
import os
import re
from collections.abc import Iterator
from pathlib import Path

from rfckit.documents.model import Directive, Document, Html, Link, inlines_of
from rfckit.documents.source import Span, absolute_path
from rfckit.documents.tree import Tree
from rfckit.patterns import lazy_pattern

_ELSEWHERE = lazy_pattern(r"(?!(?i:file):)[A-Za-z][A-Za-z\d+.-]+:|//")  # one letter is a Windows drive
# Windows drops the dots and spaces that end a name, and has its devices in every folder.
_WINDOWS_ONLY = r"(?i)[^./][. ]+(?:/|$)|(?:^|/)(?:nul|con|aux|prn)$"
_TAG = lazy_pattern(
    r"<!--.*?(?:-->|\Z)|<(img|a)\s(?:[^<>]*?\s)?(?:src|href)\s*=\s*(\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+)", re.S | re.I
)
_REST_TARGET = lazy_pattern(r"^ *(?:\.\. _[^:\n]+:|__) +(\S*[^\s_]) *$", re.MULTILINE)  # `.. _name: address`
_REST_IMAGE = lazy_pattern(r"(?:image|figure):: +(\S+)")
# In reST, an address without a suffix, or with `.html`, is meant for the pages that Sphinx builds.
_REST_FILE = lazy_pattern(r"[^#?]*\.(?!html?\b)[A-Za-z]\w{0,4}")


def local_links(document: Document) -> Iterator[Link]:
    """Every link and image whose address is not on the web, those written as HTML too."""
    links = _markdown_links(document) if document.kind == "markdown" else _rest_links(document)
    return (link for link in links if not _ELSEWHERE.match(link.target))


def _markdown_links(document: Document) -> Iterator[Link]:
    for block in document.blocks:
        markup = [block.body] if isinstance(block, Html) else []
        for inline in inlines_of(block):
            markup += inline.html
            yield from inline.links
        for piece in markup:
            for tag in _TAG.finditer(piece.text):
                if tag[1]:
                    target = html.unescape(tag[2].strip("\"' "))
                    yield Link(piece.span_of(*tag.span(2)), target, tag[1].lower() == "img")


def _rest_links(document: Document) -> Iterator[Link]:
    yield from (link for inline in document.inlines for link in inline.links if _REST_FILE.fullmatch(link.target))
    for target in _REST_TARGET.finditer(document.source.text):
        is_file = _REST_FILE.fullmatch(target[1]) and "@" not in target[1] and not _ELSEWHERE.match(target[1])
        if is_file and not any(block.span.holds(target.start(1)) for block in document.blocks):
            yield Link(Span(*target.span(1)), target[1], image=False)
    for block in document.blocks:
        if isinstance(block, Directive) and block.name in ("image", "figure"):
            image = _REST_IMAGE.search(document.source.text, *block.span)
            if image and "*" not in image[1]:  # Sphinx fills in `plot.*`
                yield Link(Span(*image.span(1)), image[1], image=True)


def linked_file(address: str, origin: Path, tree: Tree) -> Path | None:
    """The file or folder that the decoded `address` names in the file `origin`, or None.

    Letter case counts and `\\` separates nothing, whatever this machine's disk does.
    """
    if "\0" in address or "\\" in address or ":" in address.partition("/")[0]:
        return None
    for base in _bases(address, origin):
        path = Path(os.path.normpath(base / address.lstrip("/")))
        other_case = Path(os.path.normpath(base / address.lstrip("/").swapcase()))
        if tree.exists(path):
            ignores_case = address != address.swapcase() and tree.exists(other_case)
            spellings = (address,) if re.search(_WINDOWS_ONLY, address) else (address, None)
            return None if ignores_case and _spelt(address, base, tree) not in spellings else path
    return None


def respelt(address: str, origin: Path, tree: Tree) -> str | None:
    """The address of the file that Windows would find for a dead `address`, if there is one."""
    slashed = address.replace("\\", "/")
    spellings = (_spelt(slashed, base, tree) for base in _bases(slashed, origin))
    return next((each for each in spellings if each and each != address), None)


def _bases(address: str, origin: Path) -> tuple[Path, ...]:
    """An address that starts with `/` starts at the repository's root, which may be any folder above the document."""
    folders = absolute_path(origin).parents
    return tuple(folders[:-1]) if address.startswith("/") else (folders[0],)


def _spelt(address: str, folder: Path, tree: Tree) -> str | None:
    """`address` with each name in the letter case that its folder has it in. None if one is in no case there."""
    parts = address.split("/")
    for index, part in enumerate(parts):
        if part not in ("", ".", ".."):
            alike = [each for name in tree.names_in(folder) if (each := name.rstrip("/")).lower() == part.lower()]
            if not alike:
                return None
            parts[index] = part if part in alike else alike[0]
        folder = folder.parent if part == ".." else folder / parts[index]
    return "/".join(parts)
