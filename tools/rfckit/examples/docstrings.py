"""Examples in docstrings, and where each stands in its file."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace

from rfckit.analysis.code.languages import PYTHON_LANGUAGES
from rfckit.analysis.code.traits import PROMPT
from rfckit.documents.excerpt import Excerpt, joined
from rfckit.documents.source import Source, display_path
from rfckit.errors import RfckitError
from rfckit.examples.model import Example

# Paddle runs each `code-block` of a docstring by itself, and a docstring without one is a single session.
_BLOCK_OPENING = re.compile(r"\s*\.\. +(?:code-block|code|sourcecode) *::\s*(\S*)")
_FENCE = re.compile(r"\s*(?:```|~~~)\w*\s*$")


def sessions_of(docstring: str) -> Iterator[tuple[int, str]]:
    """Each session, from its first prompt on, with the number of lines above it."""
    rows = ["" if _FENCE.match(row) else row for row in docstring.split("\n")]
    starts = [0, *(index for index, row in enumerate(rows) if "::" in row and _BLOCK_OPENING.match(row))]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        first = next((index for index in range(start, end) if PROMPT.match(rows[index])), None)
        opening = _BLOCK_OPENING.match(rows[start])
        if first is None or (opening and opening[1] and opening[1].lower() not in PYTHON_LANGUAGES):
            continue
        session = rows[first:end]
        if first == 0:  # it follows the opening quotes, and so lacks the indentation of the others
            margin = min((len(row) - len(row.lstrip()) for row in rows[1:] if row.strip()), default=0)
            session[0] = " " * margin + session[0].lstrip()
        yield first, "\n".join(session).rstrip()


def docstring_example(source: Source, session: str, line: int) -> Example:
    """The session, which begins on `line` of `source`."""
    pieces = []
    for number, row in enumerate(session.split("\n"), line):
        span = source.line_span(min(number, len(source.line_starts)))
        column = source[span].find(row.strip())
        if column < 0:
            break
        pieces.append((row, span.start + column - (len(row) - len(row.lstrip()) if row.strip() else 0)))
    else:
        code = joined(pieces)
        return Example(source, code.span, code, "session")
    # An escape, or text that is put together at run time: the lines are about right, but cannot be rewritten.
    stand_in = Source(source.path, "\n" * (line - 1) + session)
    code = Excerpt(session, (0,), (line - 1,))
    return Example(stand_in, code.span, code, "session", editable=False)


def file_examples(source: Source) -> list[Example]:
    """The examples in the docstrings of a Python file, which is not imported."""
    if ">>>" not in source.text:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, RecursionError, MemoryError) as error:
        where = f"{display_path(source.path)}:{getattr(error, 'lineno', None) or 1}"
        raise RfckitError(f"{where}: not valid Python: {getattr(error, 'msg', 'it nests too deeply')}") from None
    owners = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    docstrings = sorted(
        (node.body[0].lineno + source[source.line_span(node.body[0].lineno)].endswith("\\"), text)
        for node in ast.walk(tree)
        if isinstance(node, owners) and (text := ast.get_docstring(node, clean=False))
    )
    found = (
        docstring_example(source, session, line + row)
        for line, text in docstrings
        for row, session in sessions_of(text)
    )
    return [replace(example, index=index) for index, example in enumerate(found)]
