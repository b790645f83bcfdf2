"""The job that lists the APIs of modules."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterator
from typing import Any

from rfckit.workers.remote.frameworks.base import Framework


def list_apis(modules: list[str], framework: Framework) -> Iterator[list[str]]:
    """One list for each module. They share a job, since a package may take seconds to import."""
    sys.dont_write_bytecode = True
    for module in modules:
        yield list(_apis_of(module))


def _apis_of(name: str) -> Iterator[str]:
    """The dotted names of a module's public functions and classes, each once; or `name`, if it is one itself."""
    module: Any
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError:
        module = pkgutil.resolve_name(name)
    parent, _, last = name.rpartition(".")
    if callable(shadowing := getattr(sys.modules.get(parent), last, None)):  # as after `from .batch import batch`
        module = shadowing
    if not inspect.ismodule(module):
        yield from [name] * callable(module)
        return
    package = name.partition(".")[0]
    listed = getattr(module, "__all__", None) or [
        key for key, value in vars(module).items() if str(getattr(value, "__module__", "")).split(".")[0] == package
    ]
    members = {key: getattr(module, key, None) for key in listed if not key.startswith("_")}
    chosen: dict[int, str] = {}
    for key in sorted(members, key=lambda key: (getattr(members[key], "__name__", "") != key, key)):  # aliases last
        if callable(members[key]):
            chosen.setdefault(id(members[key]), f"{name}.{key}")
    yield from sorted(chosen.values())
