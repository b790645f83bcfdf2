"""Quick ways to read the blocks that most Markdown is made of. Whatever is in doubt is left to markdown-it's rules.

Each block is one token, where markdown-it would open it, fill it and close it. That of a table has, as `meta["rows"]`,
the text of the cells by the index of their line.
"""

import re
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import ASCII_TRIM_CHARS, mdTrim
from markdown_it.rules_block import StateBlock, list_block, table

# The start of a line that can open no block but a paragraph or a table.
_PROSE = re.compile(r"[^-+*_=#>`~<\[$0-9]|\*\*[^* \t]|`[^`]|[0-9]++[^.)]|\[[^\[\]\\]*+\]\(")
_HEADING = re.compile(r"(#{1,6}) ++(\S.*(?<![\s#])) *")
_ITEM = re.compile(r"[-*+] +[^-*+ \t]|\d\d?\. ")
_UNDERLINE = re.compile(r"(?:-++|=++)[ \t]*+")
_CLOSING_FENCE = re.compile(r"\n {0,3}`{3,}+[ \t]*+(?![^\n])")


def block_state(text: str, parser: MarkdownIt, environment: dict[str, Any]) -> StateBlock:
    """What `StateBlock` gives for `text`, but without its call for each character of indentation."""
    lines = text.split("\n")
    if not lines[-1].strip(" \t"):
        lines.pop()
    starts = list(accumulate([len(line) + 1 for line in lines], initial=0))
    indents = [len(line) - len(line.lstrip(" \t")) for line in lines]
    columns = [len(line[:n].expandtabs(4)) for line, n in zip(lines, indents, strict=True)] if "\t" in text else indents
    state = StateBlock("", parser, environment, [])
    state.src, state.lineMax = text, len(lines)
    # Each list ends with an entry for the end of the text.
    state.bMarks, state.eMarks = [*starts[:-1], len(text)], [*[start - 1 for start in starts[1:]], len(text)]
    state.tShift, state.sCount, state.bsCount = [*indents, 0], [*columns, 0], [0] * len(starts)
    return state


def usual_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A rule that goes past a dozen others, to the only one that can read a line that starts as most do."""
    text, start, stop = state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line]
    if state.sCount[line] - state.blkIndent >= 4:
        return False  # code
    at_margin = not (state.level or state.sCount[line])
    if text.find("|", start, stop) >= 0:
        return at_margin and table(state, line, end, True) and _table(state, line)
    if _PROSE.match(text, start, stop):
        return _paragraph(state, line)
    if heading := _HEADING.fullmatch(text, start, stop):
        return _add(state, "heading", heading[2], line, line + 1, heading[1])
    if _ITEM.match(text, start, stop):
        return list_block(state, line, end, silent)
    return at_margin and text.startswith("```", start) and _fence(state, line)


def _paragraph(state: StateBlock, first: int) -> bool:
    """False if a line may underline it, which would make it a heading."""
    text, after = state.src, first + 1
    while after < state.lineMax and not state.isEmpty(after):
        start, stop = state.bMarks[after] + state.tShift[after], state.eMarks[after]
        if _UNDERLINE.fullmatch(text, start, stop):
            return False
        if (not _PROSE.match(text, start, stop) or text.find("|", start, stop) >= 0) and _ends_paragraph(state, after):
            break
        after += 1
    if after == first + 1:
        content = text[state.bMarks[first] + state.tShift[first] : state.eMarks[first]]
    else:
        content = state.getLines(first, after, state.blkIndent, False)
    return _add(state, "paragraph", content.strip(ASCII_TRIM_CHARS), first, after)


def _ends_paragraph(state: StateBlock, line: int) -> bool:
    if not 0 <= state.sCount[line] < state.blkIndent + 4:
        return False
    parent, state.parentType = state.parentType, "paragraph"
    ends = list_block(state, line, state.lineMax, True) or any(  # the next item is by far the likeliest
        rule(state, line, state.lineMax, True) for rule in state.md.block.ruler.getRules("paragraph")
    )
    state.parentType = parent
    return ends


def _fence(state: StateBlock, first: int) -> bool:
    """Reads a closed fence of three backticks, which must stand at the margin."""
    text, stop = state.src, state.eMarks[first]
    info = text[state.bMarks[first] + 3 : stop]
    if "`" in info or not (closing := _CLOSING_FENCE.search(text, stop)):
        return False
    content = text[stop + 1 : closing.start() + 1]
    return _add(state, "fence", content, first, first + content.count("\n") + 2, "```", info)


def _table(state: StateBlock, first: int) -> bool:
    """Reads a table at the margin, if it ends at an empty line and each row has all its cells, between bars."""
    rows: dict[int, list[str]] = {}
    after = first
    while after < state.lineMax and not state.isEmpty(after):
        row = state.src[state.bMarks[after] : state.eMarks[after]].rstrip(" ")
        rows[after] = [mdTrim(cell) for cell in row.split("|")[1:-1]]
        if not row[0] == row[-1] == "|" or "\\|" in row or len(rows[after]) != len(rows[first]):
            return False
        after += 1
    del rows[first + 1]  # the dashes
    _add(state, "table", "", first, after)
    state.tokens[-1].meta["rows"] = rows
    return True


def _add(state: StateBlock, kind: str, content: str, first: int, after: int, markup: str = "", info: str = "") -> bool:
    token = state.push(kind, "", 0)
    token.content, token.map, token.markup, token.info, state.line = content, [first, after], markup, info, after
    return True
