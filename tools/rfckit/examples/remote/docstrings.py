"""The job that gathers a module's docstrings. It imports the module, since many are attached at run time."""

from __future__ import annotations

import functools
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterator
from typing import Any

from rfckit.examples.remote.errors import describe
from rfckit.examples.remote.protocol import Docstring, Docstrings
from rfckit.workers.remote.frameworks.base import Framework

# Importing these runs a program or a test suite.
_NEVER_IMPORTED = frozenset({"__main__", "conftest", "setup", "test", "tests"})


def gather(name: str, framework: Framework) -> Iterator[Docstrings]:
    sys.dont_write_bytecode = True
    try:
        root = importlib.import_module(name)
    except ModuleNotFoundError:
        root = pkgutil.resolve_name(name)  # a class, a function, or a module under another name
    top = sys.modules[name.partition(".")[0]]
    docstrings = Docstrings(list(getattr(top, "__path__", ())), [], {})
    seen: dict[int, object] = {}  # holding each object keeps its id from being used again
    for module_name, module in _modules(name, root):
        if isinstance(module, BaseException):
            docstrings.unimportable[module_name] = describe(module, {})
            continue
        for path, value, home in _objects(module_name, module, name, seen):
            text = getattr(value, "__doc__", None)
            if isinstance(text, str) and (">>>" in text or "code-block" in text):
                docstrings.found.append(Docstring(path, text, home, _file_of(value, home)))
    yield docstrings


def _modules(name: str, module: Any) -> Iterator[tuple[str, Any]]:
    yield name, module
    for child in sorted(info.name for info in pkgutil.iter_modules(getattr(module, "__path__", []))):
        if child not in _NEVER_IMPORTED:
            try:
                imported = importlib.import_module(f"{module.__name__}.{child}")
            except (Exception, SystemExit) as error:
                yield f"{name}.{child}", error
            else:
                yield from _modules(f"{name}.{child}", imported)


def _objects(path: str, value: Any, root: str, seen: dict[int, object]) -> Iterator[tuple[str, Any, str]]:
    """`value` and its members, each with its dotted name and the module that defines it."""
    if id(value) in seen:
        return
    seen[id(value)] = value
    home = value.__name__ if inspect.ismodule(value) else _defining_module(value)
    yield path, value, home
    if inspect.ismodule(value) or inspect.isclass(value):
        for name, member in sorted(_members(value).items()):
            member = member.__func__ if isinstance(member, (staticmethod, classmethod)) else member
            if _is_own_member(name, member, value, root):
                for inner_path, inner, inner_module_name in _objects(f"{path}.{name}", member, root, seen):
                    yield inner_path, inner, inner_module_name or home


def _members(owner: Any) -> dict[str, Any]:
    """An object may stand in for a module in its package, with members of its own: `paddle.tensor` is one."""
    package, _, name = owner.__name__.rpartition(".")
    stand_in = getattr(sys.modules.get(package), name, owner)
    added = {} if inspect.isroutine(stand_in) or inspect.isclass(stand_in) else getattr(stand_in, "__dict__", {})
    return {**vars(owner), **added}


def _is_own_member(name: str, member: Any, owner: Any, root: str) -> bool:
    if inspect.ismodule(member) or not (callable(member) or inspect.isdatadescriptor(member)):
        return isinstance(member, functools.cached_property)
    home = _defining_module(member)
    if inspect.isclass(owner):
        return not inspect.isclass(member) or home == _defining_module(owner)
    if name in getattr(owner, "__all__", ()) or f"{home}.".startswith((f"{root}.", f"{owner.__name__}.")):
        return True
    # A package exports what it imports. Compiled and generated functions can be found nowhere else.
    exports = hasattr(owner, "__path__") and not getattr(owner, "__all__", None) and not name.startswith("_")
    compiled = inspect.isbuiltin(member) and owner.__name__ == root
    return (exports or compiled) and home.partition(".")[0] in ("", root.partition(".")[0])


def _defining_module(value: Any) -> str:
    home = getattr(value, "__module__", None)
    return home if isinstance(home, str) else ""


def _file_of(value: Any, home: str) -> str | None:
    code = getattr(inspect.unwrap(value), "__code__", None) if inspect.isfunction(value) else None
    file = code.co_filename if code else getattr(sys.modules.get(home), "__file__", None)
    return file if isinstance(file, str) and file.endswith(".py") else None
