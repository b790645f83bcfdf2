"""A case is one call of an API, held as plain data, so that it can be varied, shrunk and written as source."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rfckit.verify.remote.literals import Verbatim, literal, summary

REQUIRED = Verbatim("<required>")
CAST = "tensor dtype"  # the family of the edits that cast tensors; "dtype" is that of a parameter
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
    annotation: str = ""
    description: str = ""  # its entry in the docstring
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
    apply: Callable[[CallCase], CallCase | None]  # None where it does not apply
    validity: Validity = Validity.VALID


class Callee(NamedTuple):
    """How source code reaches an API. A method's `text` is its last name, and the first argument receives it."""

    text: str
    is_method: bool = False


@dataclass(frozen=True)
class CallCase:
    """In `arguments` a tensor is `Verbatim` that names one of the `arrays`.

    For a class, `member` is what follows the instance: "()" for a layer, ".log_prob()" or ".mean".
    """

    slots: tuple[Slot, ...]
    arguments: Mapping[str, Any]
    arrays: Mapping[str, Array]
    member: str = ""
    watched: tuple[str, ...] = ()  # the arrays that need a gradient
    edits: tuple[Variation, ...] = ()
    origin: CallCase | None = None  # what the edits were applied to
    validity: Validity = Validity.VALID

    @cached_property
    def key(self) -> str:
        """The same in every process for the same call."""
        digest = hashlib.blake2b(repr((self.source(Callee("")), self.watched)).encode(), digest_size=8)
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
    def is_dense(self) -> bool:
        return all(array.layout == "dense" for array in self.arrays.values())

    @property
    def is_empty(self) -> bool:
        return any(array.data.size == 0 for array in self.arrays.values())

    @property
    def is_finite(self) -> bool:
        return all(np.isfinite(array.data).all() for array in self.arrays.values())

    @property
    def names_a_dtype(self) -> bool:
        """Whether an argument or a default is a floating-point dtype."""
        values = (self.value(slot) for slot in self.slots)
        return any(
            isinstance(each, str | Verbatim) and re.search(r"^'?(?:\w+\.)?b?float\d*'?$", literal(each))
            for each in values
        )

    def value(self, slot: Slot) -> Any:
        return self.arguments.get(slot.name, slot.default)

    def with_argument(self, name: str, value: Any) -> CallCase:
        return replace(self, arguments={**self.arguments, name: value})

    def with_arrays(self, arrays: Mapping[str, Array]) -> CallCase:
        return replace(self, arrays={**self.arrays, **arrays})

    def unwatched(self) -> CallCase:
        return replace(self, watched=())

    def with_floats(self, dtype: str) -> CallCase:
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

    def describe(self, callee: Callee) -> str:
        """Such as "paddle.pdist(x, p=0.5) with x = float64 [[0.0, 1.0], [3.0, 5.0]]"."""
        inputs = ", ".join(f"{name} = {array.dtype} {summary(array.data)}" for name, array in self.arrays.items())
        watched = f", and the gradient of {' and '.join(self.watched)}" if self.watched else ""
        return self.source(callee) + (f" with {inputs}" if inputs else "") + watched
