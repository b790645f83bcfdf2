"""An axis, an index, a permutation or a shape that cannot be right is refused."""

from __future__ import annotations

from typing import Any

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.agreement import are_same
from rfckit.verify.remote.cases import Case, Validity
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.inputs.domain import is_permutation
from rfckit.verify.remote.inputs.values import FAR_INDEX
from rfckit.verify.remote.literals import parts_of
from rfckit.verify.remote.script import Script


@law("refusal", inputs=Inputs.ANY, topic="axis", otherwise=because("nothing-to-refuse"))
def wrong_axis(script: Script, case: Case) -> None:
    """An axis lies within the rank of an input or of the result.

    One beyond that is a fault if the API is seen to use the parameter, and else a remark.
    """
    name, axes = _edited_argument(case)
    is_axis = matches(name, script.subject.conventions.axis_parameters)
    if not (is_axis and case.origin and case.validity is Validity.INVALID and case.arrays):
        return
    tensors = [*(array.data for array in case.arrays.values()), *script.evaluate(case.origin)]
    rank = max(1, *(data.ndim for data in tensors))
    if any(not -rank <= axis < rank for axis in axes):
        as_given = [[0], [-1]] if isinstance(case.arguments[name], list | tuple) else [0, -1]
        ends = [case.with_argument(name, axis) for axis in as_given] if not script.plain.refusal else []
        results = [script.aside().call("got", end) for end in ends if script.accepts(end)]
        is_used = len(results) == 2 and not are_same(*results) and script.plain.result != "random"
        _refuses(script, case, because("takes-wrong-axis", rank=rank), is_fault=is_used)


@law("refusal", inputs=Inputs.ANY, topic="axis")
def wrong_permutation(script: Script, case: Case) -> None:
    """A permutation lists each axis once. It is known by its name, or because the example transposes by it."""
    name, axes = _edited_argument(case)
    if not (axes and case.origin and case.first and is_permutation(given := case.origin.arguments.get(name), case)):
        return
    data, order = case.first.data, tuple(parts_of(given))[1:]
    transposes = any(np.array_equal(result, data.transpose(order)) for result in script.evaluate(case.origin))
    is_shown = transposes and not np.array_equal(data, data.transpose(order))
    if (is_shown or matches(name, script.subject.conventions.permutations)) and not is_permutation(axes, case):
        _refuses(script, case, because("takes-no-permutation", name=name), is_fault=True)


@law("refusal", inputs=Inputs.ANY, topic="shape")
def wrong_shape(script: Script, case: Case) -> None:
    """A shape has no length below -1. It is only a remark if such a length is taken for -1.

    An API whose example gives the shape that was asked for gives any other such shape too, or refuses it.
    """
    name, sizes = _edited_argument(case)
    is_shape = matches(name, script.subject.conventions.shapes)
    if not (is_shape and sizes and case.origin and isinstance(case.arguments[name], list | tuple)):
        return

    def shapes(of: Case) -> list[tuple[int, ...]]:
        return [result.shape for result in script.evaluate(of)] if script.accepts(of) else []

    if min(sizes) < -1:
        unknown = case.with_argument(name, [max(size, -1) for size in sizes])
        is_fault = not script.plain.refusal and shapes(case) != shapes(unknown)
        _refuses(script, case, because("takes-negative-length", name=name), is_fault=is_fault)
    elif min(sizes) > 0 and not script.plain.refusal:
        asked = tuple(parts_of(case.origin.arguments.get(name)))[1:]
        if shapes(case.origin)[:1] == [asked] != [case.origin.shape]:
            script.assert_shape(script.call("got", case)[0], sizes, because("it"), name)


@law("refusal", inputs=Inputs.ANY, topic="index")
def wrong_index(script: Script, case: Case) -> None:
    """It is a remark if the API takes an index far outside any tensor, or checks an index only without some option.

    An option that is a word, such as `mode="wrap"`, may well ask for that, and so may one that names the index.
    """
    options, indices = case.families & case.arguments.keys(), script.subject.conventions.indices
    if not case.origin or any(isinstance(case.arguments[name], str) for name in options):
        return
    changed = {name: array for name, array in case.arrays.items() if array is not case.origin.arrays.get(name)}
    name, numbers = _edited_argument(case)
    far = [name] * (FAR_INDEX in numbers)
    if case.families == {"out of range"}:
        far = [array.parameter for array in changed.values() if (np.abs(array.data) >= FAR_INDEX).any()]
    if far and matches(far[0], indices) and str not in map(type, case.arguments.values()):
        _refuses(script, case, because("takes-wrong-index", name=far[0]))
    elif "out of range" in case.families and options and not script.accepts(case.origin.with_arrays(changed)):
        wrong = [int(array.data.max(initial=0)) for array in changed.values() if array.is_integer]
        if all(case.arguments[name] not in wrong for name in options):
            _refuses(script, case, because("index-unchecked-with", name=min(options)))


def _edited_argument(case: Case) -> tuple[str, list[Any]]:
    """The name of the one argument in which the case differs from its origin, and the integers that it holds."""
    name = case.edits[0].family if len(case.edits) == 1 else ""
    return name, [part for part in parts_of(case.arguments.get(name)) if type(part) is int]


def _refuses(script: Script, case: Case, reason: Reason, *, is_fault: bool = False) -> None:
    script.has_judged = True
    script.spares = "nothing" if is_fault else "all"
    if not script.plain.refusal:
        script.assert_refuses(case, reason)
