"""Gradients from the framework, and the finite differences of a case that they are held to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from rfckit.reasons import because
from rfckit.verify.remote.cases import Array, Case
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, Refused
from rfckit.workers.remote.numerics.closeness import epsilon
from rfckit.workers.remote.numerics.slopes import Arrays, Differences, weights_for


def watching_operands(subject: Subject, case: Case) -> Iterator[Case]:
    """With all real operands needing a gradient. On the examples and where a shape is varied, also with each alone."""
    names = subject.float_operands(case) if case.is_dense and subject.idioms.gradients else []
    alone = names[:4] if case.families <= {"broadcast", "empty", "0-D", "rank"} and len(names) > 1 else []
    yield case.watching(*names)
    yield from (case.watching(name) for name in alone)


def differentiable(script: Script, outputs: Sequence[Output]) -> list[int]:
    """The positions of the results that the framework tracks. If it tracks none, the first that it might."""
    framework = script.subject.framework
    inexact = [
        index
        for index, output in enumerate(outputs)
        if framework.is_tensor(output.value)
        and framework.layout(output.value) == "dense"
        and output.data.dtype.kind in "fc"
        and not any(output.value is earlier.value for earlier in outputs[:index])  # as a cell's result and state
    ]
    return [index for index in inexact if framework.is_tracked(outputs[index].value)] or inexact[:1]


def backward(script: Script, outputs: Sequence[Output], variables: Sequence[str]) -> dict[str, Output | None]:
    """The gradient of each of the `variables`, or None where there is none. The script has them in `gradients`."""
    chosen = [outputs[index] for index in differentiable(script, outputs)]
    if not chosen:
        return dict.fromkeys(variables)
    weights = ", ".join(script.tensor(Array(weights_for(output.data), output.dtype)) for output in chosen)
    names = ", ".join(output.name for output in chosen)
    call = script.idioms.gradients.format(
        outputs=f"[{names}]", inputs=f"[{', '.join(variables)}]", weights=f"[{weights}]"
    )
    if not script.subject.framework.is_tracked(chosen[0].value):
        call += f" if {script.idioms.is_tracked.format(tensor=chosen[0].name)} else {[None] * len(variables)}"
    found = {output.name: output for output in script.assign("gradients", call)}
    if len(found) < sum(gradient is not None for gradient in script.scope["gradients"]) and chosen[0].data.size:
        raise Discard(because("gradient-not-dense"))
    return {name: found.get(f"gradients[{index}]") for index, name in enumerate(variables)}


def differences_of(script: Script, case: Case, outputs: Sequence[Output], positions: Sequence[int]) -> Differences:
    """Of the results at `positions`, by the case's watched tensors, with the weights that `backward` gives them."""

    def flat(point: Arrays) -> np.ndarray:
        try:
            results = script.evaluate(case.with_data(point))
            found = np.concatenate([results[index].ravel() for index in positions])
        except (Refused, IndexError):
            raise Discard(because("edge-of-domain")) from None
        if found.size != weights.size:
            raise Discard(because("not-smooth"))
        return found

    eps = epsilon(*(outputs[index].dtype for index in positions), *(case.arrays[name].dtype for name in case.watched))
    weights = np.concatenate([weights_for(outputs[index].data).ravel() for index in positions])
    return Differences(flat, {name: case.arrays[name].data for name in case.watched}, weights, eps)
