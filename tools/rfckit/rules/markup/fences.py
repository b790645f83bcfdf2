"""Rules on fences and code spans that do not end where their author meant."""

import re
from collections.abc import Iterator

from rfckit.analysis.code.blocks import holds_opening_fence
from rfckit.documents.model import Code
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context, rule

_NOT_BLANK = re.compile(r"\S")
_FENCE_FIRST = lazy_pattern(r"[ \t]*(`{3,}|~{3,}) ?[\w+#-]*[ \t]*(?:\n|$)")


@rule("error", ("markdown",))
def markup_fence_unclosed(context: Context) -> Iterator[Problem]:
    """A code fence is not closed.

    The text after it, up to the next fence or the end of the file, is shown as code. In a list or a quote, every
    line of the code needs the fence's own indentation.

    ~~~markdown bad
    ```python
    x = 1

    Then:

    ```python
    y = 2
    ```
    ~~~

    ~~~markdown good
    ```python
    x = 1
    ```

    Then:

    ```python
    y = 2
    ```
    ~~~
    """
    for block in context.document.blocks:
        if not isinstance(block, Code) or not block.fence:
            continue
        if not block.closed and _NOT_BLANK.search(context.document.source.text, block.span.end):
            message = Text("a line that is indented less cuts this fence short", "缩进更少的一行提前结束了这个代码块")
            yield Problem(_opening(block, context), message)
        elif not block.closed:
            yield Problem(_opening(block, context), Text("this fence is never closed", "代码块没有闭合"))
        elif holds_opening_fence(block):
            message = Text("this fence is not closed before the next one opens", "代码块在下一个代码块开始前没有闭合")
            yield Problem(_opening(block, context), message)


def _opening(block: Code, context: Context) -> Span:
    source = context.document.source
    line = source.line_span(source.position(block.span.start).line)
    return Span(source.text.index(block.fence, line.start), line.end)


@rule("error", ("markdown",))
def markup_fence_indented(context: Context) -> Iterator[Problem]:
    """A fence is indented so far that it is no fence.

    Four spaces more than the text around it make it part of an indented block. Its backticks are shown, and its code
    is neither highlighted nor run.

    ~~~markdown bad
    - First:

          ```python
          x = 1
          ```
    ~~~

    ~~~markdown good
    - First:

      ```python
      x = 1
      ```
    ~~~
    """
    for block in context.document.blocks:
        if isinstance(block, Code) and not block.fence and (fence := _FENCE_FIRST.match(block.body.text)):
            message = Text("this fence is indented too far, so it is shown as text", "代码块标记缩进过多，会被原样显示")
            yield Problem(block.body.span_of(*fence.span(1)), message)


@rule("warning", ("markdown",))
def markup_code_span_unclosed(context: Context) -> Iterator[Problem]:
    """A backtick opens a code span that nothing closes.

    The backtick is shown. Where the paragraph has several spans, an earlier one may be at fault, and then code and
    prose have changed places.

    ~~~markdown bad
    Add `linalg.solve to the package.
    ~~~

    ~~~markdown good
    Add `linalg.solve` to the package.
    ~~~
    """
    for inline in context.document.inlines:
        if inline.stray_backticks:
            yield Problem(inline.stray_backticks[0], Text("this backtick has no partner", "反引号没有配对"))
