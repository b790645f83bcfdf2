"""Writes a call in static mode."""

from __future__ import annotations

from collections.abc import Container

from rfckit.verify.remote.cases import Callee, Case
from rfckit.verify.remote.script import Script


def in_static_mode(script: Script, case: Case, callee: Callee, unknown: Container[str] = ()) -> str:
    """Statements that feed the case's arrays to a static program, and assign its results to `got`.

    The program does not know the length of the first axis of the arrays in `unknown`.
    """
    idioms, arrays = script.idioms, case.arrays.items()
    shapes = {name: [-1, *array.data.shape[1:]] if name in unknown else [*array.data.shape] for name, array in arrays}
    inputs = "".join(
        idioms.placeholder.format(name=name, shape=shapes[name], dtype=array.dtype) for name, array in arrays
    )
    feed = "{" + ", ".join(f"{name!r}: {script.constant(array.data)}" for name, array in arrays) + "}"
    return idioms.static.format(inputs=inputs, call=case.source(callee), feed=feed)
