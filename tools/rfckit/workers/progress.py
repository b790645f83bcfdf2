"""Says on standard error how far a long run has come, and how long the rest may take."""

import datetime
import sys
import time

from rfckit.findings import Text

_SECONDS_ON_A_TERMINAL, _SECONDS_IN_A_LOG = 0.2, 5.0


class Progress:
    def __init__(self, total: int) -> None:
        self.total, self.done, self.failed = total, 0, 0
        self._terminal = sys.stderr.isatty()
        self._started = self._last = time.monotonic()

    def count(self, device: str, *, failed: bool) -> None:
        self.done += 1
        self.failed += failed
        interval = _SECONDS_ON_A_TERMINAL if self._terminal else _SECONDS_IN_A_LOG
        if self.done < self.total and time.monotonic() - self._last >= interval:
            self._last = time.monotonic()
            seconds_each = (self._last - self._started) / self.done
            left = datetime.timedelta(seconds=round(seconds_each * (self.total - self.done)))
            line = Text(
                f"rfckit: {self.done} of {self.total} run, {self.failed} failed, now on {device}, about {left} left",
                f"rfckit: 已运行 {self.done}/{self.total}，{self.failed} 个失败，当前设备 {device}，约剩 {left}",
            ).localized()
            print(f"\r{line}\x1b[K" if self._terminal else f"{line}\n", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
