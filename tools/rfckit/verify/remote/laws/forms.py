"""Inputs stay unchanged, and each other way to write a call gives the same result."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.agreement import Expected, agree
from rfckit.verify.remote.cases import CAST, REQUIRED, Array, Callee, Case, Slot
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.inputs.binding import signature
from rfckit.verify.remote.literals import Verbatim
from rfckit.verify.remote.relatives import in_place_pair, layer_of, twin_of
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, Refused, must_work
from rfckit.workers.remote.numerics.closeness import Tolerance

_FUNCTION = because("the-function")


@law("forms", inputs=Inputs.ACCEPTED, at_most=20, topic="inputs", otherwise=because("no-other-form"))
def inputs_unchanged(script: Script, case: Case) -> None:
    """A call leaves its tensors as they were, unless it is meant to write to them."""
    if not _has_uncast_tensors(case) or case.is_empty or script.subject.changes_input(case):
        return
    script.call("got", case)
    writable = script.subject.conventions.updated + script.subject.conventions.in_place_parameters
    for name, array in case.arrays.items():
        is_meant = matches(array.parameter, writable) or case.slot(array.parameter).stated.is_overwritten
        if not is_meant and array.dtype != "bfloat16":
            before = Output("", script.constant(array.data), array.data, array.dtype, array.data)
            after, was = because("after-the-call", name=name), because("before-the-call")
            for now in script.outputs(name):
                script.assert_shape(now, np.shape(array.data), after, was)
                script.assert_close(now, before, Tolerance(), after, was)


@law("forms", at_most=10, topic="method")
def method(script: Script, case: Case) -> None:
    """The Tensor method gives the function's result. The conventions say what the other forms are called."""
    if not _has_uncast_tensors(case) or case.member:
        return
    if (twin := twin_of(script.subject)) and case.slots[0].name in case.arrays:
        ours, theirs = (because("the-method"), _FUNCTION)[:: 1 if twin.is_method else -1]
        expected = Expected(script.call("expected", case), theirs, case)
        agree(script, _call_other_form(script, case, twin, ours, theirs), ours, expected)


@law("forms", at_most=8, topic="keywords")
def keywords(script: Script, case: Case) -> None:
    """Arguments mean the same by position, by keyword, and by each alias that the RFC or the docstring states."""
    subject = script.subject
    if case.member or subject.callee.is_method or not case.families <= case.arguments.keys() - case.arrays.keys():
        return
    own = subject.request.promises.aliases if subject.is_reference else {}
    aliases = [(slot, alias) for slot in case.slots for alias in (*own.get(slot.name, ()), *slot.stated.aliases)]
    for slot in case.slots:
        if slot.stated.alias_changes_default:  # so it is given explicitly
            case = case.with_argument(slot.name, case.value(slot))
    forms = [_by_keyword(subject, case, {slot.name: alias}) for slot, alias in aliases if slot.name in case.arguments]
    for form in filter(None, [_by_keyword(subject, case, {}), _by_position(subject, case), *forms]):
        if form.key != case.key:
            attempt, usual = script.aside(), case.source(subject.callee)
            expected, name = Expected(attempt.call("expected", case), usual, case), form.source(subject.callee)
            agree(attempt, _call_other_form(attempt, form, subject.callee, name, usual), name, expected)
            script.has_judged = True


@law("forms", at_most=8, topic="out")
def out(script: Script, case: Case) -> None:
    """With `out=`, the result is written to that tensor, and is returned too."""
    slots = [slot for slot in script.subject.slots(case, script.subject.conventions.out_parameters) if slot.keyword]
    if not slots or case.member or case.is_empty or not case.is_dense or CAST in case.families:
        return
    results = script.call("expected", case.with_argument(slots[0].name, None))
    if [result.name for result in results] == ["expected"] and script.subject.framework.is_tensor(results[0].value):
        expected, name = Expected(results, _FUNCTION, case), f"{slots[0].name}="
        script.run(f"saved = {script.tensor(Array(np.full_like(results[0].data, 7), results[0].dtype))}")
        form = case.with_argument(slots[0].name, Verbatim("saved"))
        agree(script, _call_other_form(script, form, script.subject.callee, name, _FUNCTION), name, expected)
        agree(script, script.outputs("saved"), because("after-the-call", name=slots[0].name), expected)


