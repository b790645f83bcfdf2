"""Finds the source files of a module without importing it."""

import importlib.util
import os
import pkgutil
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path

from rfckit.documents.discovery import is_entered, walk_files
from rfckit.errors import error_at
from rfckit.language import Text

COMPILED = (".so", ".pyd")
_DEEPEST = 3  # as in packages/NAME/src
_NO_SOURCES = frozenset({"build", "dist", "test", "tests", "doc", "docs", "examples"})


def import_folder(name: str, root: Path) -> Path | None:
    """The folder, `root` or one below it such as `src`, from which the project's own module `name` is imported."""
    folders = [root]
    for _ in range(_DEEPEST + 1):
        if found := next((folder for folder in folders if source_of(name, folder)), None):
            return found
        below = (folder / child for folder in folders for child in next(os.walk(folder), ("", [], []))[1])
        folders = sorted(filter(_may_hold_sources, below), key=lambda folder: (folder.name != "src", folder))
    if (source := installed_source(name)) and "site-packages" not in source.parts and source.is_relative_to(root):
        return source.parents[name.count(".") + (source.stem == "__init__")]
    # A namespace package is only a folder, so its name counts in the usual places alone.
    return next((folder for folder in (root / "src", root) if any(folder.glob(f"{name.replace('.', '/')}/*.py"))), None)


def source_of(name: str, folder: Path) -> Path | None:
    """The `__init__.py` or the one file of the module `name`, if it is imported from `folder`."""
    path = folder.joinpath(*name.split("."))
    return next(filter(os.path.isfile, (path / "__init__.py", Path(f"{path}.py"))), None)


def own_files(name: str, root: Path) -> list[Path]:
    """The `.py` files of the project's own module `name`: none if its source is not under `root`."""
    if (folder := import_folder(name, root)) is None:
        return []
    if (source := source_of(name, folder)) and source.name != "__init__.py":
        return [source]
    return [file for file in walk_files(folder.joinpath(*name.split("."))) if file.suffix == ".py"]


def source_folders(names: Iterable[str], root: Path) -> list[Path]:
    """The folders from which to import the modules `names`, so that they run as their source under `root` stands.

    One that needs a build is left to its installed copy.
    """
    folders = {name: folder for name in names if (folder := import_folder(name, root))}
    return [folder for name, folder in folders.items() if not built_files(name.partition(".")[0], folder)]


def installed_source(name: str) -> Path | None:
    """The `__init__.py` or the one file that `import name` would run."""
    spec = _find(name)
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def built_files(name: str, folder: Path) -> list[Path]:
    """The modules that the installed package `name` has and `folder` lacks, each at its place in `folder`."""
    if (installed := installed_source(name)) is None or installed.name != "__init__.py":
        return []
    modules = (file for file in walk_files(installed.parent) if file.suffix in (".py", *COMPILED))
    places = (folder.joinpath(*name.split("."), file.relative_to(installed.parent)) for file in modules)
    return [place for place in places if not place.exists()]


def _may_hold_sources(folder: Path) -> bool:
    is_other = any(os.path.lexists(folder / mark) for mark in ("__init__.py", "pyvenv.cfg", "conda-meta"))
    return is_entered(folder.name) and folder.name not in _NO_SOURCES and not is_other


def module_files(name: str) -> list[Path]:
    """The `.py` files of the module `name` and, if it is a package, of every module below it."""
    spec = _find(name)
    if spec is None:
        raise error_at(name, Text("no module of this name is installed", "没有安装这个模块"))
    files = list(_files(spec, set()))
    if not files:
        raise error_at(name, Text("this module has no Python source", "这个模块没有 Python 源码"))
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
