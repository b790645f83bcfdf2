"""The API under test, with all that the laws need to know of it."""

from __future__ import annotations

import inspect
import linecache
import re
import sys
from collections.abc import Iterator
from functools import cached_property, lru_cache
from types import CodeType
from typing import TYPE_CHECKING, Any

from rfckit.reasons import Reason
from rfckit.verify.model import Domain, Request
from rfckit.verify.registry import KINDS
from rfckit.verify.remote.cases import Callee, Case, Slot
from rfckit.verify.remote.conventions import Driver, Patterns, matches
from rfckit.verify.remote.docstrings import read_facts
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import resolve
from rfckit.workers.remote.numerics.closeness import Tolerance

if TYPE_CHECKING:
    from rfckit.verify.remote.peers.counterpart import Counterpart

# The variables and the built-ins of the laws' scripts.
_VARIABLES = (
    *("np", "got", "expected", "outputs", "layer", "call", "gradients", "reference", "before", "device", "self"),
    *("parameters", "trained", "error", "raised", "slope", "saved", "run", "it", "seen", "state", "copy", "ctypes"),
    *("abs", "len", "range", "sum", "str", "list", "tuple", "filter", "print", "shift"),
)


@lru_cache(4096)
def compiled(source: str, mode: str = "exec") -> CodeType:
    """Registered under a name of its own, since `to_static` reads a function's source."""
    name = f"<case {compiled.cache_info().misses}>"
    linecache.cache[name] = (len(source), None, f"{source}\n".splitlines(keepends=True), name)
    return compile(source, name, mode, dont_inherit=True)


