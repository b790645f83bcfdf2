"""0-D and empty inputs work, and the result depends neither on how an axis is written nor on the memory's layout."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.agreement import Expected, agree, are_same, assert_repeatable
from rfckit.verify.remote.cases import CAST, Array, Case, Slot
from rfckit.verify.remote.docstrings import COUNTS_FROM_ZERO, says
from rfckit.verify.remote.inputs.shapes import with_rank
from rfckit.verify.remote.literals import literal
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.verdicts import Discard, Refused, must_work


@law("shape", inputs=Inputs.VALID, topic="0-D", otherwise=because("no-shape-to-vary"))
def zero_dimensional(script: Script, case: Case) -> None:
    """An API may refuse a 0-D input, but not with an accidental error such as a bare IndexError.

    A message that does not mention the shape is a remark. If the API keeps its input's shape, 0-D gives 0-D.
    In a library that is built on the framework, all of this is only a remark.
    """
    if not _can_judge_shapes(script, case) or any(array.data.ndim for array in case.arrays.values()):
        return
    larger = [other for rank in (1, 2) if (other := with_rank(script.subject, rank, case)) and other.first]
    keeps_shape = all([data.shape for data in script.evaluate(other)[:1]] == [other.shape] for other in larger)
    got = _call_or_check_the_error(script, case, "0-D")
    # An argument or the docstring may well ask for a vector, as those of `tile` and `flatten` do.
    may_ask = case.arguments.keys() - case.arrays.keys() or script.subject.facts.mentions_scalars
    if got and keeps_shape and not may_ask:
        script.check(f"{got[0].source}.shape == ()", "shape", because("loses-0-d", got=list(got[0].data.shape)))


@law("shape", inputs=Inputs.VALID, topic="empty")
def empty(script: Script, case: Case) -> None:
    """An empty input has the same rules. If an axis of the result follows the input's size, it is empty too."""
    if not (_can_judge_shapes(script, case) and case.is_empty and case.origin):
        return
    twos, threes = (script.evaluate(_with_size_for_zero(case, size)) for size in (2, 3))
    got = _call_or_check_the_error(script, case, because("empty-input"))
    if len(got) != len(twos) or len(got) != len(threes):
        return
    if any(isinstance(value, list | tuple) and -1 in value for value in case.arguments.values()):
        return  # with no elements, a size of -1 is ambiguous
    for ours, two, three in zip(got, twos, threes, strict=True):
        if (2, 3) in (sizes := list(zip(two.shape, three.shape, strict=False))):
            found = ours.data.shape if ours.data.ndim == len(sizes) else two.shape
            wanted = [0 if pair == (2, 3) else size for pair, size in zip(sizes, found, strict=False)]
            script.assert_shape(ours, wanted, because("it"), because("sizes-in-place-of-zero"))


@law("shape", at_most=12, topic="unwritten")
def empty_is_repeatable(script: Script, case: Case) -> None:
    """The result for an empty input is the same in every run. If not, it holds uninitialised memory."""
    if case.is_empty and case.origin and CAST not in case.families and any(data.size for data in script.evaluate(case)):
        assert_repeatable(script, lambda variable: script.call(variable, case), because("the-result"))


