"""Writes the lines with which a script loads a reference implementation without rfckit."""

from __future__ import annotations

import ast
import builtins
import inspect
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rfckit.workers.remote.mount import resolve


def loading_lines(parts: Sequence[Mapping[str, Any]], shipped: Mapping[str, Any], api: str) -> list[str]:
    """Statements that bind the last name of each mounted API. `shipped` is what `mount` has returned.

    A file is run from where it lies. A block of an RFC is copied, below the imports that it takes for granted.
    """
    lines: list[str] = []
    for part in parts:
        if part.get("block"):
            lines += [*_implied_imports(part["text"], api, shipped.get(api), lines), _without_future(part["text"])]
            continue
        path = Path(part["path"])
        if _imports_a_neighbour(part["text"], path.parent):
            lines += ["import sys", f"sys.path.append({str(path.parent)!r})"]
        lines += ["import runpy", f"reference = runpy.run_path({str(path)!r})"]
        lines += [f"{name} = reference[{name!r}]" for name in _provided(part["text"], shipped)]
    texts = "\n".join(part["text"] for part in parts)
    for name, before in shipped.items():
        owner, _, last = name.rpartition(".")
        if before is None and last in _attributes(texts):  # one proposed API calls another
            lines += [*_new_modules(owner), f"{name} = {reference_name(name)}"]
    return list(dict.fromkeys(lines))


def reference_name(name: str) -> str:
    """What those lines call the API that is mounted at `name`: `f`, or `Tensor.f` if it is defined in a class."""
    last = name.rpartition(".")[2]
    qualified = getattr(resolve(name), "__qualname__", "")
    return qualified if qualified.endswith(f".{last}") and "<" not in qualified else last


def _provided(text: str, shipped: Mapping[str, Any]) -> list[str]:
    wanted = dict.fromkeys(reference_name(name).partition(".")[0] for name in shipped)
    return [name for name in wanted if name in _bound(text)]


def _bound(text: str) -> set[str]:
    """The names that the module binds at its top level."""
    import symtable

    symbols = symtable.symtable(text, "<reference>", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def _attributes(text: str) -> set[str]:
    return {node.attr for node in ast.walk(ast.parse(_without_future(text))) if isinstance(node, ast.Attribute)}


def _implied_imports(text: str, api: str, before: Any, earlier: Sequence[str]) -> Iterator[str]:
    """An import for each name that the block would find in the module that is to hold it."""
    owner = api.rpartition(".")[0]
    homes = [getattr(before, "__module__", None), owner if inspect.ismodule(resolve(owner)) else api.partition(".")[0]]
    used = {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}
    arguments = {node.arg for node in ast.walk(ast.parse(text)) if isinstance(node, ast.arg)}
    known = _bound(text) | _bound("\n".join(earlier)) | set(vars(builtins)) | arguments | {api.partition(".")[0]}
    for name in sorted(used - known):
        if found := next((home for home in homes if home in sys.modules and name in vars(sys.modules[home])), None):
            yield f"from {found} import {name}"


def _without_future(text: str) -> str:
    """Such an import must come first in a file, so the script makes it itself."""
    return "\n".join(line for line in text.splitlines() if not line.startswith("from __future__ import")).strip()


def _imports_a_neighbour(text: str, folder: Path) -> bool:
    nodes = list(ast.walk(ast.parse(text)))
    modules = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    tops = {module.partition(".")[0] for module in modules if module}
    return any((folder / top).is_dir() or (folder / f"{top}.py").is_file() for top in tops)


def _new_modules(name: str) -> list[str]:
    """Statements that make the modules that only mounting has made."""
    module = resolve(name)
    if not inspect.ismodule(module) or module.__spec__ is not None or "." not in name:
        return []
    return [*_new_modules(name.rpartition(".")[0]), "import types", f"{name} = types.ModuleType({name!r})"]
