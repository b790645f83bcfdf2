"""Reads, from the text of examples, how a class is built and called. Nothing is run: a training loop may follow."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple


class Construction(NamedTuple):
    """One way to build the object, as source."""

    arguments: Mapping[str, str]  # by parameter
    prelude: tuple[str, ...] = ()  # the example's statements that `arguments` and `inputs` need
    inputs: str = ""  # what the example calls the object with

    def having(self, **changed: str) -> Construction:
        return self._replace(arguments={**self.arguments, **changed})

    def without(self, name: str) -> Construction:
        return self._replace(arguments={key: value for key, value in self.arguments.items() if key != name})

    @property
    def printed(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.arguments.items())


def read_constructions(
    example: str, name: str, signature: inspect.Signature, left_out: Collection[str]
) -> Iterator[Construction]:
    """Each call of the class `name` in `example`, without the parameters that are `left_out`."""
    statements = list(_statements(example))
    for at, statement in enumerate(statements):
        for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
            if getattr(call.func, "attr", getattr(call.func, "id", "")) != name:
                continue
            try:
                bound = signature.bind_partial(*call.args, **{each.arg or "": each.value for each in call.keywords})
            except TypeError:
                continue
            arguments = {key: node for key, node in _flattened(bound) if key not in left_out}
            end, use = _first_use(call, statements, at)
            inputs = [*use.args, *use.keywords] if use else []
            prelude = _needed([*arguments.values(), *inputs], [*statements[:at], *statements[at + 1 : end]])
            sources = {key: ast.unparse(node) for key, node in arguments.items()}
            yield Construction(sources, prelude, ", ".join(map(ast.unparse, inputs)))


def _flattened(bound: inspect.BoundArguments) -> Iterator[tuple[str, Any]]:
    for key, value in bound.arguments.items():
        yield from value.items() if isinstance(value, dict) else [(key, value)] * isinstance(value, ast.AST)


def _statements(example: str) -> Iterator[ast.stmt]:
    """The simple statements, also those inside `with` and loops. A line that does not parse is passed over."""
    lines = textwrap.dedent(example).split("\n")
    for _ in lines:
        try:
            yield from _simple(ast.parse("\n".join(lines)).body)
            return
        except SyntaxError as error:
            lines[min(error.lineno or 1, len(lines)) - 1] = ""


def _simple(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield from _simple(statement.body) if isinstance(statement, (ast.With, ast.For, ast.If)) else [statement]


def _first_use(call: ast.Call, statements: Sequence[ast.stmt], at: int) -> tuple[int, ast.Call | None]:
    """The first call of the object that `call` builds, and the number of its statement."""
    holder = statements[at]
    names = _bound(holder) if isinstance(holder, ast.Assign) and holder.value is call else set()
    for number in range(at, len(statements)):
        for node in ast.walk(statements[number]):
            if isinstance(node, ast.Call) and (node.func is call or getattr(node.func, "id", "") in names):
                return number, node
    return at, None


def _needed(nodes: Sequence[ast.AST], earlier: Sequence[ast.stmt]) -> tuple[str, ...]:
    """The `earlier` statements that bind the names in `nodes`, and those that they need in turn."""
    wanted, kept = {name for node in nodes for name in _used(node)}, []
    for statement in reversed(earlier):
        if wanted & _bound(statement):
            wanted = (wanted - _bound(statement)) | _used(statement)
            kept.append(ast.unparse(statement))
    return tuple(reversed(kept))


def _used(node: ast.AST) -> set[str]:
    """Without the parameters of a lambda, which an example's `x` must not be taken for."""
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
    return names - {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
