"""Looks at an API, and mounts the RFC's code for it, before any example runs."""

from __future__ import annotations

import builtins
import dis
import inspect
from collections.abc import Iterator
from dataclasses import replace
from types import CodeType
from typing import Any

from rfckit.reasons import because
from rfckit.verify.model import Request, Survey
from rfckit.verify.pairings import Param
from rfckit.verify.registry import KINDS
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.inputs.binding import signature
from rfckit.verify.remote.recording.reference import loading_lines, reference_name
from rfckit.workers.remote.mount import NothingToMount, mount, resolve


def survey_shipped(request: Request) -> Survey:
    return _described(Survey(is_shipped=callable(resolve(request.api))), request)


def survey_code(request: Request, shipped: Survey) -> Survey:
    """Mounts the RFC's code, and says how a script loads it, or why it cannot be used."""
    assert request.code
    api, code = request.api, request.code
    try:
        mounted = mount(code.parts, code.proposed)
    except NothingToMount:
        mounted = {}
    if api not in mounted:
        return replace(shipped, problem=because("does-not-define", name=api.rpartition(".")[2]))
    if code.is_sketch and (name := next(_undefined(resolve(api), set()), None)):
        return replace(shipped, problem=because("name-not-defined", name=name))
    references = {name: reference_name(name) for name in mounted}
    survey = replace(shipped, loading=tuple(loading_lines(code.parts, mounted, api)), references=references)
    return _described(survey, request) if request.tests_code else replace(survey, parameters=_parameters(resolve(api)))


def kind_of(value: object, request: Request) -> str:
    """The kind of its nearest base class that has one, else the kind that lists it by name, else "function"."""
    drivers = request.conventions.drivers
    named = [(base, name) for name, kind in KINDS.items() for base in kind.bases]
    named += [(driver.base, name) for name, driver in drivers.items() if name in KINDS]
    for cls in value.__mro__ if inspect.isclass(value) else ():
        package = cls.__module__.partition(".")[0]
        if found := [name for base, name in named if base.partition(".")[0] == package and resolve(base) is cls]:
            return found[0]
    return next((name for name, driver in drivers.items() if matches(request.api, driver.apis)), "function")


def _described(survey: Survey, request: Request) -> Survey:
    value = resolve(request.api)
    return replace(survey, kind=kind_of(value, request), parameters=_parameters(value), signature=_signature(value))


def _signature(value: Any) -> tuple[Param, ...] | None:
    """None where it cannot be read, or says no more than `*args, **kwargs`."""
    kinds = dict(zip(inspect._ParameterKind, ("/", "", "*", "keyword", "**"), strict=True))
    found = tuple(
        Param(name, None if parameter.default is parameter.empty else repr(parameter.default), kinds[parameter.kind])
        for name, parameter in signature(value).parameters.items()
    )
    return None if [param.kind for param in found] == ["*", "**"] else found


def _parameters(value: Any) -> tuple[str, ...] | None:
    """The names of its parameters, and of those of a class's methods. None where they cannot all be known."""
    try:
        found = inspect.signature(value).parameters
    except (TypeError, ValueError):
        return None
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in found.values())
    methods = (one for cls in getattr(value, "__mro__", ()) for one in vars(cls).values() if inspect.isfunction(one))
    return None if takes_any else (*found, *(name for method in methods for name in signature(method).parameters))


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
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_used(inner)
