"""The peer that an RFC declares as an expression."""

from __future__ import annotations

import ast
import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from rfckit.reasons import because
from rfckit.verify.remote.cases import REQUIRED, UNKNOWN, Case
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.kinds.stepped import epochs
from rfckit.verify.remote.literals import literal
from rfckit.verify.remote.peers.channel import ask
from rfckit.verify.remote.peers.comparing import Peer
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject, compiled
from rfckit.verify.remote.verdicts import Discard, NotApplicable, Refusal, Violation
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.numerics.closeness import epsilon, is_close, largest, other_algorithm

_MODULES = {"np": "numpy", "numpy": "numpy", "scipy": "scipy", "torch": "torch", "math": "math"}
_OVERFLOWS_FROM = 80  # `exp` of a float32 does from 89


@dataclass(frozen=True)
class Formula:
    """A question for the interpreter that has the expression's packages."""

    expression: str
    arguments: Mapping[str, str]  # as source
    arrays: Mapping[str, np.ndarray]
    setup: Sequence[str]
    package: str  # stands for NumPy, so that `paddle.float32` is NumPy's
    epochs: Sequence[float] = ()  # for a scheduler, whose result is the expression's value at each

    def answer(self, framework: Framework) -> list[np.ndarray] | Refusal:
        try:
            used = (name for name in _MODULES if name in names_in(self.expression))
            modules: dict[str, Any] = {name: importlib.import_module(_MODULES[name]) for name in used}
            convert = modules["torch"].tensor if "torch" in modules else np.array
            given = {"np": np, self.package: np, **{name: convert(data) for name, data in self.arrays.items()}}
            exec("\n".join(self.setup), given)
            scope = {"np": np, **modules, **{name: eval(source, given) for name, source in self.arguments.items()}}
            program = compiled(self.expression, "eval")
            result = (
                np.array([eval(program, scope | {"epoch": n}) for n in self.epochs])
                if self.epochs
                else eval(program, scope)
            )
            parts = [np.asarray(part) for part in (result if isinstance(result, tuple | list) else [result])]
            if any(part.dtype.kind not in "biufc" for part in parts):
                raise TypeError(f"{type(result).__name__} is no array of numbers")
        except Exception as error:
            return Refusal.of(error)
        return parts


@cache
def names_in(expression: str) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(ast.parse(expression)) if isinstance(node, ast.Name))


class Oracle(Peer):
    name, has_same_dtypes = because("the-oracle"), False

    def __init__(self, subject: Subject, member: str) -> None:
        """A plain expression is for the members that the examples use."""
        super().__init__(subject)
        table = subject.request.oracles
        if unused := sorted(table.keys() - {"", *(known.strip(".()") for known in subject.members)}):
            raise NotApplicable(because("oracle-lacks-member", name=unused[0]))
        is_shown = member in (subject.shown_members or [member])
        if not (expression := table.get(member.strip(".()")) or table.get("", "") * is_shown):
            raise NotApplicable(because("no-oracle"))
        if subject.kind.name == "optimizer":
            raise NotApplicable(because("other-kind", kind=subject.kind.name))
        self.expression, self.names = expression, names_in(expression)

    def covers(self, case: Case) -> bool:
        """Whether the case leaves at its default each parameter that the expression does not name."""
        ignored = (*self.subject.conventions.ignored_parameters, self.subject.driver.jump_parameter)
        if self.subject.kind.is_stepped:  # an example's arguments may well have no part in the rate
            return all(name in self.names or matches(name, ignored) for name in case.families)
        for slot in case.slots:
            is_named = (slot.gathered_in or slot.name) in self.names or matches(slot.name, ignored)
            if not is_named and slot.name in case.arguments and case.value(slot) != slot.default:
                if case.is_example:
                    raise Discard(because("oracle-lacks-parameter", name=slot.name))
                return False
        return all(array.dtype != "bfloat16" for array in case.arrays.values())

    def evaluate(self, script: Script, case: Case) -> Sequence[np.ndarray]:
        subject, values = self.subject, {slot.name: case.value(slot) for slot in case.slots}
        for name in {slot.gathered_in for slot in case.slots} - {""}:
            values[name] = [values.pop(slot.name) for slot in case.slots if slot.gathered_in == name]
        sources = {name: literal(value) for name, value in values.items() if value not in (REQUIRED, UNKNOWN)}
        stated = subject.request.promises.defaults if subject.is_reference else {}
        sources |= {name: stated[name] for name in values.keys() & stated.keys() - case.arguments.keys()}
        formula = Formula(
            self.expression,
            {name: source for name, source in sources.items() if name in self.names},
            {name: array.data for name, array in case.arrays.items()},
            case.setup,
            subject.framework.name or "np",
            epochs(script, case) if subject.kind.name == "scheduler" else (),
        )
        library = next((name for name in sorted(self.names) if name in subject.request.addresses), "")
        if isinstance(answer := ask(script, library, formula), Refusal):
            if answer.name == "ModuleNotFoundError":
                raise NotApplicable(because("oracle-lacks-package", error=answer))
            raise Discard(because("oracle-raises", error=answer))
        return list(answer)

    def matching(
        self, script: Script, case: Case, got: list[Output], expected: list[Output]
    ) -> tuple[list[Output], list[Output]]:
        if len(expected) == 1 < len(got):
            script.caveat, got = because("first-result-only", count=len(got)), got[:1]
        for ours, theirs in zip(got, expected, strict=False):
            kinds = {"b": "b", "i": "biu", "u": "biu"}.get(theirs.data.dtype.kind)
            # An expression may give integers for integers by chance, where the API promotes them.
            if kinds and (kinds == "b" or (case.first and case.first.is_float)) and ours.data.size:
                reason = because(
                    "other-value", ours=self.tested_name, got=ours.dtype, theirs=self.name, expected=theirs.dtype
                )
                script.check(f"{ours.source}.dtype.kind in {kinds!r}", "dtype", reason, f"{ours.source}.dtype")
        return got, expected

    def is_owed(self, case: Case, refusal: Refusal) -> bool:
        """An example may be one of an error."""
        return super().is_owed(case, refusal) and (refusal.is_accident or bool(case.edits))

    def blame(self, script: Script, case: Case, violation: Violation) -> Exception:
        if violation.symptom not in ("value", "not finite"):
            return violation
        answers, eps = self.evaluate(script, case), epsilon(*(array.dtype for array in case.arrays.values()))
        wide = self.evaluate(script, case.with_more_digits())
        if not all(is_close(one, other, eps, other_algorithm(eps)) for one, other in zip(answers, wide, strict=False)):
            return Discard(because("oracle-lacks-digits"))
        is_large = max((largest(array.data) for array in case.arrays.values()), default=0) > _OVERFLOWS_FROM
        pairs = zip(script.outputs("got"), answers, strict=False)
        is_ours_finite = any(
            (np.isfinite(ours.data) & ~np.isfinite(theirs)).any()
            for ours, theirs in pairs
            if ours.data.shape == theirs.shape
        )
        if is_large and case.is_finite and is_ours_finite:
            return Discard(because("oracle-overflows"))
        return violation.as_remark() if case.families & {"limit", "complex special"} else violation
