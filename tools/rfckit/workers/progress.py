"""Says on standard error how far a long run has come."""

import sys
import time

_SECONDS_ON_A_TERMINAL, _SECONDS_IN_A_LOG = 0.2, 5.0


class Progress:
    def __init__(self, total: int) -> None:
        self.total, self.done, self.failed = total, 0, 0
        self._terminal = sys.stderr.isatty()
        self._last = time.monotonic()

    def count(self, device: str, *, failed: bool) -> None:
        self.done += 1
        self.failed += failed
        if time.monotonic() - self._last >= (_SECONDS_ON_A_TERMINAL if self._terminal else _SECONDS_IN_A_LOG):
            self._last = time.monotonic()
            line = f"rfckit: {self.done} of {self.total} run, {self.failed} failed, now on {device}"
            print(f"\r{line}\x1b[K" if self._terminal else f"{line}\n", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
