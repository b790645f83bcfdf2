"""doc8's complaints about reST, as findings."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rfckit.documents.model import Code
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text, replace_with
from rfckit.rules.registry import Context, rule

if TYPE_CHECKING:
    from rfckit.documents.rest_doc8 import Complaint

_SHORT_UNDERLINE = "Title underline too short."


def _complaints(context: Context) -> list["Complaint"]:
    from rfckit.documents.rest_doc8 import run_doc8  # doc8 is slow to import

    return run_doc8(context.document, context.project.root, context.tree)


def _lines(context: Context, code: str) -> Iterator[tuple[Span, "Complaint"]]:
    source = context.document.source
    return ((source.line_span(each.line), each) for each in context.once(_complaints) if each.code == code)


def _by_doc8(code: str) -> Text:
    return Text(f"doc8 {code}", f"doc8 {code}")


@rule("warning", ("rest",))
def markup_rest_invalid(context: Context) -> Iterator[Problem]:
    """The reST is not valid (doc8's D000).

    The published page shows stray asterisks, or lacks a note, a table or a link. The message is docutils' own.

    ~~~rst bad
    .. note::
    This text is outside the note.
    ~~~

    ~~~rst good
    .. note::
        This text is inside the note.
    ~~~
    """
    for span, complaint in _lines(context, "D000"):
        # Paddle's build replaces a COPY-FROM line before docutils could take `add_` in it for a link.
        if complaint.message != _SHORT_UNDERLINE and not context.document.source[span].lstrip().startswith("COPY-FROM"):
            cause = " ".join(complaint.message.split())
            yield Problem(span, Text(f"not valid reST: {cause}", f"reST 语法有误：{cause}"), evidence=_by_doc8("D000"))


@rule("warning", ("rest",))
def markup_short_underline(context: Context) -> Iterator[Problem]:
    """A title's underline is shorter than the title (doc8's D000).

    Sphinx warns of it, which fails a strict build. A Chinese character is two columns wide.

    ~~~rst bad
    代码示例
    ::::
    ~~~

    ~~~rst good
    代码示例
    ::::::::
    ~~~
    """
    from docutils.utils import column_width

    source = context.document.source
    for span, complaint in _lines(context, "D000"):
        if complaint.message == _SHORT_UNDERLINE:
            underline = source[span].strip()
            title = source[source.line_span(complaint.line - 1)].strip().expandtabs()
            start = span.start + source[span].index(underline)
            place = Span(start, start + len(underline))
            # In a table's cell, the line holds more than the underline.
            fix = replace_with(place, underline[0] * column_width(title)) if len(set(underline)) == 1 else None
            message = Text("the underline is shorter than its title", "标题的下划线比标题短")
            yield Problem(place, message, evidence=_by_doc8("D000"), fix=fix)


@rule("warning", ("rest",))
def markup_long_line(context: Context) -> Iterator[Problem]:
    """A line of prose is longer than doc8's `max-line-length` (D001).

    Chinese lines and mostly Chinese pages are exempt, as are titles, directives, code and lines with a URL.
    Lines are measured only if the project has settings for doc8.

    ~~~ini file doc8.ini
    [doc8]
    max-line-length = 79
    ~~~

    ~~~rst bad
    This sentence goes on and on, well past the seventy-nine characters that doc8 allows.
    ~~~

    ~~~rst good
    This sentence goes on and on,
    well past the seventy-nine characters that doc8 allows.
    ~~~
    """
    for span, _ in _lines(context, "D001"):
        yield Problem(span, Text("the line is too long", "行过长"), evidence=_by_doc8("D001"))


@rule("warning", ("rest",))
def markup_trailing_space(context: Context) -> Iterator[Problem]:
    """A line of text ends in white space (doc8's D002).

    In a session the fix is unsafe, since the space may be part of the output that doctest expects.

    ~~~rst bad
    A space follows.\x20
    And none here.
    ~~~

    ~~~rst good
    No space follows.
    ~~~
    """
    source = context.document.source
    sessions = (block.span for block in context.document.blocks if isinstance(block, Code) and ">>>" in block.body.text)
    in_session = {
        line for start, end in sessions for line in range(source.position(start).line, source.position(end).line + 1)
    }
    for span, complaint in _lines(context, "D002"):
        if text := source[span].rstrip():
            place = Span(span.start + len(text), span.end)
            message = Text("the line ends in white space", "行尾有空白")
            fix = replace_with(place, "", safe=complaint.line not in in_session)
            yield Problem(place, message, evidence=_by_doc8("D002"), fix=fix)


@rule("hint", ("rest",))
def markup_rest_whitespace(context: Context) -> Iterator[Problem]:
    """A blank line is indented (doc8's D002), or a tab indents a line (D003).

    Editors leave these behind. They do not change the page, so they fail no check.

    ~~~rst bad
    .. note::
    \x20\x20\x20
       The line above holds spaces.
    ~~~

    ~~~rst good
    .. note::

       The line above is empty.
    ~~~
    """
    for span, _ in _lines(context, "D002"):
        if context.document.source[span].isspace():
            yield Problem(span, Text("the blank line holds white space", "空行中有空白"), evidence=_by_doc8("D002"))
    for span, _ in _lines(context, "D003"):
        yield Problem(span, Text("the line is indented with a tab", "缩进使用了制表符"), evidence=_by_doc8("D003"))
