"""Takes every line of `--cases` through every check, and notes which lines show each fault."""

from __future__ import annotations

import inspect
import sys
from dataclasses import replace

from rfckit.reasons import because
from rfckit.verify.model import REPLAY, Outcome, Tally
from rfckit.verify.registry import Check, Inputs, law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.causes import Failure
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.inputs.lines import SMALL
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.search import Search
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, Refused
from rfckit.workers.remote.mount import resolve


@law(REPLAY, inputs=Inputs.VALID, compares=True, shrinks=False)
def returns(script: Script, case: Case) -> None:
    """A line is a call that must work, so here even a clear refusal is a fault. A smaller call might deserve it."""
    try:
        script.call("got", case)
    except Refused as refused:
        if refused.refusal.name.endswith("MemoryError"):
            raise Discard(because("raises", what=because("it"), error=refused.refusal)) from None
        raise refused.violation(because("it")) from None
    script.has_judged = True


def is_own_function(subject: Subject) -> bool:
    """A line must not reach through the package to other code, as `paddle.os.system` would."""
    package, *owners, _ = names = subject.api.split(".")
    holders = (resolve(".".join(names[:end])) for end in range(2, len(names)))
    homes = {holder.__name__ if inspect.ismodule(holder) else getattr(holder, "__module__", "") for holder in holders}
    is_foreign = str(getattr(subject.target, "__module__", "")).partition(".")[0] in sys.stdlib_module_names
    is_hidden = any(owner.startswith("__") for owner in owners) or inspect.isclass(subject.target)
    return not (is_foreign or is_hidden) and all(home.partition(".")[0] == package for home in homes)


class Replay(Search):
    def __init__(self, examiner: Examiner) -> None:
        super().__init__(examiner)
        self.met: list[Failure] = []  # on each line, before and after shrinking

    def _checks(self, name: str) -> list[Check]:
        return [replace(check, at_most=sys.maxsize) for check in super()._checks(name)]

    def _is_known_to_die(self, name: str, check: Check | None, case: Case) -> bool:
        """Only if this very line has died in its backward pass."""
        deaths = (known for known in self.met if known.outcome.status == "died" and known.case.watched)
        is_dead = bool(case.watched) and any(known.case.lines == case.lines for known in deaths)
        return is_dead and super()._is_known_to_die(name, check, case)

    def _count(self, name: str, check: Check | None, case: Case, outcome: Outcome) -> None:
        progress = self.progress[name]
        if outcome.symptom == "hang" and any(array.data.size > SMALL for array in case.arrays.values()):
            outcome = Outcome("discarded", because("line-too-slow", seconds=f"{self.subject.request.seconds:g}"))
        if name == REPLAY and outcome.status == "discarded":
            progress.caveats.append(because("on-line", lines=", ".join(map(str, case.lines)), what=outcome.reason))
        failed = [known for known in self.met if known.case.lines == case.lines and known.outcome.status != "remarked"]
        if name == REPLAY and outcome.status in ("violated", "died") and failed:
            progress.elsewhere.append(failed[0])
            return
        if outcome.status in ("violated", "remarked", "died"):
            self.met.append(Failure(name, check, case, outcome))
        if outcome.status != "died" or not super()._is_known_to_die(name, check, case):
            super()._count(name, check, case, outcome)

    def _shrunk(self, failure: Failure) -> Failure:
        shrunk = super()._shrunk(failure)
        self.met.append(shrunk._replace(case=replace(shrunk.case, lines=failure.case.lines)))
        return self.met[-1]

    def _tally(self, name: str) -> Tally:
        progress = self.progress[name]
        progress.faults, progress.remarks = (
            [self._with_lines(known) for known in found] for found in (progress.faults, progress.remarks)
        )
        return super()._tally(name)

    def _with_lines(self, known: Failure) -> Failure:
        alike = (other for other in self.met if other.outcome.status == known.outcome.status)
        rivals = (other for other in alike if other.law == known.law or other.outcome.status == "died")
        lines = {number for other in rivals if known.explains(other) for number in other.case.lines}
        return known._replace(case=replace(known.case, lines=tuple(sorted({*lines, *known.case.lines}))))
