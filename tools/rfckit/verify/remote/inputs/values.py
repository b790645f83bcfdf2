"""Edits of the values and dtypes of a case's tensors."""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from rfckit.verify.remote.cases import CAST, Array, Case, Validity, Variation
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.inputs.domain import is_square, restored
from rfckit.verify.remote.subject import Subject

Change = Callable[[np.ndarray, np.random.RandomState], np.ndarray]

FAR_INDEX = 2**30  # so far outside any tensor that an unchecked read cannot pass unnoticed
_EVERY_DTYPE = ("float64", "float32", "float16", "int64", "int32", "bool", "complex64")


def _first_is(value: complex) -> Change:
    return lambda data, _: np.where(np.arange(data.size).reshape(data.shape) == 0, np.array(value), data)


def _some_are(value: float) -> Change:
    return lambda data, random: np.where(random.permutation(data.size).reshape(data.shape) % 3 == 0, value, data)


def _all_are(value: float) -> Change:
    return lambda data, _: np.full(data.shape, value)


def _about_100(sign: int) -> Change:
    return lambda data, random: (
        sign * np.where(data.real < 0, -1, 1) * (100 + random.uniform(0, 3, data.shape).round(2))
    )


# family, label, change. Large values overflow a careless `exp` in float32, and huge ones overflow a square.
# Values that are close together and far from zero cancel in a careless variance.
_FLOAT_EDITS: tuple[tuple[str, str, Change], ...] = (
    ("negative", "mixed signs", lambda data, random: random.uniform(-3, 3, data.shape).round(2)),
    ("negative", "negated", lambda data, _: -data),
    ("small", "between 0 and 1", lambda data, random: random.uniform(0.05, 0.95, data.shape).round(3)),
    ("tied", "all equal", lambda data, _: np.resize(data.ravel()[:1], data.shape)),
    ("tied", "some equal", lambda data, random: random.randint(1, 4, data.shape)),
    ("zero", "a zero", _first_is(0)),
    ("zero", "all zero", _all_are(0)),
    ("large", "large", _about_100(1)),
    ("large", "large and negated", _about_100(-1)),
    ("nan", "a leading nan", _first_is(np.nan)),
    ("nan", "some nan", _some_are(np.nan)),
    ("nan", "all nan", _all_are(np.nan)),
    ("infinite", "inf", _first_is(np.inf)),
    ("infinite", "minus inf", _some_are(-np.inf)),
    ("huge", "huge", lambda data, _: data * 1e20),
    ("huge", "far from zero", lambda data, random: 2000 + random.uniform(0, 3, data.shape).round(2)),
)
_SPECIAL = (0.0, 1.0, np.nan, np.inf, -np.inf)
SEEDED = frozenset({"negative", "small", "tied", "large"})  # the families whose values the seed decides
NOT_FINITE = frozenset({"nan", "infinite", "special"})
_INTEGER_EDITS: tuple[tuple[str, str, Change], ...] = (
    ("negative", "negated", lambda data, _: -data),
    ("zero", "a zero", _first_is(0)),
    ("out of range", "far too large", _first_is(FAR_INDEX)),
    ("out of range", "far too small", _first_is(-FAR_INDEX)),
)


def value_edits(subject: Subject, base: Case) -> Iterator[Variation]:
    """For all operands together, then for each alone. Edits of other tensors, such as indices, are mostly invalid."""
    floats = [name for name in subject.operands(base) if base.arrays[name].data.dtype.kind in "fc"]
    for names in dict.fromkeys([tuple(floats), *((name,) for name in floats[:3])]) if floats else ():
        for family, label, change in _FLOAT_EDITS:
            validity = Validity.DOUBTFUL if family == "huge" else Validity.VALID
            suffix = f" in {names[0]}" * (len(names) < len(floats))
            seed = subject.request.seed if family in SEEDED else 0
            apply = partial(_with_values_changed, subject, names, label, change, seed=seed)
            yield Variation(family, label + suffix, apply, validity)
    for pair in itertools.product(_SPECIAL, repeat=2) if len(floats) > 1 else ():
        if not np.isfinite(pair).all():
            apply = partial(with_first_values, subject, dict(zip(floats, pair, strict=False)))
            yield Variation("special", "{} and {}".format(*pair), apply)
    yield from _named_value_edits(subject, base)
    yield from _index_and_mask_edits(subject, base)


