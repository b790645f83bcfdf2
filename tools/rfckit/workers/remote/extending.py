"""Lets a reference implementation call the shipped API that it extends, under the name that it has taken over."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

_running: ContextVar[tuple[object, ...]] = ContextVar("running", default=())


def extending_function(own: Callable[..., Any], shipped: Callable[..., Any]) -> Callable[..., Any]:
    """A function that calls `own`, or `shipped` when the call comes from inside `own`."""

    @functools.wraps(own)
    def chooser(*args: Any, **kwargs: Any) -> Any:
        if own in _running.get():
            return shipped(*args, **kwargs)
        token = _running.set((*_running.get(), own))
        try:
            return own(*args, **kwargs)
        finally:
            _running.reset(token)

    return chooser


def extend_class(own: type, shipped: object, holders: Sequence[object], name: str) -> None:
    """Make `name` in each of the `holders` the shipped class while a method of `own` that says `.name` runs.

    The name must stay a class, for `isinstance` and subclasses, so no function can choose for it.
    """

    def swapping(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def swapped(*args: Any, **kwargs: Any) -> Any:
            before = [(holder, getattr(holder, name)) for holder in holders]
            for holder in holders:
                setattr(holder, name, shipped)
            try:
                return method(*args, **kwargs)
            finally:
                for holder, held in before:
                    setattr(holder, name, held)

        return swapped

    for key, member in list(vars(own).items()):
        if inspect.isfunction(member) and name in inspect.unwrap(member).__code__.co_names:
            setattr(own, key, swapping(member))
