"""What is known of an API's domain: the bounds that its RFC declares, and the structure of its examples' inputs."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from operator import ge, gt, le, lt

import numpy as np

from rfckit.verify.model import Domain
from rfckit.verify.remote.cases import Array, Case
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.subject import Subject

Projection = Callable[[np.ndarray], np.ndarray]


def symmetrised(data: np.ndarray) -> np.ndarray:
    return np.asarray(np.tril(data) + np.tril(data, -1).swapaxes(-1, -2).conj())


def is_square(data: np.ndarray) -> bool:
    return data.ndim >= 2 and data.shape[-1] == data.shape[-2]


def restored(subject: Subject, model: Case, case: Case) -> Case:
    """`case` with the structure of `model`, where its shapes allow, and within the declared bounds."""
    arrays = dict(case.arrays)
    for name, array in case.arrays.items():
        for project in _structure(model, name):
            if project is _ascending or is_square(array.data):
                arrays[name] = array.holding(project(arrays[name].data))
        if not _is_within(array.data, domain := _tensor_domain(subject, model, name)):
            arrays[name] = array.holding(_mirrored_inside(arrays[name].data, domain))
    return case.with_arrays(arrays)


def is_inside(subject: Subject, model: Case, case: Case) -> bool:
    """Whether `case` keeps the structure of `model`, and the declared bounds and choices."""
    for name, array in case.arrays.items():
        for project in _structure(model, name):
            fits = project is _ascending or is_square(array.data)
            if not (fits and np.array_equal(project(array.data), array.data, equal_nan=True)):
                return False
        is_operand = name in subject.operands(case)
        if not is_operand and _kept_properties(subject, model, name) - _kept_properties(subject, case, name):
            return False
        if not _is_within(array.data, _tensor_domain(subject, model, name)):
            return False
    if _indices_fit(subject, model) and not _indices_fit(subject, case):
        return False
    return all(_is_allowed(subject, model, case, name) for name in case.arguments)


def where_errors_are_promised(subject: Subject, case: Case) -> Iterator[Case]:
    """A law's `variants`: the case itself for a reference whose docstring has a section "Raises", and else none."""
    if subject.is_reference and any(slot.stated.errors for slot in case.slots):
        yield case


def outside_bounds(subject: Subject, case: Case) -> list[str]:
    """The parameters that are given a number outside their declared bounds."""
    numbers = {name: value for name, value in case.arguments.items() if type(value) in (int, float)}
    return [name for name, value in numbers.items() if not _is_within(np.array(value), subject.domain(name))]


def _is_allowed(subject: Subject, model: Case, case: Case, name: str) -> bool:
    """A permutation of three or more axes must stay one, no axis may repeat, and the declared domain holds."""
    value, was = case.arguments[name], model.arguments.get(name, ())
    if is_permutation(was, model) and len(was) > 2 and not is_permutation(value, case):
        return False
    is_axes = isinstance(value, list | tuple) and matches(name, subject.conventions.axis_parameters)
    if is_axes and len(set(map(repr, value))) < len(value):
        return False
    if (choices := subject.domain(name).choices) is not None:
        return value in choices
    return type(value) not in (int, float) or _is_within(np.array(value), subject.domain(name))


def is_permutation(value: object, case: Case) -> bool:
    """Whether it lists each axis of the first tensor once."""
    rank = len(case.shape)
    if not isinstance(value, list | tuple) or not all(type(axis) is int and -rank <= axis < rank for axis in value):
        return False
    return sorted(axis % rank for axis in value) == list(range(rank))


def _indices_fit(subject: Subject, case: Case) -> bool:
    """Whether the integer tensors that are no operands could index the first tensor along the case's axis."""
    shape = case.shape or (1,)
    size = max(shape) if (axis := _axis(subject, case, len(shape))) is None else shape[axis]
    indices = [array for name, array in case.arrays.items() if array.is_integer and name not in subject.operands(case)]
    is_one_for_each_axis = axis is None and len(indices) > 1 and len({array.parameter for array in indices}) == 1
    sizes = shape if is_one_for_each_axis else [size] * len(indices)
    return all((array.data.astype(np.int64) < size).all() for array, size in zip(indices, sizes, strict=False))


