"""Proposes smaller forms of a failing case, the smallest first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from rfckit.verify.remote.cases import REQUIRED, Array, Case, Validity
from rfckit.verify.remote.inputs.domain import is_inside
from rfckit.verify.remote.inputs.plan import edited
from rfckit.verify.remote.inputs.shapes import resized, resized_axis, with_rank
from rfckit.verify.remote.subject import Subject

_PATTERN = 7  # a prime, so that the rows of a repeated pattern differ


def with_fewer_edits(subject: Subject, case: Case) -> Iterator[Case]:
    if origin := case.origin:
        shorter = ([other for other in case.edits if other is not edit] for edit in case.edits)
        yield from filter(None, (edited(subject, origin, edits) for edits in shorter))


def smaller(subject: Subject, case: Case) -> Iterator[Case]:
    """Each has fewer arguments, fewer elements or plainer values, and a valid case stays in the domain."""
    for candidate in chain(
        _without_arguments(subject, case), _with_fewer_elements(subject, case), _with_plainer_values(case)
    ):
        is_valid = case.validity is Validity.INVALID or is_inside(subject, case.origin or case, candidate)
        if candidate.key != case.key and is_valid:
            yield candidate


def _without_arguments(subject: Subject, case: Case) -> Iterator[Case]:
    seeds = subject.slots(case, subject.conventions.seed_parameters)
    for slot in case.slots:
        if slot.keyword and slot.default is not REQUIRED and slot.name in case.arguments and slot not in seeds:
            arrays = {name: array for name, array in case.arrays.items() if array.parameter != slot.name}
            arguments = {name: value for name, value in case.arguments.items() if name != slot.name}
            if set(case.watched) <= set(arrays):
                yield replace(case, arguments=arguments, arrays=arrays, is_example=False)


def _with_fewer_elements(subject: Subject, case: Case) -> Iterator[Case]:
    sizes = sorted({size for array in case.arrays.values() for size in array.data.shape}, reverse=True)
    candidates = chain(
        (with_rank(subject, rank, case) for rank in range(1, len(case.shape))),
        (resized(case, old, new, start) for old in sizes for new, start in _windows(old)),
        (resized_axis(case, axis, new, start) for axis, old in enumerate(case.shape) for new, start in _windows(old)),
    )
    # A part of an example still has the example's values.
    yield from (replace(part, is_example=case.is_example) for part in candidates if part)


def _windows(size: int) -> list[tuple[int, int]]:
    """Lengths and starts of parts of an axis. The element that matters may lie at either end."""
    lengths = [length for length in dict.fromkeys([1, 2, size // 2, size - 1]) if 0 < length < size]
    return [(length, start) for length in lengths for start in (0, size - length)]


def _with_plainer_values(case: Case) -> Iterator[Case]:
    floats = {name: array for name, array in case.arrays.items() if array.is_float and array.data.size}
    for name, array in floats.items():
        if array.data.size > 2 * _PATTERN and array.layout == "dense":
            pattern = np.resize(array.data.ravel()[:_PATTERN], array.data.shape)
            yield case.with_arrays({name: array.holding(pattern)})
        for plainer in _rounded(array):
            yield case.with_arrays({name: plainer})


def _rounded(array: Array) -> Iterator[Array]:
    """With fewer digits, unless that makes a new tie or zero, on which the API could fail for another reason."""
    data = array.data.astype(np.float64)
    for digits in (-2, 0, 1, 2):
        plainer = array.holding(data.round(digits))
        if np.array_equal(plainer.data, array.data, equal_nan=True):
            return
        has_new_tie = np.unique(plainer.data).size < np.unique(data).size
        if not has_new_tie and np.count_nonzero(plainer.data) == np.count_nonzero(data):
            yield plainer
