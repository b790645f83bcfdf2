"""Finds the code spans and links in a run of reST prose, whose nodes docutils gives no place."""

import re
from urllib.parse import quote

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Inline, Link

_MARKUP = re.compile(
    r"``(?P<literal>.+?)``(?!`)|(?<![\w:]):math:`(?P<formula>[^`]+)`"
    r"|`[^`<]*<(?P<target>[^`<>]+)>`__?|`[^`]+`_"
    r"|(?<![\w:]):(?:ref|doc|term|pep|rfc):`[^`]+`|`[~!]?(?P<named>[^`]+)`",
    re.DOTALL,
)


def read_rest_inline(text: Excerpt) -> Inline:
    """Text in single backticks counts as code, with or without a role such as `:func:`, as it does in most projects."""
    code_spans, links, formulas = [], [], []
    for match in _MARKUP.finditer(text.text) if "`" in text.text else ():
        if match.lastgroup in ("literal", "named"):
            code_spans.append(text.cut(*match.span(match.lastgroup)))
        elif match.lastgroup == "formula":
            formulas.append(text.cut(*match.span()))
        elif match.lastgroup == "target" and not match["target"].endswith("_"):  # that names another link
            address = quote("".join(match["target"].split()), safe="%/:?#&=@+,;~")
            links.append(Link(text.span_of(*match.span()), address, image=False))
    return Inline(text, tuple(code_spans), tuple(links), formulas=tuple(formulas))
