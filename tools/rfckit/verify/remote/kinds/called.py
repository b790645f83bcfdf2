"""The kinds of API whose result is that of one call, or of one use of an object."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rfckit.reasons import because
from rfckit.verify.registry import kind
from rfckit.verify.remote.cases import STEPS, Array, Callee, Case, Slot
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.literals import Verbatim
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Discard

SHIFT = "shift = 0.25"  # in the `setup` of a case, it moves a Layer's parameters off their first values
TRAIN_FIRST = "train_first = True"  # there, it has the Layer see its input once in training, and then evaluate it


@kind("function")
@kind("metric")
@kind("transform")
def function(script: Script, case: Case, callee: Callee) -> str:
    """Also a method, and any class that is of no other kind. A Layer among its arguments is built from a seed."""
    if case.builds_objects:
        script.run(script.idioms.seed)
    return case.source(callee)


@kind("layer")
def layer(script: Script, case: Case, callee: Callee) -> str:
    """It is built from a seed and in the inputs' dtype. If the script has `saved`, that is loaded as its state."""
    idioms = script.idioms
    script.run(f"{idioms.seed}\nlayer = {case.constructor(callee)}")
    if script.has_weights():
        dtypes = [array.dtype for array in case.arrays.values() if array.is_float and array.dtype != "float32"]
        if dtypes and eval(script.subject.driver.uses.get("is-lazy", "False"), script.scope):
            raise Discard(because("not-both-precisions"))  # it would draw other weights in another dtype
        if dtypes:
            script.run(idioms.cast_layer.format(layer="layer", dtype=dtypes[0]))
        if SHIFT in case.setup:
            shifted = "{name: value * 1.5 + shift for name, value in layer.named_parameters()}"
            script.run(idioms.load_state.format(layer="layer", state=f"{{**layer.state_dict(), **{shifted}}}"))
        if "saved" in script.scope:
            script.run(idioms.load_state.format(layer="layer", state="saved"))
    if TRAIN_FIRST in case.setup:
        script.run(f"{case.source(callee, 'layer')}\nlayer.eval()")
    return case.source(callee, "layer")


def state_of(script: Script, case: Case) -> dict[str, np.ndarray]:
    """The weights and buffers of the case's Layer. Building it is no part of the script."""
    (aside := script.aside()).bind(case.watching())
    aside.expression(case)
    return {name: script.subject.framework.array(value) for name, value in aside.scope["layer"].state_dict().items()}


def construction(case: Case) -> Case:
    """The case's constructor alone."""
    slots = {slot.name: slot for slot in case.slots if slot.of_constructor}
    arguments = {name: value for name, value in case.arguments.items() if name in slots}
    arrays = {name: array for name, array in case.arrays.items() if array.parameter in slots}
    return replace(case, slots=tuple(slots.values()), arguments=arguments, arrays=arrays, member=STEPS)


def _usual_members(examiner: Examiner, examples: list[Case]) -> Iterator[Case]:
    """Cases for the usual members of a distribution that no example uses. `log_prob` and `cdf` get its own samples."""
    built = max(map(construction, examples), key=lambda case: bool(case.arrays))
    cases = [replace(built, member=member) for member in (".mean", ".variance", ".entropy()")]

    def sample(script: Script) -> list[np.ndarray]:
        script.bind(built)
        return [out.data for out in script.assign("got", f"{built.constructor(script.subject.callee)}.sample([2])")]

    for data in drawn if isinstance(drawn := examiner.inspect("sample", built, sample), list) else ():
        levels = np.linspace(0.2, 0.9, data.size).reshape(data.shape).astype(data.dtype)
        for member, value in ((".log_prob()", data), (".cdf()", data), (".icdf()", levels)):
            case = replace(built, slots=(*built.slots, Slot("value", "")), member=member)
            case = case.with_arrays({"value": Array(value, value.dtype.name, parameter="value")})
            cases.append(replace(case.with_argument("value", Verbatim("value")), is_example=True))
    used = {case.member for case in examples}
    return (case for case in cases if case.member not in used and examiner.accepts(case))


@kind("distribution", more_examples=_usual_members)
def distribution(script: Script, case: Case, callee: Callee) -> str:
    return case.constructor(callee) if case.member == STEPS else function(script, case, callee)


@kind("initializer", is_stepped=True)
def initializer(script: Script, case: Case, callee: Callee) -> str:
    """A seeded float32 weight, of the first shape that it takes. `weight` makes others."""
    make = script.subject.driver.uses["weight"].format(initializer=case.constructor(callee))
    script.run(f"def weight(shape, dtype):\n    {script.idioms.seed}\n    return {make}")
    calls = [f"weight({shape}, 'float32')" for shape in ([4, 4, 3, 3], [3, 5], [4, 2, 3], [6])]
    for call in calls:
        if script.aside(script.scope).attempt(call) is None:
            return call
    return calls[0]
