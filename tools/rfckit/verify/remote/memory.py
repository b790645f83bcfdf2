"""Makes uninitialised memory show, where the C library can."""

from __future__ import annotations

import ctypes
import platform
from functools import cache

_M_PERTURB = -6


def fill_new_memory(byte: int) -> None:
    """From now on, glibc fills all new memory with the complement of `byte`. 0 leaves it alone."""
    if library := _glibc():
        library.mallopt(_M_PERTURB, byte)


def filling_new_memory(byte: int) -> str:
    """The same as a statement of a script."""
    call = f"import ctypes\nctypes.CDLL(None).mallopt({_M_PERTURB}, {byte})  # sets the bytes that new memory holds"
    return call if _glibc() else "pass"


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