@law("shape", inputs=Inputs.VALID, topic="negative axis")
def negative_axis(script: Script, case: Case) -> None:
    """A negative axis equals its positive one. It may count from the end of any input, or of the result.

    It is only a remark if a shipped API refuses it with an error that quotes the number.
    """
    slots = [slot for slot in script.subject.axes(case) if _is_negative(case.value(slot))]
    if not slots or not case.arrays or case.is_empty or script.plain.obstacle:
        return
    ranks = [max(array.data.ndim, 1) for array in case.arrays.values()]
    twin = _positive(case, slots, ranks[0])
    expected = script.call("expected", twin)
    written = ", ".join(f"{slot.name}={literal(twin.value(slot))}" for slot in slots)
    try:
        got = script.call("got", case)
    except Refused as refused:
        is_stated = says(refused.refusal.text, COUNTS_FROM_ZERO) or any(slot.stated.counts_from_zero for slot in slots)
        if is_stated or len(set(ranks)) > 1 or any(output.data.ndim > ranks[0] for output in expected):
            return
        is_deliberate = says(refused.refusal.text, rf"[\s=]{re.escape(literal(case.value(slots[0])))}(?![\w,\]])")
        script.spares = "shipped code" if is_deliberate else "nothing"
        raise refused.violation(because("negative-axis"), written) from None
    for rank in dict.fromkeys([*ranks[1:], *(output.data.ndim for output in got[:1] if output.data.ndim)]):
        other = _positive(case, slots, rank)
        if other.key != twin.key and script.accepts(other) and are_same(got, script.aside().call("got", other)):
            return
    agree(script, got, because("negative-axis"), Expected(expected, written, twin))


@law("shape", inputs=Inputs.VALID, topic="keepdim")
def keepdim(script: Script, case: Case) -> None:
    """With `keepdim` the values are the same, and no axis is lost."""
    flags = script.subject.slots(case, script.subject.conventions.keepdim_parameters)
    if not (flags and case.value(flags[0]) is True and case.first) or case.is_empty or script.plain.result == "random":
        return
    if any(slot.name in case.arrays for slot in script.subject.slots(case, script.subject.conventions.updated)):
        return  # a tensor for the result fits only one of the two
    twin, on, off = case.with_argument(flags[0].name, False), f"{flags[0].name}=True", f"{flags[0].name}=False"
    if not (expected := script.call("expected", twin)):
        return
    with must_work(on, off):
        got = script.call("got", case)
    if not got:  # as `gives_a_result` reports
        return
    ours, theirs = got[0], expected[0]
    reason = because("other-shape", ours=on, got=list(ours.data.shape), theirs=off, expected=list(theirs.data.shape))
    keeps_axes = f"{ours.source}.ndim >= {case.first.data.ndim}"
    script.check(f"{keeps_axes} and {ours.source}.squeeze().shape == {theirs.source}.squeeze().shape", "shape", reason)
    flat = ours._replace(
        source=f"{ours.source}.reshape({theirs.source}.shape)", data=ours.data.reshape(theirs.data.shape)
    )
    agree(script, [flat], on, Expected([theirs], off, twin))


@law("shape", inputs=Inputs.ACCEPTED, topic="no result")
def gives_a_result(script: Script, case: Case) -> None:
    """An API that returns tensors for an example does not return None for a variation of it."""
    if script.plain.result != "nothing" or not case.origin or script.subject.changes_input(case):
        return
    if script.evaluate(case.origin) and not script.call("got", case):
        script.check("got is not None", "missing", because("returns-none"))


@law("shape", inputs=Inputs.ACCEPTED, kinds=["layer"], at_most=2, topic="rows")
def batch_rows_are_independent(script: Script, case: Case) -> None:
    """After `eval()`, the first row of a batch does not depend on the last. Else it is a remark."""
    subject, size = script.subject, case.shape[0] if len(case.shape) > 1 else 0
    is_batch_first = not (subject.axes(case) or subject.slots(case, ("time_major", "batch_first")))
    if case.edits or size < 2 or not (case.is_dense and is_batch_first):
        return
    name, data = next((name, array.data) for name, array in case.arrays.items())
    script.bind(case)
    call = script.expression(case)
    script.run("layer.eval()")
    first, again = (script.assign("expected", call)[:1] for _ in range(2))
    if first and first[0].data.shape[:1] == (size,) and are_same(first, again) and name in subject.float_operands(case):
        script.bind(case.with_data({name: np.concatenate([data[:-1], data[-1:] / 2])}))
        rows = f"{script.assign('got', call)[0].source}[0], {first[0].source}[0]"
        script.spares = "all"
        script.check(f"np.allclose({rows}, 1e-3, 1e-4, equal_nan=True)", "value", because("mixes-rows"))


