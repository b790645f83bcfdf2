"""Finds the processes of a job, measures their memory and kills them."""

import contextlib
import os
import time
from typing import NamedTuple

import psutil


class JobProcesses(NamedTuple):
    pid: int
    server: int
    spare: int | None = None  # the server's other child, which waits for the next job

    def alive(self) -> list[psutil.Process]:
        """The job and all it started. An orphan is the server's on Linux; elsewhere it keeps its group or parent."""
        found: set[psutil.Process] = set()
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                if process.pid != self.spare and self._is_root(process):
                    found |= {process, *process.children(recursive=True)}
        return [process for process in found if _is_running(process)]

    def _is_root(self, process: psutil.Process) -> bool:
        if process.ppid() == self.server:
            return True
        if hasattr(os, "getpgid"):
            return os.getpgid(process.pid) == self.pid
        return process.ppid() == self.pid and process.create_time() >= psutil.Process(self.server).create_time()

    def kill(self) -> None:
        while alive := self.alive():  # one of them may have been starting another
            if not kill_all(alive):
                return

    def descendants(self) -> list[psutil.Process]:
        """Slow, since it looks at every process of the machine."""
        try:
            return psutil.Process(self.pid).children(recursive=True)
        except psutil.Error:
            return []

    def uses_more_than(self, mib: int, descendants: list[psutil.Process]) -> bool:
        """Pages that forked processes share count once. That is slow to learn, so it is asked only past the limit."""
        try:
            tree = [psutil.Process(self.pid), *still_running(descendants, 0)]
            if sum(process.memory_info().rss for process in tree) <= mib * 2**20:
                return False
            if not hasattr(os, "fork"):
                return True
            shares = (process.memory_full_info() for process in tree)
            return bool(sum(getattr(share, "pss", share.uss) for share in shares) > mib * 2**20)
        except psutil.Error:
            return False  # one of them has just ended, so the next check measures again


def kill_all(processes: list[psutil.Process]) -> bool:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
    return not still_running(processes, 5)


def still_running(processes: list[psutil.Process], patience: float) -> list[psutil.Process]:
    """`psutil.wait_procs` would wait for zombies too, which only their parent can collect."""
    deadline = time.monotonic() + patience
    while (processes := list(filter(_is_running, processes))) and time.monotonic() < deadline:
        time.sleep(0.005)
    return processes


def _is_running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
