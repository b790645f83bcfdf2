"""What is known of an API's domain: the bounds that its RFC declares, and the structure of its examples' inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from rfckit.verify.remote.cases import Array, CallCase
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.subject import Subject

Projection = Callable[[np.ndarray], np.ndarray]


def symmetrised(data: np.ndarray) -> np.ndarray:
    return np.asarray(np.tril(data) + np.tril(data, -1).swapaxes(-1, -2).conj())


def is_square(data: np.ndarray) -> bool:
    return data.ndim >= 2 and data.shape[-1] == data.shape[-2]


def restored(subject: Subject, model: CallCase, case: CallCase) -> CallCase:
    """`case` with the structure of `model`, where its shapes allow, and within the declared bounds."""
    arrays = dict(case.arrays)
    for name, array in case.arrays.items():
        for project in _structure(subject, model, name):
            if project is _ascending or is_square(array.data):
                arrays[name] = array.holding(project(arrays[name].data))
        low, high = _tensor_bounds(subject, model, name)
        if not _is_within(array.data, low, high):
            arrays[name] = array.holding(_squeezed(arrays[name].data, low, high))
    return case.with_arrays(arrays)


def is_inside(subject: Subject, model: CallCase, case: CallCase) -> bool:
    """Whether `case` keeps the structure of `model`, and the declared bounds and choices."""
    for name, array in case.arrays.items():
        for project in _structure(subject, model, name):
            fits = project is _ascending or is_square(array.data)
            if not (fits and np.array_equal(project(array.data), array.data, equal_nan=True)):
                return False
        if name not in subject.operands(case) and _traits(subject, model, name) - _traits(subject, case, name):
            return False
        if not _is_within(array.data, *_tensor_bounds(subject, model, name)):
            return False
    if _indices_fit(subject, model) and not _indices_fit(subject, case):
        return False
    return all(_is_allowed(subject, model, case, name) for name in case.arguments)


def outside_bounds(subject: Subject, case: CallCase) -> list[str]:
    """The parameters that are given a number outside their declared bounds."""
    numbers = {name: value for name, value in case.arguments.items() if type(value) in (int, float)}
    return [name for name, value in numbers.items() if not _is_within(np.array(value), *_bounds(subject, name))]


def _is_allowed(subject: Subject, model: CallCase, case: CallCase, name: str) -> bool:
    """A list of one or two axes may be a permutation by chance. No list names an axis twice."""
    value, was = case.arguments[name], model.arguments.get(name, ())
    if _is_permutation(was, model) and len(was) > 2 and not _is_permutation(value, case):
        return False
    is_axes = isinstance(value, list | tuple) and matches(name, subject.conventions.axis_parameters)
    if is_axes and len(set(map(repr, value))) < len(value):
        return False
    if (choices := subject.request.get("domains", {}).get(name, {}).get("choices")) is not None:
        return value in choices
    return type(value) not in (int, float) or _is_within(np.array(value), *_bounds(subject, name))


def _is_permutation(value: object, case: CallCase) -> bool:
    """Whether it lists each axis of the first tensor once."""
    rank = case.first.data.ndim if case.first else 0
    if not isinstance(value, list | tuple) or not all(type(each) is int and -rank <= each < rank for each in value):
        return False
    return sorted(each % rank for each in value) == list(range(rank))


def _indices_fit(subject: Subject, case: CallCase) -> bool:
    """Whether the integer tensors that are no operands could index the first tensor along the case's axis."""
    shape = (case.first.data.shape if case.first else ()) or (1,)
    size = max(shape) if (axis := _axis(subject, case, len(shape))) is None else shape[axis]
    indices = [each for name, each in case.arrays.items() if each.is_integer and name not in subject.operands(case)]
    return all((each.data.astype(np.int64) < size).all() for each in indices)


def _structure(subject: Subject, model: CallCase, name: str) -> Iterator[Projection]:
    """The projections that leave the model's array as it is. A constant matrix has its structure by chance."""
    if (array := model.arrays.get(name)) is None:
        return
    data = array.data
    entry = next(slot.description for slot in model.slots if slot.name == array.parameter)
    if says(entry, subject.conventions.ordered) and np.array_equal(_ascending(data), data):
        yield _ascending
    elif is_square(data) and array.layout == "dense" and data.shape[-1] > 1 and np.unique(data).size > 1:
        projections: tuple[Projection, ...] = (symmetrised, np.tril, np.triu)
        yield from [each for each in projections if np.array_equal(each(data), data)][:1]


def _ascending(data: np.ndarray) -> np.ndarray:
    return np.sort(data) if data.ndim else data


def _traits(subject: Subject, case: CallCase, name: str) -> set[str]:
    """What indices or labels must go on being. Probabilities sum to one along the case's axis."""
    array, axis = case.arrays[name], _axis(subject, case, case.arrays[name].data.ndim or 1)
    has = {"distinct": _are_distinct(array), "probabilities": _sum_to_one(array, -1 if axis is None else axis)}
    return {trait for trait, is_met in has.items() if is_met}


def _axis(subject: Subject, case: CallCase, rank: int) -> int | None:
    """The first axis argument, if that is one number within the rank."""
    axes = [case.value(slot) for slot in subject.slots(case, subject.conventions.axis_parameters)]
    return axes[0] if axes and type(axes[0]) is int and -rank <= axes[0] < rank else None


def _are_distinct(array: Array) -> bool:
    """Along the last axis."""
    return array.is_integer and bool(np.diff(np.sort(np.atleast_1d(array.data))).all())


def _sum_to_one(array: Array, axis: int) -> bool:
    data = np.atleast_1d(array.data)
    return array.is_float and bool((data >= 0).all()) and np.allclose(data.sum(axis), 1, atol=1e-3)


def _bounds(subject: Subject, parameter: str) -> tuple[float | None, float | None]:
    declared = subject.request.get("domains", {}).get(parameter, {})
    return declared.get("low"), declared.get("high")


def _tensor_bounds(subject: Subject, model: CallCase, name: str) -> tuple[float | None, float | None]:
    """Those declared, or else those that the parameter's name implies, if the example bears them out."""
    array = model.arrays[name]
    if (declared := _bounds(subject, array.parameter)) != (None, None):
        return declared
    conventions = subject.conventions
    entry = next(slot.description for slot in model.slots if slot.name == array.parameter)
    if (
        says(entry, (r"(?:non-?negative|positive) (?:\w+ )?(?:tensor|values|numbers)",))
        and (array.data.real >= 0).all()
    ):
        return 0, None
    for names, low, high in ((conventions.probabilities, 0, 1), (conventions.positive, 0, None)):
        if matches(array.parameter, names) and _is_within(array.data, low, high):
            return low, high
    return None, None


def _is_within(data: np.ndarray, low: float | None, high: float | None) -> bool:
    """A nan lies within no bounds."""
    return bool((low is None or (data.real >= low).all()) and (high is None or (data.real <= high).all()))


def _squeezed(data: np.ndarray, low: float | None, high: float | None) -> np.ndarray:
    """Values that lie outside are mirrored inside, so that they stay different from each other."""
    if low is not None and high is not None and high > low:
        return np.where((data < low) | (data > high), low + np.nan_to_num(np.abs(data - low)) % (high - low), data)
    if low is not None:
        return np.asarray(low + np.abs(data - low))
    return np.asarray(high - np.abs(data - high)) if high is not None else data
