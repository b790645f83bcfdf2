"""Examples in docstrings, and where each stands in its file."""

import ast
import re
import sys
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain
from typing import NamedTuple

from rfckit.analysis.code.languages import PYTHON_LANGUAGES, language_of
from rfckit.analysis.code.traits import PROMPT
from rfckit.analysis.python import excerpt_of_node, parse_python
from rfckit.documents.excerpt import Excerpt, excerpt_of, joined
from rfckit.documents.source import Source, Span, display_path
from rfckit.errors import RfckitError
from rfckit.examples.model import Example
from rfckit.language import Text
from rfckit.reasons import Reason, because

_BLOCK_OPENING = re.compile(r"(\s*)\.\. +(?:code-block|code|sourcecode) *::\s*(\S*)")
_FENCE = re.compile(r"\s*(?:```|~~~)\w*\s*$")
_QUOTES = re.compile(r"""([rRuU]?)("{3}|'{3}|"|')""")
_ESCAPE = re.compile(r"(\\(?:N\{[^}]*\}|U\w{8}|u\w{4}|x\w\w|[0-7]{1,3}|.))", re.DOTALL)
_MAY_HOLD_CODE = re.compile(r">>>|code(?:-block)? *::")
_NO_PROMPTS, _NO_DOCSTRING = because("no-prompts"), because("not-a-docstring")


class DocstringSession(NamedTuple):
    row: int  # how many rows of the docstring stand above it
    text: str  # from its first prompt on
    prose_margin: int  # see `Example`
    skip: Reason | None


class _Literal(NamedTuple):
    line: int
    text: str
    written: Excerpt
    skip: Reason | None


def sessions_of(docstring: str, style: str) -> Iterator[DocstringSession]:
    """Each `code-block` is a session of its own, as in Paddle. All other prompts together make one session.

    A Python block without prompts comes last, and is skipped.
    """
    rows = ["" if _FENCE.match(row) else row for row in docstring.split("\n")]
    unprompted = []
    for start, end, margin, language in _parts(rows):
        first = next((index for index in range(start, end) if PROMPT.match(rows[index])), None)
        if first is None:
            if language in PYTHON_LANGUAGES:
                unprompted.append(DocstringSession(start, "\n".join(rows[start:end]).rstrip(), margin, _NO_PROMPTS))
            continue
        session = rows[first:end]
        if first == 0:  # it follows the opening quotes, and so lacks the indentation of the others
            session[0] = " " * min(map(_depth, filter(str.strip, rows[1:])), default=0) + session[0].lstrip()
        runs = not language or language in PYTHON_LANGUAGES or style == "scipy"
        skip = None if runs else because("labelled-otherwise", language=language)
        yield DocstringSession(first, "\n".join(session).rstrip(), margin, skip)
    yield from unprompted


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
    """An example whose exact place in the source is unknown. Its lines are approximate, and `--update` skips it."""
    stand_in = Source(source.path, "\n" * (line - 1) + session.text)
    return _example(stand_in, Excerpt(session.text, (0,), (line - 1,)), session, editable=False)


def file_examples(source: Source, style: str) -> list[list[Example]]:
    """The examples of each docstring in a Python file, which is not imported."""
    if not _MAY_HOLD_CODE.search(source.text):
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, RecursionError, MemoryError) as error:
        where = f"{display_path(source.path)}:{getattr(error, 'lineno', None) or 1}"
        cause = (
            Text(error.msg, error.msg) if isinstance(error, SyntaxError) else Text("it nests too deeply", "嵌套过深")
        )
        raise RfckitError(f"{where}: not valid Python: {cause.en}", f"{where}: 不是有效的 Python：{cause.zh}") from None
    whole = excerpt_of(source, Span(0, len(source.text)))
    literals = (
        _Literal(node.lineno, str(node.value), excerpt_of_node(node, whole), skip) for node, skip in _strings(tree)
    )
    found = [list(_in_literal(source, literal, style)) for literal in literals]
    # Saved reports name an example by its number, and those of the first release number only the sessions.
    in_order = sorted(chain.from_iterable(found), key=lambda example: example.skip == _NO_PROMPTS)
    indexes = {id(example): index for index, example in enumerate(in_order)}
    return [[replace(example, index=indexes[id(example)]) for example in examples] for examples in found]


def examples_inside(block: Example) -> Iterator[Example]:
    """The sessions in the docstrings of a block that runs. Each starts from the state that the block leaves."""
    if block.skip or block.kind == "session" or not PROMPT.search(block.code.text):
        return
    tree = parse_python(block.code._replace(text=textwrap.dedent(block.code.text))).tree
    first_line = block.source.position(block.code.offset(0)).line
    for node, skip in _strings(tree) if tree else ():
        for session in () if skip else sessions_of(str(node.value), "default"):
            example = example_at_line(block.source, session, first_line + node.lineno - 1 + session.row)
            yield replace(example, context=block.context, continues=block if block.kind == "script" else None)


def _strings(tree: ast.Module) -> list[tuple[ast.Constant, Reason | None]]:
    """The strings that may hold code, each with the reason why it is not run: first the docstrings, then the others.

    What is assigned to `__doc__` or stands in `__test__` runs, as it does under doctest.
    """
    docstrings, assigned, strings = set(), set(), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            docstrings |= {first.value for first in node.body[:1] if isinstance(first, ast.Expr)}
        elif isinstance(node, ast.Assign):
            name = getattr(node.targets[0], "attr", "") or getattr(node.targets[0], "id", "")
            if name in ("__doc__", "__test__"):
                assigned |= {node.value, *(node.value.values if isinstance(node.value, ast.Dict) else ())}
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and _MAY_HOLD_CODE.search(node.value):
            strings.append(node)
    strings.sort(key=lambda node: (node not in docstrings, node.lineno))
    run = docstrings | assigned
    return [
        (node, None if node in run else _NO_DOCSTRING) for node in strings if node in run or "\n" in str(node.value)
    ]


def _in_literal(source: Source, literal: _Literal, style: str) -> Iterator[Example]:
    value = _value_of(literal.written)
    for session in sessions_of(literal.text, style):
        if value.text == literal.text:
            example = _example(source, _located(session, value), session, editable=True)
        else:  # several strings that Python joins
            example = example_at_line(source, session, literal.line + session.row)
        yield replace(example, skip=example.skip or literal.skip, has_escapes=literal.written.text[:1] not in "rR")


def _value_of(literal: Excerpt) -> Excerpt:
    """The value of a string literal, with the source offset of each character."""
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
    """Maps the start and end of each row to the source. An escape makes a row shorter than its source line."""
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
