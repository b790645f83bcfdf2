"""An object does what its kind is for."""

from __future__ import annotations

from rfckit.reasons import because
from rfckit.verify.registry import law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.script import Script


@law("behaviour", kinds=["optimizer"], topic="update")
def updates_weights(script: Script, case: Case) -> None:
    """An optimizer that is built as in an example changes the weights."""
    if not case.edits:
        script.call("got", case)
        script.check("(got != got[0]).any()", "missing", because("updates-nothing"))
