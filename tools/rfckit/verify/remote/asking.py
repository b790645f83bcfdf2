"""Runs one check on one case, through the journal, and turns whatever happens into a verdict."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.checks import RANDOM, Check, Seen, forward
from rfckit.verify.remote.journal import Fatal, Journal, Verdict, is_hang
from rfckit.verify.remote.memory import scribbled
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, Refused, Skip, Trial, Unavailable

FORWARD = Check(forward)
RESTART = 75  # the exit status that asks for a new process
GAVE_UP = "the process died too often"


class Asker:
    def __init__(self, subject: Subject, journal: Journal) -> None:
        self.subject, self.journal = subject, journal
        self.random_members: set[str] = set()  # a random result can repeat by chance, so one that does not decides

    def ask(self, check: Check, case: Case, *, run: int = 0, retry: bool = False, is_kept: bool = False) -> Verdict:
        """A `run` other than 0 has another seed and dirty memory. With `is_kept` a pass has its script too."""
        case = replace(case, watched=check.watched) if check.watched != case.watched else case
        key = f"{check.run.__module__}.{check.run.__name__} {case.key} {case.validity} {run} {is_kept:d}"
        if key not in self.journal.verdicts and self.subject.request["is_last_process"]:
            return Verdict("skipped", GAVE_UP)
        is_new = key not in self.journal.verdicts
        verdict = self.journal.ask(key, lambda on_step: self._run(check, case, on_step, run, is_kept), retry=retry)
        if is_new and not self._device_works():
            os._exit(RESTART)
        return verdict

    def see(self, case: Case, *, retry: bool = False) -> Seen | None:
        """What the plain call does. None if it kills the process."""
        verdict = self.ask(FORWARD, case, retry=retry)
        if verdict.status != "held":
            return None
        seen = Seen(verdict.text)
        is_random = case.member in self.random_members or self.subject.says(self.subject.conventions.uninitialised)
        return Seen(RANDOM) if seen.is_accepted and is_random else seen

    def accepts(self, case: Case) -> bool:
        return (seen := self.see(case, retry=True)) is not None and seen.is_accepted

    def _run(self, check: Check, case: Case, on_step: Callable[[Trial], None], run: int, is_kept: bool) -> Verdict:
        subject = self.subject
        trial = Trial(subject, on_step, is_kept=is_kept)
        subject.framework.seed(run)
        try:
            with scribbled(0x55 * run % 256), np.errstate(all="ignore"):
                text = check.run(trial, case) or ""
            return Verdict("held", text, script=trial.body() if is_kept else "")
        except Broken as broken:
            text = f"{(trial.shown or case).describe(subject.callee)}: {broken}"
            return Verdict("broken", text, broken.kind, broken.trial.script())
        except Refused as refused:  # by a call that the check only prepares with
            return Verdict("skipped", f"no valid input: it raises {refused}")
        except Skip as skip:
            return Verdict("unavailable" if isinstance(skip, Unavailable) else "skipped", str(skip))
        except Fatal as fatal:
            return self._death(check, case, fatal)
        finally:
            trial.scope.clear()  # freeing a damaged tensor can kill the process, and this check is to blame
            subject.framework.reset()

    def _death(self, check: Check, case: Case, fatal: Fatal) -> Verdict:
        if not fatal.cause.startswith(("crashed", "exited")) and not is_hang(fatal.cause):
            return Verdict("skipped", f"the process {fatal.cause}")  # a limit of the job's, such as that on memory
        fatal.trial.tolerate_errors()
        alarm = f"import faulthandler\n\nfaulthandler.dump_traceback_later({self.journal.seconds:g}, exit=True)\n"
        script = fatal.trial.script(alarm if is_hang(fatal.cause) else "")
        during = "" if check.stage in ("forward", "backward") else f" in the check of {check.stage.replace('_', ' ')}"
        text = f"{(fatal.trial.shown or case).describe(self.subject.callee)}: the process {fatal.cause}{during}"
        return Verdict("died", text, "hang" if is_hang(fatal.cause) else "crash", script)

    def _device_works(self) -> bool:
        """An error on a GPU spoils its context for all that follows."""
        framework = self.subject.framework
        try:
            return framework.place == "cpu" or bool(framework.array(framework.tensor(np.ones(1, "float32")))[0] == 1)
        except Exception:
            return False
