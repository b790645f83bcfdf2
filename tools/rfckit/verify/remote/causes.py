"""Tells whether two failures are likely to come of one mistake."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rfckit.verify.model import Fault, Outcome
from rfckit.verify.registry import Check
from rfckit.verify.remote.cases import Case, Validity

# The families of values that one loop or index cannot take.
_EXTREME = {"nan", "infinite", "huge", "limit", "special", "complex special"}
_WRONG = {"value", "not finite", "shape"}  # symptoms that one mistake can have on different inputs
_OTHER_CALLS = ("forms", "static")  # laws whose faults say nothing of the plain call's result


class Failure(NamedTuple):
    law: str  # that reports it
    check: Check | None  # None for the plain call
    case: Case  # once shrunk, with only the edits without which it does not occur
    outcome: Outcome

    @property
    def stage(self) -> str:
        """Deaths at one stage, on one kind of input, have one cause, whichever law meets them."""
        return "backward" if self.case.watched else self.check.run.__name__ if self.check else "call"

    @property
    def topic(self) -> str:
        return self.outcome.topic or self.check.topic if self.check and self.outcome.status != "died" else ""

    @property
    def families(self) -> frozenset[str]:
        """Those of its edits. A pair of special values counts as the kinds of value that it has."""
        if "special" not in self.case.families:
            return self.case.families
        return self.case.families - {"special"} | _implied_families(self.case) - {"negative", "large"}

    def explains(self, other: Failure) -> bool:
        """Whether `other`, of the same law, is likely to be this failure again."""
        ours, theirs = self.outcome, other.outcome
        if ours.reason == theirs.reason and self.case.key == other.case.key:
            return True
        is_alike = is_same_failure(ours, theirs) or {ours.symptom, theirs.symptom} <= _WRONG
        if is_alike and ours.symptom == "raises":
            return True
        is_same_death = ours.symptom == "hang" or (ours.symptom == "crash" and self.stage == other.stage)
        if is_alike and is_same_death and self.case.families & _EXTREME and other.case.families & _EXTREME:
            return True
        is_shared = is_same_death and self.stage == "backward"  # an object's members share its constructor's graph
        if self.case.member != other.case.member and not is_shared:
            return False
        if self.topic and self.topic == other.topic:
            return True
        is_met = self.stage == other.stage or (ours.status != "died" and not other.topic)
        return is_alike and is_met and self.families <= other.families | _implied_families(other.case)

    def is_met_again_in(self, later: Failure) -> bool:
        """Whether two laws meet one fault: the same kind of input breaks both, and the examples break neither."""
        is_same_input = (self.families, self.case.member) == (later.families, later.case.member)
        is_same_input &= bool(later.case.families)
        statuses = {self.outcome.status, later.outcome.status}
        if statuses == {"died"}:  # a bad read may be fatal in any check
            return self.case.key == later.case.key or is_same_input
        if statuses == {"violated"} and self.case.watched and later.case.watched:
            return self.law != later.law and bool(later.check and later.check.compares)
        is_of_result = statuses == {"violated"} and not self.case.watched and self.law not in (later.law, *_OTHER_CALLS)
        return is_of_result and is_same_input and bool(later.check and later.check.compares)

    def as_fault(self) -> Fault:
        outcome = self.outcome
        assert outcome.reason and outcome.symptom
        symptom = "wrong" if outcome.symptom in _WRONG else outcome.symptom.replace("stray", "crash")
        trigger = outcome.topic or outcome.exception or self.topic or ", ".join(sorted(self.families))
        cause = " | ".join(filter(None, [self.stage, self.case.member, symptom, trigger.strip()]))
        is_invalid = self.case.validity is not Validity.VALID
        return Fault(outcome.reason, outcome.script, outcome.symptom, cause, is_invalid, self.case.lines)


def is_same_failure(one: Outcome, other: Outcome) -> bool:
    return (one.status, one.symptom, one.exception) == (other.status, other.symptom, other.exception)


def _implied_families(case: Case) -> set[str]:
    """Those of the values that the case has, whichever edit has made them."""
    floats = [array.data for array in case.arrays.values() if array.is_float]
    has = {
        "negative": any((data < 0).any() for data in floats),
        "nan": any(np.isnan(data).any() for data in floats),
        "infinite": any(np.isinf(data).any() for data in floats),
        "large": bool(case.families & {"huge", "infinite"}),
    }
    return {family for family, is_met in has.items() if is_met}
