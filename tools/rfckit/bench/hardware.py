"""Describes this machine, without naming it."""

import contextlib
import platform
import re
from collections.abc import Iterable
from pathlib import Path

from rfckit.bench.results import Hardware
from rfckit.parallel import cores


def describe_hardware(threads: int, accelerators: Iterable[str]) -> Hardware:
    return Hardware(_processor(), cores(), f"{platform.system()} {platform.machine()}", threads, tuple(accelerators))


def _processor() -> str:
    with contextlib.suppress(OSError):  # on Linux, `platform` gives only the architecture
        if model := re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return model[1]
    return platform.processor() or platform.machine()
