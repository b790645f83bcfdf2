"""Finds the other forms of a function, by the names that the profile's conventions give them."""

from __future__ import annotations

from functools import cache
from typing import Any

from rfckit.verify.remote.cases import Callee
from rfckit.verify.remote.inputs.binding import signature
from rfckit.verify.remote.subject import Subject
from rfckit.workers.remote.mount import resolve


@cache
def twin_of(subject: Subject) -> Callee | None:
    """The method of a function, or the function of a method. A namesake with other parameters is another API."""
    owner, _, last = subject.api.rpartition(".")
    receiver, package = subject.conventions.receiver, subject.api.partition(".")[0]
    name = f"{package if owner == receiver else receiver}.{last}"
    if not receiver or (twin := subject.form(name)) is None or twin == subject.callee:
        return None
    other = subject.value(name)
    is_namesake = owner in (package, receiver) and _parameters(other)[1:] == _parameters(subject.target)[1:]
    return twin if other is subject.target or is_namesake else None


@cache
def in_place_pair(subject: Subject) -> tuple[Callee, Callee, list[str]] | None:
    """The function, its in-place form, and the parameters that both have. The subject may be either."""
    suffix = subject.conventions.in_place_suffix
    plain = subject.api.removesuffix(suffix)
    function, in_place = subject.form(plain), subject.form(plain + suffix)
    if not (suffix and function and in_place):
        return None
    others = _parameters(subject.value(plain + suffix))
    return function, in_place, [name for name in _parameters(subject.value(plain)) if name in others]


@cache
def layer_of(subject: Subject) -> tuple[Callee, Any] | None:
    """How to call the Layer of a function, and its class: `nn.MaxPool2D` for `nn.functional.max_pool2d`."""
    owner, _, last = subject.api.rpartition(".")
    if (module := subject.conventions.layer_modules.get(owner)) is None or subject.is_in_place:
        return None
    names = [*(f"{module}.{name}" for name in dir(resolve(module))), *subject.references]
    wanted = f"{module}.{last.replace('_', '')}".lower()
    for name in (name for name in names if name.lower() == wanted):
        if (callee := subject.form(name)) and hasattr(cls := subject.value(name), "forward"):
            return callee, cls
    return None


def _parameters(function: Any) -> list[str]:
    return list(signature(function).parameters)
