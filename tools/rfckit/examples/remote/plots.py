"""Keeps the figures that an example draws with matplotlib."""

from __future__ import annotations

import base64
import importlib
import io
import sys
from typing import Any

MAX_PLOTS = 20


class Plots:
    def __init__(self, *, wanted: bool) -> None:
        self.wanted = wanted
        self.shown: list[str] = []  # PNG, in base 64

    def take_over_show(self) -> None:
        """`show()` ends the open figures, as closing their windows would."""
        try:
            pyplot: Any = importlib.import_module("matplotlib.pyplot")
        except ImportError:
            return  # the example's own import reports it
        pyplot.show = lambda *_, **__: self.show()

    def show(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in pyplot.get_fignums()[: MAX_PLOTS - len(self.shown)]:
                # Drawn even if it is not wanted, so that saving a report changes no verdict.
                pyplot.figure(number).savefig(image := io.BytesIO(), format="png", metadata={"Software": None})
                if self.wanted:
                    self.shown.append(base64.b64encode(image.getvalue()).decode())
            pyplot.close("all")
