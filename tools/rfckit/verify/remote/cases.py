"""A case is one use of an API, held as plain data, so that it can be varied, shrunk and written as source."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.remote.docstrings import Stated
from rfckit.verify.remote.literals import Built, Verbatim, literal, parts_of, summary

REQUIRED = Verbatim("<required>")
UNKNOWN = Verbatim("<default>")  # a default that cannot be written down
STEPS = ".step()"  # the `member` of a case whose kind makes all the calls
CAST = "tensor dtype"  # the family of the edits that cast tensors; "dtype" is that of a parameter
# Families of valid inputs that only some checks ask for, since most would only meet rounding, or take too long.
EXTREME = frozenset({"tiny", "limit", "long integers", "complex special", "large tensor"})
_READABLE = 16  # elements


@dataclass(frozen=True)
class Array:
    """A tensor among the arguments. `data` is dense, and float32 where `dtype` is bfloat16, which NumPy lacks."""

    data: np.ndarray
    dtype: str
    layout: str = "dense"
    parameter: str = ""

    @property
    def is_float(self) -> bool:
        return self.data.dtype.kind == "f"

    @property
    def is_integer(self) -> bool:
        return self.data.dtype.kind in "iu"

    def holding(self, data: Any) -> Array:
        with np.errstate(all="ignore"):
            return replace(self, data=np.array(data).astype(self.data.dtype))

    def cast(self, dtype: str) -> Array:
        """Fractions are rounded away from zero for an integer dtype, so that a divisor does not become 0."""
        stored, data = np.dtype("float32" if dtype == "bfloat16" else dtype), self.data
        with np.errstate(all="ignore"):
            if data.dtype.kind == "c" and stored.kind != "c":
                data = data.real
            if data.dtype == np.float32 and stored == np.float64 and data.size <= _READABLE:
                data = data.astype(str)  # so that 0.1 stays 0.1 in a reproducer
            if data.dtype.kind == "f" and stored.kind in "iu":
                data = np.nan_to_num(np.sign(data) * np.ceil(np.abs(data)), posinf=1, neginf=-1)
            return replace(self, data=np.array(data).astype(stored), dtype=dtype)


class Slot(NamedTuple):
    """A parameter of the API, or one of the values that a call passes for `*args` or `**kwargs`."""

    name: str  # unique in its case
    keyword: str  # empty if it is passed by position
    default: Any = REQUIRED
    stated: Stated = Stated()
    of_constructor: bool = False
    gathered_in: str = ""  # the name of the `*args` that it is one of


class Validity(IntEnum):
    """How sure we are that an input lies in the API's domain."""

    VALID = 0  # if the API accepts it, every law holds it to the result
    DOUBTFUL = 1  # valid only if an oracle or a second implementation accepts it too
    INVALID = 2  # it must not crash, and no more is asked


class Variation(NamedTuple):
    """One variation. Faults that need the same families of edits count as having one cause."""

    family: str  # such as "empty", or the name of a parameter
    label: str
    apply: Callable[[Case], Case | None]  # None where it does not apply
    validity: Validity = Validity.VALID


class Callee(NamedTuple):
    """How source code reaches an API. A method's `text` is its last name, and the first argument receives it."""

    text: str
    is_method: bool = False


