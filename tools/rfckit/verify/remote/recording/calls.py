"""Wraps an API so that each call of it is kept as plain data."""

from __future__ import annotations

import contextlib
import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rfckit.verify.remote.cases import STEPS
from rfckit.verify.remote.recording.values import Passed, Values
from rfckit.workers.remote.mount import resolve


class Recorded(NamedTuple):
    passed: Passed
    member: str = ""  # as in `Case`
    constructor: Passed | None = None


class Recorder:
    """`keep` gets each call before it is made, so one that crashes is kept too."""

    def __init__(self, values: Values, keep: Callable[[Recorded], None]) -> None:
        self.values, self.keep = values, keep
        self._inside = False  # the calls that an API makes itself are not the example's
        self._built: dict[int, tuple[object, Passed]] = {}

    def watch(self, name: str, *, is_stepped: bool) -> None:
        """Record calls of the function or class at `name`, by whichever of its aliases they are made."""
        target = resolve(name)
        if inspect.isclass(target):
            self._watch_class(target, is_stepped=is_stepped)
        elif callable(target):
            wrapper = self._wrap(target, lambda args, kwargs: self.keep(Recorded(self.values.passed(args, kwargs))))
            owner, _, last = name.rpartition(".")
            package = name.partition(".")[0]
            modules = [module for path, module in list(sys.modules.items()) if path.partition(".")[0] == package]
            for holder in [resolve(owner), *(module for module in modules if vars(module).get(last) is target)]:
                with contextlib.suppress(TypeError):  # a built-in class cannot be changed
                    setattr(holder, last, wrapper)

    def _watch_class(self, cls: Any, *, is_stepped: bool) -> None:
        def built(args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
            if type(args[0]) is cls:
                self._built[id(args[0])] = args[0], (passed := self.values.passed(args[1:], kwargs))
                if is_stepped:
                    self.keep(Recorded(Passed((), {}), STEPS, passed))

        def used(member: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
            if id(args[0]) in self._built:
                self.keep(Recorded(self.values.passed(args[1:], kwargs), member, self._built[id(args[0])][1]))

        with contextlib.suppress(TypeError):
            cls.__init__ = self._wrap(cls.__init__, built)
            for name, member, value in [] if is_stepped else list(_members(cls)):
                wrapper = self._wrap(getattr(value, "fget", value), functools.partial(used, member))
                setattr(cls, name, value.getter(wrapper) if isinstance(value, property) else wrapper)

    def _wrap(self, function: Any, record: Callable[[tuple[Any, ...], dict[str, Any]], None]) -> Any:
        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            if self._inside:
                return function(*args, **kwargs)
            self._inside = True
            try:
                record(args, kwargs)
                return function(*args, **kwargs)
            finally:
                self._inside = False

        return wrapper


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
