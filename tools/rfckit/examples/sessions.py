"""Splits the rows of a session into statements and their output, so that no row is left out."""

import re
import tokenize
from collections.abc import Iterator
from typing import NamedTuple

from rfckit.analysis.code.traits import PROMPT

_TYPED = re.compile(r"[ \t]*(>>>|\.\.\.)(?:[ \t]|$)")
_COMPOUND = re.compile(r"(?:async|class|def|for|if|try|while|with)\b|@")
_CLAUSE = re.compile(r"(?:elif|else|except|finally)\b")


class TypedStatement(NamedTuple):
    """Rows are counted from 0."""

    row: int
    code: str  # without prompts; perhaps only a comment
    below: range  # the rows from its end to the next prompt


class _Line(NamedTuple):
    """A logical line of Python, which brackets or a string may spread over several rows."""

    row: int
    codes: list[str]
    at_prompt: bool  # it starts with `>>>` and not with `...`

    @property
    def is_comment(self) -> bool:
        return self.codes[0].lstrip()[:1] in ("", "#")


def read_statements(rows: list[str]) -> Iterator[TypedStatement]:
    """From the first prompt on. As in Paddle's docstrings, a statement may go on with `>>>` as well as with `...`."""
    row = next_prompt(rows, 0)
    while row < len(rows):
        lines = _typed_lines(rows, row)
        end = lines[-1].row + len(lines[-1].codes)
        row = next_prompt(rows, end)
        statements = list(_grouped(lines))
        for statement in statements:
            code = "\n".join(code for line in statement for code in line.codes)
            yield TypedStatement(statement[0].row, code, range(end, row) if statement is statements[-1] else range(0))


def next_prompt(rows: list[str], start: int) -> int:
    return next((row for row in range(start, len(rows)) if PROMPT.match(rows[row])), len(rows))


def _typed_lines(rows: list[str], row: int) -> list[_Line]:
    """The logical lines from the prompt at `row` up to the first row of output."""
    lines = [_logical_line(rows, row)]
    while True:
        last = lines[-1]
        end = last.row + len(last.codes)
        row = next((later for later in range(end, len(rows)) if rows[later].strip()), len(rows))
        if row == len(rows) or not _TYPED.match(rows[row]):
            return lines
        is_open = (
            not last.at_prompt or len(last.codes) > 1 or last.codes[0][:1] == " " or _COMPOUND.match(last.codes[0])
        )
        if rows[row].strip() == "..." and (row > end or not is_open):  # an ellipsis that stands for the output
            return lines
        lines += [_Line(blank, [""], at_prompt=True) for blank in range(end, row)]
        lines.append(_logical_line(rows, row))


def _logical_line(rows: list[str], first: int) -> _Line:
    prompt = _TYPED.match(rows[first])
    if prompt is None:  # `>>>x`, which is refused later
        return _Line(first, [rows[first].strip()], at_prompt=True)
    codes, margin = [rows[first][prompt.end() :]], prompt.start(1)

    def next_rows() -> Iterator[str]:
        """Feeds the tokenizer until the line is complete. An indented row, or one in a string, needs no prompt."""
        yield codes[0].lstrip() + "\n"
        in_string = False
        for row in (rows[index] for index in range(first + 1, len(rows))):
            in_string = in_string or '"""' in codes[-1] or "'''" in codes[-1]
            if typed := _TYPED.match(row):
                codes.append(row[typed.end() :])
            elif not row[: margin + 4].strip():
                codes.append(row[margin + 4 :])
            elif in_string:
                codes.append(row[min(margin, len(row) - len(row.lstrip())) :])
            else:
                return
            yield codes[-1] + "\n"

    line, source = _Line(first, codes, prompt[1] == ">>>"), next_rows()
    try:
        if not line.is_comment:
            any(token.type == tokenize.NEWLINE for token in tokenize.generate_tokens(lambda: next(source, "")))
    except (tokenize.TokenError, SyntaxError, ValueError):
        pass  # running the code reports it
    return line


def _grouped(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Groups lines into statements. A comment between two is kept apart, as a directive in it applies to the rest."""
    statement: list[_Line] = []
    comments: list[_Line] = []
    for line in lines:
        is_outer = line.at_prompt and line.codes[0][:1] not in (" ", "\t")
        if line.is_comment and (comments or not statement or is_outer):
            comments.append(line)
            continue
        is_decorated = bool(statement) and statement[-1].codes[0].startswith("@")
        if statement and (not is_outer or is_decorated or _CLAUSE.match(line.codes[0])):
            statement += [*comments, line]
        else:
            yield from filter(None, [statement, *([comment] for comment in comments)])
            statement = [line]
        comments = []
    yield from filter(None, [statement, *([comment] for comment in comments)])
