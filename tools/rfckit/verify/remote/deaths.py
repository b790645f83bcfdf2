"""Makes the script of a check that has killed its process fail in a fresh interpreter too."""

from __future__ import annotations

import os
import re
import textwrap
from dataclasses import replace

from rfckit.verify.remote.cases import Callee, Case
from rfckit.verify.remote.memory import filling_new_memory
from rfckit.verify.remote.script import Transcript
from rfckit.verify.remote.subject import Subject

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


def made_fatal(subject: Subject, transcript: Transcript, *, is_hang: bool) -> Transcript:
    """A script that passes if the API raises, and that has every chance to meet the memory that made it fatal."""
    # A damaged result may be fatal only once it is read, as the check has done.
    body = "\n".join([*transcript.lines, *[f"print({transcript.result})"] * bool(transcript.result)])
    lines = [f"try:\n{textwrap.indent(body, '    ')}\nexcept Exception:  # an error is no crash\n    pass"]
    if is_hang:
        lines.insert(
            0, f"import faulthandler\nfaulthandler.dump_traceback_later({subject.request.seconds:g}, exit=True)"
        )
    else:  # a new interpreter's memory is mostly zeros, and only on POSIX does `execv` keep the exit status
        lines = [filling_new_memory(0xAA), *lines, *[_AGAIN] * (os.name == "posix")]
    return replace(transcript, lines=[*filter(None, [subject.idioms.plain_signals]), *lines])


def supervised(script: str) -> str:
    """A script that fails if `script` exits early with status 0, as Fortran's STOP does."""
    script = script.replace(_AGAIN, "") + "raise SystemExit(42)\n"
    return _SUPERVISED.format(script=repr(script) if "'''" in script else f"r'''\n{script}'''")


def quotes_stray_number(error: str, case: Case) -> bool:
    """Whether an error holds a long number that comes neither of the call nor of a dtype's range.

    That is most often part of an address, read from outside an array. A check has refused it by luck.
    """
    numbers = [int(digits) for digits in _LONG_NUMBER.findall(error) if digits not in case.source(Callee(""))]
    if not numbers or not case.is_finite or any((abs(array.data) > _NEAR).any() for array in case.arrays.values()):
        return False
    return any(all(abs(number - 2**bits) > _NEAR for bits in range(20, 65)) and number % 1000 for number in numbers)
