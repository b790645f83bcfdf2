"""The job that runs several examples' jobs in one process, for the setting `share-process`."""

from __future__ import annotations

import builtins
import contextlib
import contextvars
import faulthandler
import importlib
import linecache
import os
import shutil
import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rfckit.examples.remote.lasting import has_lasting_effect
from rfckit.examples.remote.watching import stop_watching
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.job import OUTPUT, STDOUT

_STARTS = (
    "subprocess.Popen",
    "os.fork",
    "os.system",
    "os.spawn",
    "os.posix_spawn",
    "_winapi.CreateProcess",
    "_thread.",
)


def run(jobs: list[dict[str, Any]], framework: Framework) -> Iterator[dict[str, Any]]:
    """Yields what each job yielded, and whether it `is_last` in this process.

    It ends without a word on a job that only a process of its own can judge: one that starts a thread or a child,
    takes too long or prints too much.
    """
    events: set[str] = set()
    sys.addaudithook(lambda event, _: events.add(event))
    scratch = Path.cwd()
    for number, job in enumerate(jobs, 1):
        payload, clock = job["payload"], time.perf_counter()
        code = [payload["setup"], *(step["code"] for block in payload["blocks"] for step in block["steps"])]
        module, _, name = job["function"].partition(":")
        function = getattr(importlib.import_module(module), name)
        faulthandler.dump_traceback_later(job["seconds"], file=2, exit=True)
        with _python_restored(scratch), framework.anew():
            # NumPy's print options and the precision of decimals live in the context.
            values = contextvars.copy_context().run(list, function(payload, framework))
            lasts = has_lasting_effect(code, vars(sys.modules["__main__"]), framework.undone)
        is_last = lasts or number == len(jobs) or not events.isdisjoint(("os.putenv", "os.unsetenv"))
        started = any(event.startswith(_STARTS) for event in events) or any("multiprocessing" in each for each in code)
        if started or os.fstat(2).st_size > payload["output_kib"] * 1024:
            return
        yield {"values": values, "seconds": time.perf_counter() - clock, "is_last": is_last}
        if is_last:
            faulthandler.cancel_dump_traceback_later()
            return
        _clear(scratch)


@contextlib.contextmanager
def _python_restored(scratch: Path) -> Iterator[None]:
    path, streams = sys.path[:], (sys.stdin, sys.stderr)
    with warnings.catch_warnings():
        yield
    stop_watching()
    os.chdir(scratch)
    sys.path[:], (sys.stdin, sys.stderr) = path, streams
    vars(builtins).pop("_", None)


def _clear(scratch: Path) -> None:
    """Remove what an example has left in its scratch folder and in the job's files."""
    for entry in scratch.iterdir():
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    for name in (OUTPUT, STDOUT):
        os.truncate(scratch.parent / name, 0)
    linecache.clearcache()  # the next example's file has the same name
