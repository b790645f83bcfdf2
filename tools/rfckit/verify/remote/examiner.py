"""Runs one check on one case, through the journal, and turns whatever happens into an outcome."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.model import RESTART, Outcome, Status, Symptom
from rfckit.verify.registry import Check, Inputs
from rfckit.verify.remote.agreement import are_same
from rfckit.verify.remote.cases import EXTREME, Case, Validity
from rfckit.verify.remote.deaths import made_fatal, supervised
from rfckit.verify.remote.journal import FATAL, ChildCrashed, Death, Journal, end_after
from rfckit.verify.remote.memory import fill_new_memory
from rfckit.verify.remote.script import Output, Script, Transcript
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, NotApplicable, Plain, Refused, Violation

Answer = TypeVar("Answer")
PASSED_OVER = Outcome("not applicable")
_MOST_DEATHS = 100
_EXAMPLE_REPEATS = 6


class Examiner:
    def __init__(self, subject: Subject, journal: Journal) -> None:
        self.subject, self.journal = subject, journal
        self.deaths = 0  # how many of the outcomes given were deaths
        self.random_members: set[str] = set()  # a random result can repeat by chance, so one that does not decides
        self._peer_died: Outcome | None = None  # on nan or inf, and it is likely to do so on any other

    def call(self, case: Case) -> Plain | Outcome:
        """What the plain call of a case does, or the outcome that keeps it from doing anything."""
        case = case.watching()
        found = self._journalled("call", case, 0, Plain(), lambda script: _call(script, case))
        is_random = case.member in self.random_members or self.subject.facts.leaves_memory_unset
        return Plain("random") if isinstance(found, Plain) and not found.refusal and is_random else found

    def accepts(self, case: Case) -> bool:
        return isinstance(plain := self.call(case), Plain) and not plain.refusal

    def judge(self, check: Check, case: Case, run: int = 0) -> Outcome:
        """A `run` other than 0 has another seed, and other bytes in new memory."""
        if not isinstance(plain := self.call(case), Plain) or not takes(check, case):
            return PASSED_OVER
        if plain.refusal and check.inputs in (Inputs.ACCEPTED, Inputs.COMPARABLE):
            return PASSED_OVER
        if plain.obstacle and check.inputs is Inputs.COMPARABLE:
            return Outcome("discarded", plain.obstacle)
        if self._peer_died and check.compares and not case.is_finite:
            return self._peer_died
        found = self._journalled(check.name, case, run, plain, lambda script: self._judge(check, script, case))
        if found.reason and found.reason.code == "peer-died" and not case.is_finite:
            self._peer_died = found
        return found

    def inspect(self, name: str, case: Case, function: Callable[[Script], Answer]) -> Answer | Outcome:
        """What `function` returns for a case whose plain call is known, with the same care as a check."""
        plain = self.call(case)
        return self._journalled(name, case, 0, plain, function) if isinstance(plain, Plain) else plain

    def _judge(self, check: Check, script: Script, case: Case) -> Outcome:
        try:
            check.run(script, case)
        except Violation as found:
            lines = found.transcript
            lines = made_fatal(self.subject, lines, is_hang=False) if found.symptom == "stray" else lines
            status: Status = "remarked" if found.is_remark or script.is_spared else "violated"
            outcome = self._failure(status, found.symptom, case, lines, found.reason)
            return replace(outcome, exception=found.exception, topic=found.topic)
        return Outcome("held", script.caveat) if script.has_judged else PASSED_OVER

    def _journalled(
        self, name: str, case: Case, run: int, plain: Plain, function: Callable[[Script], Answer]
    ) -> Answer | Outcome:
        key, journal = f"{name} {case.key} {case.validity:d}{case.is_example:d} {run}", self.journal
        if key not in journal.known and (death := journal.death_in(key)):
            journal.add(key, self._death(case, death))
        if key not in journal.known and len(journal.deaths) >= _MOST_DEATHS:
            return Outcome("discarded", because("died-too-often"))
        try:
            found: Answer | Outcome = journal.known.get(key) or self._run(key, run, plain, function)
        except ChildCrashed:
            return self._journalled(name, case, run, plain, function)
        self.deaths += isinstance(found, Outcome) and found.status == "died"
        return found

    def _run(self, key: str, run: int, plain: Plain, function: Callable[[Script], Answer]) -> Answer | Outcome:
        """Most checks pass over most cases, so nothing is prepared or written until a statement runs."""
        framework, has_started = self.subject.framework, False

        def watch(transcript: Transcript) -> None:
            nonlocal has_started
            self.journal.fork_if_crashed_before()
            self.journal.note(key, transcript)
            if not has_started:
                has_started = True
                end_after(self.subject.request.seconds / (10 if self.journal.has_hung else 1))
                framework.seed(run)
                fill_new_memory(0x55 * run % 256)

        script = Script(self.subject, watch, plain)
        found = _outcome_of(function, script)
        if has_started:
            script.scope.clear()  # freeing a damaged tensor can kill the process, and this check is to blame
            fill_new_memory(0)
            framework.reset()
            end_after(0)
            self.journal.add(key, found)
            if not self._device_works():
                os._exit(RESTART)
        return found

    def _death(self, case: Case, death: Death) -> Outcome:
        ending, seconds = death.ending, f"{self.subject.request.seconds:g}"
        reason = because("process-ended", ending=ending) if ending else because("hangs", seconds=seconds)
        is_only_slow = not ending and "large tensor" in case.families  # as a quadratic algorithm is
        if (ending and ending.code not in FATAL) or is_only_slow or not death.transcript:
            return Outcome("discarded", reason)
        if not death.transcript.lines:  # our API has not been called yet, but a peer in this process has
            return Outcome("discarded", because("peer-died", library=because("the-other-side")))
        lines = made_fatal(self.subject, death.transcript, is_hang=not ending)
        outcome = self._failure("died", "crash" if ending else "hang", case, lines, reason)
        if ending == because("job-exited", status=0):
            return replace(outcome, script=supervised(outcome.script))
        return outcome

    def _failure(self, status: Status, symptom: Symptom, case: Case, lines: Transcript, reason: Reason) -> Outcome:
        subject, shown = self.subject, case.with_floats(lines.dtype) if lines.dtype else case
        script = [subject.prelude(with_reference=lines.uses_reference), "", lines.body(), ""]
        if subject.framework.place != "cpu" and subject.idioms.use_device:
            script.insert(1, subject.idioms.using(subject.framework.place))
        described = because("on-case", case=shown.describe(subject.callee), fault=reason)
        return Outcome(status, described, symptom, script="\n".join(script))

    def _device_works(self) -> bool:
        """An error on a GPU spoils its context for all that follows."""
        framework = self.subject.framework
        try:
            return framework.place == "cpu" or bool(framework.array(framework.tensor(np.ones(1, "float32")))[0] == 1)
        except Exception:
            return False


def takes(check: Check, case: Case) -> bool:
    if not case.families & EXTREME <= check.extremes:
        return False
    if case.validity is Validity.VALID or check.inputs is Inputs.ANY:
        return True
    return case.validity is Validity.DOUBTFUL and check.inputs is Inputs.PLAUSIBLE


def own_error(error: Exception) -> Reason:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return because("own-error", error=repr(error), place=f"{Path(frame.filename).name}:{frame.lineno}")


def _outcome_of(function: Callable[[Script], Answer], script: Script) -> Answer | Outcome:
    try:
        return function(script)
    except NotApplicable as skip:
        return Outcome("not applicable", skip.reason)
    except Discard as discard:
        return Outcome("discarded", discard.reason)
    except Refused as refused:  # by a call that the check only prepares with
        return Outcome("discarded", because("raises", what=because("it"), error=refused.refusal))
    except Exception as error:
        return Outcome("error", own_error(error))


def _call_again(script: Script, case: Case, call: str, first: list[Output]) -> list[Output]:
    """Results that differ from the `first`, if any do. A few random bits, as of a dropout, can repeat by chance."""
    is_stepped = script.subject.kind.is_stepped
    for _ in range(1 if case.edits or is_stepped else _EXAMPLE_REPEATS):
        script.bind(case)
        # A run starts anew. A Layer stays, since building another sets the seed.
        again = script.assign("got", script.expression(case) if is_stepped else call)
        if not are_same(first, again):
            return again
    return first


def _call(script: Script, case: Case) -> Plain:
    """An example, and each other value of a parameter, is called again on dirty memory to see whether it is random."""
    try:
        script.bind(case)
        call = script.expression(case)
        first = second = script.assign("got", call)
        if case.validity is Validity.VALID and len(case.edits) < 2 and case.families <= case.arguments.keys():
            fill_new_memory(0xA5)
            second = _call_again(script, case, call, first)
    except Refused as refused:
        return Plain("refusal", refused.refusal)
    if not first:
        return Plain("unreadable" if isinstance(script.scope["got"], np.ndarray) else "nothing")
    if first is not second:
        return Plain("random")
    has_tensors = any(script.subject.framework.is_tensor(output.value) for output in first)
    return Plain("tensors" if has_tensors else "numbers", size=max(output.data.size for output in first))
