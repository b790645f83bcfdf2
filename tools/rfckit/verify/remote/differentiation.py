"""Gradients from the framework, and slopes from finite differences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rfckit.verify.remote.cases import Array, CallCase
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Output, Refused, Skip, Trial

Direction = Mapping[str, np.ndarray]  # a change of some of a case's tensors


def watch_lists(subject: Subject, case: CallCase) -> list[tuple[str, ...]]:
    """All real operands together. On the examples and where a shape is varied, also each alone."""
    names = [name for name in subject.operands(case) if case.arrays[name].is_float] if case.is_dense else []
    alone = names[:4] if case.families <= {"broadcast", "empty", "0-D", "rank"} else []
    return list(dict.fromkeys([tuple(names), *((name,) for name in alone)])) if names else []


def weights_for(output: Output) -> np.ndarray:
    """The gradient that flows into an output. Ones would hide faults: the sum of a softmax has the gradient 0."""
    weights = np.resize([1.0, 0.5, 2.0, 1.5, 0.75, 1.25, 0.25], output.data.shape)
    return (weights * (1 + 0.5j) if output.data.dtype.kind == "c" else weights).astype(output.data.dtype)


def differentiable(trial: Trial, outputs: Sequence[Output]) -> list[int]:
    """The positions of the results that the framework tracks. If it tracks none, the first that it might."""
    framework = trial.subject.framework
    dense = [each for each in outputs if framework.is_tensor(each.value) and framework.layout(each.value) == "dense"]
    real = [each.name for each in dense if each.data.dtype.kind in "fc"]
    tracked = [each.name for each in dense if each.name in real and framework.is_tracked(each.value)]
    return [index for index, each in enumerate(outputs) if each.name in (tracked or real[:1])]


def backward(trial: Trial, case: CallCase, outputs: Sequence[Output]) -> dict[str, Output | None]:
    """The gradient of each watched tensor, or None where there is none."""
    chosen = [outputs[index] for index in differentiable(trial, outputs)]
    if not any(trial.subject.framework.is_tracked(each.value) for each in chosen):
        return dict.fromkeys(case.watched)
    weights = ", ".join(trial.tensor(Array(weights_for(each), each.dtype)) for each in chosen)
    names = ", ".join(each.name for each in chosen)
    call = trial.idioms.gradients.format(
        outputs=f"[{names}]", inputs=f"[{', '.join(case.watched)}]", weights=f"[{weights}]"
    )
    found = {each.name: each for each in trial.assign("gradients", call)}
    if len(found) < sum(each is not None for each in trial.scope["gradients"]) and not case.is_empty:
        raise Skip("no valid input: the gradient is not dense")
    return {name: found.get(f"gradients[{index}]") for index, name in enumerate(case.watched)}


class Slope(NamedTuple):
    value: float
    error: float  # how far the truth may lie from it


class Differences:
    """Finite differences of the weighted sum of the results at `positions`."""

    def __init__(self, trial: Trial, case: CallCase, positions: Sequence[int], outputs: Sequence[Output] = ()) -> None:
        self.trial, self.case, self.positions = trial, replace(case, watched=()), positions
        outputs = outputs or trial.aside().call("got", self.case)
        self.weights = np.concatenate([weights_for(outputs[index]).ravel() for index in positions])
        self.centre = self._flat(outputs)
        dtypes = {outputs[index].dtype for index in positions} | {case.arrays[name].dtype for name in case.watched}
        is_double = dtypes <= {"float64", "complex128"}
        self.steps, self.tolerance, eps = (
            ((1e-4, 1e-6), 1e-3, 2.0**-52) if is_double else ((1e-2, 3e-3), 0.03, 2.0**-23)
        )
        self.rounding = 8 * eps * float(np.abs(self.weights * self.centre).sum())

    def rough_slope(self, direction: Direction) -> Slope:
        """The central difference, which is no slope at a kink, for half the calls."""
        fine = self.steps[1]
        return self._with_error((self._rise(direction, fine) - self._rise(direction, -fine)) / (2 * fine))

    def slope(self, direction: Direction) -> Slope | None:
        """None at a kink, where the two sides disagree, and where the two step sizes do."""
        coarse, fine = self.steps
        ahead, behind = self._rise(direction, fine) / fine, -self._rise(direction, -fine) / fine
        wide = (self._rise(direction, coarse) - self._rise(direction, -coarse)) / (2 * coarse)
        slope = self._with_error((ahead + behind) / 2)
        is_smooth = abs(ahead - behind) <= 2 * slope.error and abs(wide - slope.value) <= slope.error / 2
        return slope if is_smooth else None

    def _with_error(self, value: float) -> Slope:
        return Slope(value, 2 * (self.tolerance * (abs(value) + 0.01) + self.rounding / self.steps[1]))

    def nearby(self, direction: Direction) -> Differences:
        """The same a few steps away."""
        return Differences(
            self.trial,
            replace(self._moved(direction, 3 * self.steps[0]), watched=self.case.watched or tuple(direction)),
            self.positions,
        )

    def _moved(self, direction: Direction, step: float) -> CallCase:
        arrays = self.case.arrays
        return self.case.with_arrays(
            {name: arrays[name].holding(arrays[name].data + step * each) for name, each in direction.items()}
        )

    def _rise(self, direction: Direction, step: float) -> float:
        try:
            moved = self._flat(self.trial.aside().call("got", self._moved(direction, step)))
        except (Refused, IndexError):
            raise Skip("the input is on the edge of the domain") from None
        return (
            float((self.weights.conj() * (moved - self.centre)).real.sum())
            if moved.shape == self.centre.shape
            else np.nan
        )

    def _flat(self, outputs: Sequence[Output]) -> np.ndarray:
        flat = np.concatenate([outputs[index].data.ravel() for index in self.positions])
        return flat.astype(np.result_type(flat, np.float64))


def random_direction(case: CallCase, names: Sequence[str], seed: int) -> dict[str, np.ndarray]:
    """Each element between 0.5 and 1 in size, so that none is overlooked. A nan stays where it is."""
    random = np.random.RandomState(seed)
    shapes = {name: case.arrays[name].data.shape for name in names}
    return {
        name: np.asarray(
            random.uniform(0.5, 1, shape) * random.choice([-1, 1], shape) * np.isfinite(case.arrays[name].data)
        )
        for name, shape in shapes.items()
    }
