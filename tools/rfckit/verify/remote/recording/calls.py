"""Wraps an API so that each call of it is kept as plain data."""

from __future__ import annotations

import contextlib
import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from rfckit.verify.remote.cases import Array
from rfckit.verify.remote.literals import Verbatim, array_literal
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import resolve

_MOST_ELEMENTS = 1_000_000


class Unrecordable(Exception):
    """An argument that a reproducer could not write down."""


class Passed(NamedTuple):
    """The arguments of one call: numbers, strings, `Array`, `Verbatim`, and containers of them."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Recorded(NamedTuple):
    passed: Passed
    member: str = ""  # as in `CallCase`
    constructor: Passed | None = None


class Recorder:
    """`keep` gets each call before it is made, so one that crashes is kept too, or the reason why it cannot be."""

    def __init__(self, framework: Framework, keep: Callable[[Recorded | str], None]) -> None:
        self.framework, self.keep = framework, keep
        self._inside = False  # the calls that an API makes itself are not the example's
        self._built: dict[int, tuple[object, Passed]] = {}

    def watch(self, name: str) -> None:
        """Record calls of the function or class at `name`, by whichever of its aliases they are made."""
        target = resolve(name)
        if inspect.isclass(target):
            self._watch_class(target)
        elif callable(target):
            wrapper = self._wrap(target, lambda args, kwargs: self.keep(Recorded(self._passed(args, kwargs))))
            owner, _, last = name.rpartition(".")
            package = name.partition(".")[0]
            modules = [module for path, module in list(sys.modules.items()) if path.partition(".")[0] == package]
            for holder in [resolve(owner), *(each for each in modules if vars(each).get(last) is target)]:
                with contextlib.suppress(TypeError):  # a built-in class cannot be changed
                    setattr(holder, last, wrapper)

    def _watch_class(self, cls: Any) -> None:
        def built(args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
            if type(args[0]) is cls:
                self._built[id(args[0])] = args[0], self._passed(args[1:], kwargs)

        def used(member: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
            if id(args[0]) in self._built:
                self.keep(Recorded(self._passed(args[1:], kwargs), member, self._built[id(args[0])][1]))

        with contextlib.suppress(TypeError):
            cls.__init__ = self._wrap(cls.__init__, built)
            for name, member, value in list(_members(cls)):
                wrapper = self._wrap(getattr(value, "fget", value), functools.partial(used, member))
                setattr(cls, name, value.getter(wrapper) if isinstance(value, property) else wrapper)

    def _wrap(self, function: Any, note: Callable[[tuple[Any, ...], dict[str, Any]], None]) -> Any:
        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            if self._inside:
                return function(*args, **kwargs)
            self._inside = True
            try:
                try:
                    note(args, kwargs)
                except Unrecordable as error:
                    self.keep(str(error))
                return function(*args, **kwargs)
            finally:
                self._inside = False

        return wrapper

    def _passed(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Passed:
        return Passed(self._plain(args), self._plain(kwargs))

    def _plain(self, value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, complex, str):
            return value
        if self.framework.is_tensor(value):
            return self._array(value)
        if isinstance(value, list | tuple):
            return (list if isinstance(value, list) else tuple)(map(self._plain, value))
        if isinstance(value, dict):
            return {self._plain(key): self._plain(each) for key, each in value.items()}
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufc":
            return Verbatim(array_literal(value)) if isinstance(value, np.ndarray) else value.item()
        if dtype := self.framework.dtype_name(value):
            return Verbatim(f"{'np' if isinstance(value, type | np.dtype) else self.framework.name}.{dtype}")
        if value in (bool, int, float, complex) if isinstance(value, type) else False:
            return Verbatim(value.__name__)
        raise Unrecordable(f"an argument is a {type(value).__name__}")

    def _array(self, tensor: Any) -> Array:
        layout = self.framework.layout(tensor)
        if np.prod(tensor.shape) > _MOST_ELEMENTS:
            raise Unrecordable(f"a tensor has more than {_MOST_ELEMENTS:,} elements")
        data = self.framework.array(tensor if layout == "dense" else tensor.to_dense())
        dtype = self.framework.dtype_name(tensor.dtype)
        if data.dtype.kind not in "biufc" or dtype not in (data.dtype.name, "bfloat16"):
            raise Unrecordable(f"a tensor has the dtype {tensor.dtype}")
        return Array(data, dtype, layout)


def _members(cls: Any) -> Iterator[tuple[str, str, Any]]:
    """Each way to use an instance: the attribute, how a case writes it, and its value. A layer is only called."""
    if inspect.isfunction(forward := getattr(cls, "forward", None)):
        yield "forward", "()", forward
        return
    if inspect.isfunction(cls.__call__):
        yield "__call__", "()", cls.__call__
    for name in dir(cls):
        value = inspect.getattr_static(cls, name)
        if not name.startswith("_") and (inspect.isfunction(value) or isinstance(value, property)):
            yield name, f".{name}" + "()" * inspect.isfunction(value), value
