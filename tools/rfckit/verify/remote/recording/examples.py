"""Runs an example for the calls that it makes. Only `rfckit doctest` judges its output."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator
from typing import Any

from rfckit.verify.remote.recording.values import Values
from rfckit.verify.remote.verdicts import Refusal

_LONGEST_STATEMENT = 60  # lines
_FIRST_FUNCTION = 100_000  # a line number that no example reaches


def run_example(source: str, scope: dict[str, Any], values: Values, skip_loops_without: str = "") -> Iterator[Refusal]:
    """Yields each exception and goes on with the next statement, since one may only ask for a GPU.

    With `skip_loops_without`, a loop that lacks this name is left out: it only trains a model.
    """
    scope["__recording__"] = values.recording_constructor
    for statement in _statements(source):
        if (
            skip_loops_without
            and isinstance(statement, ast.For | ast.While)
            and skip_loops_without not in ast.unparse(statement)
        ):
            continue
        try:
            module = ast.fix_missing_locations(ast.Module([_Instrument(values).visit(statement)], []))
            exec(compile(module, "<example>", "exec", dont_inherit=True), scope)
        except (Exception, SystemExit) as error:
            yield Refusal.of(error)


class _Instrument(ast.NodeTransformer):
    """Lets `Values` see the objects that a statement builds, and the source of the functions that it defines."""

    def __init__(self, values: Values) -> None:
        self.values = values

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        node.func = ast.Call(ast.Name("__recording__", ast.Load()), [node.func], [])
        return node

    def visit_Lambda(self, node: ast.Lambda | ast.FunctionDef) -> ast.AST:
        line = _FIRST_FUNCTION + 1000 * len(self.values.sources)
        self.values.sources[line] = ast.unparse(node)
        return ast.increment_lineno(node, line - node.lineno)

    visit_FunctionDef = visit_Lambda

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return node


def _statements(source: str) -> Iterator[ast.stmt]:
    """Lines that do not parse are left out."""
    lines = source.splitlines()
    while lines:
        for end in [len(lines), *range(min(len(lines), _LONGEST_STATEMENT), 0, -1)]:
            with contextlib.suppress(SyntaxError, ValueError):
                yield from ast.parse("\n".join(lines[:end])).body
                break
        lines = lines[end:]
