"""Arguments that no example gives: whole calls, and the optional tensors of a call."""

from __future__ import annotations

import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rfckit.verify.remote.cases import STEPS, Array, Case, Slot
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.inputs.binding import bind, required_of, signature, stated_of
from rfckit.verify.remote.inputs.borrowing import calls_of_counterparts, calls_of_siblings
from rfckit.verify.remote.inputs.values import with_dtype
from rfckit.verify.remote.literals import Verbatim
from rfckit.verify.remote.recording.calls import Recorded
from rfckit.verify.remote.recording.values import Passed
from rfckit.verify.remote.subject import Subject

_STEPPED_GUESSES = (0.5, 4, [2, 5], Verbatim("lambda n: 0.9**n"))
_SHAPES = ((2, 3), (3, 3), (3,), (2, 3, 4), (2, 3, 4, 2))
_BY_TYPE = ((r"\bbool\b", [True]), (r"\bfloat\b", [0.5]), (r"\bint\b", [1, 2, [3]]))
_POSITIONS, _MASK = Array(np.array([1, 0, 1]), "int64"), Array(np.array([True, False]), "bool")
_KEYS = ((_POSITIONS, slice(None, None, -1)), _MASK, (Verbatim("..."), None, -1), slice(1, None), (0, _POSITIONS), 1)
_MOST_GUESSES, _WRONG_LENGTH = 64, 97


def guessed_calls(examiner: Examiner, folder: Path) -> list[Case]:
    """For an API that no example calls: a guess, or else a call that is borrowed. Indexing gets each kind of key."""
    subject = examiner.subject
    if subject.api.endswith(".__getitem__"):
        return list(_accepted(examiner, (Recorded(Passed((_floats((2, 3, 4)), key), {})) for key in _KEYS)))
    sources: list[Iterable[Recorded]] = [itertools.islice(_guesses(subject), _MOST_GUESSES)]
    sources += [] if subject.kind.is_stepped else [calls_of_counterparts(examiner), calls_of_siblings(folder)]
    cases = _accepted(examiner, itertools.chain(*sources))
    return list(itertools.islice((case for case in cases if case.arrays or subject.kind.name != "function"), 1))


def _accepted(examiner: Examiner, calls: Iterable[Recorded]) -> Iterator[Case]:
    """Another library's example may pass integers where this API takes only floats."""
    for case in (bind(call, examiner.subject) for call in calls):
        if isinstance(case, Case) and examiner.accepts(case):
            yield case
        elif isinstance(case, Case) and case.first and case.first.is_integer:
            yield from filter(examiner.accepts, [with_dtype(examiner.subject, "float32", case)])


def with_optional_tensors(subject: Subject, case: Case, accepts: Callable[[Case], bool]) -> Case:
    """With each optional tensor for which the API accepts a shape that is made of the other tensors' sizes."""
    shapes = [array.data.shape for array in case.arrays.values()]
    shapes = list(dict.fromkeys([*shapes, *((size,) for shape in shapes for size in reversed(shape))]))
    dtype = next((array.dtype for array in case.arrays.values() if array.is_float), None)
    for slot in (slot for slot in case.slots if _is_optional_tensor(subject, case, slot)) if dtype else ():
        # Shipped code that accepts any length checks none, and would read outside a tensor that we guess wrong.
        if subject.is_reference or not accepts(_with_tensor_for(subject, case, slot, (_WRONG_LENGTH,), str(dtype))):
            case = next(
                filter(accepts, (_with_tensor_for(subject, case, slot, shape, str(dtype)) for shape in shapes)), case
            )
    return case


def _guesses(subject: Subject) -> Iterator[Recorded]:
    """Plain values for the required parameters. Most will be refused."""
    required = required_of(signature(subject.target))
    if subject.kind.is_stepped:
        names = [parameter.name for parameter in required]
        for values in itertools.product(
            *([None] if name in subject.driver.given else _STEPPED_GUESSES for name in names)
        ):
            yield Recorded(Passed((), {}), STEPS, Passed((), dict(zip(names, values, strict=True))))
    elif not inspect.isclass(subject.target):
        types = [stated_of(parameter, subject.docstring, subject).types for parameter in required]
        for shape in _SHAPES if types and "Tensor" in types[0] else ():
            choices = [_of_type(text, shape, seed) for seed, text in enumerate(types)]
            yield from (Recorded(Passed(values, {})) for values in itertools.product(*choices))


def _of_type(types: str, shape: Sequence[int], seed: int) -> Sequence[Any]:
    if "Tensor" in types:
        return [_floats(shape, seed)]
    return next((values for pattern, values in _BY_TYPE if re.search(pattern, types)), ())


def _floats(shape: Sequence[int], seed: int = 0) -> Array:
    return Array(np.random.RandomState(seed).uniform(0.1, 0.9, shape).round(3).astype("float32"), "float32")


def _is_optional_tensor(subject: Subject, case: Case, slot: Slot) -> bool:
    """Whether the parameter is left out, and takes a tensor of floats or a mask."""
    conventions, stated = subject.conventions, slot.stated
    if case.value(slot) is not None or not slot.keyword or slot.of_constructor:
        return False
    is_stated = "Tensor" in stated.types and not re.search(r"(?i)\b(?:int|float|list|tuple|sequence)\b", stated.types)
    is_exempt = matches(slot.name, conventions.updated + conventions.indices + conventions.no_gradient)
    is_of_floats = not stated.dtypes or "float32" in stated.dtypes
    return matches(slot.name, conventions.optional_tensors) or (is_stated and is_of_floats and not is_exempt)


def _with_tensor_for(subject: Subject, case: Case, slot: Slot, shape: Sequence[int], dtype: str) -> Case:
    name, data = slot.name + "_" * (slot.name in subject.taken_names), _floats(shape, len(case.arrays)).data
    array = Array(data, "float32", parameter=slot.name).cast(dtype)
    if slot.name.endswith("mask"):
        array = Array(np.arange(data.size).reshape(shape) % 3 != 1, "bool", parameter=slot.name)
    return case.with_arrays({name: array}).with_argument(slot.name, Verbatim(name))
