"""The children of a worker that forks. Each is made before its job is known, while the job before it runs."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

_MADV_COLLAPSE = 25


class Child:
    """A forked process that waits for a request. It calls `prepare` at once, and then `run` with the request."""

    def __init__(self, prepare: Callable[[], None], run: Callable[[dict[str, Any]], NoReturn]) -> None:
        reader, self._writer = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.setsid()
                os.close(self._writer)
                prepare()
                with os.fdopen(reader, "rb") as requests:
                    request = json.loads(requests.readline())
                run(request)
            finally:
                os._exit(0)  # also when it was dismissed, or its worker has gone
        os.close(reader)

    def is_waiting(self) -> bool:
        """False once it has been killed, together with a job that broke a limit."""
        with contextlib.suppress(ChildProcessError):
            return os.waitpid(self.pid, os.WNOHANG)[0] == 0
        return False

    def start(self, request: dict[str, Any]) -> None:
        with contextlib.suppress(BrokenPipeError), os.fdopen(self._writer, "wb") as pipe:  # `wait` reports its death
            pipe.write(json.dumps(request).encode() + b"\n")

    def wait(self) -> int:
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def dismiss(self) -> None:
        os.close(self._writer)
        with contextlib.suppress(ChildProcessError):  # it has been collected
            self.wait()


def collect_children() -> set[int] | None:
    """This process's children, or None where that cannot be known. It reaps those that have ended.

    On Linux, all that a job leaves behind becomes our child. No call lists children, so each process is tried.
    """
    if sys.platform != "linux" or not Path("/proc", str(os.getpid())).exists():
        return None
    children = set()
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):  # noqa: PTH208 - a `Path` for each is far slower
        try:
            os.waitpid(pid, os.WNOHANG)
        except ChildProcessError:
            continue
        children.add(pid)
    return children


def kill_children() -> None:
    """Also their orphans, which become our children. It gives up after a second on one that is stuck in a driver."""
    deadline = time.monotonic() + 1
    while (children := collect_children()) and time.monotonic() < deadline:
        for pid in children:
            with contextlib.suppress(OSError):
                os.waitpid(pid, os.WNOHANG)  # raises for one that has been collected, whose number is free again
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.005)


def use_huge_pages() -> None:
    """Much of a fork and an exit is spent on page tables, and these are far smaller. Linux before 6.1 declines."""
    with contextlib.suppress(OSError):
        for mapping in Path("/proc/self/maps").read_bytes().splitlines():
            addresses, access, _, _, _, *name = mapping.split()
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            if access == b"rw-p" and name in ([], [b"[heap]"]):
                ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), _MADV_COLLAPSE)
