"""Edits of the arguments that are no tensors: each axis, flag and listed choice, and some other numbers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rfckit.verify.remote.cases import REQUIRED, Case, Slot, Validity, Variation
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.inputs.domain import edges
from rfckit.verify.remote.inputs.values import FAR_INDEX
from rfckit.verify.remote.literals import Verbatim, literal
from rfckit.verify.remote.subject import Subject

Choices = Iterator[tuple[Any, Validity]]
VALID, DOUBTFUL, INVALID = Validity
_SEQUENCE = r"(?i)sequence|list|tuple"


def parameter_edits(subject: Subject, base: Case) -> Iterator[Variation]:
    conventions = subject.conventions
    tensors = {array.parameter for array in base.arrays.values()}
    for slot in base.slots:
        if slot.name in base.arrays and subject.is_reference and re.search(r"\bfloat\b", slot.stated.types):
            yield Variation(slot.name, f"{slot.name} as a number", partial(_as_number, slot.name))
        if slot.name in tensors or matches(slot.name, conventions.ignored_parameters + conventions.seed_parameters):
            continue
        if not slot.keyword and slot.name not in base.arguments:
            continue
        is_axis = matches(slot.name, conventions.axis_parameters) and bool(tensors)
        for value, validity in _choices(subject, base, slot, is_axis=is_axis):
            change = _with_axis if is_axis and validity is VALID else partial(_with_argument, subject)
            apply = partial(change, name=slot.name, value=value)
            yield Variation(slot.name, f"{slot.name}={literal(value)}", apply, validity)


def _choices(subject: Subject, base: Case, slot: Slot, *, is_axis: bool) -> Choices:
    value, types, domain = base.value(slot), slot.stated.types, subject.domain(slot.name)
    bounds = edges(domain, is_count=type(value) is not float and "float" not in types)
    if slot.name == subject.driver.start_parameter:  # the law `resume` gives it its valid values
        yield from ((number, INVALID) for number, is_inside in bounds if not is_inside)
        return
    yield from (
        (word, VALID) for word in (*(domain.choices or ()), *subject.request.promises.choices.get(slot.name, ()))
    )
    if slot.default is not REQUIRED and not isinstance(slot.default, Verbatim) and slot.name in base.arguments:
        yield slot.default, VALID
    if is_axis:
        yield from _axes(value, types, max(array.data.ndim or 1 for array in base.arrays.values()))
    elif matches(slot.name, subject.conventions.dtype_parameters):
        prefix = "" if isinstance(value, str) else f"{subject.framework.name or 'np'}."
        for dtype in ("float64", "float32", "int64", "int32"):
            is_valid = dtype.startswith("float") or dtype in slot.stated.dtypes
            yield Verbatim(prefix + dtype) if prefix else dtype, VALID if is_valid else DOUBTFUL
    elif slot.name == subject.driver.jump_parameter:
        yield from ((0, VALID), (-1, DOUBTFUL))
        yield from ((epoch, VALID if "float" in types else DOUBTFUL) for epoch in (2.5, 7.5, 12.5))
    elif subject.kind.is_stepped and type(value) in (int, float):
        yield from _for_stepped_kind(value, types)
    else:
        yield from _of_same_type(value, slot, base)
        if type(value) is int and re.search(_SEQUENCE, types):  # it stands for a list of equal numbers, or of one
            lists = ([value], [value, value + 1], list(base.shape[-2:]))
            yield from ((items, VALID if subject.is_reference else DOUBTFUL) for items in lists)
        is_index = matches(slot.name, subject.conventions.indices)
        if is_index and slot.default is REQUIRED and not isinstance(value, Verbatim):
            yield [*value[:-1], FAR_INDEX] if isinstance(value, list) else FAR_INDEX, INVALID
    yield from ((number, VALID if is_inside else INVALID) for number, is_inside in bounds)


def _of_same_type(value: Any, slot: Slot, base: Case) -> Choices:
    types = slot.stated.types
    if isinstance(value, bool) or (value is None and "bool" in types):
        yield from ((flag, VALID) for flag in (True, False))
    elif isinstance(value, str) or (value is None and re.search(r"\bstr\b|Literal", types) and "int" not in types):
        # A word in quotes in the docstring may be anything, but then the API refuses it.
        others = (word for word in slot.stated.words[:8] if word not in (value, slot.name, "None", "True", "False"))
        yield from ((word, VALID) for word in others)
    elif isinstance(value, list | tuple) and value and all(type(item) is int for item in value):
        yield from _lists(value)
    elif type(value) is float or ((type(value) is int or value is None) and "float" in types):
        yield from _fractions(value, slot)
    elif type(value) is int or (value is None and re.search(r"\bint\b", types)):
        yield from _counts(value, base)


def _for_stepped_kind(value: float, types: str) -> Choices:
    """Counts are small, so that a short run passes every boundary, and rates stay near the example's."""
    is_count = type(value) is int and "float" not in types
    yield from ((number, VALID) for number in ((1, 2, 3, 5) if is_count else (value / 2, 0.3) if value else (0.1,)))
    yield from ((0, DOUBTFUL), (-1, DOUBTFUL), (2.5, INVALID if is_count else DOUBTFUL), ("1", INVALID))


