"""Edits of the shapes of a case's tensors.

Nothing says which axes of different tensors belong together, so we assume that axes of equal size do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rfckit.verify.remote.cases import Array, Case, Validity, Variation
from rfckit.verify.remote.inputs.values import without_ties
from rfckit.verify.remote.subject import Subject

_BROADCASTS: dict[str, Callable[[np.ndarray], Any]] = {
    "of size one": lambda data: data[..., :1],
    "of lower rank": lambda data: data[0],
    "0-D": lambda data: data.flat[0],
}


def shape_edits(subject: Subject, base: Case) -> Iterator[Variation]:
    if (first := base.first) is None:
        return
    rank, names = first.data.ndim, list(base.arrays)
    yield Variation("0-D", "0-D", partial(with_rank, subject, 0))
    for wanted in dict.fromkeys([rank + 1, rank - 1, 1, 2, 3, 5]):
        if wanted > 0 and wanted != rank:
            yield Variation("rank", f"{wanted}-D", partial(with_rank, subject, wanted))
    for axis in dict.fromkeys([0, rank - 1, 1] if rank > 2 else range(rank)):
        for family, size in (("empty", 0), ("size one", 1), ("longer", first.data.shape[axis] + 1)):
            label = f"{family} along axis {axis}"
            yield Variation(family, label, partial(_with_length, subject, axis, size, jointly=False))
            yield Variation(family, f"{label} and its like", partial(_with_length, subject, axis, size, jointly=True))
    # The other tensors keep their shapes, so a call that the API fails to refuse may well be invalid.
    validity = Validity.INVALID if subject.facts.needs_one_shape else Validity.DOUBTFUL
    for name in names[:3] if len(names) > 1 else ():
        yield Variation("broadcast", f"{name} of higher rank", partial(_with_extra_batch_axis, subject, name), validity)
        for label, change in _BROADCASTS.items():
            yield Variation("broadcast", f"{name} {label}", partial(_with_one_changed, name, change), validity)
        emptied = partial(_with_one_changed, name, lambda data: data[:0])
        yield Variation("empty", f"{name} empty", emptied, Validity.INVALID)


def resized(case: Case, old: int, new: int, start: int = 0) -> Case:
    """Every axis of size `old` gets the size `new`, and so does that number in a list such as `shape=[2, 3]`."""
    axes = {
        name: [axis for axis, size in enumerate(array.data.shape) if size == old] for name, array in case.arrays.items()
    }
    arguments = {name: _replaced(value, old, new) for name, value in case.arguments.items()}
    return _with_axes_resized(replace(case, arguments=arguments), axes, old, new, start)


def resized_axis(case: Case, axis: int, new: int, start: int = 0) -> Case | None:
    """One axis of the first tensor gets the size `new`, and so does the axis that matches it in each other tensor."""
    if (first := case.first) is None or axis >= first.data.ndim:
        return None
    old, from_end = first.data.shape[axis], axis - first.data.ndim
    axes = {}
    for name, array in case.arrays.items():
        shape = array.data.shape
        axes[name] = [at for at in (from_end, axis) if -len(shape) <= at < len(shape) and shape[at] == old][:1]
    return _with_axes_resized(case, axes, old, new, start)


def with_rank(subject: Subject, rank: int, case: Case) -> Case | None:
    """The tensors of the first one's rank lose leading axes, or gain some. Axis arguments are moved into range."""
    if (first := case.first) is None or case.is_empty:
        return None
    change = rank - first.data.ndim
    arrays = {}
    for name, array in case.arrays.items():
        if rank == 0:
            arrays[name] = array.holding(array.data.flat[0])
        elif array.data.ndim == first.data.ndim:
            grown = np.broadcast_to(array.data, (*(1, 3, 2, 2)[-change:], *array.data.shape)) if change > 0 else None
            arrays[name] = array.holding(array.data[(0,) * -change] if grown is None else grown)
    case = case.with_arrays(arrays)
    for slot in subject.axes(case):
        if (folded := _into_range(value := case.value(slot), max(rank, 1))) != value:
            case = case.with_argument(slot.name, folded)
    return without_ties(subject, case) if change > 0 else case


def _with_length(subject: Subject, axis: int, size: int, case: Case, *, jointly: bool) -> Case | None:
    if (first := case.first) is None or axis >= first.data.ndim or case.is_empty:
        return None
    old = first.data.shape[axis]
    changed = resized(case, old, size) if jointly else resized_axis(case, axis, size)
    return without_ties(subject, changed) if changed and size > old else changed


def _with_extra_batch_axis(subject: Subject, name: str, case: Case) -> Case | None:
    """The tensors get a batch axis, and this one a second."""
    batched = with_rank(subject, max(len(case.shape), 3), case) if name in subject.float_operands(case) else None
    changed = batched and _with_one_changed(name, lambda data: np.stack([data] * 3), batched)
    return changed and without_ties(subject, changed)


def _with_axes_resized(case: Case, axes: dict[str, list[int]], old: int, new: int, start: int) -> Case:
    arrays: dict[str, Array] = {}
    for name, array in case.arrays.items():
        data = array.data
        for axis in axes[name]:
            data = data.take((start + np.arange(new)) % max(old, 1), axis)
        is_index = array is not case.first and array.is_integer and data.size and 0 <= data.min() <= data.max() < old
        arrays[name] = array.holding(data % new if is_index and 0 < new < old else data)
    return case.with_arrays(arrays)


def _replaced(value: Any, old: int, new: int) -> Any:
    if isinstance(value, list | tuple) and old > 1:
        return type(value)(new if type(size) is int and size == old else size for size in value)
    return value


def _into_range(value: Any, rank: int) -> Any:
    if isinstance(value, Sequence) and all(type(axis) is int for axis in value) and not isinstance(value, str):
        folded = {axis % rank: _into_range(axis, rank) for axis in value}
        return value if list(folded.values()) == list(value) else list(folded.values())
    return min(max(value, -rank), rank - 1) if type(value) is int else value


def _with_one_changed(name: str, change: Callable[[np.ndarray], Any], case: Case) -> Case | None:
    array = case.arrays.get(name)
    return case.with_data({name: change(array.data)}) if array and array.data.ndim and array.data.size else None
