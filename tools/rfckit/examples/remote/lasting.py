"""Detects whether an example has changed global state that the next example in its process would see."""

from __future__ import annotations

import ast
import gc
import inspect
import re
import sys
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rfckit.workers.remote.frameworks.base import Framework

if TYPE_CHECKING:
    from typing import TypeGuard

_SETTER = re.compile(
    r"_?(?:(?:re)?set|enable|disable|(?:un)?register|install|patch|reload|define|(?:use|init)(?:_|$))"
    r"|(?:add|remove)(?:[A-Z]|_\w\w)|.*[cC]onfig|.*seed"
)
_MUTATORS = frozenset({"add", "append", "clear", "extend", "insert", "pop", "remove", "setdefault", "update"})
_Namespace = dict[str, Any]


class _Mark:
    """Put into a namespace to detect whether that is still alive, such as through a function defined in it."""


def has_lasting_effect(nodes: Sequence[ast.AST], namespaces: list[_Namespace], framework: Framework) -> bool:
    """Whether an object that the code changes or defines outlives the example. This empties the list `namespaces`.

    True after `np.set_printoptions(3)`, `logger.setLevel(10)` or registering a function. False after
    `layer.set_state_dict(state)` on the example's own layer. The caller must keep no reference to a namespace.
    """
    if any(isinstance(node, ast.Attribute) and node.attr in ("__enter__", "enter_context") for node in nodes):
        return True  # a mode that may have been left on
    changes = [(name, scope) for scope in namespaces for name in _changed(nodes, scope, framework)]
    if _has_untraceable_change({name for name, _ in changes}, nodes, namespaces):
        return True
    changed = {id(scope[name]): scope[name] for name, scope in changes if name in scope}
    marks = [scope.setdefault("<mark>", _Mark()) for scope in namespaces]
    checks = [_liveness_check(value) for value in (*changed.values(), *marks)]
    for holder in (changes, changed, marks, namespaces):
        holder.clear()
    gc.collect()
    return any(is_alive() for is_alive in checks)


def _has_untraceable_change(names: set[str], nodes: Sequence[ast.AST], namespaces: list[_Namespace]) -> bool:
    """Whether the object that was changed through one of `names` can no longer be found by that name.

    That is so for a function's local name, and for one that is bound twice. `self` and a new list do not count.
    """
    for name, bindings in _bindings(names - {"self", "cls"}, nodes).items():
        is_global = any(name in namespace for namespace in namespaces)
        if len(bindings) > 1 or (bindings - {None} and not is_global):
            return True
    return False


def _bindings(names: set[str], nodes: Sequence[ast.AST]) -> dict[str, set[object]]:
    """What binds each name: a node, the name of an imported module, or None for a new list or dict."""
    bindings: dict[str, set[object]] = {name: set() for name in names}
    if not names:
        return bindings
    new = {id(target) for node in nodes if _makes_a_container(node) for target in node.targets}
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load) and node.id in names:
            bindings[node.id].add(None if id(node) in new else node)
        elif isinstance(node, ast.arg) and node.arg in names:
            bindings[node.arg].add(node)
        elif isinstance(node, ast.alias) and (name := node.asname or node.name.partition(".")[0]) in names:
            bindings[name].add(node.name if node.asname else name)
    return bindings


def _makes_a_container(node: ast.AST) -> TypeGuard[ast.Assign]:
    """As `rows = []` does."""
    value = node.value if isinstance(node, ast.Assign) else None
    return (isinstance(value, ast.List) and not value.elts) or (isinstance(value, ast.Dict) and not value.keys)


def _liveness_check(value: object) -> Callable[[], bool]:
    """A function that tells whether anything else still refers to `value`."""
    try:
        reference = weakref.ref(value)
    except TypeError:  # a list, a dict and the like
        box = [value]
        return lambda: sys.getrefcount(box[0]) > 2  # the box, and the argument
    return lambda: reference() is not None


def _changed(nodes: Sequence[ast.AST], namespace: _Namespace, framework: Framework) -> Iterator[str]:
    """The names of the classes that the code defines, and the first name in each expression that it changes."""
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            yield from _root_name(node)
        elif isinstance(node, ast.Call) and isinstance(node.func, (ast.Name, ast.Attribute)):
            name = node.func.id if isinstance(node.func, ast.Name) else node.func.attr
            if name in ("setattr", "delattr") and node.args:
                yield from _root_name(node.args[0])
            elif name in _MUTATORS and isinstance(node.func, ast.Attribute):
                owner = node.func.value
                if not isinstance(owner, ast.Call) and not _is_module(owner, namespace):  # as in `np.append(a, 1)`
                    yield from _root_name(owner)
            elif _SETTER.match(name):
                yield from (root for root in _root_name(node) if not _is_reset(name, namespace.get(root), framework))


def _root_name(node: ast.expr) -> list[str]:
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return [node.id] if isinstance(node, ast.Name) else []


def _is_module(node: ast.expr, namespace: _Namespace) -> bool:
    first, *rest = ast.unparse(node).split(".")
    value = namespace.get(first)
    for name in rest:
        value = vars(value).get(name) if inspect.ismodule(value) else None
    return inspect.ismodule(value)


def _is_reset(setter: str, owner: object, framework: Framework) -> bool:
    """Whether rfckit resets what this setter sets before each example. It is called on `owner`."""
    package = getattr(inspect.getmodule(owner), "__name__", "").partition(".")[0]
    if package == framework.name and setter in (*framework.undone, *framework.seeders):
        return bool(package)
    return package in ("random", "numpy") and setter == "seed"
