"""Whether a pull request says anything about itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rfckit.documents.model import Document, Heading, Html
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context, rule

_COMMENT = lazy_pattern(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NOT_A_WORD = re.compile(r"[\W_]+")


@dataclass(frozen=True, eq=False)
class DescriptionContext(Context):
    templates: tuple[Document, ...]  # the repository's pull request templates


@rule("warning", kinds=())
def pr_description_empty(context: Context) -> Iterator[Problem]:
    """A pull request has no description.

    Reviewers have to work out from the diff what is proposed and why. White space and punctuation are no description.

    ~~~markdown bad
    ...
    ~~~

    ~~~markdown good
    Proposes `nanvar`, as NumPy has it.
    ~~~
    """
    if not _NOT_A_WORD.sub("", context.document.source.text):
        yield Problem(
            Span(0, 0),
            Text(
                "the pull request has no description; say what it changes and why",
                "Pull Request 没有描述；请说明修改的内容和原因",
            ),
        )


@rule("warning", kinds=())
def pr_description_unfilled(context: Context) -> Iterator[Problem]:
    """A pull request's description is only the unfilled template.

    Every line that a reader would see is a line of one of the repository's pull request templates, or the description
    is nothing but comments and a skeleton of headings, as when the template belongs to the organisation.

    ~~~markdown bad
    ### Description
    <!-- Say what this changes. -->
    ~~~

    ~~~markdown good
    ### Description
    <!-- Say what this changes. -->
    Proposes `nanvar`, as NumPy has it.
    ~~~
    """
    document = context.document
    templates = context.templates if isinstance(context, DescriptionContext) else ()
    own_lines = _visible_lines(document).difference(*map(_visible_lines, templates))
    if _NOT_A_WORD.sub("", document.source.text) and (not own_lines or _is_skeleton(document)):
        yield Problem(
            document.source.line_span(1),
            Text(
                "the pull request's description is only the unfilled template; say what it changes and why",
                "Pull Request 的描述只有未填写的模板；请说明修改的内容和原因",
            ),
        )


def _visible_lines(document: Document) -> set[str]:
    """The words of each line outside comments. White space and markers are left out, as an editor may change them."""
    return {_NOT_A_WORD.sub("", line) for line in _COMMENT.sub("", document.source.text).split("\n")} - {""}


def _is_skeleton(document: Document) -> bool:
    """Whether there are only headings and comments, and more than one: a lone heading may be a real description."""
    return len(document.blocks) > 1 and all(
        isinstance(block, Heading) or (isinstance(block, Html) and not _COMMENT.sub("", block.body.text).strip())
        for block in document.blocks
    )