class Subject:
    def __init__(self, request: Request, framework: Framework) -> None:
        assert framework.idioms
        self.request, self.framework, self.idioms = request, framework, framework.idioms
        self.api, self.conventions, self.references = request.api, request.conventions, request.survey.references
        self.is_reference = request.tests_code
        # A framework takes any tensor, and so does an RFC for it. A library may take only images or scores.
        self.is_general = self.is_reference or self.api.partition(".")[0] == (framework.name or "numpy")
        self.kind = KINDS[request.survey.kind]
        self.driver = self.conventions.drivers.get(self.kind.name, Driver())
        self.callee = self.form(self.api) or Callee(self.api)
        self.scope: dict[str, Any] = {"__name__": "case"}
        exec(compiled(self.prelude(with_reference=self.is_reference)), self.scope)
        self.target: Any = self.value(self.api)
        suffix = self.conventions.in_place_suffix
        self.is_in_place = bool(suffix) and self.api.endswith(suffix) and not self.api.endswith(suffix * 2)
        # The docstring of an in-place form only points to that of its function.
        plain = self.api.removesuffix(suffix)
        documented = self.value(plain) if self.is_in_place and self.form(plain) else self.target
        docstring = request.docstring or inspect.getdoc(documented) or ""
        self.docstring = docstring.partition(">>>")[0]  # above its examples
        self.steps = 0  # the length of a scheduler's run, where another implementation has set it
        self.counterparts: list[Counterpart] = []  # that have been confirmed; a second is of another library
        self.no_counterpart: Reason | None = None
        self.own_error: Reason | None = None  # that was met while they were looked for
        self.members: set[str] = set()  # of a class, for which there are cases
        self.shown_members: set[str] = set()  # those of them that an example uses, if the kind has added others
        self.facts = read_facts(self.api, self.docstring, self.conventions)

    def prelude(self, *, with_reference: bool) -> str:
        """The imports with which a script starts."""
        packages = [self.framework.name, *([] if self.is_reference else self._modules())]
        if (top := self.api.partition(".")[0]) in sys.modules:
            packages.insert(1, top)
        lines = ["import numpy as np", *(f"import {name}" for name in dict.fromkeys(packages) if name)]
        if with_reference and self.request.code:
            is_copied = any(part.get("block") for part in self.request.code.parts)
            lines = [*["from __future__ import annotations", ""] * is_copied, *lines, "", *self.request.survey.loading]
        return "\n".join(lines)

    def _modules(self) -> Iterator[str]:
        """The API's package, and its module if a package other than the framework may not import that itself."""
        yield (top := self.api.partition(".")[0])
        owners = (self.api.rsplit(".", depth)[0] for depth in range(1, self.api.count(".")))
        if top != self.framework.name or not hasattr(sys.modules.get(top), self.api.split(".")[1]):
            yield next((owner for owner in owners if resolve(owner) and owner in sys.modules), top)

    def form(self, name: str) -> Callee | None:
        """How to call `name`, the API or a relative, in the implementation under test. None if that lacks it."""
        if self.is_reference:
            return Callee(self.references[name]) if name in self.references else None
        return self.shipped(name)

    def shipped(self, name: str) -> Callee | None:
        owner, _, last = name.rpartition(".")
        if not callable(resolve(name)):
            return None
        return Callee(last, is_method=True) if owner == self.conventions.receiver else Callee(name)

    def value(self, name: str) -> Any:
        """The function or class that `form(name)` calls."""
        return eval(self.references[name], self.scope) if self.is_reference else resolve(name)

    @cached_property
    def reference_scope(self) -> dict[str, Any]:
        if self.is_reference:
            return self.scope
        scope = {"__name__": "case"}
        exec(compiled(self.prelude(with_reference=True)), scope)
        return scope

    @cached_property
    def taken_names(self) -> set[str]:
        return {*_VARIABLES, *self.scope, *self.references.values()}

    @cached_property
    def tolerance(self) -> Tolerance | None:
        """For a kind whose results the usual tolerances do not suit. A rate counts however small it has become."""
        return {"scheduler": Tolerance(1e-6, 1e-12), "optimizer": Tolerance(1e-4, 1e-5)}.get(self.kind.name)

    def domain(self, parameter: str) -> Domain:
        return self.request.domains.get(parameter) or Domain()

    def torch_peers(self, case: Case) -> list[Counterpart]:
        """Its counterparts in PyTorch that can be given this case."""
        return [peer for peer in self.counterparts if peer.pairing.library == "torch" and peer.covers(case)]

    def changes_input(self, case: Case) -> bool:
        flags = self.slots(case, self.conventions.in_place_parameters)
        is_stated = any(slot.stated.modifies for slot in case.slots if slot.keyword and case.arguments.get(slot.name))
        is_stated |= bool(re.search(r"\.__(setitem|i(?!n|ter)\w+)__$", self.api))  # `x[i] = y` and `x += y`
        return self.is_in_place or is_stated or any(case.value(slot) is True for slot in flags)

    def slots(self, case: Case, names: Patterns) -> list[Slot]:
        return [slot for slot in case.slots if matches(slot.name, names)]

    def axes(self, case: Case) -> list[Slot]:
        return self.slots(case, self.conventions.axis_parameters)

    def operands(self, case: Case) -> list[str]:
        """The tensors that are data, as opposed to labels, indices, weights of a loss and the like."""
        conventions = self.conventions
        exempt = conventions.no_gradient + conventions.indices + conventions.labels + conventions.updated
        if self.slots(case, conventions.labels):
            exempt += conventions.no_gradient_in_losses
        return [name for name, array in case.arrays.items() if not matches(array.parameter, exempt)]

    def float_operands(self, case: Case) -> list[str]:
        return [name for name in self.operands(case) if case.arrays[name].is_float]

    def is_promised(self, case: Case) -> bool:
        """Whether the case differs from an example only in flags, axes and the choices that the RFC lists."""
        axes, listed = {slot.name for slot in self.axes(case)}, self.request.promises.choices
        return all(
            name in axes
            or isinstance(case.arguments.get(name), bool)
            or case.arguments.get(name, ...) in listed.get(name, ())
            for name in case.families
        )

    def promised_dtypes(self, case: Case) -> list[str]:
        """For the first tensor: those that the RFC lists, or else those in the docstring."""
        if self.is_in_place or not case.first or next(iter(case.arrays)) not in self.operands(case):
            return []
        listed = self.request.promises.dtypes or case.slot(case.first.parameter).stated.dtypes
        return [self.conventions.dtype_spellings.get(dtype, dtype) for dtype in listed]
