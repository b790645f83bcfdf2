"""Remembers each verdict in a file, so that a crash or a hang costs one check and the next process goes on from there.

The search is the same in every process, so it runs through the known verdicts without calling the API. A second file
holds the script of the check that is running. After a process has died, rfckit adds the cause to the first file, and
the next process finds the reproducer in the second.
"""

from __future__ import annotations

import contextlib
import faulthandler
import json
import os
import pickle
import signal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from rfckit.verify.remote.transcript import Transcript

Status = Literal["held", "skipped", "unavailable", "broken", "died"]

_WAITING = 8  # how many times its limit of CPU time a check may last on the clock, as on a busy machine


class Verdict(NamedTuple):
    status: Status
    text: str = ""
    kind: str = ""
    script: str = ""


class Death(NamedTuple):
    key: str  # of the check that was running, or empty
    cause: str
    is_certain: bool  # no other check had run in that process, so none can have damaged its memory
    transcript: Transcript


class Journal:
    """Each line of the file is JSON: a key with its verdict, or the cause of a death."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self.seconds = seconds
        path, running = folder / "journal", folder / "running"
        entries = [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
        self.verdicts = {each[0]: Verdict(*each[1]) for each in entries if isinstance(each, list)}
        causes = [each for each in entries if isinstance(each, str)]
        if causes and not (newest := folder / f"death{len(causes)}").exists():
            running.touch()
            running.rename(newest)
        self._deaths = [self._death(folder / f"death{number}", cause) for number, cause in enumerate(causes, 1)]
        flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
        self._file, self._running = os.open(path, flags | os.O_APPEND), os.open(running, flags | os.O_TRUNC)
        self._is_first = True

    @staticmethod
    def _death(path: Path, cause: str) -> Death:
        key, is_first, transcript = pickle.loads(path.read_bytes() or pickle.dumps(("", False, Transcript())))
        return Death(key, cause, is_first, transcript)

    def unexplained_deaths(self) -> int:
        """How often the process died outside a check, or in or after one that ran through."""
        return sum(self.verdicts.get(death.key, Verdict("held")).status == "held" for death in self._deaths)

    def death_in(self, key: str, *, retry: bool) -> Death | None:
        """With `retry`, a check that died after others in one process gets to run again, as the first of this one."""
        deaths = [death for death in self._deaths if death.key == key]
        is_final = deaths and (not retry or deaths[-1].is_certain or is_hang(deaths[-1].cause) or len(deaths) > 1)
        return deaths[-1] if is_final else None

    def add(self, key: str, verdict: Verdict) -> Verdict:
        self.verdicts[key] = verdict
        os.write(self._file, f"{json.dumps([key, verdict])}\n".encode())
        return verdict

    @contextlib.contextmanager
    def running(self, key: str) -> Iterator[Callable[[Transcript], None]]:
        """Gives the function to call before each statement that may be the last."""

        def note(transcript: Transcript) -> None:
            os.lseek(self._running, 0, os.SEEK_SET)
            os.write(self._running, pickle.dumps((key, self._is_first, transcript)))

        with _time_limit(self.seconds):
            yield note
        self._is_first = False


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