@dataclass(frozen=True)
class Case:
    """In `arguments` a tensor is `Verbatim` that names one of the `arrays`.

    For a class, it is the constructor's call and then `member`: "()" for a Layer, ".log_prob()", ".mean" or `STEPS`.
    """

    slots: tuple[Slot, ...]
    arguments: Mapping[str, Any]
    arrays: Mapping[str, Array]
    member: str = ""
    setup: tuple[str, ...] = ()  # statements that define what the arguments name, such as a function
    watched: tuple[str, ...] = ()  # the arrays that need a gradient
    edits: tuple[Variation, ...] = ()
    origin: Case | None = None  # what the edits were applied to
    validity: Validity = Validity.VALID
    is_example: bool = False  # exactly as an example has it
    lines: tuple[int, ...] = ()  # of `--cases`, that it stands for

    @cached_property
    def key(self) -> str:
        """The same in every process for the same call."""
        digest = hashlib.blake2b(repr((self.source(Callee("")), self.setup, self.watched)).encode(), digest_size=8)
        for array in self.arrays.values():
            digest.update(f"{array.dtype}{array.layout}{array.data.shape}".encode() + array.data.tobytes())
        return digest.hexdigest()

    @cached_property
    def families(self) -> frozenset[str]:
        return frozenset(edit.family for edit in self.edits)

    @property
    def first(self) -> Array | None:
        return next(iter(self.arrays.values()), None)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the first tensor."""
        return self.first.data.shape if self.first else ()

    @property
    def is_dense(self) -> bool:
        return all(array.layout == "dense" for array in self.arrays.values())

    @property
    def is_empty(self) -> bool:
        return any(array.data.size == 0 for array in self.arrays.values())

    @property
    def is_finite(self) -> bool:
        return all(np.isfinite(array.data).all() for array in self.arrays.values())

    @property
    def builds_objects(self) -> bool:
        return any(isinstance(part, Built) for part in parts_of(list(self.arguments.values())))

    @property
    def has_own_dtype(self) -> bool:
        """Whether it uses a member of an object that was built from no tensor, and so has chosen its own dtype."""
        takes_tensor = any(slot.of_constructor and slot.name in self.arrays for slot in self.slots)
        return self.member.startswith(".") and not takes_tensor

    @property
    def names_a_dtype(self) -> bool:
        """Whether an argument or a default is a floating-point dtype."""
        values = (self.value(slot) for slot in self.slots)
        return any(
            isinstance(value, str | Verbatim) and re.search(r"^'?(?:\w+\.)?b?float\d*'?$", literal(value))
            for value in values
        )

    def slot(self, name: str) -> Slot:
        return next(slot for slot in self.slots if slot.name == name)

    def value(self, slot: Slot) -> Any:
        return self.arguments.get(slot.name, slot.default)

    def with_argument(self, name: str, value: Any) -> Case:
        return replace(self, arguments={**self.arguments, name: value}, is_example=False)

    def with_arrays(self, arrays: Mapping[str, Array]) -> Case:
        return replace(self, arrays={**self.arrays, **arrays}, is_example=False)

    def with_data(self, data: Mapping[str, np.ndarray]) -> Case:
        return self.with_arrays({name: self.arrays[name].holding(values) for name, values in data.items()})

    def watching(self, *names: str) -> Case:
        return self if names == self.watched else replace(self, watched=names)

    def with_more_digits(self) -> Case:
        """The very same numbers in float64 or complex128."""
        inexact = {name: array for name, array in self.arrays.items() if array.data.dtype.kind in "fc"}
        wide = {name: array.cast("float64" if array.is_float else "complex128") for name, array in inexact.items()}
        return self.with_arrays({name: wide[name].holding(array.data) for name, array in inexact.items()})

    def with_floats(self, dtype: str) -> Case:
        return self.with_arrays({name: array.cast(dtype) for name, array in self.arrays.items() if array.is_float})

    def passed(self, *, of_constructor: bool = False) -> list[str]:
        """The arguments as source, such as `["x", "axis=-1"]`."""
        given = [slot for slot in self.slots if slot.name in self.arguments and slot.of_constructor == of_constructor]
        return [f"{slot.keyword}=" * bool(slot.keyword) + literal(self.arguments[slot.name]) for slot in given]

    def constructor(self, callee: Callee) -> str:
        return f"{callee.text}({', '.join(self.passed(of_constructor=True))})"

    def source(self, callee: Callee, instance: str = "") -> str:
        """The call as an expression. `instance` stands for the constructor's call, if that has been made."""
        passed = self.passed()
        if self.member:
            return (instance or self.constructor(callee)) + self.member.replace("()", f"({', '.join(passed)})")
        if callee.is_method and passed:
            return f"{passed[0].rpartition('=')[2]}.{callee.text}({', '.join(passed[1:])})"
        return f"{callee.text}({', '.join(passed)})"

    def describe(self, callee: Callee) -> Reason | str:
        """Such as "paddle.pdist(x, p=0.5) with x = float64 [[0.0, 1.0], [3.0, 5.0]]"."""
        call: Reason | str = self.source(callee).removesuffix(STEPS)  # unless `step` is given an epoch
        if inputs := ", ".join(f"{name} = {array.dtype} {summary(array.data)}" for name, array in self.arrays.items()):
            call = because("call-with-inputs", call=call, inputs=inputs)
        return because("call-with-gradient", call=call, names=", ".join(self.watched)) if self.watched else call
