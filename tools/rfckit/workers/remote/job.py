"""Runs a job in its own process. Its values go to files in its folder, so that they survive a crash."""

from __future__ import annotations

import atexit
import contextlib
import faulthandler
import importlib
import io
import json
import os
import signal
import sys
import tempfile
import traceback
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

from rfckit.reasons import Reason, because
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.network import guard_network
from rfckit.workers.remote.reading import ProjectFiles

PAYLOAD, EVENTS, OUTPUT, SCRATCH = "payload", "events", "output", "scratch"
STDOUT = "stdout"  # where a job may send standard output, to keep it apart; it counts against the same limit


class _Journal:
    """The file of events. A process that the job forks inherits it, and exits if it tries to write."""

    def __init__(self) -> None:
        self.owner = self.file = -1

    def open(self, path: Path) -> None:
        self.owner, self.file = os.getpid(), os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def note_file(self, file: str) -> None:
        if os.getpid() == self.owner:
            self.write("file", file)

    def write(self, kind: str, value: object) -> None:
        if os.getpid() != self.owner:
            os._exit(0)
        line = json.dumps([kind, value], ensure_ascii=False, default=asdict)
        os.write(self.file, line.encode(errors="replace") + b"\n")


_journal = _Journal()


def tell(value: object) -> None:
    """Do what yielding `value` from the job's function does, from any depth."""
    _journal.write("value", value)


def fail(cause: Reason) -> NoReturn:
    """End the job at once, in a way that no `except` can catch."""
    _journal.write("fault", cause)
    os._exit(1)


def can_fork() -> bool:
    """Not with other threads, such as those of OpenMP or a GPU's driver: a child would wait for them for ever."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


def go_on_in_child() -> int | None:
    """Forks. The child takes over the job, and gets None. The parent waits, and gets the child's exit status."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    _journal.owner = os.getpid()
    return None


class _NoInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: object) -> NoReturn:
        fail(because("job-read-input"))


def run_job(request: dict[str, Any], framework: Framework, files: ProjectFiles) -> NoReturn:
    try:
        folder = Path(request["folder"])
        _journal.open(folder / EVENTS)
        _isolate(folder)
        if not request["allow_network"]:
            guard_network(lambda host: _journal.write("refused", host))
        files.watch(_journal.note_file)
        module, _, name = request["function"].partition(":")
        function = getattr(importlib.import_module(module), name)
        framework.select_device()
        for value in function(json.loads((folder / PAYLOAD).read_bytes()), framework):
            _journal.write("value", value)
        _end_daemons()
        _journal.write("done", None)
    except BaseException as error:
        traceback.print_exc(file=sys.__stderr__)
        _journal.write("fault", because("job-raised", exception=f"{type(error).__name__}: {error}"))
    finally:
        for stream in (sys.__stdout__, sys.__stderr__):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]
        os._exit(0)  # a normal exit takes a framework half a second


def _isolate(folder: Path) -> None:
    output = os.open(folder / OUTPUT, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    faulthandler.enable(2, all_threads=False)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput()), "utf-8")
    os.chdir(folder / SCRATCH)
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder)


def _end_daemons() -> None:
    """As a normal exit would: a DataLoader's workers are no fault of the example's."""
    multiprocessing = sys.modules.get("multiprocessing")
    children = multiprocessing.active_children() if multiprocessing else []
    if children and all(child.daemon for child in children):
        if hasattr(signal, "SIGCHLD"):  # Paddle's handler would take their end for a crash
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        atexit._run_exitfuncs()  # these end them, and free the memory that they share
