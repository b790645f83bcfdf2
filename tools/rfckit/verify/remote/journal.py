"""Remembers each outcome in a file, so that a crash or a hang costs one check and the next process goes on from there.

The search is the same in every process, so it runs through the known outcomes without calling the API. A second file
says which check is running. After a process has died, the runner keeps that file beside how the process ended.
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

from rfckit.verify.model import Ending

if TYPE_CHECKING:
    from rfckit.verify.remote.script import Transcript

_ENTRIES, _RUNNING, _DEATHS = "entries", "running", "deaths"
_WAITING = 8  # how many times its limit of CPU time a check may last on the clock, as on a busy machine
_FLAGS = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)


class Death(NamedTuple):
    ending: Ending
    key: str = ""  # of the check that was running
    transcript: Transcript | None = None  # kept only where no other check had run, so none can have damaged memory


def note_death(folder: Path, ending: Ending) -> None:
    """For the runner, which passes on what the dead process has written without reading it."""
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
        self.known: dict[str, Any] = dict(entries_of(folder / _ENTRIES))
        self.deaths = [
            Death(ending, *pickle.loads(running)) if running else Death(ending)
            for ending, running in entries_of(folder / _DEATHS)
        ]
        self._entries = os.open(folder / _ENTRIES, _FLAGS | os.O_APPEND)
        self._running = os.open(folder / _RUNNING, _FLAGS | os.O_TRUNC)
        self._first = self._noted = ""

    def death_in(self, key: str) -> Death | None:
        """None for a check that died once after others, since that is to run again as the first of its process."""
        deaths = [death for death in self.deaths if death.key == key]
        return deaths[-1] if deaths and (deaths[-1].transcript or len(deaths) > 1) else None

    def has_hung_in(self, key: str) -> bool:
        """If so, it runs again only to leave its transcript, and needs less time."""
        return any(death.key == key and death.ending.how == "hang" for death in self.deaths)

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
