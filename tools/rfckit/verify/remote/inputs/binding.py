"""Gives each argument of a recorded call its parameter, which makes it a case."""

from __future__ import annotations

import contextlib
import inspect
import keyword
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rfckit.reasons import Reason
from rfckit.verify.remote.cases import REQUIRED, STEPS, UNKNOWN, Array, Case, Slot
from rfckit.verify.remote.docstrings import Stated, read_parameter
from rfckit.verify.remote.kinds.stepped import can_jump
from rfckit.verify.remote.literals import Built, Verbatim, parts_of
from rfckit.verify.remote.recording.calls import Recorded
from rfckit.verify.remote.recording.values import Passed
from rfckit.verify.remote.subject import Subject

_ANY_SIGNATURE = inspect.signature(lambda *x, **kwargs: None)
Bound = list[tuple[Slot, Any]]  # each parameter with its value, which is `REQUIRED` where the call gives none


def bind(call: Recorded, subject: Subject) -> Case | Reason:
    """The case for a call of the API, or why a script could not write one of its arguments down."""
    if call.constructor is None:
        bound = list(_bound_parameters(call.passed, signature(subject.target), subject.docstring, subject))
    else:
        built = _bound_parameters(call.constructor, signature(subject.target), subject.docstring, subject)
        bound = [(slot._replace(of_constructor=True), value) for slot, value in built]
        bound = _for_stepping(bound, subject) if call.member == STEPS else _with_member(bound, call, subject)
    parts = list(parts_of([value for _, value in bound]))
    if unrecordable := next((part for part in parts if isinstance(part, Reason)), None):
        return unrecordable
    setup = dict(need for part in parts if isinstance(part, Verbatim) for need in part.needs)
    arrays: dict[str, Array] = {}

    def named(value: Any, name: str, parameter: str) -> Any:
        if isinstance(value, Built):
            return Built(value.name, *named((value.args, value.kwargs), name, parameter))
        if isinstance(value, list | tuple):
            return type(value)(named(item, f"{name}{index}", parameter) for index, item in enumerate(value))
        if isinstance(value, dict):
            return dict(zip(value, named(list(value.values()), name, parameter), strict=True))
        if not isinstance(value, Array):
            return value
        while name in subject.taken_names or name in arrays or name in setup or keyword.iskeyword(name):
            name += "_"
        arrays[name] = replace(value, parameter=parameter)
        return Verbatim(name)

    bound = [(slot, as_array(value) if slot.stated.is_array_like else value) for slot, value in bound]
    arguments = {slot.name: named(value, slot.name, slot.name) for slot, value in bound if value is not REQUIRED}
    return Case(
        tuple(slot for slot, _ in bound), arguments, arrays, call.member, tuple(setup.values()), is_example=True
    )


def _with_member(built: Bound, call: Recorded, subject: Subject) -> Bound:
    method = getattr(subject.target, call.member.strip(".()") or "forward", subject.target.__call__)
    taken, text = {slot.name for slot, _ in built}, f"{inspect.getdoc(method)}\n{subject.docstring}"
    own = _bound_parameters(call.passed, without_first(signature(method)), text, subject)
    return built + [(slot._replace(name=slot.name + "_" * (slot.name in taken)), value) for slot, value in own]


def _for_stepping(built: Bound, subject: Subject) -> Bound:
    """The constructor's arguments by keyword, without those that the driver gives or drops, and `step`'s epoch."""
    driver = subject.driver
    bound = [
        (slot._replace(keyword=slot.name), REQUIRED if slot.name == driver.start_parameter else value)
        for slot, value in built
        if slot.name not in (*driver.dropped, *driver.given)
    ]
    if can_jump(subject):
        step = subject.target.step
        own = _bound_parameters(Passed((), {}), without_first(signature(step)), inspect.getdoc(step) or "", subject)
        bound += [(slot, value) for slot, value in own if slot.name == driver.jump_parameter]
    return bound


def as_array(value: Any) -> Any:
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
    return _ANY_SIGNATURE


def without_first(method: inspect.Signature) -> inspect.Signature:
    parameters = list(method.parameters.values())
    return method if method is _ANY_SIGNATURE else method.replace(parameters=parameters[1:])


def required_of(declared: inspect.Signature) -> list[inspect.Parameter]:
    """The parameters that have a position and no default."""
    by_position = (slot for slot in declared.parameters.values() if slot.kind <= slot.POSITIONAL_OR_KEYWORD)
    return [parameter for parameter in by_position if parameter.default is parameter.empty]


def stated_of(parameter: inspect.Parameter, docstring: str, subject: Subject) -> Stated:
    written = "" if parameter.annotation is parameter.empty else str(parameter.annotation)
    if subject.is_reference:
        written += " " + subject.request.promises.types.get(parameter.name, "")
    words = subject.conventions
    return read_parameter(parameter.name, written, docstring, words.ordered, words.modifies, words.alias)


def _bound_parameters(
    passed: Passed, declared: inspect.Signature, docstring: str, subject: Subject
) -> Iterator[tuple[Slot, Any]]:
    try:
        given = declared.bind(*passed.args, **passed.kwargs).arguments
    except TypeError:  # an alias that the signature hides, or a call that is meant to fail
        declared = _ANY_SIGNATURE
        given = declared.bind(*passed.args, **passed.kwargs).arguments
    parameters = list(declared.parameters.values())
    spreads = any(parameter.kind is parameter.VAR_POSITIONAL and given.get(parameter.name) for parameter in parameters)
    for index, parameter in enumerate(parameters):
        name, kind, value = parameter.name, parameter.kind, given.get(parameter.name, REQUIRED)
        stated = stated_of(parameter, docstring, subject)
        if kind is parameter.VAR_POSITIONAL:
            for number, item in enumerate(given.get(name, ())):
                yield Slot(f"{name}{number}", "", stated=stated, gathered_in=name), item
        elif kind is parameter.VAR_KEYWORD:
            yield from ((Slot(key, key), item) for key, item in given.get(name, {}).items())
        elif kind is not parameter.POSITIONAL_ONLY or value is not REQUIRED:
            needs_position = parameter.default is parameter.empty or kind is parameter.POSITIONAL_ONLY or spreads
            by_position = needs_position and kind is not parameter.KEYWORD_ONLY and index < len(passed.args)
            yield Slot(name, "" if by_position else name, _default(parameter), stated), value


def _default(parameter: inspect.Parameter) -> Any:
    value = parameter.default
    if value is parameter.empty:
        return REQUIRED
    items = value if isinstance(value, list | tuple) else [value]
    return value if all(item is None or type(item) in (bool, int, float, str) for item in items) else UNKNOWN