@law("shape", at_most=12, topic="layout")
def strided(script: Script, case: Case) -> None:
    """A strided view gives the same result as a copy."""

    def view(array: Array) -> str:
        return script.tensor(array.holding(np.stack([array.data, np.zeros_like(array.data)], -1))) + "[..., 0]"

    if _can_judge_layouts(script, case):
        views = {name: view(array) for name, array in case.arrays.items() if array.data.ndim}
        _compare_views(script, case, views, because("strided-view"))


@law("shape", at_most=12, topic="layout")
def transposed(script: Script, case: Case) -> None:
    """A transposed view gives the same result as a copy."""

    def view(array: Array) -> str:
        stored = script.tensor(array.holding(np.ascontiguousarray(array.data.T)))
        return script.idioms.transpose.format(tensor=stored, axes=list(reversed(range(array.data.ndim))))

    if _can_judge_layouts(script, case):
        views = {name: view(array) for name, array in case.arrays.items() if array.data.ndim > 1}
        _compare_views(script, case, views, because("transposed-view"))


def _can_judge_shapes(script: Script, case: Case) -> bool:
    gives_numbers = script.plain.result not in ("nothing", "unreadable")
    return bool(case.arrays) and case.is_dense and CAST not in case.families and gives_numbers


def _call_or_check_the_error(script: Script, case: Case, what: Reason | str) -> list[Output]:
    script.spares = "libraries"  # here, and in what is then asked of the result
    script.bind(case)
    call = script.expression(case)
    if not script.plain.refusal or (refusal := script.attempt(call)) is None:
        script.has_judged = True
        return script.assign("got", call)
    if not refusal.is_about_shape:
        script.spares = "libraries" if refusal.is_accident else "all"
        script.assert_other_error(refusal, because("unclear-refusal", what=what, error=refusal))
    return []


def _with_size_for_zero(case: Case, size: int) -> Case:
    """The case with `size` in place of each 0 in its shapes, and the values that it was made from."""
    assert case.origin
    origin, emptied = case.origin, {name: array.data for name, array in case.arrays.items() if not array.data.size}
    filled = case.with_data(
        {name: np.resize(origin.arrays[name].data, [n or size for n in data.shape]) for name, data in emptied.items()}
    )
    for name, value in case.arguments.items():
        before = origin.arguments.get(name)
        if isinstance(value, list | tuple) and isinstance(before, list | tuple) and len(before) == len(value):
            sizes = (size if new == 0 != old else new for new, old in zip(value, before, strict=True))
            filled = filled.with_argument(name, type(value)(sizes))
    return filled


def _is_negative(value: Any) -> bool:
    return any(type(axis) is int and axis < 0 for axis in (value if isinstance(value, list | tuple) else [value]))


def _positive(case: Case, slots: list[Slot], rank: int) -> Case:
    for slot in slots:
        value = case.value(slot)
        axes = value % rank if type(value) is int else type(value)(axis % rank for axis in value)
        case = case.with_argument(slot.name, axes)
    return case


def _can_judge_layouts(script: Script, case: Case) -> bool:
    """Where a complex number is infinite, the order of the operations decides which parts become nan."""
    is_long = case.first is not None and case.first.data.size > 1 and not case.is_empty
    is_complex = any(array.data.dtype.kind == "c" for array in case.arrays.values())
    return (
        is_long and (case.is_finite or not is_complex) and case.is_dense and not script.subject.facts.depends_on_layout
    )


def _compare_views(script: Script, case: Case, views: dict[str, str], what: Reason) -> None:
    if not views:
        return
    expected = script.call("expected", case)
    script.bind(case, views)
    try:
        got = script.assign("got", script.expression(case))
    except Refused as refused:
        if says(refused.refusal.text, "contiguous|stride"):
            raise Discard(because("needs-contiguous")) from None
        raise refused.violation(what) from None
    agree(script, got, what, Expected(expected, because("contiguous-tensor"), case))
