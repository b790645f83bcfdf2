"""The lines that a check has run, which become its reproducer."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, field

import numpy as np

from rfckit.verify.remote.literals import array_literal


@dataclass
class Transcript:
    """An array stands in `lines` by a name until the script is printed, since most scripts never are."""

    lines: list[str] = field(default_factory=list)
    constants: dict[str, np.ndarray] = field(default_factory=dict)
    uses_reference: bool = False
    dtype: str = ""  # to which the check has cast the case's floating-point tensors
    result: str = ""  # the variable that holds the last result

    def name(self, data: np.ndarray) -> str:
        self.constants[name := f"__array{len(self.constants)}__"] = data
        return name

    def tolerate_errors(self, *, unless: str = "") -> None:
        """Let the script pass once the API raises an error, `unless` that expression is false of `error`."""
        body = textwrap.indent("\n".join(self.lines), "    ")
        handler = "except Exception:  # an error is no crash\n    pass"
        if unless:
            handler = f"except Exception as error:  # one that names the cause would do\n    assert {unless}, error"
        self.lines = [f"try:\n{body}\n{handler}"]

    def body(self) -> str:
        return re.sub(r"__array\d+__", lambda found: array_literal(self.constants[found[0]]), "\n".join(self.lines))
