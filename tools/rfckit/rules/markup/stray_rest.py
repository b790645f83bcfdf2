"""The rule on reST in a Markdown file."""

import re
from collections.abc import Iterator

from rfckit.documents.model import Paragraph
from rfckit.findings import Problem, Text
from rfckit.patterns import lazy_pattern
from rfckit.rules.markup.prose import without_code
from rfckit.rules.registry import Context, rule

_SIGN = re.compile(r"::|:`|\.\. _|\^\^\^\^|''''|\"\"\"\"")  # every match of `_REST` has one
_REST = lazy_pattern(
    r"(?<=\n)(?::{4,}|\^{4,}|'{4,}|\"{4,})[ \t]*$"  # under a title
    r"|^[ \t]*\.\. +(?:[\w:-]+::|_[\w.-]+:)"  # a directive or a label
    r"|:(?:py:)?(?:math|ref|attr|class|func|meth|mod|code|doc|obj|data):(?=`)",
    re.MULTILINE,
)


@rule("warning", ("markdown",))
def markup_rest_stray(context: Context) -> Iterator[Problem]:
    """reST stands in a Markdown file.

    Underlines, directives and roles come along with text that is pasted from the API reference, and Markdown shows
    them as they are. Quotations are left alone.

    ~~~markdown bad
    Parameters
    ::::::::::

    The step is :math:`1 / n`.
    ~~~

    ~~~markdown good
    ### Parameters

    The step is $1 / n$.
    ~~~
    """
    for block in context.document.blocks:
        if not isinstance(block, Paragraph) or block.quoted:
            continue
        text = block.inline.text.text
        if _SIGN.search(text) and not text.startswith(":::"):
            match = _REST.search(without_code(block.inline).text)
            if match and not context.proposal.quotes(block.span.start):
                mark = block.inline.text.cut(*match.span()).stripped()
                message = Text(f"`{mark.text}` is reST, not Markdown", f"`{mark.text}` 是 reST 语法，不是 Markdown")
                yield Problem(mark.span, message, mark.text)
