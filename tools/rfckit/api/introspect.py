"""Imports a package and writes its index. It runs in a process of its own, given `PACKAGE FILE [small]`."""

import contextlib
import importlib
import inspect
import os
import pkgutil
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, cast

from rfckit.api.builtins import completed
from rfckit.api.describe import describe
from rfckit.api.model import FORMAT, Api, ApiIndex, export_bytes
from rfckit.profiles import Profile, load_profile
from rfckit.spelling import words_of

# Importing these runs a program or a test suite.
_NEVER_IMPORTED = frozenset({"test", "tests", "conftest", "setup", "cli"})


class _Export(NamedTuple):
    path: str
    value: object
    public: bool


def build_index(package: str, *, small: bool = False) -> ApiIndex:
    """A `small` one has only the profile's core modules, but all forms of the built-in ones."""

    def described(export: _Export, owner: object = None) -> Api:
        api = describe(export.path, export.value, export.public, owner)
        return completed(api, export.value) if small else api

    profile = load_profile(package)
    root = importlib.import_module(package)
    modules = dict(_modules(root, package, profile, set(), profile.core_modules if small else ("*",)))
    exports = {name: list(_module_exports(name, module, modules, profile)) for name, module in modules.items()}
    best = _best_exports([export for found in exports.values() for export in found], profile)
    classes = _bases_first([each for each in best.values() if each.public and inspect.isclass(each.value)], profile)
    if small:  # the classes of the top module are dtypes, errors and the like
        classes = [owner for owner in classes if owner.path.count(".") > 1 or owner.path == profile.receiver]
    apis = {export.path: described(export) for export in best.values()}
    module_names = {id(module): name for name, module in reversed(modules.items())}
    indexed_as = {key: export.path for key, export in best.items()} | module_names
    members = {name: _listing(found, indexed_as) for name, found in exports.items()}
    methods: dict[int, str] = {}  # an inherited method is indexed once, under the class that defines it
    for owner in classes:
        found = list(_class_exports(owner))
        for export in found:
            if inspect.isroutine(export.value) and id(export.value) not in methods:
                apis[export.path] = described(export, owner.value)
                methods[id(export.value)] = export.path
        members[owner.path] = _listing(found, methods, *_inherited(owner, indexed_as, members))
    version = str(getattr(root, "__version__", ""))
    words = "" if small else _words(best.values())
    return ApiIndex(FORMAT, package, version, dict(sorted(apis.items())), dict(sorted(members.items())), words)


def _modules(
    module: ModuleType, name: str, profile: Profile, walked: set[str], globs: tuple[str, ...]
) -> Iterator[tuple[str, ModuleType]]:
    """`module` and those below it. `walked` are the folders above it: TensorFlow's modules lead back to their own."""
    yield name, module
    folders = [each for each in getattr(module, "__path__", []) if os.path.realpath(each) not in walked]
    walked = walked.union(map(os.path.realpath, folders))
    for child in sorted(info.name for info in pkgutil.iter_modules(folders)):
        dotted = f"{name}.{child}"
        is_private = child.startswith("_") or child in _NEVER_IMPORTED or dotted in profile.private_modules
        if not is_private and any(fnmatchcase(dotted, glob) for glob in globs):
            # Importing a submodule binds its name in the parent, where a function may have that name.
            shadowed = vars(module).get(child)
            with contextlib.suppress(Exception, SystemExit):  # it needs something optional, so it offers nothing
                # `tensorflow.lite` is `tensorflow._api.v2.lite`, though a folder of the first name exists too.
                origin = _origin(shadowed) or ""
                is_mirror = isinstance(shadowed, ModuleType) and origin.startswith(f"{profile.package}._")
                below = shadowed if is_mirror and origin.endswith(f".{child}") else importlib.import_module(dotted)
                yield from _modules(cast(ModuleType, below), dotted, profile, walked, globs)
            if shadowed is not None:
                setattr(module, child, shadowed)


