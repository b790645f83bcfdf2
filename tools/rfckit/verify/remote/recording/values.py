"""Turns an example's arguments into plain data that a script can write down."""

from __future__ import annotations

import enum
import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.remote.cases import Array
from rfckit.verify.remote.literals import Built, Verbatim, array_literal, literal, parts_of
from rfckit.workers.remote.frameworks.base import Framework

_MOST_ELEMENTS = 1_000_000


class Passed(NamedTuple):
    """The arguments of one call: numbers, strings, `Array`, `Verbatim`, `Built`, and containers of them.

    A `Reason` stands for a value that cannot be written down.
    """

    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Values:
    """Converts arguments. `own_names` says what a script calls each class of the reference implementation."""

    def __init__(self, framework: Framework, own_names: Mapping[Any, str]) -> None:
        self.framework, self.own_names = framework, own_names
        self.sources: dict[int, str] = {}  # of the examples' functions, by a line number that is unique to each
        self._built: dict[int, tuple[object, Built]] = {}

    def passed(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Passed:
        return Passed(self._plain(args), self._plain(kwargs))

    def recording_constructor(self, callee: Any) -> Callable[..., Any]:
        """Wraps a package's class that an example is about to call, so that a script can build the same object."""
        if not inspect.isclass(callee) or (name := self._class_name(callee)) is None:
            return callee  # type: ignore[no-any-return]

        def build(*args: Any, **kwargs: Any) -> Any:
            recipe = Built(name, *self.passed(args, kwargs))
            instance = callee(*args, **kwargs)
            self._built[id(instance)] = instance, recipe
            return instance

        return build

    def _class_name(self, cls: type) -> Verbatim | None:
        """Its shortest dotted name. None for the class of a device, since verify chooses the device."""
        if cls in self.own_names:
            return Verbatim(self.own_names[cls])
        parts = cls.__module__.split(".")
        if parts[0] in (*sys.stdlib_module_names, "__main__") or cls.__name__.endswith(("Place", "device")):
            return None
        modules = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
        home = next((name for name in modules if getattr(sys.modules.get(name), cls.__name__, None) is cls), None)
        imports = ((parts[0], f"import {home}"),) * (parts[0] != self.framework.name)
        return Verbatim(f"{home}.{cls.__name__}", imports) if home else None

    def _plain(self, value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, complex, str):
            return value
        if self.framework.is_tensor(value):
            return self._array(value)
        if isinstance(value, list | tuple):
            return (list if isinstance(value, list) else tuple)(map(self._plain, value))
        if isinstance(value, dict):
            return {self._plain(key): self._plain(item) for key, item in value.items()}
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufc":
            return Verbatim(array_literal(value)) if isinstance(value, np.ndarray) else value.item()
        if (pil := sys.modules.get("PIL.Image")) and isinstance(value, pil.Image):  # its size, mode and rough colours
            source = f"Image.fromarray({array_literal(np.array(value.resize((3, 3))))}).resize({value.size})"
            return Verbatim(source, (("Image", "from PIL import Image"),))
        if id(value) in self._built:
            return self._built[id(value)][1]
        return (
            self._constant(value)
            or self._function(value)
            or because("argument-not-recordable", type=type(value).__name__)
        )

    def _constant(self, value: Any) -> Verbatim | None:
        """A dtype, a type of number or a member of an enum."""
        if dtype := self.framework.dtype_name(value):
            return Verbatim(f"{'np' if isinstance(value, type | np.dtype) else self.framework.name}.{dtype}")
        if any(value is number for number in (bool, int, float, complex)):
            return Verbatim(value.__name__)
        if isinstance(value, enum.Enum) and (cls := self._class_name(type(value))):
            return Verbatim(f"{cls.text}[{value.name!r}]", cls.needs)
        return None

    def _array(self, tensor: Any) -> Array | Reason:
        layout = self.framework.layout(tensor)
        if np.prod(tensor.shape) > _MOST_ELEMENTS:
            return because("tensor-too-large", count=f"{_MOST_ELEMENTS:,}")
        try:
            data = self.framework.array(tensor if layout == "dense" else tensor.to_dense())
        except Exception:  # it has no memory yet
            return because("argument-not-recordable", type=type(tensor).__name__)
        dtype = self.framework.dtype_name(tensor.dtype)
        if data.dtype.kind not in "biufc" or dtype not in (data.dtype.name, "bfloat16"):
            return because("argument-not-recordable", type=tensor.dtype)
        return Array(data, dtype, layout)

    def _function(self, value: Any) -> Verbatim | None:
        """A function that an example has defined, with the modules, numbers and tensors that it reads."""
        if not inspect.isfunction(value) or value.__closure__ or value.__code__.co_filename != "<example>":
            return None
        if (source := self.sources.get(value.__code__.co_firstlineno)) is None:
            return None
        needs = []
        for name in (name for name in value.__code__.co_names if name in value.__globals__ and name != value.__name__):
            if inspect.ismodule(used := value.__globals__[name]):
                needs.append((name, f"import {used.__name__}" + f" as {name}" * (name != used.__name__)))
            elif isinstance(plain := self._plain(used), Array) and self.framework.idioms:
                needs.append((name, f"{name} = {self.framework.idioms.tensor.format(array=array_literal(plain.data))}"))
            elif any(isinstance(part, Array | Reason | Verbatim) for part in parts_of(plain)):
                return None
            else:
                needs.append((name, f"{name} = {literal(plain)}"))
        is_lambda = value.__name__ == "<lambda>"
        return (
            Verbatim(source, tuple(needs))
            if is_lambda
            else Verbatim(value.__name__, (*needs, (value.__name__, source)))
        )
