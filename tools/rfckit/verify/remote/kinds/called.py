"""The kinds of API whose result is that of one call."""

from __future__ import annotations

from rfckit.verify.registry import kind
from rfckit.verify.remote.cases import Callee, Case
from rfckit.verify.remote.script import Script


@kind("function")
def function(script: Script, case: Case, callee: Callee) -> str:
    """Also a method, and any class that is of no other kind. A Layer among its arguments is built from a seed."""
    if case.builds_objects:
        script.run(script.idioms.seed)
    return case.source(callee)


@kind("layer")
def layer(script: Script, case: Case, callee: Callee) -> str:
    """It is built from a seed and in the inputs' dtype. If the script has `saved`, that is loaded as its state."""
    idioms = script.idioms
    script.run(f"{idioms.seed}\nlayer = {case.constructor(callee)}")
    if script.has_weights():
        dtypes = [array.dtype for array in case.arrays.values() if array.is_float and array.dtype != "float32"]
        if dtypes:
            script.run(idioms.cast_layer.format(layer="layer", dtype=dtypes[0]))
        if "saved" in script.scope:
            script.run(idioms.load_state.format(layer="layer", state="saved"))
    return case.source(callee, "layer")
