"""Holds one API to the laws on one worker: runs the jobs of `remote`, again after each death, and confirms faults."""

import contextlib
import itertools
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from rfckit.errors import RfckitError
from rfckit.reasons import because
from rfckit.verify.model import RESTART, Fault, Judgement, Request, Survey, Tally, write_input
from rfckit.verify.remote.journal import FATAL, TIMERS, note_death
from rfckit.workers.model import Job, Limits, Outcome
from rfckit.workers.worker import Worker

_RECORD, _JUDGE, _REPRODUCE, _LOCATE = (
    f"rfckit.verify.remote.{name}" for name in ("recording.job:record", "job:judge", "job:reproduce", "job:locate")
)
_MOST_PROCESSES = 250
_CHECKS_IN_A_JOB = 40  # its time limit, in those of one check


class Runner(contextlib.AbstractContextManager["Runner"]):
    """Use it in a `with`. `survey` comes before `judge`, which works on the calls that it has recorded."""

    def __init__(self, worker: Worker, limits: Limits) -> None:
        self.worker, self.limits = worker, limits
        self.files: set[str] = set()  # that the jobs have read
        self.preloads: tuple[str, ...] = ()  # modules that the worker imports once, for all its later jobs
        self._temporary = tempfile.TemporaryDirectory(prefix="rfckit-verify-", ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name)

    def __exit__(self, *_: object) -> None:
        self._temporary.cleanup()

    def survey(self, request: Request) -> Request:
        """The request with its `survey`."""
        self._folder = Path(tempfile.mkdtemp(dir=self._temporary.name))
        for outcome in self._attempts(_RECORD, request, checks=4):
            surveys = msgspec.convert(outcome.values, list[Survey])
            if not surveys:
                raise self._error(request, outcome)
            if outcome.ending and request.code and len(surveys) == 1:
                return replace(request, survey=replace(surveys[0], problem=because("loading", ending=outcome.ending)))
            if not outcome.ending:
                return replace(request, survey=surveys[-1])
        raise self._error(request, outcome)

    def judge(self, request: Request) -> Judgement:
        """With only those faults and remarks whose script fails in a new process too."""
        for outcome in self._attempts(_JUDGE, request, checks=_CHECKS_IN_A_JOB):
            if outcome.values:
                judgement = msgspec.convert(outcome.values[0], Judgement)
                return replace(judgement, tallies=[self._confirmed(tally, request) for tally in judgement.tallies])
            if outcome.ending and outcome.ending != because("job-exited", status=RESTART):
                # Where there are no timers, Python's `faulthandler` ends a check that hangs.
                has_hung = outcome.ending.details.get("signal") in TIMERS or "Timeout (" in outcome.output
                note_death(self._folder, None if has_hung else outcome.ending)
        raise self._error(request, outcome)

    def _attempts(self, function: str, request: Request, checks: int) -> Iterator[Outcome]:
        """One exception in our own code may come of damaged memory, but not two that are the same."""
        previous = None
        for _ in range(_MOST_PROCESSES):
            yield (outcome := self._run(function, request, checks))
            if outcome.ending and outcome.ending.code == "job-raised" and outcome.ending == previous:
                return
            previous = outcome.ending

    def _run(self, function: str, given: object, checks: int) -> Outcome:
        write_input(self._folder, given)
        limits = self.limits._replace(seconds=checks * self.limits.seconds)
        outcome = self.worker.run(Job(function, str(self._folder), limits, needs=(_JUDGE, *self.preloads)))
        self.files.update(outcome.files)
        return outcome

    def _confirmed(self, tally: Tally, request: Request) -> Tally:
        """`crash` can have too many faults, since it gets the deaths that other laws meet."""
        faults = list(itertools.islice(filter(self._recurs, tally.faults), request.most_faults))
        faults = list(map(self._located, faults)) if request.tests_code else faults
        lost = next((fault for fault in tally.faults if fault.symptom != "stray" and not faults), None)
        doubt = because("not-confirmed", fault=lost.reason) if lost else tally.doubt
        return replace(tally, faults=faults, remarks=list(filter(self._recurs, tally.remarks)), doubt=doubt)

    def _recurs(self, fault: Fault) -> bool:
        outcome = self._run(_REPRODUCE, fault, _CHECKS_IN_A_JOB)
        return any(outcome.values) or bool(outcome.ending and outcome.ending.code in FATAL)

    def _located(self, fault: Fault) -> Fault:
        """An RFC's code may be right, and call an operator that crashes."""
        if fault.symptom == "crash" and (names := self._run(_LOCATE, fault, checks=2).values):
            return replace(fault, reason=because("in-operator", fault=fault.reason, name=names[0]))
        return fault

    def _error(self, request: Request, outcome: Outcome) -> RfckitError:
        cause = f"{outcome.fault}\n{outcome.output[-1500:]}".strip()
        return RfckitError(f"cannot verify {request.api}: its job {cause}", f"无法检验 {request.api}：检验任务{cause}")
