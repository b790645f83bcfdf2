"""The part of the law `gradient` that concerns a Layer's own parameters."""

from __future__ import annotations

import numpy as np

from rfckit.verify.remote.cases import Array, CallCase
from rfckit.verify.remote.differentiation import differentiable, weights_for
from rfckit.verify.remote.trial import Broken, Output, Skip, Trial

_MOST_PARAMETERS, _STEPS = 8, (1e-4, 1e-6)


def weight_gradients(trial: Trial, case: CallCase) -> None:
    """Raises `Broken` unless each trainable parameter's gradient predicts the slope in a random direction."""
    trial.transcript.dtype = "float64"
    case = case.with_floats("float64")
    outputs = trial.call("outputs", case)
    if not trial.has_weights() or not (positions := differentiable(trial, outputs)):
        raise Skip("no valid input")
    chosen, framework = [outputs[index] for index in positions], trial.subject.framework
    trial.run("parameters = dict(layer.named_parameters())")
    trained = [name for name, each in trial.scope["parameters"].items() if framework.is_tracked(each)]
    # Within a Layer that updates a buffer, such as a running estimate, a gradient may leave that out on purpose.
    if len(trial.scope["layer"].state_dict()) > len(trial.scope["parameters"]) or chosen[0].dtype != "float64":
        raise Skip("no valid input")
    judged = [_judge(trial, case, name, positions) for name in trained[:_MOST_PARAMETERS]]
    if not any(judged):
        raise Skip("no valid input")


def _judge(trial: Trial, case: CallCase, name: str, positions: list[int]) -> bool:
    """False at a kink, where there is no slope to compare with."""
    (value,) = trial.assign("trained", f"parameters[{name!r}]")
    direction = np.random.RandomState(0).choice([-1.0, -0.5, 0.5, 1.0], value.data.shape)
    centre = _total(trial, case, name, value.data, positions)
    slopes = [
        (_total(trial, case, name, value.data + step * direction, positions) - centre) / step
        for size in _STEPS
        for step in (size, -size)
    ]
    slope, error = slopes[-1], 0.01 * abs(slopes[-1]) + 1e-6 * (1 + abs(centre))
    if not np.ptp(slopes) < error:
        return False
    found = _gradient(trial, case, positions)
    predicted = float((found.data * direction).sum()) if found else 0.0
    if abs(predicted - slope) <= 2 * error:
        return True
    if not found:
        trial.write("assert gradients[0] is not None, 'no gradient'")
        raise Broken("missing", f"its parameter {name} changes the result, and gets no gradient", trial)
    trial.write(f"slope = ({found.source} * {trial.constant(direction)}).sum()")
    trial.write(f"np.testing.assert_allclose(slope, {slope:.6g}, rtol=0, atol={error:.2g})  # by finite differences")
    said = f"the slope {predicted:.4g}, and finite differences give {slope:.4g}"
    raise Broken("value", f"the gradient of its parameter {name} gives {said}", trial)


def _gradient(trial: Trial, case: CallCase, positions: list[int]) -> Output | None:
    """Of `trained`, from a new call, since a backward pass frees the graph."""
    outputs = trial.assign("outputs", case.source(trial.subject.callee, "layer"))
    chosen = [outputs[index] for index in positions]
    weights = ", ".join(trial.tensor(Array(weights_for(each), each.dtype)) for each in chosen)
    names = ", ".join(each.name for each in chosen)
    call = trial.idioms.gradients.format(outputs=f"[{names}]", inputs="[trained]", weights=f"[{weights}]")
    is_tracked = trial.idioms.is_tracked.format(tensor=chosen[0].name)
    return next(iter(trial.assign("gradients", f"{call} if {is_tracked} else [None]")), None)


def _total(trial: Trial, case: CallCase, name: str, data: np.ndarray, positions: list[int]) -> float:
    """The weighted sum of the results of a new Layer whose parameter `name` holds `data`."""
    aside = trial.aside()
    aside.bind(case)
    call = aside.expression(case)
    state = f"{{**layer.state_dict(), {name!r}: {aside.tensor(Array(data, 'float64'))}}}"
    aside.run(aside.idioms.load_state.format(layer="layer", state=state))
    outputs = aside.assign("got", call)
    return sum(float((weights_for(outputs[index]).conj() * outputs[index].data).real.sum()) for index in positions)
