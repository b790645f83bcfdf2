"""Edits that take a case to the limits of its dtypes, and to a large size. `cases.EXTREME` lists their families."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np

from rfckit.verify.remote.cases import Case, Variation
from rfckit.verify.remote.inputs.domain import restored
from rfckit.verify.remote.inputs.shapes import resized_axis
from rfckit.verify.remote.inputs.values import with_dtype, with_first_values
from rfckit.verify.remote.literals import RECIPES, shuffled
from rfckit.verify.remote.subject import Subject

_LARGEST = float(np.finfo("float32").max)
_LIMITS = (_LARGEST, -_LARGEST, 89.0, 1e-30)  # at 89 `exp` overflows in float32, and `sinh` does not yet
_PARTS = (0.0, np.inf, -np.inf, np.nan)
_LARGE = 2000  # elements


def extreme_edits(subject: Subject, base: Case, result_size: int) -> Iterator[Variation]:
    """Floats become float32, so that float64 can say which of two answers is right."""
    operands, promised = subject.operands(base), subject.promised_dtypes(base)
    if not (base.first and base.is_dense and operands) or base.is_empty:
        return
    if floats := subject.float_operands(base):
        single = base.with_floats("float32")
        tiny = single.with_data({name: single.arrays[name].data * 1e-5 for name in floats})
        yield _fixed_edit(subject, "tiny", "near zero", tiny)
        for value in _LIMITS:
            yield _fixed_edit(subject, "limit", f"{value:g}", with_first_values(subject, {floats[0]: value}, single))
    if "complex64" in promised and len(base.arrays) == 1:
        as_complex = with_dtype(subject, "complex64", base)
        for number in itertools.starmap(complex, list(itertools.product(_PARTS, repeat=2))[1:]):
            yield _fixed_edit(
                subject, "complex special", str(number), with_first_values(subject, {operands[0]: number}, as_complex)
            )
    if not 0 < result_size <= base.first.data.size:  # a result that grows with its input could take all memory
        return
    integers = with_dtype(subject, "int64", base) if "int64" in promised else base
    is_arithmetic = len(operands) > 1 or "float32" in promised  # a lone integer tensor may hold sizes
    is_elementwise = subject.is_reference and "int64" in promised and result_size == base.first.data.size > 1
    if (is_arithmetic or is_elementwise) and all(integers.arrays[name].dtype == "int64" for name in operands):
        for family, power in (("long integers", 30 if is_arithmetic else 40), ("limit", 53)):
            long = integers.with_data({operands[0]: 2**power + 1 + 2 * np.abs(integers.arrays[operands[0]].data)})
            yield _fixed_edit(subject, family, f"beyond 2**{power}", long)
    if floats and base.shape:
        yield Variation("large tensor", "large", partial(_enlarged, subject))


def _fixed_edit(subject: Subject, family: str, label: str, changed: Case) -> Variation:
    """An edit that puts in the tensors of `changed`. That is enough, since it is never combined with other edits."""
    return Variation(family, label, lambda case: restored(subject, case, case.with_arrays(changed.arrays)))


def _enlarged(subject: Subject, case: Case) -> Case | None:
    """The last axis gets an odd length, which leaves a remainder after any loop over blocks."""
    length = max(_LARGE // int(np.prod(case.shape[:-1])), case.shape[-1]) | 1
    if (large := resized_axis(case, len(case.shape) - 1, length)) is None:
        return None
    grown = [name for name in subject.float_operands(case) if large.arrays[name].data.shape[-1:] == (length,)]
    recipes = {name: shuffled(large.arrays[name].data.shape, seed % RECIPES) for seed, name in enumerate(grown)}
    return restored(subject, case, large.with_data({name: eval(text, {"np": np}) for name, text in recipes.items()}))
