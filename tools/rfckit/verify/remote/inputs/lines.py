"""Makes cases of the lines of `--cases`, which give the shapes and dtypes of tensors, and no values."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rfckit.verify.model import Blank, Line, Outcome
from rfckit.verify.remote.cases import REQUIRED, Array, Case, Variation
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.inputs.binding import bind
from rfckit.verify.remote.inputs.domain import is_square, restored, symmetrised
from rfckit.verify.remote.literals import Verbatim, parts_of
from rfckit.verify.remote.peers.translation import without
from rfckit.verify.remote.recording.calls import Recorded
from rfckit.verify.remote.recording.values import Passed
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Plain

SMALL = 2**14  # elements. A larger tensor repeats a few values, which keeps its reproducer short
_PERIOD = 11


def case_of(examiner: Examiner, line: Line) -> Case:
    """Tries several styles of values. It prefers one with a finite result, and then one that the API accepts."""
    taken = None
    for case in _candidates(examiner.subject, line):
        if not isinstance(plain := examiner.call(case), Plain):
            return case  # other values must not hide a crash
        if not plain.refusal and examiner.inspect("finite", case, partial(_is_finite, case)).status == "held":
            return case
        taken = taken or (None if plain.refusal else case)
    return taken or case


def _is_finite(case: Case, script: Script) -> Outcome:
    return Outcome("held" if all(np.isfinite(data).all() for data in script.evaluate(case)) else "not applicable")


def _candidates(subject: Subject, line: Line) -> Iterator[Case]:
    parts = parts_of([line.args, line.kwargs])
    first = next((part for part in parts if isinstance(part, Blank) and part.shape is not None), Blank(""))
    random = np.random.RandomState(subject.request.seed)

    def filled(style: str, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(filled(style, item) for item in value)
        if not isinstance(value, Blank):
            return value
        if value.shape is None:
            return Verbatim(f"{subject.framework.name or 'np'}.{value.dtype}")
        return Array(_values(value.shape, value.dtype, first, style, random), "").cast(value.dtype)

    for style in ("signed", "positive", "definite", "zeros", "ones"):
        keywords = {name: filled(style, value) for name, value in line.kwargs.items()}
        case = bind(Recorded(Passed(filled(style, line.args), keywords)), subject)
        assert isinstance(case, Case)
        yield _as_edited(subject, replace(restored(subject, case, case), lines=(line.number,)))


def _values(shape: tuple[int, ...], dtype: str, first: Blank, style: str, random: np.random.RandomState) -> np.ndarray:
    """Floats lie between -1 and 1, without ties. Integers of another dtype than the first tensor's can index that."""
    count = size if (size := math.prod(shape)) <= SMALL else _PERIOD
    ranks = random.permutation(count)
    if style in ("zeros", "ones") or dtype == "bool":
        return np.resize(ranks % 2 if dtype == "bool" else np.array(int(style == "ones")), shape)
    if "int" in dtype:
        is_operand = style == "signed" and dtype == first.dtype
        return np.resize(1 + ranks % 7 if is_operand else ranks % (min(first.shape or [1]) or 1), shape)
    data = (0.1 + 0.8 * (ranks + random.uniform(0.2, 0.8, count)) / (count or 1)).round(len(str(count)) + 2)
    data = data * random.choice([-1, 1], count) if style == "signed" else data
    data = np.resize(data + 1j * data[::-1] if "complex" in dtype else data, shape)
    return symmetrised(data) + shape[-1] * np.eye(shape[-1]) if style == "definite" and is_square(data) else data


def _as_edited(subject: Subject, case: Case) -> Case:
    """The same call as edits of a plain one. Shrinking then finds the edits that a fault needs, which are its cause."""
    empty = {name: array for name, array in case.arrays.items() if not array.data.size}
    scalars = {name: case.arrays[name] for name in subject.operands(case) if not case.arrays[name].data.ndim}
    odd = {"empty": empty, "0-D": scalars}
    edits = [Variation(family, family, partial(Case.with_arrays, arrays=odd[family])) for family in odd if odd[family]]
    shapes = {name: [size or 2 for size in array.data.shape] for name, array in empty.items()}
    origin = case.with_data({name: np.resize([0.3, 0.7, 0.2, 0.5, 0.9], shape) for name, shape in shapes.items()})
    origin = origin.with_data({name: array.data.reshape(1) for name, array in scalars.items()})
    tensors = {array.parameter for array in case.arrays.values()}
    for slot in (slot for slot in case.slots if slot.keyword and slot.name not in tensors):
        if slot.default is not REQUIRED and (value := case.value(slot)) != slot.default:
            edits.append(Variation(slot.name, slot.name, partial(Case.with_argument, name=slot.name, value=value)))
            origin = without(origin, [slot.name])
    return replace(case, origin=origin, edits=tuple(edits))
