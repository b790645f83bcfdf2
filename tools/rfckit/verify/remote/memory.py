"""Makes uninitialised memory show, where the C library can."""

from __future__ import annotations

import contextlib
import ctypes
import platform
from collections.abc import Callable, Iterator
from functools import cache

_M_PERTURB = -6


@contextlib.contextmanager
def scribbled(byte: int) -> Iterator[None]:
    """Inside, glibc fills all new memory with the complement of `byte`. 0 leaves it alone."""
    _mallopt()(_M_PERTURB, byte)
    try:
        yield
    finally:
        _mallopt()(_M_PERTURB, 0)


@cache
def _mallopt() -> Callable[[int, int], object]:
    return ctypes.CDLL(None).mallopt if platform.libc_ver()[0] == "glibc" else lambda option, value: None
