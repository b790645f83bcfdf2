"""The API under test, with all that the laws need to know of it."""

from __future__ import annotations

import inspect
import linecache
import sys
from collections.abc import Mapping
from functools import cache, cached_property
from types import CodeType
from typing import Any

from rfckit.verify.remote.cases import CallCase, Callee, Slot
from rfckit.verify.remote.conventions import Conventions, Patterns, matches
from rfckit.verify.remote.docstrings import listed_dtypes, says
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import resolve

# The variables of the laws' scripts.
_VARIABLES = (
    *("np", "got", "expected", "outputs", "layer", "call", "gradients", "reference", "before", "device", "self"),
    *("parameters", "trained"),
)


@cache
def compiled(source: str, mode: str = "exec") -> CodeType:
    """Registered under a name of its own, since `to_static` reads a function's source."""
    name = f"<case {compiled.cache_info().misses}>"
    linecache.cache[name] = (len(source), None, f"{source}\n".splitlines(keepends=True), name)
    return compile(source, name, mode, dont_inherit=True)


class Subject:
    """`request` is the argument of `engine.hold_to_laws`, with what the recording job has added."""

    def __init__(self, request: Mapping[str, Any], framework: Framework) -> None:
        assert framework.idioms
        self.request, self.framework, self.idioms = request, framework, framework.idioms
        self.api: str = request["api"]
        self.conventions = Conventions.read(request.get("conventions", {}))
        self.is_reference = self.api in request["references"] and request.get("against") != "shipped"
        self.callee = self.form(self.api) or Callee(self.api)
        self.scope: dict[str, Any] = {"__name__": "case"}
        exec(compiled(self.prelude(with_reference=self.is_reference)), self.scope)
        self.target: Any = self.value(self.api)
        # The docstring of an in-place form only points to that of its function.
        plain = self.api.removesuffix(self.conventions.in_place_suffix)
        documented = self.value(plain) if self.is_in_place and self.form(plain) else self.target
        self.docstring = (inspect.getdoc(documented) or "").partition(">>>")[0]  # above its examples

    def prelude(self, *, with_reference: bool) -> str:
        """The imports with which a script starts."""
        packages = [self.framework.name, *([] if self.is_reference else [self._module()])]
        if (top := self.api.partition(".")[0]) in sys.modules:
            packages.insert(1, top)
        imports = ["import numpy as np", *(f"import {name}" for name in dict.fromkeys(packages) if name)]
        if not with_reference:
            return "\n".join(imports)
        is_copied = any(part.get("block") for part in self.request["mount"])
        future = ["from __future__ import annotations", ""] * is_copied
        return "\n".join([*future, *imports, "", *self.request["loading"]])

    def _module(self) -> str:
        """The module to import for the API, which is more than its package where that does not import it itself."""
        parts = self.api.split(".")
        held = sys.modules.get(parts[0])
        for end, part in enumerate(parts[1:-1], 2):
            if (held := getattr(held, part, None)) is None:
                owners = (".".join(parts[:stop]) for stop in range(len(parts) - 1, end - 1, -1))
                return next((owner for owner in owners if inspect.ismodule(resolve(owner))), parts[0])
        return parts[0]

    def form(self, name: str) -> Callee | None:
        """How to call `name`, the API or a relative, in the implementation under test. None if that lacks it."""
        if self.is_reference:
            return Callee(self.request["references"][name]) if name in self.request["references"] else None
        return self.shipped(name)

    def shipped(self, name: str) -> Callee | None:
        owner, _, last = name.rpartition(".")
        if not callable(resolve(name)):
            return None
        return Callee(last, is_method=True) if owner == self.conventions.receiver else Callee(name)

    def value(self, name: str) -> Any:
        """The function or class that `form(name)` calls."""
        return eval(self.request["references"][name], self.scope) if self.is_reference else resolve(name)

    @cached_property
    def reference_scope(self) -> dict[str, Any]:
        if self.is_reference:
            return self.scope
        scope = {"__name__": "case"}
        exec(compiled(self.prelude(with_reference=True)), scope)
        return scope

    @cached_property
    def taken_names(self) -> set[str]:
        return {*_VARIABLES, *self.scope, *self.request["references"].values()}

    @cached_property
    def is_in_place(self) -> bool:
        suffix = self.conventions.in_place_suffix
        return bool(suffix) and self.api.endswith(suffix) and not self.api.endswith(suffix * 2)

    def changes_input(self, case: CallCase) -> bool:
        flags = self.slots(case, self.conventions.in_place_parameters)
        given = [slot for slot in case.slots if slot.keyword and case.arguments.get(slot.name)]
        is_stated = any(says(slot.description, self.conventions.modifies) for slot in given)
        return self.is_in_place or is_stated or any(case.value(slot) is True for slot in flags)

    def says(self, patterns: Patterns) -> bool:
        """Whether the docstring does."""
        return says(self.docstring, patterns)

    def slots(self, case: CallCase, names: Patterns) -> list[Slot]:
        return [slot for slot in case.slots if matches(slot.name, names)]

    def operands(self, case: CallCase) -> list[str]:
        """The tensors that are data, as opposed to labels, indices, weights of a loss and the like."""
        conventions = self.conventions
        exempt = conventions.no_gradient + conventions.indices + conventions.labels + conventions.updated
        if self.slots(case, self.conventions.labels):
            exempt += self.conventions.no_gradient_in_losses
        return [name for name, array in case.arrays.items() if not matches(array.parameter, exempt)]

    def is_promised(self, case: CallCase) -> bool:
        """Whether the case differs from an example only in flags, axes and the choices that the RFC lists."""
        axes = {slot.name for slot in self.slots(case, self.conventions.axis_parameters)}
        listed = self.request.get("choices", {})
        return all(
            name in axes
            or isinstance(case.arguments.get(name), bool)
            or case.arguments.get(name, ...) in listed.get(name, ())
            for name in case.families
        )

    def promised_dtypes(self, case: CallCase) -> list[str]:
        """For the first tensor: those that the RFC lists, or else those in the docstring."""
        entries = (slot.description for slot in case.slots if case.first and slot.name == case.first.parameter)
        if self.is_in_place or next(iter(case.arrays), "") not in self.operands(case):
            return []
        listed = self.request.get("dtypes") or listed_dtypes(next(entries, ""))
        return [self.conventions.dtype_spellings.get(dtype, dtype) for dtype in listed]
