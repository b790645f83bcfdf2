"""Remembers each outcome in a file, so that a crash or a hang costs one check and the next process goes on from there.

The search is the same in every process, so it runs through the known outcomes without calling the API. A second file
says which check is running. After a process has died, the runner keeps that file beside how the process ended.

An API that has crashed once is likely to crash many times, and running through the known outcomes again is slow. So
the next process runs no check itself. It forks, and after the child's crash it goes on from where it had forked.
"""

from __future__ import annotations

import contextlib
import faulthandler
import os
import pickle
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rfckit.reasons import Reason, because
from rfckit.workers.remote.job import can_fork, go_on_in_child

if TYPE_CHECKING:
    from rfckit.verify.remote.script import Transcript

_ENTRIES, _RUNNING, _DEATHS = "entries", "running", "deaths"
CRASHES, TIMERS = ("SIGSEGV", "SIGABRT", "SIGFPE", "SIGBUS", "SIGILL"), ("SIGALRM", "SIGPROF")
FATAL = ("job-crashed", "job-exited")  # the endings that come of the code, and of no limit
_WAITING = 8  # how many times its limit of CPU time a check may last on the clock, as on a busy machine
_FLAGS = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)


class Death(NamedTuple):
    ending: Reason | None  # how the job ended; None if a check hung
    key: str = ""  # of the check that was running
    transcript: Transcript | None = None  # kept only where no other check had run, so none can have damaged memory


class ChildCrashed(BaseException):
    """The journal has new outcomes, and the check that was about to run may be among them. No law may catch this."""


def note_death(folder: Path, ending: Reason | None) -> None:
    """Passes on what the dead process has written without reading it, which the runner could not."""
    running = folder / _RUNNING
    append(folder / _DEATHS, (ending, running.read_bytes() if running.exists() else b""))
    running.unlink(missing_ok=True)


def append(file: Path, entry: object) -> None:
    with file.open("ab") as opened:
        opened.write(pickle.dumps(entry, 4))


def entries_of(file: Path) -> Iterator[Any]:
    with contextlib.suppress(FileNotFoundError), file.open("rb") as opened:
        while opened.peek(1):
            yield pickle.load(opened)


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries = os.open(folder / _ENTRIES, _FLAGS | os.O_APPEND)
        self._read()
        self._is_parent = bool(self.deaths)

    def _read(self) -> None:
        folder = self._folder
        self.known: dict[str, Any] = dict(entries_of(folder / _ENTRIES))
        self.deaths = [
            Death(ending, *pickle.loads(running)) if running else Death(ending)
            for ending, running in entries_of(folder / _DEATHS)
        ]
        self._running = os.open(folder / _RUNNING, _FLAGS | os.O_TRUNC)
        self._first = self._noted = ""

    def fork_if_crashed_before(self) -> None:
        """Call it before a check's first statement. Only the child returns, and the parent raises `ChildCrashed`."""
        self._is_parent = self._is_parent and can_fork()
        if not self._is_parent or (status := go_on_in_child()) is None:
            self._is_parent = False
            return
        if status >= 0:  # the runner deals with any other end, so we end in the same way
            os._exit(status)
        if (name := signal.Signals(-status).name) not in CRASHES:
            signal.raise_signal(-status)
        os.close(self._running)
        note_death(self._folder, because("job-crashed", signal=name))
        self._read()
        raise ChildCrashed

    def death_in(self, key: str) -> Death | None:
        """None for a check that died once after others, since that is to run again as the first of its process."""
        deaths = [death for death in self.deaths if death.key == key]
        return deaths[-1] if deaths and (deaths[-1].transcript or len(deaths) > 1) else None

    @property
    def has_hung(self) -> bool:
        """If so, later checks get less time. A hang is reported only if its reproducer uses up the whole time."""
        return any(death.ending is None for death in self.deaths)

    def add(self, key: str, entry: object) -> None:
        self.known[key] = entry
        os.write(self._entries, pickle.dumps((key, entry), 4))

    def note(self, key: str, transcript: Transcript) -> None:
        """Call it before each statement that may be the last."""
        self._first = self._first or key
        if key == self._first or key != self._noted:
            os.lseek(self._running, 0, os.SEEK_SET)
            os.write(self._running, pickle.dumps((key, transcript if key == self._first else None), 4))
        self._noted = key


def end_after(seconds: float) -> None:
    """End the process after this much CPU time, since native code that loops cannot be interrupted. 0 cancels that."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, _WAITING * seconds)
    elif seconds:
        faulthandler.dump_traceback_later(_WAITING * seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()
