"""Tells whether an example could pass only because an earlier one in its process has imported a module."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

from rfckit.workers.remote.reading import is_installed


class ImportedModules:
    """Made before the first example. `folder` holds the files that examples write."""

    def __init__(self, folder: Path) -> None:
        self._first, self._folder = frozenset(sys.modules), folder
        self._own: set[str] = set()  # the user's modules, whose import may have registered something
        self._has_written_module = False

    def note(self, nodes: Sequence[ast.AST], module: str) -> None:
        """After an example has run. `module` holds its docstring, if it is in one."""
        for name in _imported_by(nodes, module) - self._first:
            if (file := getattr(sys.modules.get(name), "__file__", None)) and not is_installed(file):
                self._own.add(name)
                self._has_written_module |= os.path.realpath(file).startswith(os.path.realpath(self._folder))

    def could_affect(self, nodes: Sequence[ast.AST], module: str) -> bool:
        """Whether a module is loaded that this example does not import, and that it names or that is the user's."""
        named = {name for node in nodes if (name := _dotted(node)) in sys.modules} - self._first
        return self._has_written_module or not (self._own | named) <= _imported_by(nodes, module)


def _imported_by(nodes: Iterable[ast.AST], module: str) -> set[str]:
    names = [module]
    for node in nodes:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {above for name in names for above in accumulate(name.split("."), "{}.{}".format)}


def _dotted(node: ast.AST) -> str:
    """`a.b.c` for that attribute, and nothing for any other node."""
    if not isinstance(node, ast.Attribute):
        return ""
    return f"{node.value.id if isinstance(node.value, ast.Name) else _dotted(node.value)}.{node.attr}"
