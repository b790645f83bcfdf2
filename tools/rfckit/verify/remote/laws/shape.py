"""The law `shape`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from rfckit.verify.remote.cases import CAST, Array, CallCase, Slot, Validity
from rfckit.verify.remote.checks import NO_TENSOR, RANDOM, Check, Seen
from rfckit.verify.remote.comparison import agree, are_close, same_shape
from rfckit.verify.remote.inputs.shapes import with_rank
from rfckit.verify.remote.literals import literal
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, Refused, Skip, Trial

_COUNTS_FROM_ZERO = r"(?i)non-?negative|be positive|\[0,|(?:>=|greater than or equal to) ?0"


def shape(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """0-D and empty inputs work; a negative axis equals its positive one; `keepdim` keeps; layout does not matter.

    An API that takes both vectors and matrices may refuse a 0-D or an empty input, but only with a message about its
    shape: a bare IndexError is a fault. If it keeps its input's shape, 0-D gives 0-D. An axis of the result that
    follows one of the input is empty when that is. With `keepdim` the values are the same, and no axis is lost. A
    transposed or strided view gives the same result as a copy.
    """
    if case.validity is not Validity.VALID:
        raise Skip("no valid input")
    if not case.arrays or seen.text == NO_TENSOR:
        raise Skip(NO_TENSOR if case.arrays else "it takes no tensor")
    if case.is_dense and CAST not in case.families:
        if all(array.data.ndim == 0 for array in case.arrays.values()):
            yield Check(_zero_dimensional, topic="0-D")
        if case.is_empty and case.origin:
            yield Check(_empty, topic="empty")
    if seen.text == RANDOM or case.is_empty:
        return
    if any(_negative(case.value(slot)) for slot in subject.slots(case, subject.conventions.axis_parameters)):
        yield Check(_negative_axis, topic="negative axis")
    if any(case.value(slot) is True for slot in subject.slots(case, subject.conventions.keepdim_parameters)):
        yield Check(_keepdim, topic="keepdim")
    is_about_memory = subject.says(subject.conventions.about_memory)
    if seen.is_accepted and case.is_dense and not is_about_memory and case.first and case.first.data.size > 1:
        yield from (Check(_strided, at_most=15, topic="layout"), Check(_transposed, at_most=15, topic="layout"))


def _zero_dimensional(trial: Trial, case: CallCase) -> None:
    twins = [with_rank(trial.subject, rank, case) for rank in (1, 2)]
    shapes = [each.data.shape for twin in twins if twin for each in trial.aside().call("got", twin)[:1]]
    try:
        got = trial.call("got", case)
    except Refused as refused:
        raise _unclear(refused, "0-D") from None
    # An argument or the docstring may well ask for a vector, as those of `tile` and `flatten` do.
    is_plain = case.arguments.keys() <= case.arrays.keys() and not trial.subject.says((r"\b0-?d\b|scalar",))
    if is_plain and shapes == [twin.first.data.shape for twin in twins if twin and twin.first]:
        same_shape(trial, got[0], (), "it keeps the shape of a vector and of a matrix, but 0-D gives", "not")


def _empty(trial: Trial, case: CallCase) -> None:
    results = [trial.aside().call("got", _filled(case, size)) for size in (2, 3)]
    try:
        got = trial.call("got", case)
    except Refused as refused:
        raise _unclear(refused, "an empty input") from None
    for ours, two, three in zip(got, *results, strict=True) if len(got) == len(results[0]) == len(results[1]) else ():
        sizes = list(zip(two.data.shape, three.data.shape, strict=False))
        has_free_size = any(isinstance(each, list | tuple) and -1 in each for each in case.arguments.values())
        if (2, 3) in sizes and not has_free_size:  # of no elements, a size of -1 can be anything
            found = ours.data.shape if ours.data.ndim == len(sizes) else two.data.shape
            wanted = [0 if pair == (2, 3) else size for pair, size in zip(sizes, found, strict=False)]
            same_shape(trial, ours, wanted, "the result has", "and sizes of 2 and 3 in place of 0 lead to")


def _filled(case: CallCase, size: int) -> CallCase:
    """The case with `size` in place of each 0 in its shapes, and the values that it was made from."""
    assert case.origin
    shapes = {name: [each or size for each in array.data.shape] for name, array in case.arrays.items()}
    filled = case.with_arrays(
        {
            name: array.holding(np.resize(case.origin.arrays[name].data, shapes[name]))
            for name, array in case.arrays.items()
            if not array.data.size
        }
    )
    for name, value in case.arguments.items():
        if (
            isinstance(value, list | tuple)
            and isinstance(before := case.origin.arguments.get(name), list | tuple)
            and len(before) == len(value)
        ):
            filled = filled.with_argument(
                name, type(value)(size if new == 0 != old else new for new, old in zip(value, before, strict=True))
            )
    return filled


def _unclear(refused: Refused, what: str) -> Exception:
    if not refused.is_about_shape:
        return refused.as_unclear(f"it neither takes {what} nor says why not, and")
    return Skip(f"no valid input: it refuses {what}")


def _negative(value: Any) -> bool:
    return any(type(each) is int and each < 0 for each in (value if isinstance(value, list | tuple) else [value]))


def _positive(case: CallCase, slots: list[Slot], rank: int) -> CallCase:
    for slot in slots:
        if _negative(value := case.value(slot)):
            case = case.with_argument(
                slot.name, value % rank if type(value) is int else type(value)(each % rank for each in value)
            )
    return case


def _negative_axis(trial: Trial, case: CallCase) -> None:
    """The axis may count from the end of any input, or of the result, as that of `stack` does."""
    slots = trial.subject.slots(case, trial.subject.conventions.axis_parameters)
    ranks = [max(array.data.ndim, 1) for array in case.arrays.values()]
    twin = _positive(case, slots, ranks[0])
    expected = trial.call("expected", twin)
    try:
        got = trial.call("got", case)
    except Refused as refused:
        said = " ".join([refused.text, *(slot.description for slot in slots)])
        if (
            len(set(ranks)) > 1
            or any(each.data.ndim > ranks[0] for each in expected)
            or re.search(_COUNTS_FROM_ZERO, said)
        ):
            raise Skip("no valid input") from None
        raise refused.as_fault("the positive axis works, and the negative one") from None
    for rank in dict.fromkeys([*ranks[1:], *(each.data.ndim for each in got[:1] if each.data.ndim)]):
        other = _positive(case, slots, rank)
        if other.key != twin.key and trial.accepts(other) and are_close(got, trial.aside().call("got", other)):
            raise Skip("no valid input: the axis counts from the end of another tensor")
    written = ", ".join(f"{slot.name}={literal(twin.value(slot))}" for slot in slots if _negative(case.value(slot)))
    agree(trial, twin, got, expected, ("the negative axis", written))


def _keepdim(trial: Trial, case: CallCase) -> None:
    assert case.first
    slot = next(each for each in trial.subject.slots(case, trial.subject.conventions.keepdim_parameters))
    twin = case.with_argument(slot.name, False)
    expected = trial.call("expected", twin)
    try:
        got = trial.call("got", case)
    except Refused as refused:
        raise refused.as_fault(f"it works without {slot.name}, and with it") from None
    rank, ours, theirs = case.first.data.ndim, got[0], expected[0]
    kept = [[size for size in each.data.shape if size != 1] for each in (ours, theirs)]
    trial.write(
        f"assert {ours.source}.ndim >= {rank} and {ours.source}.squeeze().shape == {theirs.source}.squeeze().shape"
    )
    if ours.data.ndim < rank or kept[0] != kept[1]:
        shapes = f"{list(ours.data.shape)}, and {list(theirs.data.shape)} without it"
        raise Broken("shape", f"with {slot.name} a {rank}-D input gives the shape {shapes}", trial)
    flat = ours._replace(
        source=f"{ours.source}.reshape({theirs.source}.shape)", data=ours.data.reshape(theirs.data.shape)
    )
    agree(trial, twin, [flat], [theirs], (f"{slot.name}=True", f"{slot.name}=False"))


def _strided(trial: Trial, case: CallCase) -> None:
    def view(array: Array) -> str:
        return trial.tensor(array.holding(np.stack([array.data, np.zeros_like(array.data)], -1))) + "[..., 0]"

    _compare_views(
        trial, case, {name: view(array) for name, array in case.arrays.items() if array.data.ndim}, "a strided view"
    )


def _transposed(trial: Trial, case: CallCase) -> None:
    def view(array: Array) -> str:
        stored = trial.tensor(array.holding(np.ascontiguousarray(array.data.T)))
        return trial.idioms.transpose.format(tensor=stored, axes=list(reversed(range(array.data.ndim))))

    if not (views := {name: view(array) for name, array in case.arrays.items() if array.data.ndim > 1}):
        raise Skip("no valid input")
    _compare_views(trial, case, views, "a transposed view")


def _compare_views(trial: Trial, case: CallCase, views: dict[str, str], what: str) -> None:
    expected = trial.call("expected", case)
    trial.bind(case, views)
    try:
        got = trial.assign("got", trial.expression(case))
    except Refused as refused:
        if re.search(r"(?i)contiguous|stride", refused.text):
            raise Skip("no valid input: it asks for a contiguous tensor") from None
        raise refused.as_fault(what) from None
    agree(trial, case, got, expected, (what, "a contiguous tensor"))
