"""Examples in docstrings, and where each stands in its file."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from rfckit.analysis.code.languages import PYTHON_LANGUAGES, language_of
from rfckit.analysis.code.traits import PROMPT
from rfckit.analysis.python import excerpt_of_node
from rfckit.documents.excerpt import Excerpt, excerpt_of, joined
from rfckit.documents.source import Source, Span, display_path
from rfckit.errors import RfckitError
from rfckit.examples.model import Example

_BLOCK_OPENING = re.compile(r"(\s*)\.\. +(?:code-block|code|sourcecode) *::\s*(\S*)")
_FENCE = re.compile(r"\s*(?:```|~~~)\w*\s*$")
_QUOTES = re.compile(r"""([rRuU]?)("{3}|'{3}|"|')""")
_ESCAPE = re.compile(r"(\\(?:N\{[^}]*\}|U\w{8}|u\w{4}|x\w\w|[0-7]{1,3}|.))", re.DOTALL)


class DocstringSession(NamedTuple):
    row: int  # how many rows of the docstring stand above it
    text: str  # from its first prompt on
    prose_margin: int  # see `Example`
    skip: str


def sessions_of(docstring: str, style: str) -> Iterator[DocstringSession]:
    """Paddle runs each `code-block` of a docstring by itself. The prompts outside any make one session."""
    rows = ["" if _FENCE.match(row) else row for row in docstring.split("\n")]
    for start, end, margin, language in _parts(rows):
        first = next((index for index in range(start, end) if PROMPT.match(rows[index])), None)
        if first is None:
            continue
        session = rows[first:end]
        if first == 0:  # it follows the opening quotes, and so lacks the indentation of the others
            session[0] = " " * min(map(_depth, filter(str.strip, rows[1:])), default=0) + session[0].lstrip()
        runs = not language or language in PYTHON_LANGUAGES or style == "scipy"
        skip = "" if runs else f"not labelled as Python: it is `{language}`"
        yield DocstringSession(first, "\n".join(session).rstrip(), margin, skip)


def _parts(rows: list[str]) -> Iterator[tuple[int, int, int, str]]:
    """The start, end, prose margin and language of each part. A Python block reaches to the next block."""
    openings = {index: found for index, row in enumerate(rows) if "::" in row and (found := _BLOCK_OPENING.match(row))}
    starts = [*openings, len(rows)]
    yield 0, starts[0], sys.maxsize, ""
    for (start, opening), end in zip(openings.items(), starts[1:], strict=True):
        margin, language = len(opening[1]) + 1, language_of(opening[2])
        outside = end
        if language and language not in PYTHON_LANGUAGES:
            outside = next((i for i in range(start + 1, end) if rows[i].strip() and _depth(rows[i]) < margin), end)
        yield start, outside, margin, language
        yield outside, end, sys.maxsize, ""


def _depth(row: str) -> int:
    return len(row) - len(row.lstrip())


def example_at_line(source: Source, session: DocstringSession, line: int) -> Example:
    """For a docstring that is known only by its value: its lines are about right, and it cannot be rewritten."""
    stand_in = Source(source.path, "\n" * (line - 1) + session.text)
    return _example(stand_in, Excerpt(session.text, (0,), (line - 1,)), session, editable=False)


def file_examples(source: Source, style: str) -> list[list[Example]]:
    """The examples of each docstring in a Python file, which is not imported."""
    if ">>>" not in source.text:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, RecursionError, MemoryError) as error:
        where = f"{display_path(source.path)}:{getattr(error, 'lineno', None) or 1}"
        raise RfckitError(f"{where}: not valid Python: {getattr(error, 'msg', 'it nests too deeply')}") from None
    owners = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    whole = excerpt_of(source, Span(0, len(source.text)))
    docstrings = sorted(
        (node.body[0].lineno, text, excerpt_of_node(node.body[0], whole))
        for node in ast.walk(tree)
        if isinstance(node, owners) and (text := ast.get_docstring(node, clean=False)) and ">>>" in text
    )
    found = [list(_in_literal(source, *docstring, style)) for docstring in docstrings]
    firsts = accumulate(map(len, found), initial=0)
    return [
        [replace(example, index=index) for index, example in enumerate(examples, first)]
        for examples, first in zip(found, firsts, strict=False)
    ]


def _in_literal(source: Source, line: int, text: str, literal: Excerpt, style: str) -> Iterator[Example]:
    value = _value_of(literal)
    for session in sessions_of(text, style):
        if value.text == text:
            yield _example(source, _located(session, value), session, editable=True)
        else:  # several strings that Python joins
            yield example_at_line(source, session, line + session.row)


def _value_of(literal: Excerpt) -> Excerpt:
    """What a string literal stands for, with each character at the place of its escape."""
    quotes = _QUOTES.match(literal.text)
    if quotes is None:
        return literal
    inside = literal.cut(quotes.end(), len(literal.text) - len(quotes[2]))
    pieces, offset = [], inside.offset(0)
    for number, piece in enumerate([inside.text] if quotes[1].lower() == "r" else _ESCAPE.split(inside.text)):
        try:
            with warnings.catch_warnings(action="ignore"):
                pieces.append((ast.literal_eval(f'"{piece}"') if number % 2 else piece, offset))
        except SyntaxError:
            return literal
        offset += len(piece)
    return joined(pieces, "")


def _located(session: DocstringSession, docstring: Excerpt) -> Excerpt:
    """The session's rows, with the places of their starts and ends: an escape makes a row shorter than its line."""
    written = docstring.text.split("\n")
    starts = list(accumulate((len(row) + 1 for row in written), initial=0))
    pieces = []
    for number, row in enumerate(session.text.split("\n"), session.row):
        padding = _depth(row) - _depth(written[number]) if row.strip() else 0
        end = docstring.offset(starts[number] + len(row) - padding)
        pieces += [(row, docstring.offset(starts[number]) - padding), ("\n", end)]
    return joined([*pieces[:-1], ("", pieces[-1][1])], "")


def _example(source: Source, code: Excerpt, session: DocstringSession, *, editable: bool) -> Example:
    example = Example(source, code.span, code, "session", skip=session.skip, editable=editable)
    return replace(example, prose_margin=session.prose_margin)
