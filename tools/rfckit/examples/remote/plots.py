"""Keeps the figures that an example draws with matplotlib."""

from __future__ import annotations

import base64
import contextlib
import importlib
import io
import sys
from typing import Any

from rfckit.examples.remote.watching import replace

MAX_PLOTS = 20


class Plots:
    """`wanted` keeps the figures for the report. With `judged`, a figure that cannot be drawn fails its example."""

    def __init__(self, *, wanted: bool, judged: bool) -> None:
        self.wanted, self.judged = wanted, judged
        self.shown: list[str] = []  # PNG, in base 64

    def take_over_show(self) -> None:
        """`show()` ends the open figures, as closing their windows would."""
        try:
            pyplot: Any = importlib.import_module("matplotlib.pyplot")
        except ImportError:
            return  # the example's own import reports it
        replace(pyplot, "show", lambda *_, **__: self.show())

    def show(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in pyplot.get_fignums()[: MAX_PLOTS - len(self.shown)] if self.wanted or self.judged else ():
                with contextlib.nullcontext() if self.judged else contextlib.suppress(Exception):
                    pyplot.figure(number).savefig(image := io.BytesIO(), format="png", metadata={"Software": None})
                    self.shown += [base64.b64encode(image.getvalue()).decode()] if self.wanted else []
            pyplot.close("all")
