"""The jobs that look at APIs before any law runs."""

from __future__ import annotations

import builtins
import dis
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any

from rfckit.verify.remote.recording.reference import loading_lines, reference_name
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import NothingToMount, mount, resolve


def list_apis(name: str, framework: Framework) -> Iterator[str]:
    """The dotted names of a module's public functions and classes, each once; or `name`, if it is one itself."""
    sys.dont_write_bytecode = True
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


def describe(request: dict[str, Any], framework: Framework) -> Iterator[dict[str, Any]]:
    """Whether the API has shipped, its kind if it has a state, and how to load its stand-in, or why not."""
    sys.dont_write_bytecode = True
    api, shipped = request["api"], resolve(request["api"])
    yield {"is_shipped": callable(shipped), "kind": _kind(shipped, request), "parameters": _parameters(shipped)}
    if not request["mount"]:
        return
    try:
        mounted = mount(request["mount"], request["proposed"])
    except NothingToMount:
        mounted = {}
    if api not in mounted:
        yield {"problem": f"it does not define `{api.rpartition('.')[2]}`"}
    elif request["draft"] and (name := next(_undefined(resolve(api), set()), None)):
        yield {"problem": f"`{name}` is not defined"}
    else:
        yield {"loading": loading_lines(request["mount"], mounted, api), "own_name": reference_name(api)}
        yield {"parameters": _parameters(resolve(api))}
        yield {"kind": _kind(resolve(api), request)} if request["against"] == "reference" else {}


def _parameters(value: Any) -> list[str] | None:
    """The names of a function's parameters; None for a class, and where they cannot all be known."""
    try:
        found = inspect.signature(value).parameters
    except (TypeError, ValueError):
        return None
    return None if inspect.isclass(value) or any(each.kind is each.VAR_KEYWORD for each in found.values()) else [*found]


def _kind(value: object, request: dict[str, Any]) -> str:
    kinds = request["conventions"]["stateful"].items() if inspect.isclass(value) else ()
    bases = ((name, resolve(kind["base"])) for name, kind in kinds)
    return next((name for name, base in bases if base and base in getattr(value, "__mro__", ())), "")


def _undefined(value: Any, seen: set[int]) -> Iterator[str]:
    """The global names that a function or a class uses and nothing defines, with those of its helpers."""
    for function in map(inspect.unwrap, filter(inspect.isfunction, [value, *getattr(value, "__dict__", {}).values()])):
        if id(function) in seen:
            continue
        seen.add(id(function))
        for name in _globals_used(function.__code__):
            if name not in function.__globals__ and not hasattr(builtins, name):
                yield name
            elif getattr(helper := function.__globals__.get(name), "__module__", None) == value.__module__:
                yield from _undefined(helper, seen)


def _globals_used(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_used(inner)
