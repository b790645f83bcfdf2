"""Takes each law through the cases, shrinks what breaks it, and keeps one fault for each cause."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rfckit.reasons import Reason, because
from rfckit.verify.model import Outcome, Tally
from rfckit.verify.registry import Check, checks_of
from rfckit.verify.remote.cases import Case, Validity
from rfckit.verify.remote.causes import Failure, is_same_failure
from rfckit.verify.remote.examiner import Examiner, takes
from rfckit.verify.remote.inputs.shrinking import smaller, with_fewer_edits
from rfckit.verify.remote.keeping import kept_cases

_MOST_REMARKS = 3  # for one law
_TRIES, _DEATHS = 150, 6  # in shrinking one case; each death costs a process
_NEARLY_ALL = 0.9


@dataclass
class _Progress:
    """How far one law has come."""

    passes: list[tuple[Check, Case]] = field(default_factory=list)
    held: Counter[str] = field(default_factory=Counter)  # by check
    discards: Counter[Reason] = field(default_factory=Counter)
    closed: dict[tuple[str, str], Reason] = field(default_factory=dict)  # why a check does not apply to a member
    faults: list[Failure] = field(default_factory=list)
    remarks: list[Failure] = field(default_factory=list)
    elsewhere: list[Failure] = field(default_factory=list)  # that it met too, and that another law reports
    caveats: list[Reason] = field(default_factory=list)
    error: Reason | None = None
    discarded_cases: set[str] = field(default_factory=set)


class Search:
    """A death is the fault of `crash` if that is among the laws, and else of the law that meets it."""

    def __init__(self, examiner: Examiner) -> None:
        self.examiner, self.subject = examiner, examiner.subject
        self.progress = {name: _Progress() for name in self.subject.request.laws}
        self.faults: list[Failure] = []

    def run(self, cases: Sequence[Case]) -> list[Tally]:
        """Invalid cases come after all others: they can damage the process's memory without killing it."""
        laws = sorted(
            self.progress, key=lambda name: (any(check.compares for check in checks_of(name)), name == "crash")
        )
        for is_invalid in (False, True):
            for name in sorted(laws, key=lambda name: name == "crash"):
                self._try(name, [case for case in cases if (case.validity is Validity.INVALID) == is_invalid])
        return [self._tally(name) for name in self.progress]

    def _checks(self, name: str) -> list[Check]:
        return [check for check in checks_of(name) if check.applies_to(self.subject.kind)]

    def _try(self, name: str, cases: Sequence[Case]) -> None:
        progress, checks = self.progress[name], self._checks(name)
        tried: set[object] = set()  # two cases may have a variant in common
        for case in cases:
            checks = [check for check in checks if progress.held[check.name] < check.at_most]
            if not checks or len(progress.faults) >= self.subject.request.most_faults:
                return
            due = [
                (check, variant)
                for check in checks
                if takes(check, case) and (check.name, case.member) not in progress.closed
                for variant in (check.variants(self.subject, case) if check.variants else [case])
            ]
            if not due or self._is_known_to_die(name, None, case):
                continue
            if isinstance(outcome := self.examiner.call(case), Outcome):
                self._count(name, None, case, outcome)
                continue
            for check, variant in due:
                attempt = check.name, variant.key, variant.lines
                if attempt not in tried and not self._is_known_to_die(name, check, variant):
                    tried.add(attempt)
                    self._count(name, check, variant, self.examiner.judge(check, variant))

    def _count(self, name: str, check: Check | None, case: Case, outcome: Outcome) -> None:
        progress = self.progress[name]
        if outcome.status in ("violated", "remarked", "died"):
            self._report(Failure(name, check, case, outcome))
        elif outcome.status == "error":
            progress.error = progress.error or outcome.reason
        elif outcome.status == "discarded" and outcome.reason:
            progress.discards[outcome.reason] += 1
            progress.discarded_cases.add(case.key[:8])
        elif check and outcome.status == "held":
            progress.held[check.name] += 1
            progress.passes.append((check, case))
            progress.caveats += filter(None, [outcome.reason])
        elif check and outcome.reason:
            progress.closed[check.name, case.member] = outcome.reason

    def _is_known_to_die(self, name: str, check: Check | None, case: Case) -> bool:
        for known in (fault for fault in self.faults if fault.outcome.status == "died"):
            if known.explains(Failure(name, check, case, replace(known.outcome, reason=None))):
                self.progress[name].elsewhere += [known] * (check is not None and known.law != name)
                return True
        return False

    def _report(self, failure: Failure) -> None:
        progress, is_remark = self.progress[failure.law], failure.outcome.status == "remarked"
        earlier = progress.remarks if is_remark else progress.faults
        if any(known.explains(failure) for known in earlier) or (is_remark and len(earlier) >= _MOST_REMARKS):
            return
        if failure.outcome.status != "died" and not self._repeats(failure):
            progress.discards[because("not-repeatable")] += 1
            return
        failure = self._shrunk(failure) if not failure.check or failure.check.shrinks else failure
        if any(known.explains(failure) for known in earlier):
            return
        if is_remark:
            progress.remarks.append(failure)
        else:
            self._add_fault(failure)

    def _repeats(self, failure: Failure) -> bool:
        """With other seeds and other bytes in new memory. Only a result that is said to be unstable may change."""
        assert failure.check
        again = (self.examiner.judge(failure.check, failure.case, run) for run in (1, 2))
        is_unstable = failure.outcome.symptom == "unstable"
        return all(
            is_same_failure(outcome, failure.outcome) and (is_unstable or outcome.reason == failure.outcome.reason)
            for outcome in again
        )

    def _add_fault(self, failure: Failure) -> None:
        finder = failure.law
        if failure.outcome.status == "died" and "crash" in self.progress:
            failure = failure._replace(law="crash")
        if earlier := next((known for known in self.faults if known.is_met_again_in(failure)), None):
            self.progress[finder].elsewhere += [earlier] * (earlier.law != finder and failure.check is not None)
            return
        self.faults.append(failure)
        owner = self.progress[failure.law]  # one that it has may turn out to be a special case of this one
        owner.faults = [*(known for known in owner.faults if not failure.explains(known)), failure]
        if failure.law != finder and failure.check:
            self.progress[finder].elsewhere.append(failure)

    def _shrunk(self, failure: Failure) -> Failure:
        """First the edits that are not needed go, and then the input shrinks. A hang is too slow to repeat."""
        examiner, watched = self.examiner, failure.case.watched
        tries, most_deaths = _TRIES, examiner.deaths + _DEATHS
        for propose in (with_fewer_edits, smaller) if failure.outcome.symptom != "hang" else ():
            candidates = propose(self.subject, failure.case)
            while tries and examiner.deaths < most_deaths and (candidate := next(candidates, None)):
                tries -= 1
                if not set(watched) <= candidate.arrays.keys():
                    continue
                candidate = candidate.watching(*watched)
                found = examiner.judge(failure.check, candidate) if failure.check else examiner.call(candidate)
                if isinstance(found, Outcome) and is_same_failure(found, failure.outcome):
                    failure = failure._replace(case=candidate, outcome=found)
                    candidates = propose(self.subject, candidate)
        return failure

    def _tally(self, name: str) -> Tally:
        progress = self.progress[name]
        judged = len(progress.passes) + len(progress.faults) + len(progress.remarks)
        error = progress.error or (self.subject.own_error if name == "counterpart" else None)
        tally = Tally(name, judged, progress.discards.total(), error=error, doubt=self._doubt(name))
        if name in ("oracle", "counterpart"):
            held = {case.key[:8] for _, case in progress.passes}
            tally.held_cases = " ".join(sorted(held))
            tally.discarded_cases = " ".join(sorted(progress.discarded_cases - held))
        tally.faults = [failure.as_fault() for failure in progress.faults]
        remarks = (
            remark
            for remark in progress.remarks
            if not any(fault.explains(remark) and not remark.topic and fault.families for fault in progress.faults)
        )
        tally.remarks = [failure.as_fault() for failure in remarks]
        tally.caveats = list(dict.fromkeys(progress.caveats))
        if tally.discarded > _NEARLY_ALL * (tally.discarded + judged):
            reason = progress.discards.most_common(1)[0][0]
            tally.caveats.append(because("mostly-discarded", judged=judged, discarded=tally.discarded, why=reason))
        tally.kept = kept_cases(self.examiner, progress.passes) if name != "crash" else []
        return tally

    def _doubt(self, name: str) -> Reason | None:
        """Why a law without a fault of its own has not passed."""
        progress, journal = self.progress[name], self.examiner.journal
        if progress.elsewhere:
            other = progress.elsewhere[0]
            return because("meets-other-fault", law=other.law, fault=other.outcome.reason)
        if because("died-too-often") in progress.discards:
            return because("died-too-often")
        ends = (getattr(journal.known.get(death.key), "status", "held") for death in journal.deaths)
        if name == "crash" and "held" in ends:
            return because("unexplained-death")
        if progress.passes or progress.faults:
            return None
        if progress.remarks:
            return because("only-remarks")
        if not self._checks(name):
            return because("other-kind", kind=self.subject.kind.name)
        hints = [check.otherwise for check in self._checks(name) if check.otherwise]
        reasons = [*progress.closed.values(), *(reason for reason, _ in progress.discards.most_common(1)), *hints]
        return reasons[0] if reasons else because("no-valid-input")
