"""Rules on what is left of the template, or left to write."""

import re
from collections.abc import Iterator
from functools import cache

from rfckit.documents.excerpt import Excerpt
from rfckit.findings import Problem, Text
from rfckit.profiles.templates import Leftovers
from rfckit.rules.markup.prose import without_code
from rfckit.rules.registry import Context, rule
from rfckit.rules.template.fit import template_fit

# A mark that opens a line, a cell or a value. In mid-sentence it is being talked about.
_TODO = re.compile(
    r"(?:^|(?<=[:：(（\[【]))[ *]*(?P<mark>(?:TODO|TBD|FIXME)(?![A-Za-z_]| ?[Ll]ist| comment)"
    r"|(?:[Tt]odo|待补充|待填写|待完善|待定)(?=[ *.。)）\]】]*$))",
    re.MULTILINE,
)
_TODO_WORDS = ("TODO", "TBD", "FIXME", "odo", "待补充", "待填写", "待完善", "待定")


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
    fit = template_fit(context)
    if fit is None:
        return
    metadata, leftovers = context.proposal.metadata, fit.kit.leftovers
    title = [metadata.title.inline.text] if metadata.title else []
    for value in (*title, *(row.value for row in metadata.rows if row.field)):
        if _is_placeholder(value.text, leftovers) and not _instructions_in(value.text, leftovers):
            message = Text(f"`{value.text}` is the template's placeholder", f"`{value.text}` 是模板中的占位文字")
            yield Problem(value.span, message, value.text)
    inlines = context.document.inlines
    present = _instructions_in("\n".join(inline.text.text for inline in inlines), leftovers)
    for inline in inlines if present else ():
        text = _squeezed(inline.text.text)
        for line in without_code(inline).lines() if any(phrase in text for phrase in present) else ():
            if _instructions_in(line.text, leftovers):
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
    present = [word for word in _TODO_WORDS if word in context.document.source.text]
    if not present or template_fit(context) is None:
        return
    for inline in context.document.inlines:
        if any(word in inline.text.text for word in present):
            for mark in _TODO.finditer(without_code(inline).text):
                span = inline.text.span_of(*mark.span("mark"))
                yield Problem(span, Text("this part is still to be written", "此处尚未写完"), mark["mark"])


def is_unwritten(value: Excerpt, leftovers: Leftovers) -> bool:
    """Whether one of these rules reports a cell, so that no other has to."""
    text = value.text
    return _is_placeholder(text, leftovers) or bool(_instructions_in(text, leftovers) or _TODO.search(text))


def _is_placeholder(text: str, leftovers: Leftovers) -> bool:
    return _squeezed(text) in _all_squeezed(leftovers.placeholders)


def _instructions_in(text: str, leftovers: Leftovers) -> list[str]:
    text = _squeezed(text)
    return [phrase for phrase in _all_squeezed(leftovers.instructions) if phrase in text]


def _squeezed(text: str) -> str:
    """Formatters put spaces between Chinese and Latin letters."""
    return text.replace(" ", "")


@cache
def _all_squeezed(texts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(_squeezed, texts))
