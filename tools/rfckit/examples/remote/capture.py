"""Captures standard output from Python, from compiled code and from child processes."""

from __future__ import annotations

import ctypes
import io
import os
import sys
from pathlib import Path
from typing import Any

from rfckit.reasons import because
from rfckit.workers.remote.job import STDOUT, fail

_flush_c_buffers = (ctypes.cdll.ucrtbase if sys.platform == "win32" else ctypes.CDLL(None)).fflush


class Capture(io.RawIOBase):
    """Points file descriptor 1 and `sys.stdout` at one file in `folder`, so that all output keeps its order."""

    def __init__(self, folder: Path, limit_kib: int) -> None:
        super().__init__()
        self._limit_kib, self._written = limit_kib, 0
        _flush_c_buffers(None)
        self._file = (folder / STDOUT).open("ab", buffering=0)
        self._reader = (folder / STDOUT).open("rb", buffering=0)
        os.dup2(self._file.fileno(), 1)
        self.stream = io.TextIOWrapper(self, "utf-8", "backslashreplace", "\n", write_through=True)  # type: ignore[type-var]
        sys.stdout = self.stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._written += len(data)
        self.check(self._written)
        _flush_c_buffers(None)
        return self._file.write(data)

    def fileno(self) -> int:
        return 1

    def check(self, size: int) -> None:
        if size > self._limit_kib * 1024:
            fail(because("job-too-much-output", kib=self._limit_kib))

    def take(self) -> str:
        """What was written since the last call."""
        _flush_c_buffers(None)
        if sys.__stdout__ and not sys.__stdout__.closed:
            sys.__stdout__.flush()
        self.check(os.fstat(self._reader.fileno()).st_size)
        return self._reader.read().decode(errors="backslashreplace").replace(os.linesep, "\n")
