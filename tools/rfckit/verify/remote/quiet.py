"""The state in which a job calls code that may warn, print and crash."""

from __future__ import annotations

import contextlib
import faulthandler
import os
import signal
import sys
import warnings
from collections.abc import Iterator

import numpy as np

from rfckit.verify.remote.journal import CRASHES, TIMERS


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """No warnings and no output, and a crash is quick: no handler writes a backtrace, and no core is dumped."""
    warnings.simplefilter("ignore")
    faulthandler.disable()
    sys.dont_write_bytecode = True
    for name in (*CRASHES, *TIMERS):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    with contextlib.suppress(ImportError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        os.dup2(saved, 2)
