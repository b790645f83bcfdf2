"""Gives a child that `multiprocessing` spawns the example's definitions, without running it again.

Such a child runs the file of `__main__` to find the functions that it is sent. That would be the whole example, which
would print again and start more children. It is the default on Windows and macOS, and everywhere from Python 3.14.
"""

from __future__ import annotations

import ast
import contextlib
import importlib
import inspect
import io
import pickle
import sys
import tempfile
import traceback
from collections.abc import Iterator
from multiprocessing import spawn
from pathlib import Path
from types import ModuleType
from typing import Any

from rfckit.examples.remote.protocol import Request, Statement
from rfckit.examples.remote.watching import after
from rfckit.workers.remote import start
from rfckit.workers.remote.mount import mount

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# The child's interpreter may have no rfckit installed.
_MAIN = """import runpy
runpy.run_path({start!r})["_load_rfckit"]()
__import__("{module}", fromlist=["define"]).define(globals())
"""


class SpawnedChildren:
    def __init__(self, file: str, request: Request) -> None:
        self._groups: dict[str, list[Statement]] = {}
        self._steps: list[Statement] = []  # that have begun in the group that is running
        self._file, self._mounted = file, (request["implementations"], request["proposed"])
        after(spawn, "get_preparation_data", self._replace_main)

    def begin(self, group: str, step: Statement) -> None:
        self._steps = self._groups.setdefault(group, [])
        self._steps.append(step)

    def _replace_main(self, preparation: dict[str, Any] | None, *arguments: object) -> None:
        sys.modules["__mp_main__"] = sys.modules["__main__"]  # the child's name for it, in the pickles that come back
        if not preparation or not self._steps or _is_guarded_script(self._steps[-1]):
            return
        namespace = vars(sys.modules["__main__"])
        definitions = self._definitions(namespace)
        used = {node.id for definition in definitions for node in ast.walk(definition) if isinstance(node, ast.Name)}
        values = {name: packed for name in used & namespace.keys() if (packed := _packed(namespace[name]))}
        # A new path each time, since a fork server's child keeps the server's `__main__` if the path is the same.
        main = Path(tempfile.mkdtemp(dir=Path(self._file).parent), "main.py")
        main.write_text(_MAIN.format(start=start.__file__, module=__name__), "utf-8")
        main.with_suffix(".pickle").write_bytes(pickle.dumps((self._file, self._mounted, definitions, values)))
        preparation["init_main_from_path"] = str(main)

    def _definitions(self, namespace: dict[str, Any]) -> list[ast.stmt]:
        """The definitions above the running statement. A later one could redefine a name."""
        running = [
            line
            for frame, line in traceback.walk_stack(sys._getframe())
            if (frame.f_code.co_filename, frame.f_code.co_name) == (self._file, "<module>")
        ]
        found = []
        for step in self._steps:
            with contextlib.suppress(SyntaxError):  # the example expected it
                found += ast.parse("\n" * (step["line"] - 1) + step["code"]).body
        definitions = (node for statement in found for node in _definitions_in(statement, namespace))
        return [node for node in definitions if all(node.lineno <= line for line in running)]


def _is_guarded_script(step: Statement) -> bool:
    """Whether it has `if __name__ == "__main__"`, and so is written to be run again by its children."""
    statements = ast.parse(step["code"]).body if step["is_script"] else []
    return any(isinstance(node, ast.If) and "__main__" in ast.unparse(node.test) for node in statements)


def _definitions_in(node: ast.AST, namespace: dict[str, Any], *, is_nested: bool = False) -> Iterator[ast.stmt]:
    """Inside an `if` or `try`, only definitions that have run count, since another branch may use the same name."""
    if isinstance(node, ast.Assign):
        value = namespace.get(ast.unparse(node.targets[0]))
        makes_a_class = inspect.isclass(value) and value.__module__ == "__main__"  # as `namedtuple` does
        if makes_a_class or (isinstance(node.value, ast.Lambda) and not is_nested):
            yield node
    elif isinstance(node, _DEFINITIONS):
        if not is_nested or (not isinstance(node, (ast.Import, ast.ImportFrom)) and _has_run(node, namespace)):
            yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _definitions_in(child, namespace, is_nested=True)


def _has_run(definition: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, namespace: dict[str, Any]) -> bool:
    value: Any = namespace.get(definition.name)
    if inspect.isclass(value):
        return value.__module__ == "__main__"
    code, first = getattr(inspect.unwrap(value), "__code__", None), [*definition.decorator_list, definition][0]
    return code is not None and code.co_firstlineno == first.lineno


def _packed(value: object) -> str | bytes | None:
    """A module's name, or a pickle, or None for what cannot leave its process, such as a pool."""
    try:
        return value.__name__ if isinstance(value, ModuleType) else pickle.dumps(value)
    except Exception:
        return None


def define(namespace: dict[str, Any]) -> None:
    """In the child: run the definitions, among copies of the values that they use."""
    file, mounted, definitions, values = pickle.loads(Path(namespace["__file__"]).with_suffix(".pickle").read_bytes())
    sys.dont_write_bytecode = True
    sys.modules["__main__"] = sys.modules[namespace["__name__"]]  # where the pickles look for the example's classes
    loaded: dict[str, object] = {}

    def load_values() -> None:
        for name in values.keys() - loaded.keys():
            with contextlib.suppress(Exception):  # its class is yet to be defined
                unpack = importlib.import_module if isinstance(values[name], str) else pickle.loads
                namespace[name] = loaded[name] = unpack(values[name])

    with contextlib.redirect_stdout(io.StringIO()):
        mount(*mounted)
        load_values()
        for definition in definitions:
            with contextlib.suppress(Exception):  # it matters only to a child that uses it, which then raises
                exec(compile(ast.Module([definition], []), file, "exec", dont_inherit=True), namespace)
            load_values()
    namespace.update({name: value for name, value in loaded.items() if not _is_own(value)})


def _is_own(value: object) -> bool:
    """Whether it is a function or class of the example's. It was pickled by name, which may have been defined again."""
    return hasattr(value, "__qualname__") and getattr(value, "__module__", None) == "__mp_main__"
