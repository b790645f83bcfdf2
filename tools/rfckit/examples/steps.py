"""Splits an example into statements, each with the output that it expects."""

import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rfckit.examples.directives import OPENING, DoctestDirective, Malformed, State, read_directives
from rfckit.examples.model import Example

# xdoctest would end a line at each of these, and no editor does.
_FALSE_LINE_ENDS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_ROW = re.compile(r"^(?P<indentation>[ \t]*(?:>>>|\.\.\.)?[ \t]*)(?P<code>.*)", re.MULTILINE)
_PARSING = threading.Lock()  # neither `warnings` nor, before Python 3.12, `ast` is safe in threads


class Step(NamedTuple):
    line: int  # of the file
    code: str
    state: State
    want: str = ""
    want_rows: range = range(0)  # which lines of the example, from 0
    after_blank: str = ""  # what follows `want` and a blank line: more of it, or prose


class Program(NamedTuple):
    steps: list[Step]
    timeout: float | None


def read_program(example: Example) -> Program:
    """Raises `Malformed`."""
    if example.kind == "implementation":
        return Program([], None)
    if example.kind == "script":
        code, line = textwrap.dedent(example.code.text), example.top_line
        directives = read_directives(code, line)
        return Program([Step(line, code, State().after(each for each in directives if each.on))], _timeout(directives))
    steps, state, directives = [], State(), []
    for step in _statements(example):
        own = read_directives(step.code, step.line)
        directives += own
        if has_code(step.code):  # a directive beside code holds for that statement alone
            steps.append(step._replace(state=state.after(own)))
            continue
        state = state.after(own)
        if step.want and steps and not steps[-1].want and not (state.skip or state.requirements):
            steps[-1] = step._replace(line=steps[-1].line, code=steps[-1].code, state=steps[-1].state.after(own))
    return Program(steps, _timeout(directives))


def has_code(code: str) -> bool:
    return any(line.strip() and not line.lstrip().startswith("#") for line in code.split("\n"))


def _timeout(directives: list[DoctestDirective]) -> float | None:
    return max((float(each.argument) for each in directives if each.name == "TIMEOUT" and each.on), default=None)


def _statements(example: Example) -> Iterator[Step]:
    rows, first_line = example.code.text.split("\n"), example.top_line
    parts = _parse(example.code.text, first_line)
    starts = [part.line_offset for part in parts] + [len(rows)]
    for part, start, end in zip(parts, starts, starts[1:], strict=False):
        middle = start + len(part.exec_lines)
        stop = middle + len(part.want_lines or ())
        if _open_brackets(rows[middle:stop]) > 0:  # a tensor of three dimensions is printed with blank lines
            stop = next((row for row in range(stop, end + 1) if _open_brackets(rows[middle:row]) <= 0), stop)
        code = "\n".join(map(_unmasked, part.exec_lines, rows[start:middle]))
        want = textwrap.dedent("\n".join(rows[middle:stop]))
        yield Step(first_line + start, code, State(), want, range(middle, stop), "\n".join(rows[stop:end]).strip())


def _open_brackets(rows: list[str]) -> int:
    return sum(row.count("[") - row.count("]") for row in rows)


def _masked(text: str) -> str:
    """Of the same length, without what xdoctest would change. It also lacks some of Paddle's directives."""
    text = _FALSE_LINE_ENDS.sub(" ", OPENING.sub(lambda match: match[0][:-1] + ";", text))
    return _ROW.sub(lambda row: row["indentation"] + row["code"].replace("\t", " "), text) if "\t" in text else text


def _unmasked(parsed: str, written: str) -> str:
    kept = len(parsed.lstrip())
    return parsed[:-kept] + written[-kept:] if kept else parsed


@lru_cache(maxsize=1024)  # a session is read for each device, and for each block that continues it
def _parse(text: str, first_line: int) -> list[Any]:
    from xdoctest.exceptions import DoctestParseError
    from xdoctest.parser import DoctestParser

    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            parts = DoctestParser(simulate_repl=True).parse(_masked(text))
    except DoctestParseError as error:
        raise _malformed(error.orig_ex, text, first_line) from None
    return [part for part in parts if not isinstance(part, str)]


def _malformed(cause: object, text: str, first_line: int) -> Malformed:
    """xdoctest counts lines from the start of a group of statements, so the line is found by its text."""
    message, culprit = "a bracket or a string is never closed, or a line lacks its `... `", ""
    if isinstance(cause, SyntaxError) and cause.lineno and type(cause).__module__ == "builtins":
        message, culprit = cause.msg, (cause.text or "").strip()
    row = _masked(text).count("\n", 0, max(_masked(text).find(culprit or ">>>"), 0))
    return Malformed(f"not valid Python: {message}", first_line + row)
