"""An object may refuse a use on purpose, but not by an accident such as a misspelt name."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from rfckit.reasons import Reason
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Refused


@contextlib.contextmanager
def without_accident(script: Script, what: Reason | str) -> Iterator[None]:
    """In shipped code it is a remark, since an `assert` without a message may be meant."""
    try:
        yield
    except Refused as refused:
        if not refused.refusal.is_accident or refused.refusal.name == "NotImplementedError":
            raise
        script.spares = "shipped code"
        raise refused.violation(what) from None
