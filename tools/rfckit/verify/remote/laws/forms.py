"""The law `forms`."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rfckit.verify.remote.cases import CAST, REQUIRED, CallCase, Callee, Slot
from rfckit.verify.remote.checks import NO_TENSOR, RANDOM, Check, Seen
from rfckit.verify.remote.comparison import agree, are_close, contrast, other_algorithm
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.inputs.binding import signature
from rfckit.verify.remote.literals import Verbatim
from rfckit.verify.remote.relatives import in_place_pair, layer_of, twin_of
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, Output, Refused, Skip, Trial


def forms(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """Inputs stay unchanged; the method, the in-place form and the Layer agree with the function.

    The profile says what the other forms are called. The in-place form must leave the function's result in its first
    argument, wherever that has the result's shape and dtype. The Layer gets the function's arguments, each by its
    name, and is passed over if it has parameters of its own or no place for one of them. In a reference
    implementation, the defaults of the two must agree too.
    """
    if not case.arrays:
        raise Skip("it takes no tensor")
    if case.validity or not seen.is_accepted:
        raise Skip("no valid input")
    if CAST in case.families:
        return
    if not subject.changes_input(case) and not case.is_empty:
        yield Check(_inputs_unchanged, at_most=30, topic="inputs")
    if seen.text in (RANDOM, NO_TENSOR):
        raise Skip(seen.text)
    if case.member:
        return
    if twin_of(subject) and case.slots[0].name in case.arrays:
        yield Check(_method, at_most=10, topic="method")
    if in_place_pair(subject):
        yield Check(_in_place, at_most=40, topic="in place")
    if layer_of(subject):
        yield Check(_layer, at_most=40)


def _inputs_unchanged(trial: Trial, case: CallCase) -> None:
    got = trial.call("got", case)
    if trial.is_kept:
        _pin(trial, case, got)
    for name, array in case.arrays.items():
        if not matches(array.parameter, trial.subject.conventions.updated) and array.dtype != "bfloat16":
            (now,) = trial.outputs(name)
            before = array.data
            trial.write(f"np.testing.assert_array_equal({now.source}, {trial.constant(before)})")
            if now.data.shape != before.shape:
                raise Broken("changed", f"the call changes the shape of {name} to {list(now.data.shape)}", trial)
            if (wrong := (now.data != before) & ~np.isnan(before)).any():
                raise Broken("changed", f"the call changes {name} to {contrast(now.data, before, wrong)[0]}", trial)


def _pin(trial: Trial, case: CallCase, got: list[Output]) -> None:
    """Write down today's result, so that an exported test notices when an implementation gives another."""
    if got and not trial.subject.says(trial.subject.conventions.uninitialised):
        again = [trial.aside().call("got", case) for _ in range(3)]
        if all(are_close(got, each) for each in again):
            expected = trial.assign("expected", f"[{', '.join(trial.constant(each.data) for each in got)}]")
            agree(trial, case, got, expected, ("it", "its first run"), other_algorithm, dtypes=False)


def _method(trial: Trial, case: CallCase) -> None:
    twin = twin_of(trial.subject)
    assert twin
    expected = trial.call("expected", case)
    names = ("the method", "the function") if twin.is_method else ("the function", "the method")
    agree(trial, case, _other_form(trial, case, twin, names[0]), expected, names)


def _in_place(trial: Trial, case: CallCase) -> None:
    pair, first = in_place_pair(trial.subject), next(iter(case.arrays))
    assert pair
    function, in_place, parameters = pair
    expected, target = trial.call("expected", case, function), case.arrays[first]
    fits = len(expected) == 1 and (expected[0].data.shape, expected[0].dtype) == (target.data.shape, target.dtype)
    if not fits or any(slot.keyword not in ("", *parameters) for slot in case.slots if slot.name in case.arguments):
        raise Skip("no valid input: the result does not fit in the input")
    got = _other_form(trial, case, in_place, "the in-place form")
    agree(trial, case, got, expected, ("the in-place form", "the function"))
    agree(trial, case, trial.outputs(first), expected, (f"after the in-place form, {first}", "the function"))


def _layer(trial: Trial, case: CallCase) -> None:
    found = layer_of(trial.subject)
    assert found
    callee, cls = found
    settings, inputs = signature(cls).parameters, list(inspect.signature(cls.forward).parameters)[1:]
    slots: list[Slot] = []
    arguments: dict[str, Any] = {}
    for slot in case.slots:
        value, is_tensor = case.value(slot), slot.name in case.arrays
        has_default = slot.name in settings and settings[slot.name].default is not inspect.Parameter.empty
        if has_default and slot.name not in case.arguments and trial.subject.is_reference:
            continue
        if (
            slot.name in settings
            and value is not REQUIRED
            and (slot.name in case.arguments or not isinstance(value, Verbatim))
        ):
            slots.append(slot._replace(keyword=slot.name, of_constructor=True))
        elif is_tensor and (
            slot.name in inputs or (not slot.keyword and len(arguments.keys() - settings.keys()) < len(inputs))
        ):
            slots.append(slot)
        elif slot.name in case.arguments and (value != slot.default or is_tensor):
            raise Skip("no valid input: the Layer has no place for an argument")
        else:
            continue
        arguments[slot.name] = value
    expected = trial.call("expected", case)
    as_layer = replace(case, slots=tuple(slots), arguments=arguments, member="()")
    trial.bind(case)
    trial.run(f"layer = {as_layer.constructor(callee)}")
    if trial.has_weights():
        raise Skip("no valid input: the Layer has parameters of its own")
    try:
        got = trial.assign("got", as_layer.source(callee, "layer"))
    except Refused as refused:
        raise refused.as_fault(f"the function accepts it, and {callee.text}") from None
    agree(trial, case, got, expected, (callee.text, "the function"))


def _other_form(trial: Trial, case: CallCase, callee: Callee, what: str) -> list[Output]:
    try:
        return trial.call("got", case, callee)
    except Refused as refused:
        if str(refused).startswith("TypeError") and " must be " in refused.text:
            raise Skip("no valid input: the other form says that it takes fewer types") from None
        raise refused.as_fault(f"the other form accepts it, and {what}") from None
