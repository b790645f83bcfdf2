"""Writes a call in static mode."""

from __future__ import annotations

from rfckit.verify.remote.cases import Callee, Case
from rfckit.verify.remote.script import Script


def in_static_mode(script: Script, case: Case, callee: Callee) -> str:
    """Statements that feed the case's arrays to a static program, and assign its results to `got`."""
    idioms, arrays = script.idioms, case.arrays.items()
    inputs = "".join(
        idioms.placeholder.format(name=name, shape=list(array.data.shape), dtype=array.dtype) for name, array in arrays
    )
    feed = "{" + ", ".join(f"{name!r}: {script.constant(array.data)}" for name, array in arrays) + "}"
    return idioms.static.format(inputs=inputs, call=case.source(callee), feed=feed)
