"""Rules on what is left of the template, or left to write."""

import re
from collections.abc import Iterator

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text
from rfckit.profiles.templates import GAP, without_spaces
from rfckit.rules.markup.prose import without_code
from rfckit.rules.registry import Context, rule

# A mark that opens a line, a cell or a value. In mid-sentence it is being talked about.
_TODO = (
    r"(?:^|(?<=[:：(（\[【]))[ *]*"
    r"(?P<mark><template.todo>(?![A-Za-z_]|<template.after-todo>)|<template.todo-alone>(?=[ *.。)）\]】]*$))"
)


@rule("warning")
def template_text_left(context: Context) -> Iterator[Problem]:
    """An instruction or a placeholder of the template is still there.

    It reads as the author's own words, and often means that the part was never written.

    ~~~markdown bad 20260301_lazy_imports.md
    # Faster start-up

    | Task name | xxx |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2026-03-01 |
    | Version | V1.0 |
    ~~~

    ~~~markdown good 20260301_lazy_imports.md
    # Faster start-up

    | Task name | Lazy imports |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2026-03-01 |
    | Version | V1.0 |
    ~~~
    """
    fit = context.analysis.template
    if fit is None:
        return
    metadata, leftovers = context.proposal.metadata, fit.kit.leftovers
    title = [metadata.title.inline.text] if metadata.title else []
    for value in (*title, *(row.value for row in metadata.rows if row.field)):
        if leftovers.is_placeholder(value.text) and not leftovers.instructions_in(value.text):
            message = Text(f"`{value.text}` is the template's placeholder", f"`{value.text}` 是模板中的占位文字")
            yield Problem(value.span, message, value.text)
    inlines = context.document.inlines
    present = leftovers.instructions_in("\n".join(inline.text.text for inline in inlines))
    for inline in inlines if present else ():
        text = without_spaces(inline.text.text)
        for line in without_code(inline).lines() if any(phrase in text for phrase in present) else ():
            if leftovers.instructions_in(line.text):
                yield Problem(line.span, Text("this is the template's instruction", "这是模板中的填写说明"))


@rule("warning")
def template_todo(context: Context) -> Iterator[Problem]:
    """A part is marked as still to be written.

    `TODO`, `TBD`, `FIXME` and 待补充 count where they open a line, a cell or a value. Code is not read.
    `rfckit new` marks in this way what it leaves to the author.

    ~~~markdown bad 20260301_lazy_imports.md
    | Task name | Lazy imports |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2026-03-01 |
    | Version | V1.0 |

    TODO: measure the gain.
    ~~~

    ~~~markdown good 20260301_lazy_imports.md
    | Task name | Lazy imports |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2026-03-01 |
    | Version | V1.0 |

    This removes an old TODO from the loader.
    ~~~
    """
    vocabulary = context.vocabulary
    # One pattern for both entries would take several times as long to look for.
    marks = [vocabulary.regex(entry) for entry in ("<template.todo>", "<template.todo-alone>")]
    if context.analysis.template is None:
        return
    marks = [mark for mark in marks if mark.search(context.document.source.text)]
    for inline in context.document.inlines if marks else ():
        if any(each.search(inline.text.text) for each in marks):
            for mark in vocabulary.regex(_TODO, re.MULTILINE).finditer(without_code(inline).text):
                span = inline.text.span_of(*mark.span("mark"))
                yield Problem(span, Text("this part is still to be written", "此处尚未写完"), mark["mark"])


@rule("warning", genres=("api_page", "docstrings"))
def template_gap(context: Context) -> Iterator[Problem]:
    """A reference page or a Python file has a gap that rfckit left for its author.

    `rfckit new` marks with `TODO(rfckit)` what a stub's docstring should say. `rfckit export` marks so each text that
    neither the RFC nor its reference implementation has in the language that is needed.

    ~~~rst bad
    .. py:function:: paddle.device_count_of()

    TODO(rfckit): 说明 device_count_of 的功能。
    ~~~

    ~~~rst good
    .. py:function:: paddle.device_count_of()

    返回设备的个数。
    ~~~
    """
    for mark in re.finditer(re.escape(GAP), context.document.source.text):
        yield Problem(Span(*mark.span()), Text("this text is still to be written", "此处的文字尚未填写"), GAP)


def is_unwritten(value: Excerpt, context: Context) -> bool:
    """Whether one of these two rules reports a cell, so that no other has to."""
    text, fit = value.text, context.analysis.template
    if fit and (fit.kit.leftovers.is_placeholder(text) or fit.kit.leftovers.instructions_in(text)):
        return True
    return bool(context.vocabulary.regex(_TODO, re.MULTILINE).search(text))
