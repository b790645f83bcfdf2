"""Tells from an example's code whether it has changed something that the next in its process would notice."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Collection, Sequence
from typing import Any

_SETTER = re.compile(r"_?(?:set|enable|disable|register|install|patch|reload|(?:use|init)(?:_|$))|.*[cC]onfig")
_MUTATORS = frozenset({"add", "append", "clear", "extend", "insert", "pop", "remove", "setdefault", "update"})


def has_lasting_effect(code: Sequence[str], namespace: dict[str, Any], undone: Collection[str]) -> bool:
    """Whether the statements change what they have imported, or call its setters other than those `undone`.

    `np.set_printoptions(3)`, `demo.SCALE = 3` and `demo.KINDS.append(1)` do. `layer.set_state_dict(state)` does not.
    """
    for statement in code:
        try:
            tree = ast.parse(statement)
        except SyntaxError:
            return True
        if any(_lasts(node, namespace, undone) for node in ast.walk(tree)):
            return True
    return False


def _lasts(node: ast.AST, namespace: dict[str, Any], undone: Collection[str]) -> bool:
    if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
        return _is_imported(node.value, namespace)
    if not isinstance(node, ast.Call) or not isinstance(node.func, (ast.Name, ast.Attribute)):
        return False
    name = node.func.id if isinstance(node.func, ast.Name) else node.func.attr
    if name in ("setattr", "delattr"):
        return any(_is_imported(each, namespace) for each in node.args[:1])
    if name in _MUTATORS and isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Attribute):
        return _is_imported(node.func, namespace)
    return name not in undone and bool(_SETTER.match(name)) and _is_imported(node.func, namespace)


def _is_imported(node: ast.expr, namespace: dict[str, Any]) -> bool:
    """Whether the expression starts at a module, or at a class or function that the example did not define."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    value = namespace.get(node.id) if isinstance(node, ast.Name) else None
    is_foreign = (inspect.isclass(value) or inspect.isroutine(value)) and value.__module__ != "__main__"
    return is_foreign or inspect.ismodule(value)