def _index_and_mask_edits(subject: Subject, base: Case) -> Iterator[Variation]:
    operands, conventions, floats = subject.operands(base), subject.conventions, subject.float_operands(base)
    beyond = 1 + max((size for array in base.arrays.values() for size in array.data.shape), default=0)
    for name, array in base.arrays.items():
        if array.is_integer and floats:  # whatever it is called, it may be an index
            apply = partial(_with_values_changed, subject, (name,), "", _first_is(beyond))
            yield Variation("out of range", "beyond every axis", apply, Validity.INVALID)
        for family, label, change in _INTEGER_EDITS if array.is_integer else ():
            if family == "out of range" and not matches(array.parameter, conventions.indices + conventions.labels):
                continue  # as a size or a bound it is valid, and merely takes all memory
            is_data = name in operands and family != "out of range"
            validity = Validity.DOUBTFUL if is_data else Validity.INVALID
            apply = partial(_with_values_changed, subject, (name,), label, change)
            yield Variation(family, f"{label} in {name}", apply, validity)
        if array.is_float and name not in operands:
            apply = partial(_with_values_changed, subject, (name,), "nan", _first_is(np.nan))
            yield Variation("nan", f"a nan in {name}", apply, Validity.INVALID)
        for value in (False, True) if array.dtype == "bool" else ():
            apply = partial(_with_values_changed, subject, (name,), "", _all_are(value))
            yield Variation("mask", f"{name} all {value}", apply)


def _named_value_edits(subject: Subject, base: Case) -> Iterator[Variation]:
    """A threshold among the first operand's values, and an index that is to be ignored among the labels.

    The threshold must be exact in float32, or rounding would decide on which side it falls.
    """
    conventions = subject.conventions
    labels = [name for name, array in base.arrays.items() if matches(array.parameter, conventions.labels)]
    for slot in base.slots:
        is_index = type(value := base.value(slot)) is int and matches(slot.name, conventions.indices)
        is_fraction = type(value) is float or (type(value) is int and "float" in slot.stated.types)
        if is_index or (is_fraction and abs(value) < 1e3 and value * 64 % 1 == 0):
            for name in (labels if is_index else subject.float_operands(base))[:1]:
                apply = partial(with_first_values, subject, {name: value})
                yield Variation("named value", f"{slot.name} in {name}", apply)


def dtype_edits(subject: Subject, base: Case) -> Iterator[Variation]:
    """A dtype that nobody has promised is tried only to provoke a crash."""
    if (first := base.first) is None:
        return
    promised = [*subject.promised_dtypes(base), *(("float32", "float64") if first.is_float else ())]
    for dtype in dict.fromkeys([*promised, *_EVERY_DTYPE]):
        if dtype != first.dtype and (dtype != "bfloat16" or subject.framework.name):
            validity = Validity.VALID if dtype in promised else Validity.INVALID
            yield Variation(CAST, dtype, partial(with_dtype, subject, dtype), validity)


def with_dtype(subject: Subject, dtype: str, case: Case) -> Case:
    """The first tensor in `dtype`, and with it those of the same dtype, unless they are indices."""
    first, operands = case.first, subject.operands(case)
    assert first
    names = [
        name
        for name, array in case.arrays.items()
        if array is first or (array.dtype == first.dtype and (array.is_float or name in operands))
    ]
    return case.with_arrays({name: _with_imaginary_parts(case.arrays[name].cast(dtype)) for name in names})


def _with_imaginary_parts(array: Array) -> Array:
    """A symmetric matrix stays real, and so Hermitian."""
    data = array.data
    if data.dtype.kind != "c" or data.imag.any() or (is_square(data) and np.array_equal(data, data.swapaxes(-1, -2))):
        return array
    return array.holding(data * np.resize([1 + 0.5j, 1 - 0.25j, 1 + 2j], data.shape))


def without_ties(subject: Subject, case: Case) -> Case:
    """The operands moved a little towards 0, each element by its own share.

    Examples favour ones and small integers, which are ties and kinks. This keeps signs, ranges and structure.
    """

    def moved(data: np.ndarray, random: np.random.RandomState) -> np.ndarray:
        shares = random.uniform(0.02, 0.25, data.shape)
        return _rounded(np.where(data == 0, shares, data * (1 - shares)))

    return _with_values_changed(subject, tuple(subject.float_operands(case)), "generic", moved, case)


def with_first_values(subject: Subject, values: Mapping[str, complex], case: Case) -> Case:
    for name, value in values.items():
        case = _with_values_changed(subject, (name,), "", _first_is(value), case)
    return case


def _with_values_changed(
    subject: Subject, names: tuple[str, ...], label: str, change: Change, case: Case, *, seed: int = 0
) -> Case:
    arrays: dict[str, Array] = {}
    for name in (name for name in names if name in case.arrays and case.arrays[name].data.size):
        array = case.arrays[name]
        random = np.random.RandomState([seed, zlib.crc32(f"{label} {name}".encode())])
        data = change(array.data.astype(int) if array.dtype == "bool" else array.data, random)
        if array.data.dtype.kind in "biu" and not (np.abs(data) <= FAR_INDEX).all():
            continue  # after a cast to integers, a nan or 1e20 would become the lowest integer, which overflows
        arrays[name] = array.holding(data if array.layout == "dense" else np.where(array.data == 0, 0, data))
    return restored(subject, case.origin or case, case.with_arrays(arrays))


def _rounded(data: np.ndarray) -> np.ndarray:
    """To four significant digits, which keeps a reproducer readable."""
    wide = data.astype(np.float64)
    scale = 10.0 ** (3 - np.floor(np.log10(np.abs(np.where(np.isfinite(wide) & (wide != 0), wide, 1)))))
    return np.asarray(np.round(wide * scale) / scale)
