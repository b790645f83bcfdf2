"""Makes the script of a check that has killed its process fail in a fresh interpreter too."""

from __future__ import annotations

import os
import platform
import re

from rfckit.verify.remote.cases import CallCase, Callee
from rfckit.verify.remote.transcript import Transcript

STRAY = "stray"  # the kind of a verdict that only suspects a crash
# A new interpreter's memory is mostly zeros, which can hide a read of uninitialised bytes.
_DIRTY_MEMORY = "import ctypes\nctypes.CDLL(None).mallopt(-6, 0xAA)  # fills new memory with other bytes than 0"
_AGAIN = """
# A stray read may be fatal only with some of the addresses that a process gets, so try up to 12 processes.
import os, sys
if "__file__" in globals() and len(sys.argv) < 12:
    os.execv(sys.executable, [sys.executable, __file__, *sys.argv])"""
_SUPERVISED = """\
import subprocess
import sys

script = {script}
assert subprocess.run([sys.executable, "-c", script]).returncode == 42, "the process ended early"
"""
_LONG_NUMBER = re.compile(r"(?<![\w.])\d{7,}(?!\w|\.\d)")
_NEAR = 4096


def make_crash(transcript: Transcript) -> None:
    """Give the script every chance to meet the memory that made it fatal."""
    if platform.libc_ver()[0] == "glibc":
        transcript.lines.insert(0, _DIRTY_MEMORY)
    if os.name == "posix":  # elsewhere `execv` loses the exit status
        transcript.lines.append(_AGAIN)


def make_hang(transcript: Transcript, seconds: float) -> None:
    transcript.lines.insert(0, f"import faulthandler\nfaulthandler.dump_traceback_later({seconds:g}, exit=True)")


def supervised(script: str) -> str:
    """A script that fails if `script` exits early with status 0, as Fortran's STOP does."""
    script += "raise SystemExit(42)\n"
    return _SUPERVISED.format(script=repr(script) if "'''" in script else f"r'''\n{script}'''")


def quotes_stray_number(error: str, case: CallCase) -> bool:
    """Whether an error holds a long number that comes neither of the call nor of a dtype's range.

    That is most often part of an address, read from outside an array. A check has refused it by luck.
    """
    numbers = [int(each) for each in _LONG_NUMBER.findall(error) if each not in case.source(Callee(""))]
    if not numbers or not case.is_finite or any((abs(each.data) > _NEAR).any() for each in case.arrays.values()):
        return False
    return any(all(abs(each - 2**bits) > _NEAR for bits in range(20, 65)) and each % 1000 for each in numbers)
