"""Takes each law through the cases, shrinks what breaks it, and keeps one fault for each cause."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rfckit.verify.remote.asking import FORWARD, Asker
from rfckit.verify.remote.cases import CallCase, Validity
from rfckit.verify.remote.checks import Check, Law
from rfckit.verify.remote.inputs.shrinking import smaller, with_fewer_edits
from rfckit.verify.remote.journal import Verdict
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Skip

_MOST_FAULTS = 3  # for one law
_TRIES, _DEATHS = 150, 6  # in shrinking one case; each death costs a process
_EXTREME = {"nan", "infinite", "huge"}  # families of values that keep one loop from ending
_WRONG = {"value", "not finite", "shape"}  # kinds of fault that one mistake can cause on different inputs


class Cause(NamedTuple):
    law: str
    check: Check
    case: CallCase  # with only the edits without which it does not occur
    verdict: Verdict

    def explains(self, check: Check, case: CallCase, kind: str) -> bool:
        """Whether a failure of this kind on `case` is likely to have this fault's cause."""
        is_alike = kind == self.verdict.kind or {kind, self.verdict.kind} <= _WRONG
        if is_alike and kind.startswith("raises"):
            return True
        if kind == self.verdict.kind == "hang" and case.families & _EXTREME and self.case.families & _EXTREME:
            return True
        if case.member != self.case.member:
            return False
        if check.topic and check.topic == self.check.topic and self.verdict.status == "broken":
            return True
        is_met = check.stage == self.check.stage or (self.verdict.status == "broken" and not check.topic)
        return is_alike and is_met and self.case.families <= case.families | _implied_families(case)


@dataclass
class Tally:
    """What one law has come to."""

    held: Counter[str] = field(default_factory=Counter)  # cases, by stage
    faults: list[Cause] = field(default_factory=list)
    elsewhere: list[Cause] = field(default_factory=list)  # that it met too, and that another law reports
    skips: list[str] = field(default_factory=list)
    unavailable: list[str] = field(default_factory=list)
    passes: list[tuple[Check, CallCase]] = field(default_factory=list)


class Search:
    """A death is the fault of `crash` if that is among the `laws`, and else of the law that meets it."""

    def __init__(self, subject: Subject, asker: Asker, laws: dict[str, Law]) -> None:
        self.subject, self.asker, self.laws = subject, asker, laws
        self.tallies = {name: Tally() for name in laws}
        self.faults: list[Cause] = []

    def run(self, cases: Sequence[CallCase]) -> None:
        """Invalid cases come last: they can damage the process's memory without killing it."""
        promises_errors = self.subject.is_reference and "Raises:" in self.subject.docstring
        for name in self.laws:
            takes_invalid = name == "crash" or (promises_errors and name in ("dtype", "oracle"))
            for case in sorted(cases, key=lambda case: case.validity is Validity.INVALID):
                if len(self.tallies[name].faults) >= _MOST_FAULTS:
                    break
                if takes_invalid or case.validity is not Validity.INVALID:
                    self._visit(name, case)

    def _visit(self, name: str, case: CallCase) -> None:
        tally = self.tallies[name]
        if self._is_known_to_die(name, FORWARD, case):
            return
        if (verdict := self.asker.ask(FORWARD, case, retry=True)).status == "died":
            self._report(name, FORWARD, case, verdict)
        for check in self._checks(name, case, tally.skips):
            if tally.held[check.stage] >= check.at_most or self._is_known_to_die(name, check, case):
                continue
            verdict = self.asker.ask(check, case, retry=True)
            if verdict.status == "held":
                tally.held[check.stage] += 1
                tally.passes.append((check, case))
            elif verdict.status in ("broken", "died"):
                self._report(name, check, case, verdict)
            else:
                (tally.skips if verdict.status == "skipped" else tally.unavailable).append(verdict.text)

    def _checks(self, name: str, case: CallCase, skips: list[str]) -> list[Check]:
        checks: list[Check] = []
        try:
            if seen := self.asker.see(case):
                checks.extend(self.laws[name](self.subject, case, seen))
        except Skip as skip:
            skips.append(str(skip))
        return checks

    def _is_known_to_die(self, name: str, check: Check, case: CallCase) -> bool:
        deaths = (fault for fault in self.faults if fault.verdict.status == "died")
        known = next((fault for fault in deaths if fault.explains(check, case, fault.verdict.kind)), None)
        if known and check is not FORWARD and known.law != name:
            self.tallies[name].elsewhere.append(known)
        return known is not None

    def _report(self, name: str, check: Check, case: CallCase, verdict: Verdict) -> None:
        tally = self.tallies[name]
        if any(fault.explains(check, case, verdict.kind) for fault in tally.faults):
            return
        if verdict.status == "broken" and any(
            self.asker.ask(check, case, run=run)[:2] != verdict[:2] for run in (1, 2)
        ):
            tally.skips.append("its result is not the same in every run")
            return
        case, verdict = self._shrunk(name, check, case, verdict)
        owner = "crash" if verdict.status == "died" and "crash" in self.laws else name
        fault = Cause(owner, check, case, verdict)
        if earlier := next((each for each in self.faults if _is_one_cause(each, fault)), None):
            tally.elsewhere += [earlier] * (earlier.law != name)
            return
        self.faults.append(fault)
        known = self.tallies[owner].faults  # one found earlier may turn out to be a special case of this one
        known[:] = [each for each in known if not fault.explains(each.check, each.case, each.verdict.kind)]
        self.tallies[owner].faults.append(fault)
        if owner != name and check is not FORWARD:
            tally.elsewhere.append(fault)

    def _shrunk(self, name: str, check: Check, case: CallCase, verdict: Verdict) -> tuple[CallCase, Verdict]:
        """First the edits that are not needed go, and then the input shrinks. A hang is too slow to repeat."""
        tries, most_deaths = _TRIES, self.asker.deaths + _DEATHS
        stages: tuple[Callable[[Subject, CallCase], Iterator[CallCase]], ...] = (with_fewer_edits, smaller)
        for propose in stages if verdict.kind != "hang" else ():
            candidates = propose(self.subject, case)
            while tries and self.asker.deaths < most_deaths and (candidate := next(candidates, None)):
                tries -= 1
                applies = check is FORWARD or check in self._checks(name, candidate, [])
                if applies and (found := self.asker.ask(check, candidate)).kind == verdict.kind:
                    case, verdict, candidates = candidate, found, propose(self.subject, candidate)
        return case, verdict


def _implied_families(case: CallCase) -> set[str]:
    """Those of the values that the case has, whichever edit has made them."""
    floats = [each.data for each in case.arrays.values() if each.is_float]
    has = {"negative": any((data < 0).any() for data in floats), "large": "huge" in case.families}
    return {family for family, is_met in has.items() if is_met}


def _is_one_cause(earlier: Cause, later: Cause) -> bool:
    """Whether two laws meet one fault: the same kind of input breaks both, and the examples break neither."""
    is_same_input = (earlier.case.families, earlier.case.member) == (later.case.families, later.case.member)
    if earlier.verdict.status == later.verdict.status == "died":  # a bad read may be fatal in any check
        return earlier.case.key == later.case.key or (is_same_input and bool(later.case.families))
    if earlier.law == later.law or later.law not in ("device", "oracle", "shipped"):
        return False
    is_forward = not earlier.check.watched and earlier.verdict.status == later.verdict.status == "broken"
    return is_forward and is_same_input and bool(later.case.families) and earlier.law != "forms"