def _structure(model: Case, name: str) -> Iterator[Projection]:
    """What keeps an array sorted, symmetric or triangular, if the model's is. A constant matrix does not count."""
    if (array := model.arrays.get(name)) is None:
        return
    data = array.data
    if model.slot(array.parameter).stated.is_ordered and np.array_equal(_ascending(data), data):
        yield _ascending
    elif is_square(data) and array.layout == "dense" and data.shape[-1] > 1 and np.unique(data).size > 1:
        projections: tuple[Projection, ...] = (symmetrised, np.tril, np.triu)
        yield from [project for project in projections if np.array_equal(project(data), data)][:1]


def _ascending(data: np.ndarray) -> np.ndarray:
    return np.sort(data) if data.ndim else data


def _kept_properties(subject: Subject, case: Case, name: str) -> set[str]:
    """The properties that edits must keep in indices and labels, such as distinct values."""
    array, axis = case.arrays[name], _axis(subject, case, case.arrays[name].data.ndim or 1)
    has = {"distinct": _are_distinct(array), "probabilities": _sum_to_one(array, -1 if axis is None else axis)}
    if matches(array.parameter, subject.conventions.labels):
        reserved = [case.value(slot) for slot in subject.slots(case, subject.conventions.reserved_labels)]
        has["unreserved"] = not any((array.data == number).any() for number in reserved if type(number) is int)
    return {trait for trait, is_met in has.items() if is_met}


def _axis(subject: Subject, case: Case, rank: int) -> int | None:
    """The first axis argument, if that is one number within the rank."""
    axes = [case.value(slot) for slot in subject.axes(case)]
    return axes[0] if axes and type(axes[0]) is int and -rank <= axes[0] < rank else None


def _are_distinct(array: Array) -> bool:
    """Along the last axis."""
    return array.is_integer and bool(np.diff(np.sort(np.atleast_1d(array.data))).all())


def _sum_to_one(array: Array, axis: int) -> bool:
    data = np.atleast_1d(array.data)
    return array.is_float and bool((data >= 0).all()) and np.allclose(data.sum(axis), 1, atol=1e-3)


def _tensor_domain(subject: Subject, model: Case, name: str) -> Domain:
    """The declared one, or else that which the docstring or the parameter's name implies and the example fits."""
    array, conventions = model.arrays[name], subject.conventions
    if (declared := subject.domain(array.parameter)) != Domain():
        return declared
    implied = (
        (model.slot(array.parameter).stated.is_non_negative, Domain(0)),
        (matches(array.parameter, conventions.probabilities), Domain(0, 1)),
        (matches(array.parameter, conventions.positive), Domain(0)),
    )
    return next((domain for is_meant, domain in implied if is_meant and _is_within(array.data, domain)), Domain())


def _is_within(data: np.ndarray, domain: Domain) -> bool:
    """A nan lies within no bounds."""
    tests = zip((domain.low, domain.high, domain.above, domain.below), (ge, le, gt, lt), strict=True)
    return all(bound is None or test(data.real, bound).all() for bound, test in tests)


def _mirrored_inside(data: np.ndarray, domain: Domain) -> np.ndarray:
    """Values that lie outside are mirrored inside, so that they stay different from each other."""
    low = max((bound for bound in (domain.low, domain.above) if bound is not None), default=None)
    high = min((bound for bound in (domain.high, domain.below) if bound is not None), default=None)
    if low is not None and high is not None:
        data = np.where((data < low) | (data > high), low + np.nan_to_num(np.abs(data - low)) % (high - low), data)
        inside = (low + high) / 2
    elif low is not None:
        data, inside = low + np.abs(data - low), low + 1
    elif high is not None:
        data, inside = high - np.abs(data - high), high - 1
    return np.where((data == domain.above) | (data == domain.below), inside, data)


def edges(domain: Domain, *, is_count: bool) -> Iterator[tuple[float, bool]]:
    """The numbers at each declared bound and just beyond it, each with whether it is inside."""
    for bound, outwards in ((domain.low, -1), (domain.high, 1), (domain.above, 0), (domain.below, 0)):
        if bound is not None and math.isfinite(bound):
            edge, step = (int(bound), 1) if is_count and bound == int(bound) else (bound, 1 / 8)
            yield from ((number, _is_within(np.array(number), domain)) for number in (edge, edge + outwards * step))
