"""The rule on reST directives that docutils takes for a comment or for text."""

from collections.abc import Iterator

from rfckit.documents.model import Html, Paragraph
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text, replace_with
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context, rule

_KNOWN = (
    r"(?:py:)?(?:function|class|method|module|currentmodule|attribute|data|exception)|auto(?:function|class|module)"
    r"|note|warning|tip|hint|important|caution|danger|attention|seealso|admonition|version(?:added|changed)|deprecated"
    r"|code-block|code|sourcecode|doctest|testcode|testoutput|testsetup|literalinclude|image|figure|math|toctree"
)
_DIRECTIVE = lazy_pattern(rf"[ \t]*(\.\. *({_KNOWN}) ?[:：]{{1,2}}(?![:：]) *)(.?)")


@rule("warning", ("rest",))
def markup_directive_broken(context: Context) -> Iterator[Problem]:
    """A directive lacks a colon or a space, so it is a comment or plain text.

    docutils says nothing, and the note, the signature or the example is missing from the page.

    ~~~rst bad
    .. versionadded::2.0

    .. note: Gradients are not supported.
    ~~~

    ~~~rst good
    .. versionadded:: 2.0

    .. note:: Gradients are not supported.

    .. A comment: it is not shown.
    ~~~
    """
    source = context.document.source
    for block in context.document.blocks:
        match = _DIRECTIVE.match(source.text, *block.span) if isinstance(block, Html | Paragraph) else None
        if not match:
            continue
        span, meant = Span(*match.span(1)), f".. {match[2]}::" + (" " if match[3] else "")
        if not match[1].startswith(meant):  # else it is a directive whose first line opens a paragraph
            fate = Text("a comment", "注释") if isinstance(block, Html) else Text("plain text", "普通文字")
            message = Text(f"this is {fate.en}, not a `{match[2]}` directive", f"这是{fate.zh}，不是 `{match[2]}` 指令")
            # The fix is unsafe, since a directive is sometimes made a comment on purpose.
            yield Problem(span, message, match[1], meant, fix=replace_with(span, meant, safe=False))