@law("forms", at_most=40, topic="in place")
def in_place(script: Script, case: Case) -> None:
    """The in-place form leaves the function's result in its first argument, if their shape and dtype agree.

    This also holds for a view of every second element, and the elements between them must stay unchanged.
    """
    if not (_has_uncast_tensors(case) and not case.member and (pair := in_place_pair(script.subject))):
        return
    (function, form, parameters), (first, target) = pair, next(iter(case.arrays.items()))
    results = script.call("expected", case, function)
    fits = [(output.data.shape, output.dtype) for output in results] == [(target.data.shape, target.dtype)]
    if fits and all(slot.keyword in ("", *parameters) for slot in case.slots if slot.name in case.arguments):
        expected, name = Expected(results, _FUNCTION, case), because("the-in-place-form")
        agree(script, _call_other_form(script, case, form, name, _FUNCTION), name, expected)
        agree(script, script.outputs(first), because("after-the-in-place-form", name=first), expected)
        if not case.edits and case.shape and case.is_dense:
            spaced = target.holding(np.stack([target.data, np.ones_like(target.data)], -1))
            (base,) = script.assign("before", script.tensor(spaced))
            script.bind(case, {first: "before[..., 0]"})
            script.assign("got", script.expression(case, form))
            agree(script, script.outputs(first), because("in-place-on-a-view"), expected)
            script.check(f"({base.source}[..., 1] == 1).all()", "value", because("writes-outside-its-view"))


@law("forms", at_most=40)
def layer(script: Script, case: Case) -> None:
    """A Layer without parameters, given the function's arguments by their names, gives the function's result.

    In a reference implementation, the defaults of the two must agree too.
    """
    if not (_has_uncast_tensors(case) and not case.member and (found := layer_of(script.subject))):
        return
    callee, cls = found
    if (as_layer := _as_layer(case, cls, keeps_defaults=script.subject.is_reference)) is None:
        return
    expected = script.call("expected", case)
    script.bind(case)
    script.run(f"layer = {as_layer.constructor(callee)}")
    if script.has_weights():
        return
    with must_work(callee.text, _FUNCTION):
        got = script.assign("got", as_layer.source(callee, "layer"))
    agree(script, got, callee.text, Expected(expected, _FUNCTION, case))


def _has_uncast_tensors(case: Case) -> bool:
    return bool(case.arrays) and CAST not in case.families


def _by_keyword(subject: Subject, case: Case, aliases: Mapping[str, str]) -> Case | None:
    """With every argument by keyword. None if the signature does not allow that."""
    kinds = [parameter.kind for parameter in signature(subject.target).parameters.values()]
    if any(slot.gathered_in for slot in case.slots) or inspect.Parameter.POSITIONAL_ONLY in kinds:
        return None
    return replace(case, slots=tuple(slot._replace(keyword=aliases.get(slot.name, slot.name)) for slot in case.slots))


def _by_position(subject: Subject, case: Case) -> Case:
    """With as many arguments by position as follow each other in the signature."""
    declared = signature(subject.target).parameters.values()
    given = itertools.takewhile(
        lambda param: param.name in case.arguments and param.kind < param.VAR_POSITIONAL, declared
    )
    names = {parameter.name for parameter in given}
    return replace(case, slots=tuple(slot._replace(keyword="") if slot.name in names else slot for slot in case.slots))


def _as_layer(case: Case, cls: Any, *, keeps_defaults: bool) -> Case | None:
    """The same call, split between the Layer's constructor and `forward`. None if neither takes an argument."""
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


def _call_other_form(
    script: Script, case: Case, callee: Callee, name: Reason | str, other: Reason | str
) -> list[Output]:
    try:
        return script.call("got", case, callee)
    except Refused as refused:
        demand = " must be " if refused.refusal.name == "TypeError" else " must be a tuple"
        if demand in refused.refusal.text:  # this form takes fewer types, and says so
            raise Discard(because("fewer-types")) from None
        raise refused.violation(name, other) from None
