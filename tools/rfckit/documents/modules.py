"""Finds the source files of an installed module without importing it."""

import importlib.util
import pkgutil
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path

from rfckit.errors import RfckitError


def module_files(name: str) -> list[Path]:
    """The `.py` files of the module `name` and, if it is a package, of every module below it."""
    spec = _find(name)
    if spec is None:
        raise RfckitError(f"{name}: no module of this name is installed")
    files = list(_files(spec, set()))
    if not files:
        raise RfckitError(f"{name}: this module has no Python source")
    return files


def _find(name: str) -> ModuleSpec | None:
    top, *children = name.split(".")
    if not all(part.isidentifier() for part in (top, *children)):
        return None
    try:
        spec = importlib.util.find_spec(top)  # given a dotted name, it would import the parents
    except ValueError:  # a module that was made at run time
        return None
    for child in children:
        spec = _child(spec, child) if spec else None
    return spec


def _child(parent: ModuleSpec, name: str) -> ModuleSpec | None:
    finders = (pkgutil.get_importer(folder) for folder in parent.submodule_search_locations or ())
    return next(filter(None, (finder.find_spec(name) for finder in finders if finder)), None)


def _files(spec: ModuleSpec, seen: set[Path]) -> Iterator[Path]:
    if spec.origin and spec.origin.endswith(".py"):
        file = Path(spec.origin)
        if file.resolve() in seen:  # reached again through a link
            return
        seen.add(file.resolve())
        yield file
    for module in pkgutil.iter_modules(spec.submodule_search_locations or []):
        if child := _child(spec, module.name):
            yield from _files(child, seen)
