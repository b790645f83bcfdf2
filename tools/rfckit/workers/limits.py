"""Holds a running job to its limits, from outside its process, where the job cannot turn them off."""

import contextlib
import time
from pathlib import Path

import psutil

from rfckit.reasons import Reason, because
from rfckit.workers.model import Limits
from rfckit.workers.processes import JobProcesses
from rfckit.workers.remote.job import EVENTS, OUTPUT, STDOUT

_SECONDS_BETWEEN_SEARCHES = 0.5  # for the processes that a job has started


class LimitWatch:
    """Made when the job starts."""

    def __init__(self, processes: JobProcesses, folder: Path, limits: Limits) -> None:
        self._processes, self._folder, self._limits = processes, folder, limits
        self._started = self._last_value_at = self._searched_at = time.monotonic()
        self._values = 0
        self._descendants: list[psutil.Process] = []

    def broken(self) -> Reason | None:
        """How the job has broken a limit, or None if it has not."""
        if time.monotonic() > self._started + self._limits.seconds:
            return because("job-timed-out", seconds=f"{self._limits.seconds:g}")
        if self._limits.seconds_by_value and self._is_next_value_late():
            return because("job-late-value", number=self._values + 1)
        if time.monotonic() > self._searched_at + _SECONDS_BETWEEN_SEARCHES:
            self._descendants, self._searched_at = self._processes.descendants(), time.monotonic()
        if self._processes.uses_more_than(self._limits.memory_mib, self._descendants):
            return because("job-too-much-memory", mib=self._limits.memory_mib)
        return self.too_much_output()

    def too_much_output(self) -> Reason | None:
        for name in (OUTPUT, STDOUT):
            with contextlib.suppress(OSError):
                if (self._folder / name).stat().st_size > self._limits.output_kib * 1024:
                    return because("job-too-much-output", kib=self._limits.output_kib)
        return None

    def _is_next_value_late(self) -> bool:
        with contextlib.suppress(OSError):
            values = sum(line.startswith(b'["value"') for line in (self._folder / EVENTS).read_bytes().split(b"\n"))
            if values > self._values:
                self._values, self._last_value_at = values, time.monotonic()
        allowed = self._limits.seconds_by_value[self._values : self._values + 1]
        return bool(allowed) and time.monotonic() > self._last_value_at + allowed[0]
