"""Gives each argument of a recorded call its parameter, which makes it a case."""

from __future__ import annotations

import contextlib
import inspect
import keyword
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rfckit.verify.remote.cases import REQUIRED, Array, CallCase, Slot
from rfckit.verify.remote.docstrings import description
from rfckit.verify.remote.literals import Verbatim
from rfckit.verify.remote.recording.calls import Passed, Recorded

_ANYTHING = inspect.signature(lambda *x, **kwargs: None)
_UNKNOWN = Verbatim("<default>")  # a default that cannot be written down


def bind(call: Recorded, target: Any, taken: Collection[str], docstring: str) -> CallCase:
    """The case for a call of `target`, a function or class. No tensor's variable gets a name in `taken`."""
    if call.constructor is None:
        pairs = list(_pair(call.passed, signature(target), docstring))
    else:
        built = _pair(call.constructor, signature(target), docstring)
        pairs = [(slot._replace(of_constructor=True), value) for slot, value in built]
        method = getattr(target, call.member.strip(".()") or "forward", target.__call__)
        names = {slot.name for slot, _ in pairs}
        text = f"{inspect.getdoc(method)}\n{docstring}"
        for slot, value in _pair(call.passed, without_first(signature(method)), text):
            pairs.append((slot._replace(name=slot.name + "_" * (slot.name in names)), value))
    arrays: dict[str, Array] = {}

    def named(value: Any, name: str, parameter: str) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(named(each, f"{name}{index}", parameter) for index, each in enumerate(value))
        if isinstance(value, dict):
            return {key: named(each, f"{name}{index}", parameter) for index, (key, each) in enumerate(value.items())}
        if not isinstance(value, Array):
            return value
        while name in taken or name in arrays or keyword.iskeyword(name):
            name += "_"
        arrays[name] = replace(value, parameter=parameter)
        return Verbatim(name)

    pairs = [(slot, _as_array(value) if "array_like" in slot.description[:40] else value) for slot, value in pairs]
    arguments = {slot.name: named(value, slot.name, slot.name) for slot, value in pairs if value is not REQUIRED}
    return CallCase(tuple(slot for slot, _ in pairs), arguments, arrays, call.member)


def _as_array(value: Any) -> Any:
    """NumPy's examples often pass a list of numbers where an array is meant."""
    with contextlib.suppress(ValueError):
        if isinstance(value, list) and (data := np.array(value)).dtype.kind in "biufc":
            return Array(data, data.dtype.name)
    return value


def signature(target: Any) -> inspect.Signature:
    """A built-in without one often starts its docstring with it, as in `add(input, other, *, alpha=1) -> Tensor`."""
    with contextlib.suppress(TypeError, ValueError):
        return inspect.signature(target)
    if written := re.match(r"\s*[\w.]+(\(.*?\))(?: ->.*)?$", getattr(target, "__doc__", None) or "", re.MULTILINE):
        with contextlib.suppress(Exception):
            scope: dict[str, Any] = {}
            receiver = "self, " * inspect.ismethoddescriptor(target)
            exec(f"from __future__ import annotations\ndef written({receiver}{written[1][1:]}: ...", scope)
            return inspect.signature(scope["written"])
    return _ANYTHING


def without_first(method: inspect.Signature) -> inspect.Signature:
    parameters = list(method.parameters.values())
    return method if method is _ANYTHING else method.replace(parameters=parameters[1:])


def _pair(passed: Passed, declared: inspect.Signature, docstring: str) -> Iterator[tuple[Slot, Any]]:
    """Each parameter with its value, which is `REQUIRED` where the call gives none."""
    try:
        given = declared.bind(*passed.args, **passed.kwargs).arguments
    except TypeError:  # an alias that the signature hides, or a call that is meant to fail
        declared = _ANYTHING
        given = declared.bind(*passed.args, **passed.kwargs).arguments
    parameters = list(declared.parameters.values())
    spreads = any(each.kind is each.VAR_POSITIONAL and given.get(each.name) for each in parameters)
    for index, each in enumerate(parameters):
        entry, value = description(docstring, each.name), given.get(each.name, REQUIRED)
        if each.kind is each.VAR_POSITIONAL:
            for n, one in enumerate(given.get(each.name, ())):
                yield Slot(f"{each.name}{n}", "", description=entry, gathered_in=each.name), one
        elif each.kind is each.VAR_KEYWORD:
            yield from ((Slot(name, name), one) for name, one in given.get(each.name, {}).items())
        elif each.kind is not each.POSITIONAL_ONLY or value is not REQUIRED:
            needs_position = each.default is each.empty or each.kind is each.POSITIONAL_ONLY or spreads
            by_position = needs_position and each.kind is not each.KEYWORD_ONLY and index < len(passed.args)
            annotation = "" if each.annotation is each.empty else str(each.annotation)
            yield Slot(each.name, "" if by_position else each.name, _default(each), annotation, entry), value


def _default(parameter: inspect.Parameter) -> Any:
    value = parameter.default
    if value is parameter.empty:
        return REQUIRED
    items = value if isinstance(value, list | tuple) else [value]
    return value if all(each is None or type(each) in (bool, int, float, str) for each in items) else _UNKNOWN
