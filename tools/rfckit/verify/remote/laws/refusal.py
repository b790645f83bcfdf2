"""An axis or an index that cannot be right is refused."""

from __future__ import annotations

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.agreement import are_same
from rfckit.verify.remote.cases import Case, Validity
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.inputs.values import FAR_INDEX
from rfckit.verify.remote.literals import parts_of
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Violation


@law("refusal", inputs=Inputs.ANY, topic="axis", otherwise=because("nothing-to-refuse"))
def wrong_axis(script: Script, case: Case) -> None:
    """An axis lies within the rank of an input or of the result.

    One beyond that is a fault if the API is seen to use the parameter, and else a remark.
    """
    slots = [slot for slot in script.subject.axes(case) if case.families == {slot.name}]
    if not (slots and case.origin and case.validity is Validity.INVALID and case.arrays):
        return
    tensors = [*(array.data for array in case.arrays.values()), *script.evaluate(case.origin)]
    rank, name = max(1, *(data.ndim for data in tensors)), slots[0].name
    if any(not -rank <= axis < rank for axis in parts_of(case.arguments[name]) if type(axis) is int):
        ends = [case.with_argument(name, axis) for axis in (0, -1)] if not script.plain.refusal else []
        results = [script.aside().call("got", end) for end in ends if script.accepts(end)]
        is_used = len(results) == 2 and not are_same(*results) and script.plain.result != "random"
        _refuses(script, case, because("takes-wrong-axis", rank=rank), is_fault=is_used)


@law("refusal", inputs=Inputs.ANY, topic="index")
def wrong_index(script: Script, case: Case) -> None:
    """It is a remark if the API takes an index far outside any tensor, or checks an index only without some option.

    An option that is a word, such as `mode="wrap"`, may well ask for that, and so may one that names the index.
    """
    options, indices = case.families & case.arguments.keys(), script.subject.conventions.indices
    if not case.origin or any(isinstance(case.arguments[name], str) for name in options):
        return
    changed = {name: array for name, array in case.arrays.items() if array is not case.origin.arrays.get(name)}
    if case.families == {"out of range"} and str not in map(type, case.arguments.values()):
        for name, array in changed.items():
            if matches(array.parameter, indices) and (np.abs(array.data) >= FAR_INDEX).any():
                _refuses(script, case, because("takes-wrong-index", name=name))
    elif "out of range" in case.families and options and not script.accepts(case.origin.with_arrays(changed)):
        wrong = [int(array.data.max(initial=0)) for array in changed.values() if array.is_integer]
        if all(case.arguments[name] not in wrong for name in options):
            _refuses(script, case, because("index-unchecked-with", name=min(options)))


def _refuses(script: Script, case: Case, reason: Reason, *, is_fault: bool = False) -> None:
    try:
        script.assert_refuses(case, reason)
    except Violation as violation:
        raise violation if is_fault else violation.as_remark() from None
