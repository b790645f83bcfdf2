"""Runs an example for the calls that it makes. Whether it passes is the business of `rfckit doctest`."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator
from typing import Any

_LONGEST_STATEMENT = 60  # lines


def run_example(source: str, scope: dict[str, Any]) -> None:
    """Goes on after a statement that raises, such as one that asks for a GPU, and after one that does not parse."""
    for statement in _statements(source):
        with contextlib.suppress(Exception, SystemExit):
            exec(compile(ast.Module([statement], []), "<example>", "exec", dont_inherit=True), scope)


def _statements(source: str) -> Iterator[ast.stmt]:
    lines = source.splitlines()
    while lines:
        for end in [len(lines), *range(min(len(lines), _LONGEST_STATEMENT), 0, -1)]:
            with contextlib.suppress(SyntaxError, ValueError):
                yield from ast.parse("\n".join(lines[:end])).body
                break
        lines = lines[end:]
