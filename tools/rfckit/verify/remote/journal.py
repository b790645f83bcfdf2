"""Remembers each verdict in a file, so that a crash or a hang costs one check and the next process goes on from there.

A line holds a check's key, a dot for each statement that it began, and its verdict. After a process has died, rfckit
adds a line of "!" and the cause. The search is the same in every process, so it runs through the known verdicts
without calling the API.
"""

from __future__ import annotations

import contextlib
import faulthandler
import json
import os
import signal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from rfckit.verify.remote.trial import Trial

Status = Literal["held", "skipped", "unavailable", "broken", "died"]

_WAITING = 8  # how many times its limit of CPU time a check may last on the clock, as on a busy machine


class Verdict(NamedTuple):
    status: Status
    text: str = ""
    kind: str = ""
    script: str = ""


class Death(NamedTuple):
    statement: int
    cause: str
    is_certain: bool  # no other check had run in that process, so none can have damaged its memory


class Fatal(BaseException):
    """Raised in place of the statement that killed an earlier process, by which time its script is complete."""

    def __init__(self, cause: str, trial: Trial) -> None:
        self.cause, self.trial = cause, trial


class Journal:
    def __init__(self, path: Path, seconds: float) -> None:
        self.seconds = seconds
        self.verdicts: dict[str, Verdict] = {}
        self._deaths: dict[str, Death] = {}
        self._strays = 0
        self._read(path.read_text("utf-8").splitlines() if path.exists() else [])
        self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def _read(self, lines: list[str]) -> None:
        unfinished: tuple[str, int] | None = None
        checks = 0
        for line in filter(None, lines):
            if line.startswith("!"):
                if unfinished:
                    self._deaths[unfinished[0]] = Death(unfinished[1], line[1:], checks == 1)
                self._strays += not unfinished
                unfinished, checks = None, 0
                continue
            key, dots, verdict = [*line.split("\t"), ""][:3]
            unfinished, checks = (None if verdict else (key, len(dots))), checks + 1
            if verdict:
                self.verdicts[key] = Verdict(*json.loads(verdict))

    def unexplained_deaths(self) -> int:
        """How often the process died between checks, or in one that then ran through in a new process."""
        return self._strays + sum(key in self.verdicts and self.verdicts[key].status != "died" for key in self._deaths)

    def ask(self, key: str, run: Callable[[Callable[[Trial], None]], Verdict], *, retry: bool) -> Verdict:
        """The verdict of `run`, which must tell its argument of each statement before running it.

        With `retry`, a check that died after others in one process runs again, as the first of this one.
        """
        if key in self.verdicts:
            return self.verdicts[key]
        death, statements = self._deaths.get(key), 0
        if death and retry and not death.is_certain and not is_hang(death.cause):
            death = None

        def on_step(trial: Trial) -> None:
            nonlocal statements
            statements += 1
            os.write(self._file, b".")
            if death and statements >= death.statement:
                raise Fatal(death.cause, trial)

        os.write(self._file, f"\n{key}\t".encode())
        with _time_limit(self.seconds):
            verdict = self.verdicts[key] = run(on_step)
        os.write(self._file, f"\t{json.dumps(verdict)}".encode())
        return verdict


def is_hang(cause: str) -> bool:
    return cause.startswith("ran for more than")


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Ends the process, since native code that loops cannot be interrupted in any other way."""
    if not hasattr(signal, "setitimer"):
        faulthandler.dump_traceback_later(_WAITING * seconds, exit=True)
        yield
        faulthandler.cancel_dump_traceback_later()
        return
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, _WAITING * seconds)
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
