"""A run of prose as its reader sees it, without the markup."""

from collections.abc import Iterable
from functools import cache

from markdown_it.common.utils import normalizeReference

from rfckit.documents.dialect import github_parser
from rfckit.documents.model import Kind
from rfckit.patterns import lazy_pattern

_parser = cache(github_parser)
_MARKDOWN_SIGN = lazy_pattern(r"[\\`*_~\[<&]")
_REST_MARKUP = lazy_pattern(
    r"``(?P<literal>[^`]+)``|(?::(?P<role>[\w:+-]+):)?`(?P<label>[^`<]+)(?:<[^`]*>)?`_{0,2}"
    r"|\*\*?(?P<stressed>[^*]+)\*\*?|\\(?P<escaped>.)"
)
_NAMES_AN_OBJECT = lazy_pattern(r"(?:py:|c:)?(?:any|attr|class|const|data|exc|func|member|meth|mod|obj|type)")


def plain_text(markup: str, kind: Kind, labels: Iterable[str] = ()) -> str:
    """`**Ann** [Lee](x)` gives `Ann Lee`. White space is single spaces, and a `<br>` is a line end.

    `labels` are those that the document defines for links.
    """
    markup = " ".join(markup.split())
    if kind == "rest":
        return _REST_MARKUP.sub(lambda match: role_text(match["role"], match[match.lastgroup or 0].strip()), markup)
    if not _MARKDOWN_SIGN.search(markup):
        return markup
    pieces, links = [], {normalizeReference(label): {"href": "", "title": ""} for label in labels}
    for token in _parser().parseInline(markup, {"references": links})[0].children or ():
        if token.type in ("text", "code_inline"):
            pieces.append(token.content)
        elif token.type == "math":
            pieces.append(f"${token.content}$")
        elif token.type == "html_inline" and token.content.lower().startswith("<br"):
            pieces.append("\n")
    return "".join(pieces).strip()


def role_text(role: str | None, written: str) -> str:
    """What Sphinx shows of a reST role that names an object: `~a.b` gives `b`, and `.b` or `!b` gives `b`."""
    if not _NAMES_AN_OBJECT.fullmatch(role or ""):
        return written
    name = written.lstrip("!.")
    return name[1:].rpartition(".")[2] if name.startswith("~") else name