def _axes(value: Any, types: str, rank: int) -> Choices:
    is_list = isinstance(value, list | tuple)
    yield from (([axis] if is_list else axis, VALID) for axis in (-1, 0, 1, -2, 2, -3))
    if is_list or re.search(_SEQUENCE, types):
        yield from ((axes, VALID) for axes in ((0, -1), (1, 0), (-2,)))
        yield from (([], DOUBTFUL), ([0, 0], INVALID), ([0, 7], INVALID))
    yield from (([axis] if is_list else axis, INVALID) for axis in (7, -8, rank, -rank - 1, 0.0))


def _lists(value: list[int] | tuple[int, ...]) -> Choices:
    kind, (head, *rest) = type(value), value
    yield kind([head + 1, *rest]), VALID
    yield kind(reversed(value)), VALID
    yield kind([1] * len(value)), VALID
    yield kind([0, *rest]), DOUBTFUL
    wrong: list[list[int]] = [[-2, *rest], [*value[:-1], -2], [], [*value, 1], rest, [head + 100, *rest]]
    yield from ((kind(items), INVALID) for items in wrong)


def _fractions(value: float | None, slot: Slot) -> Choices:
    """Zero and negative numbers are boundary values for some parameters, and nonsense for most."""
    is_tolerance = value is not None and 0 < abs(value) < 1e-3
    yield from ((number, VALID) for number in ((1e-3, 0.1) if is_tolerance else (0.5, 2.0, 1.0, 3.0, 0.25)))
    yield from ((number, DOUBTFUL) for number in (0.0, -1.0))
    yield math.inf, VALID if slot.stated.takes_inf else INVALID
    yield math.nan, INVALID


def _counts(value: int | None, base: Case) -> Choices:
    """Counts near the example's, and at and just above the length of an axis, where off-by-one mistakes show."""
    shape = base.shape
    near = [] if value is None else [value + 1, value - 1]
    for count in dict.fromkeys([*(size + 1 for size in shape[:1] + shape[-1:]), *near, 1, 2, *shape[-1:]]):
        if count > 0:
            yield count, VALID
    yield from ((number, DOUBTFUL) for number in (0, -1))
    yield -7, INVALID


def _as_number(name: str, case: Case) -> Case | None:
    """With the first element of that tensor in its place. It is rounded so that float32 holds it exactly."""
    array, others = case.arrays[name], {other: array for other, array in case.arrays.items() if other != name}
    if not (others and array.is_float and array.data.size and abs(number := float(array.data.flat[0])) < 1e3):
        return None
    return replace(case.with_argument(name, round(number * 64) / 64 or number), arrays=others)


def _with_argument(subject: Subject, case: Case, name: str, value: Any) -> Case:
    """If it reserves a class, the labels of that class move to the one which it frees."""
    conventions, freed = subject.conventions, case.value(case.slot(name))
    if matches(name, conventions.reserved_labels) and type(value) is type(freed) is int:
        labels = {key: one.data for key, one in case.arrays.items() if matches(one.parameter, conventions.labels)}
        case = case.with_data({key: np.where(data == value, freed, data) for key, data in labels.items()})
    return case.with_argument(name, value)


def _with_axis(case: Case, name: str, value: Any) -> Case | None:
    """None unless the axes are in range and distinct. A 0-D tensor counts as having one."""
    rank = max([1, *(array.data.ndim for array in case.arrays.values())])
    axes = [axis for axis in (value if isinstance(value, list | tuple) else [value]) if type(axis) is int]
    if all(-rank <= axis < rank for axis in axes) and len({axis % rank for axis in axes}) == len(axes):
        return case.with_argument(name, value)
    return None
