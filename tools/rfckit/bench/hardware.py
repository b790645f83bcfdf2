"""Describes this machine, without naming it."""

import contextlib
import os
import platform
import re
from collections.abc import Iterable
from pathlib import Path

from rfckit.bench.results import Hardware


def describe_hardware(threads: int, accelerators: Iterable[str]) -> Hardware:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return Hardware(_processor(), cores, f"{platform.system()} {platform.machine()}", threads, tuple(accelerators))


def _processor() -> str:
    with contextlib.suppress(OSError):  # on Linux, `platform` gives only the architecture
        if model := re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return model[1]
    return platform.processor() or platform.machine()
