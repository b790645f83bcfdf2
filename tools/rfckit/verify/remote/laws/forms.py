"""Inputs stay unchanged, and the method, the in-place form and the Layer agree with the function."""

from __future__ import annotations

import inspect
from dataclasses import replace
from typing import Any

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.agreement import Expected, agree
from rfckit.verify.remote.cases import CAST, REQUIRED, Callee, Case, Slot
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.inputs.binding import signature
from rfckit.verify.remote.literals import Verbatim
from rfckit.verify.remote.relatives import in_place_pair, layer_of, twin_of
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.verdicts import Discard, Refused
from rfckit.workers.remote.numerics.closeness import Tolerance

_FUNCTION = because("the-function")


@law("forms", inputs=Inputs.ACCEPTED, at_most=30, topic="inputs", otherwise=because("no-other-form"))
def inputs_unchanged(script: Script, case: Case) -> None:
    """A call leaves its tensors as they were, unless it is meant to write to them."""
    if not _is_plain(case) or case.is_empty or script.subject.changes_input(case):
        return
    script.call("got", case)
    for name, array in case.arrays.items():
        if not matches(array.parameter, script.subject.conventions.updated) and array.dtype != "bfloat16":
            before = Output("", script.constant(array.data), array.data, array.dtype, array.data)
            after, was = because("after-the-call", name=name), because("before-the-call")
            for now in script.outputs(name):
                script.assert_shape(now, np.shape(array.data), after, was)
                script.assert_close(now, before, Tolerance(), after, was)


@law("forms", at_most=10, topic="method")
def method(script: Script, case: Case) -> None:
    """The Tensor method gives the function's result. The conventions say what the other forms are called."""
    if _is_plain(case) and not case.member and (twin := twin_of(script.subject)) and case.slots[0].name in case.arrays:
        ours, theirs = (because("the-method"), _FUNCTION)[:: 1 if twin.is_method else -1]
        expected = Expected(script.call("expected", case), theirs, case)
        agree(script, _other_form(script, case, twin, ours, theirs), ours, expected)


@law("forms", at_most=40, topic="in place")
def in_place(script: Script, case: Case) -> None:
    """The in-place form leaves the function's result in its first argument, wherever that has its shape and dtype."""
    if not (_is_plain(case) and not case.member and (pair := in_place_pair(script.subject))):
        return
    (function, form, parameters), (first, target) = pair, next(iter(case.arrays.items()))
    results = script.call("expected", case, function)
    fits = [(output.data.shape, output.dtype) for output in results] == [(target.data.shape, target.dtype)]
    if fits and all(slot.keyword in ("", *parameters) for slot in case.slots if slot.name in case.arguments):
        expected, name = Expected(results, _FUNCTION, case), because("the-in-place-form")
        agree(script, _other_form(script, case, form, name, _FUNCTION), name, expected)
        agree(script, script.outputs(first), because("after-the-in-place-form", name=first), expected)


@law("forms", at_most=40)
def layer(script: Script, case: Case) -> None:
    """A Layer without parameters, given the function's arguments by their names, gives the function's result.

    In a reference implementation, the defaults of the two must agree too.
    """
    if not (_is_plain(case) and not case.member and (found := layer_of(script.subject))):
        return
    callee, cls = found
    if (as_layer := _as_layer(case, cls, keeps_defaults=script.subject.is_reference)) is None:
        return
    expected = script.call("expected", case)
    script.bind(case)
    script.run(f"layer = {as_layer.constructor(callee)}")
    if script.has_weights():
        return
    try:
        got = script.assign("got", as_layer.source(callee, "layer"))
    except Refused as refused:
        raise refused.violation(callee.text, _FUNCTION) from None
    agree(script, got, callee.text, Expected(expected, _FUNCTION, case))


def _is_plain(case: Case) -> bool:
    return bool(case.arrays) and CAST not in case.families


def _as_layer(case: Case, cls: Any, *, keeps_defaults: bool) -> Case | None:
    """None if the Layer has no place for one of the arguments."""
    settings, inputs = signature(cls).parameters, list(inspect.signature(cls.forward).parameters)[1:]
    slots: list[Slot] = []
    arguments: dict[str, Any] = {}
    for slot in case.slots:
        value, is_tensor, is_given = case.value(slot), slot.name in case.arrays, slot.name in case.arguments
        has_default = slot.name in settings and settings[slot.name].default is not inspect.Parameter.empty
        has_room = not slot.keyword and len(arguments.keys() - settings.keys()) < len(inputs)
        if has_default and not is_given and keeps_defaults:
            continue
        if slot.name in settings and value is not REQUIRED and (is_given or not isinstance(value, Verbatim)):
            slots.append(slot._replace(keyword=slot.name, of_constructor=True))
        elif is_tensor and (slot.name in inputs or has_room):
            slots.append(slot)
        elif is_given and (value != slot.default or is_tensor):
            return None
        else:
            continue
        arguments[slot.name] = value
    return replace(case, slots=tuple(slots), arguments=arguments, member="()")


def _other_form(script: Script, case: Case, callee: Callee, name: Reason, other: Reason) -> list[Output]:
    try:
        return script.call("got", case, callee)
    except Refused as refused:
        if refused.refusal.name == "TypeError" and " must be " in refused.refusal.text:
            raise Discard(because("fewer-types")) from None
        raise refused.violation(name, other) from None
