"""Runs one check on one case, through the journal, and turns whatever happens into a verdict."""

from __future__ import annotations

import os
from dataclasses import replace

import numpy as np

from rfckit.verify.remote.cases import CallCase
from rfckit.verify.remote.checks import RANDOM, Check, Seen, forward
from rfckit.verify.remote.deaths import STRAY, make_crash, make_hang, supervised
from rfckit.verify.remote.journal import Death, Journal, Status, Verdict, is_hang
from rfckit.verify.remote.memory import scribbled
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.transcript import Transcript
from rfckit.verify.remote.trial import Broken, NotOnDevice, Refused, Skip, Trial

FORWARD = Check(forward)
RESTART = 75  # the exit status that asks for a new process
GAVE_UP = "the process died too often"


class Asker:
    def __init__(self, subject: Subject, journal: Journal) -> None:
        self.subject, self.journal = subject, journal
        self.deaths = 0  # how many of the verdicts given were deaths
        self.random_members: set[str] = set()  # a random result can repeat by chance, so one that does not decides

    def ask(self, check: Check, case: CallCase, *, run: int = 0, retry: bool = False, is_kept: bool = False) -> Verdict:
        """A `run` other than 0 has another seed and dirty memory. With `is_kept` a pass has its script too."""
        case = replace(case, watched=check.watched) if check.watched != case.watched else case
        key = f"{check.run.__module__}.{check.run.__name__} {case.key} {case.validity} {run} {is_kept:d}"
        verdict = self.journal.verdicts.get(key)
        if verdict is None and (death := self.journal.death_in(key, retry=retry)):
            verdict = self.journal.add(key, self._death(check, case, death))
        if verdict is None and self.subject.request["is_last_process"]:
            return Verdict("skipped", GAVE_UP)
        if verdict is None:
            with self.journal.running(key) as note:
                verdict = self.journal.add(key, self._run(check, case, Trial(self.subject, note, is_kept=is_kept), run))
            if not self._device_works():
                os._exit(RESTART)
        self.deaths += verdict.status == "died"
        return verdict

    def see(self, case: CallCase, *, retry: bool = False) -> Seen | None:
        """What the plain call does. None if it kills the process."""
        verdict = self.ask(FORWARD, case, retry=retry)
        if verdict.status != "held":
            return None
        seen = Seen(verdict.text)
        is_random = case.member in self.random_members or self.subject.says(self.subject.conventions.uninitialised)
        return Seen(RANDOM) if seen.is_accepted and is_random else seen

    def accepts(self, case: CallCase) -> bool:
        return (seen := self.see(case, retry=True)) is not None and seen.is_accepted

    def _run(self, check: Check, case: CallCase, trial: Trial, run: int) -> Verdict:
        self.subject.framework.seed(run)
        try:
            with scribbled(0x55 * run % 256), np.errstate(all="ignore"):
                text = check.run(trial, case) or ""
            return Verdict("held", text, script=trial.transcript.body() if trial.is_kept else "")
        except Broken as broken:
            if broken.kind == STRAY:
                self._make_fatal(broken.trial.transcript, "crashed")
            return self._failure("broken", case, broken.trial.transcript, str(broken), broken.kind)
        except Refused as refused:  # by a call that the check only prepares with
            return Verdict("skipped", f"no valid input: it raises {refused}")
        except Skip as skip:
            return Verdict("unavailable" if isinstance(skip, NotOnDevice) else "skipped", str(skip))
        except Exception as error:  # a result that no law foresaw must not cost the API's other checks
            return Verdict("unavailable", f"the check of {check.stage} could not be made: {error!r}")
        finally:
            trial.scope.clear()  # freeing a damaged tensor can kill the process, and this check is to blame
            self.subject.framework.reset()

    def _death(self, check: Check, case: CallCase, death: Death) -> Verdict:
        if not death.cause.startswith(("crashed", "exited")) and not is_hang(death.cause):
            return Verdict("skipped", f"the process {death.cause}")  # a limit of the job's, such as that on memory
        self._make_fatal(death.transcript, death.cause)
        during = f" in {check.stage.replace('_', ' ')}" if "static" in check.stage else ""
        kind = "hang" if is_hang(death.cause) else "crash"
        verdict = self._failure("died", case, death.transcript, f"the process {death.cause}{during}", kind)
        return verdict._replace(script=supervised(verdict.script)) if death.cause == "exited with status 0" else verdict

    def _make_fatal(self, transcript: Transcript, cause: str) -> None:
        if transcript.result:  # a damaged result may be fatal only once it is read, as the check has done
            transcript.lines.append(f"print({transcript.result})")
        transcript.tolerate_errors()
        if cause.startswith("crashed"):
            make_crash(transcript)
        transcript.lines[:0] = filter(None, [self.subject.idioms.plain_signals])
        if is_hang(cause):
            make_hang(transcript, self.journal.seconds)

    def _failure(self, status: Status, case: CallCase, transcript: Transcript, message: str, kind: str) -> Verdict:
        shown = case.with_floats(transcript.dtype) if transcript.dtype else case
        script = f"{self.subject.prelude(with_reference=transcript.uses_reference)}\n\n{transcript.body()}\n"
        return Verdict(status, f"{shown.describe(self.subject.callee)}: {message}", kind, script)

    def _device_works(self) -> bool:
        """An error on a GPU spoils its context for all that follows."""
        framework = self.subject.framework
        try:
            return framework.place == "cpu" or bool(framework.array(framework.tensor(np.ones(1, "float32")))[0] == 1)
        except Exception:
            return False
