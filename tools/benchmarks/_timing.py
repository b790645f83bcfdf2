"""The timers of all the benchmarks. Limits are best set on CPU time, which other work on the machine changes least."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float  # seconds, with the child processes that were waited for
    wall: float
    megabytes: float = 0  # the peak memory of a command's largest process

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f} s of CPU, {self.megabytes:.0f} MB)"


class Finished(NamedTuple):
    cost: Cost
    stdout: str
    stderr: str


def time_command(command: Sequence[str | Path], folder: str | Path = ".", *, worst_status: int = 1) -> Finished:
    """Ends the benchmark if the command's exit status is above `worst_status`, or if a signal killed it."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        printed, errors = (stream.read().decode(errors="replace") for stream in (stdout, stderr))
    if not 0 <= process.returncode <= worst_status:
        sys.exit(f"{' '.join(map(str, command))[:200]} exited with {process.returncode}\n{(printed + errors)[-2000:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Finished(Cost(usage.ru_utime + usage.ru_stime, wall, megabytes), printed, errors)


def time_call(function: Callable[..., object], *arguments: object) -> Cost:
    cpu, wall = _cpu_so_far(), time.perf_counter()
    function(*arguments)
    return Cost(_cpu_so_far() - cpu, time.perf_counter() - wall)


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def _cpu_so_far() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
