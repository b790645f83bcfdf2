"""Rules on headings and tables that Markdown does not read as such."""

import re
from collections.abc import Iterator

from rfckit.documents.model import Heading, Paragraph, Table
from rfckit.documents.source import Source, Span
from rfckit.findings import Problem, Text, replace_with
from rfckit.patterns import lazy_pattern
from rfckit.rules.markup.prose import without_code
from rfckit.rules.registry import Context, rule

# Not an issue number, a colour, a shebang or a line of C.
_TIGHT_HEADING = lazy_pattern(
    r"^(#{1,6})(?![#!\[]|\d+(?![\d.、])|[0-9a-fA-F]{6}\b|(?:include|define|pragma|if|ifn?def|else|elif|endif|undef)\b)"
    r"(\u3000*)(?=\S)",
    re.MULTILINE,
)
_DASHES = lazy_pattern(r"^(?=[^\n]*[|｜])(?=[^\n]*--)[-|｜:： \t]+$", re.MULTILINE)
_BORDER = lazy_pattern(r"(?<!\\)\|")


@rule("warning", ("markdown",))
def markup_heading_broken(context: Context) -> Iterator[Problem]:
    """A heading lacks the space after `#`, or a sentence has become a heading by accident.

    Without the space the line is plain text, and drops out of the table of contents. A line of `---` right under a
    paragraph makes the whole paragraph a heading.

    ~~~markdown bad
    ##Background
    ~~~

    ~~~markdown good
    ## Background
    ~~~
    """
    source = context.document.source
    for block in context.document.blocks:
        if isinstance(block, Paragraph) and "#" in block.inline.text.text:
            yield from _tight_headings(block)
        elif isinstance(block, Heading) and block.inline.text.text.endswith(("。", ".", "；")):
            underline = source.line_span(source.position(block.span.end).line)
            if underline.start > block.span.start and source[underline].strip("- ") == "":
                message = Text("these dashes make the sentence above a heading", "这行横线使上一句话变成了标题")
                gap = Span(underline.start, underline.start)
                yield Problem(underline, message, fix=replace_with(gap, "\n", safe=False))  # a title may end in a dot


def _tight_headings(paragraph: Paragraph) -> Iterator[Problem]:
    text = without_code(paragraph.inline)
    # In a list, or among lines of code that have no fence, a single `#` opens a number or a comment.
    single_counts = not paragraph.list_depth and not re.search(r"=|\w\(|^import ", text.text, re.MULTILINE)
    for match in _TIGHT_HEADING.finditer(text.text):
        if len(match[1]) > 1 or single_counts:
            gap = text.span_of(*match.span(2))
            message = Text(f"a heading needs a space after `{match[1]}`", f"标题的 `{match[1]}` 后缺少空格")
            span = text.span_of(match.start(), match.end() + 1)
            # A single `#` may open a tag or a comment, and `##ing` is a token, so there only the author can tell.
            safe = bool(match[2]) or (len(match[1]) > 1 and not re.match("[a-z_]", text.text[match.end()]))
            fix = replace_with(Span(span.start, gap.end), f"{match[1]} ", safe=safe)
            yield Problem(span, message, fix=fix)


@rule("error", ("markdown",))
def markup_table_broken(context: Context) -> Iterator[Problem]:
    """A table is shown as plain text, or loses cells.

    The header and the row of dashes need the same number of cells, and a table after a quote or a list needs a blank
    line before it. Cells past the header's last are dropped. A `|` inside a cell, even in code, is written `\\|`.

    ~~~markdown bad
    | Type | Meaning |
    |---|---|
    | `int | None` | An axis, or all of them |
    ~~~

    ~~~markdown good
    | Type | Meaning |
    |---|---|
    | `int \\| None` | An axis, or all of them |
    ~~~
    """
    for block in context.document.blocks:
        if isinstance(block, Table):
            yield from _lost_cells(block, context.document.source)
        elif isinstance(block, Paragraph) and "--" in block.inline.text.text:
            yield from _unread_table(block)


def _lost_cells(table: Table, source: Source) -> Iterator[Problem]:
    width = len(table.rows[0].cells)
    for row in table.rows[1:]:
        if source.text.count("|", *row.span) < width:
            continue
        cells = _cells(source[row.span].lstrip(" \t>"))
        if lost := "|".join(cells[width:]).strip("| \t"):
            start = source.text.rindex(lost, *row.span)
            message = Text(
                "this row has more cells than the header, so its end is not shown",
                "这一行的格子比表头多，多出的内容不会显示",
            )
            if not (lost.startswith("<!--") and lost.endswith("-->")):
                yield Problem(Span(start, start + len(lost)), message)


def _unread_table(paragraph: Paragraph) -> Iterator[Problem]:
    text = without_code(paragraph.inline)
    dashes = _DASHES.search(text.text)
    header = text.text[: dashes.start()].removesuffix("\n").rpartition("\n")[2] if dashes else ""
    if not dashes or not ("|" in header or "｜" in header):
        return
    if "｜" in header + dashes[0] or "：" in dashes[0]:
        cause = Text("it is drawn with full-width characters", "使用了全角符号")
    elif len(_cells(header)) != len(_cells(dashes[0])):
        cause = Text("the header and the dashes differ in their number of cells", "表头与分隔行的格子数不同")
    elif not all("-" in cell for cell in _cells(dashes[0])):
        cause = Text("a cell in the row of dashes is empty", "分隔行中有空格子")
    else:
        cause = Text("it needs a blank line before it", "表格前需要空一行")
    message = Text(f"this table is shown as plain text: {cause.en}", f"表格会显示为普通文字：{cause.zh}")
    yield Problem(text.span_of(*dashes.span()), message)


def _cells(line: str) -> list[str]:
    cells = _BORDER.split(line.strip())
    return cells[not cells[0] : len(cells) - (not cells[-1])]