def _module_exports(
    name: str, module: ModuleType, modules: dict[str, ModuleType], profile: Profile
) -> Iterator[_Export]:
    package = name.partition(".")[0]
    listed = getattr(module, "__all__", None)
    is_all_public = any(fnmatchcase(name, pattern) for pattern in profile.public_modules)
    on_disk = [info.name for info in pkgutil.iter_modules(getattr(module, "__path__", []))]
    for attribute in sorted({*dir(module), *on_disk, *(each for each in listed or () if isinstance(each, str))}):
        if attribute.startswith("_") or not attribute.isidentifier():
            continue
        path = f"{name}.{attribute}"
        try:
            value = getattr(module, attribute)
        except Exception:
            value = modules.get(path)
        origin = _origin(value)
        own = origin is None or origin.partition(".")[0] == package
        if own or attribute in (listed or ()):  # `paddle.math` is only Python's `math`, imported there
            public = attribute in listed if listed is not None else is_all_public or _is_public(name, origin, modules)
            yield _Export(path, value, public)


def _origin(value: object) -> str | None:
    """A module's name, or that of the module which defines a function or class. None if it is not known."""
    if inspect.ismodule(value):
        return vars(value).get("__name__")  # asking a lazy module for it would load it, which may fail
    origin = getattr(value, "__module__", None) if inspect.isfunction(value) or inspect.isclass(value) else None
    return origin if isinstance(origin, str) and origin != "builtins" else None


def _is_public(module: str, origin: str | None, modules: dict[str, ModuleType]) -> bool:
    """For a module without `__all__`: in a package that does not use `__all__` at all, whatever it defines."""
    package = module.partition(".")[0]
    return not hasattr(modules[package], "__all__") and module in (package, origin)


def _best_exports(exports: list[_Export], profile: Profile) -> dict[int, _Export]:
    """For each callable, by identity, the name that a user would know it by."""

    def rank(export: _Export) -> tuple[bool, bool, bool, bool, int, str]:
        imitation = export.path.startswith(tuple(f"{module}." for module in profile.no_precedent))
        renamed = export.path.rpartition(".")[2] != getattr(export.value, "__name__", "")
        return (
            export.path != profile.receiver,
            not export.public,
            imitation,
            renamed,
            export.path.count("."),
            export.path,
        )

    best: dict[int, _Export] = {}
    for export in sorted((each for each in exports if callable(each.value)), key=rank):
        best.setdefault(id(export.value), export)
    return best


def _bases_first(classes: list[_Export], profile: Profile) -> list[_Export]:
    """The receiver and its bases come first, since `torch.BoolTensor` holds the very methods of `torch.Tensor`."""
    lineages = {each.path: getattr(each.value, "__mro__", ()) for each in classes}
    leading = set(map(id, lineages.get(profile.receiver or "", ())))
    return sorted(classes, key=lambda each: (id(each.value) not in leading, len(lineages[each.path]), each.path))


def _class_exports(owner: _Export) -> Iterator[_Export]:
    for attribute in dir(owner.value):
        if attribute.isidentifier() and not attribute.startswith("_"):
            value = inspect.getattr_static(owner.value, attribute, None)
            yield _Export(f"{owner.path}.{attribute}", value, owner.public)


def _inherited(owner: _Export, indexed_as: dict[int, str], members: dict[str, str]) -> tuple[str, dict[str, object]]:
    """The nearest base class that is already listed, with its attributes."""
    for base in getattr(owner.value, "__mro__", ())[1:]:
        if (path := indexed_as.get(id(base), "")) in members:
            return path, {
                each.path.rpartition(".")[2]: each.value for each in _class_exports(_Export(path, base, True))
            }
    return "", {}


def _words(exports: Iterable[_Export]) -> str:
    """A word that three different docstrings use is taken to be spelt right."""
    texts = {export.value.__doc__ for export in exports if isinstance(export.value.__doc__, str)}
    counts = Counter(word for text in texts for word in set(words_of(text)))
    return " ".join(sorted(word for word, count in counts.items() if count >= 3))


def _listing(
    exports: list[_Export], indexed_as: dict[int, str], base: str = "", inherited: dict[str, object] | None = None
) -> str:
    def entry(export: _Export) -> str:
        attribute, target = export.path.rpartition(".")[2], indexed_as.get(id(export.value), export.path)
        return attribute if target == export.path else f"{attribute}={target}"

    own = (each for each in exports if (inherited or {}).get(each.path.rpartition(".")[2], each) is not each.value)
    return " ".join([*([f"<{base}"] if base else []), *map(entry, own)])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    Path(sys.argv[2]).write_bytes(export_bytes(build_index(sys.argv[1], small="small" in sys.argv[3:])))
