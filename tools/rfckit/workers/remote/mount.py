"""Puts a reference implementation at the dotted paths that its RFC proposes."""

from __future__ import annotations

import builtins
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from rfckit.reasons import because
from rfckit.workers.remote.extending import extend_class, extending_function
from rfckit.workers.remote.frameworks import FRAMEWORKS


class NothingToMount(Exception):
    """The reference implementation defines none of the `wanted` names."""

    def __init__(self, wanted: str) -> None:
        super().__init__(f"it defines none of {wanted}" if wanted else "the RFC names no API to mount it at")
        self.reason = because("reference-defines-none", names=wanted) if wanted else because("reference-has-no-api")


def mount(implementations: Sequence[dict[str, Any]], proposed: Sequence[str]) -> dict[str, Any]:
    """Returns, for each name that was mounted, the shipped API that stood there, or None.

    Each implementation has a `path` and a `text`; one from an RFC's own text also `block`, and perhaps `names`.

    An API is found by its last name, so one function serves `paddle.f` and `paddle.Tensor.f`, and one file several.
    """
    earlier_blocks: dict[str, Any] = {}
    named = [*proposed, *(name for part in implementations for name in part.get("names", ()))]
    before = {path: resolve(path) for name in named for path in (name, *_twins(name))} if implementations else {}
    shipped: dict[str, Any] = {}
    for implementation in implementations:
        names = implementation.get("names") or proposed
        given = _proposed_globals(names) | earlier_blocks if implementation.get("block") else {}
        defined = _execute(implementation, given)
        if implementation.get("block"):
            earlier_blocks |= defined
        for name in sorted(names, key=lambda name: name.count(".")):  # a class before its methods
            if (value := _definition(name, defined)) is not None:
                shipped[name] = before[name]
                for path in (name, *_twins(name)):
                    _replace(path, value, before[path])
    if implementations and not shipped:
        raise NothingToMount(", ".join(dict.fromkeys(name.rpartition(".")[2] for name in proposed)))
    return shipped


def missing_parts(proposed: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each proposed name that does not exist, with the first part of it that does not."""
    for name in proposed:
        parts = name.split(".")
        absent = (part for index, part in enumerate(parts) if resolve(".".join(parts[: index + 1])) is None)
        if part := next(absent, None):
            yield name, part


def _execute(implementation: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """What running the implementation binds."""
    path = Path(implementation["path"])
    taken = path.stem in sys.modules or path.stem in getattr(sys, "stdlib_module_names", ())
    module = ModuleType(f"_reference_{path.stem}" if taken else path.stem)
    vars(module).update(given, __file__=str(path))
    sys.modules[module.__name__] = module  # for pickle, dataclasses and `inspect`
    if not implementation.get("block"):
        sys.path.append(str(path.parent))
    exec(compile(implementation["text"], str(path), "exec", dont_inherit=True), vars(module))
    return {key: value for key, value in vars(module).items() if key not in given or given[key] is not value}


def _proposed_globals(names: Sequence[str]) -> dict[str, Any]:
    """What the code will see once it is in the package: the globals of the module that is to hold it."""
    found: dict[str, Any] = {}
    for name in reversed(names):
        parts = name.split(".")
        above = [resolve(".".join(parts[:end])) for end in range(1, len(parts))]
        modules = list(filter(inspect.ismodule, above))
        # If it has shipped, the module that defines it is known as well.
        shipped_in = sys.modules.get(getattr(resolve(name), "__module__", None) or "")
        for module in filter(None, [*modules[-1:], shipped_in]):
            # A package only gathers names. Its `range` or `bool` hides no built-in from the modules inside it.
            hidden = vars(builtins) if hasattr(module, "__path__") else ()
            found |= {key: value for key, value in vars(module).items() if key[:2] != "__" and key not in hidden}
        if modules:
            found[parts[0]] = modules[0]
    return found


def _definition(name: str, defined: dict[str, Any]) -> Any:
    """`Tensor.f` or `sparse.f` in a class of that name comes before a plain `f`."""
    owner, _, last = name.rpartition(".")
    holder = defined.get(owner.rpartition(".")[2])
    if inspect.isclass(holder) and holder is not resolve(owner) and last in vars(holder):
        return vars(holder)[last]
    return defined.get(last)


def _twins(name: str) -> list[str]:
    """The other names that a method needs: in static mode, a Paddle tensor is of another class."""
    owner, _, last = name.rpartition(".")
    framework = pkgutil.resolve_name(FRAMEWORKS.get(name.partition(".")[0], FRAMEWORKS["python"]))
    return [f"{twin}.{last}" for own, twin in framework.twin_classes if own == owner and resolve(twin)]


def _replace(name: str, value: Any, shipped: Any) -> None:
    """Put `value` at `name`, and at the other spellings of the API that has shipped there.

    Inside `value`, they all still give the shipped API.
    """
    owner, _, last = name.rpartition(".")
    if callable(shipped) and value is not shipped:
        holders = _holders(name, shipped)
        if inspect.isfunction(value):
            value = extending_function(value, shipped)
        elif inspect.isclass(value):
            extend_class(value, shipped, [resolve(owner), *holders], last)
        for holder in holders:
            setattr(holder, last, value)
    _place(name, value)


def _holders(name: str, shipped: object) -> list[object]:
    """The package's modules and top-level classes that hold `shipped` under the last part of `name`.

    A class stays in the module that defines it, where its methods may say `super(Class, self)`.
    """
    package, last = name.partition(".")[0], name.rpartition(".")[2]
    home = shipped.__module__ if inspect.isclass(shipped) else None
    modules = [module for key, module in list(sys.modules.items()) if key.partition(".")[0] == package and key != home]
    classes = filter(inspect.isclass, list(vars(sys.modules[package]).values()))
    return [owner for owner in (*modules, *classes) if getattr(owner, "__dict__", {}).get(last) is shipped]


def _place(name: str, value: Any) -> None:
    owner, _, last = name.rpartition(".")
    holder = resolve(owner)
    if holder is None:  # the RFC proposes a module too
        holder = sys.modules[owner] = ModuleType(owner)
        holder.__path__ = []
        if "." in owner:
            _place(owner, holder)
    setattr(holder, last, value)
    if owner in sys.modules:  # `from paddle.tensor import f` asks the module, and `paddle.tensor.f` a stand-in for it
        setattr(sys.modules[owner], last, value)


def resolve(name: str) -> Any:
    """The object at a dotted path, or None."""
    try:
        found = importlib.import_module(name.partition(".")[0])
        for part in name.split(".")[1:]:
            # A submodule is imported only for a name that is missing, since a function may have the name of its file.
            is_missing = isinstance(found, ModuleType) and not hasattr(found, part)
            found = importlib.import_module(f"{found.__name__}.{part}") if is_missing else getattr(found, part)
    except (ImportError, AttributeError, ValueError):
        return None
    return found
