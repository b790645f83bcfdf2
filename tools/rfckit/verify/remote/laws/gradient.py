"""The law `gradient`."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from rfckit.verify.remote.cases import CAST, CallCase, Validity
from rfckit.verify.remote.checks import RANDOM, Check, Seen
from rfckit.verify.remote.comparison import contrast, same_shape
from rfckit.verify.remote.differentiation import (
    Differences,
    Slope,
    backward,
    differentiable,
    random_direction,
    watch_lists,
)
from rfckit.verify.remote.inputs.domain import Projection, is_square, symmetrised
from rfckit.verify.remote.laws.weights import weight_gradients
from rfckit.verify.remote.literals import summary
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, Output, Refused, Skip, Trial

_MOST_ELEMENTS = 64  # whose slope is taken one by one
_LARGEST = 1e10  # a result beyond this comes of an input that is as good as singular
_KINK = "no input is one at which it is smooth"


def gradient(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """Gradients exist and agree with finite differences.

    They are taken in float64 where the API allows, for all real operands together and for each alone. A gradient that
    is missing, raises, is nan or has another shape than its input is a fault. Nothing is asked of the parameters that
    the profile exempts, such as labels, nor at a kink or a tie, nor where the result is not finite. A matrix of which
    the API reads one triangle may have the gradient of a symmetric one.

    In a reference implementation, a Layer's own parameters must have their gradients too. With `finite-gradients`
    declared, a gradient must be finite even at a kink, and where the result is not.
    """
    if not subject.idioms.gradients:
        raise Skip("the package has no gradients")
    if not case.is_dense:
        raise Skip("finite differences need dense tensors")
    is_own_layer = case.member == "()" and subject.is_reference and hasattr(subject.target, "named_parameters")
    if is_own_layer and case.families <= {"negative"} and seen.is_accepted and seen.text != RANDOM:
        yield Check(weight_gradients, at_most=5, topic="weights")
    if not (lists := watch_lists(subject, case)):
        raise Skip("it has no floating-point operand" if not case.edits else "no valid input")
    seen.require_result(case, Validity.DOUBTFUL if case.families == {"broadcast"} else Validity.VALID)
    if subject.says(subject.conventions.no_backward):
        raise Skip("it says that it has no gradient")
    if exempting := subject.slots(case, subject.conventions.without_gradient):
        raise Skip(f"by convention, an API that takes {exempting[0].name} owes no gradient")
    is_about_nan = "nan" in subject.api.lower() or subject.says((r"\bnans?\b",))
    if not is_about_nan and not case.is_finite:
        raise Skip("no valid input")
    if not case.families & {CAST, "infinite"} and (subject.is_in_place or not subject.changes_input(case)):
        yield from (Check(_gradients, at_most=120, watched=names) for names in lists)
        if subject.request.get("finite_gradients") and not case.is_empty:
            yield Check(_finite_gradients, at_most=120, watched=lists[0])


def _finite_gradients(trial: Trial, case: CallCase) -> None:
    for name, found in backward(trial, case, _forward(trial, case)).items():
        if found:
            trial.write(f"assert np.isfinite({found.source}).all(), {found.source}")
            if not np.isfinite(found.data).all():
                message = f"the gradient of {name} is {summary(found.data)}, and finite ones are promised"
                raise Broken("not finite", message, trial)


def _gradients(trial: Trial, case: CallCase) -> None:
    case = _in_float64(trial, case)
    trial.transcript.dtype = case.arrays[case.watched[0]].dtype
    outputs = _forward(trial, case)
    differences = Differences(trial, case, _smooth_results(trial, case, outputs), outputs)
    try:
        gradients = backward(trial, case, outputs)
    except Refused as refused:
        if case.edits and re.search(r"(?i)not (?:implemented|support)", refused.text):
            raise Skip("no valid input: it says that it has no gradient there") from None
        slope = differences.slope(random_direction(case, case.watched, 0))
        if case.is_empty or (slope and abs(slope.value) > slope.error):
            raise refused.as_fault("backward") from None
        raise Skip(_KINK) from None
    if case.is_empty and not any(gradients.values()):
        raise Skip("no valid input")
    for name, found in gradients.items():
        if found:
            same_shape(trial, found, case.arrays[name].data.shape, f"the gradient of {name} has", f"and {name}")
        if (
            case.arrays[name].data.size
            and differences.centre.size
            and (trial.is_kept or not _agrees(differences, case, name, found))
        ):
            _compare_elements(trial, differences, case, name, found, outputs[differences.positions[0]])


def _smooth_results(trial: Trial, case: CallCase, outputs: list[Output]) -> list[int]:
    """The positions of the results to differentiate. Raises `Skip` if they can have no gradient."""
    if not (positions := differentiable(trial, outputs)):
        raise Skip("no result is a floating-point tensor")
    if not all((np.abs(outputs[index].data) < _LARGEST).all() for index in positions):
        raise Skip("no valid input: the result is huge, or not finite")
    if any(each.value is trial.scope[name] for each in outputs for name in case.watched):
        raise Skip("no valid input: it returns its input")
    sizes = case.arrays[case.watched[0]].data.shape[-2:]
    if len(outputs) > 1 and len(set(sizes)) > 1 and any(each.data.shape[-2:] == (max(sizes),) * 2 for each in outputs):
        raise Skip("no valid input: a square factor of an oblong matrix is not unique")
    return positions


def _forward(trial: Trial, case: CallCase) -> list[Output]:
    trial.bind(case)
    leaf = next(iter(case.arrays))
    if trial.subject.is_in_place:  # a leaf cannot be changed in place
        trial.run(f"before, {leaf} = {leaf}, {trial.idioms.clone.format(tensor=leaf)}")
    try:
        outputs = trial.assign("outputs", trial.expression(case))
    except Refused as refused:
        raise refused.as_fault("with an input that needs a gradient, it") from None
    if trial.subject.is_in_place:
        trial.run(f"{leaf} = before")
    return outputs


def _in_float64(trial: Trial, case: CallCase) -> CallCase:
    if all(array.dtype == "float64" for array in case.arrays.values() if array.is_float):
        return case
    if trial.accepts(case.with_floats("float64").unwatched()):
        return case.with_floats("float64")
    if any(case.arrays[name].dtype != "float32" for name in case.watched):
        raise Skip("finite differences need float32 or float64")
    return case


def _agrees(differences: Differences, case: CallCase, name: str, found: Output | None) -> bool:
    """Whether the gradient predicts the slope in a random direction. Raises `Skip` where there is no slope."""
    data = case.arrays[name].data
    direction = random_direction(case, [name], 0)[name]
    if _predicts(found, direction, differences.rough_slope({name: direction})):
        return True
    # Among three equal values a median is flat for each alone, yet has a kink. Only its neighbourhood shows that.
    for seed in (1, 2, 3):
        here = differences.slope(along := random_direction(case, [name], seed))
        there = differences.nearby(random_direction(case, [name], seed + 3)).slope(along)
        if not here or not there or abs(here.value - there.value) > 20 * (here.error + there.error):
            raise Skip(_KINK)
    directions = [direction, *(each(direction) for each in _readings(differences, name, data))]
    return any(_predicts(found, each, differences.slope({name: each})) for each in directions)


def _readings(differences: Differences, name: str, data: np.ndarray) -> list[Projection]:
    """The ways in which the API may take a matrix, if that is symmetric or one of its triangles is not read."""
    if not is_square(data) or data.shape[-1] < 2:
        return []
    ones = np.ones(data.shape)
    for half in (np.tril, np.triu):
        if (unread := differences.slope({name: ones - half(ones)})) and unread.value == 0:
            return [symmetrised, half] if differences.slope({name: half(ones)}) != unread else []
    return [symmetrised] if np.array_equal(symmetrised(data), data) else []


def _predicts(found: Output | None, direction: np.ndarray, slope: Slope | None) -> bool:
    if slope is None:
        raise Skip(_KINK)
    terms = np.where(direction == 0, 0, found.data * direction) if found else np.zeros(1)
    return bool(np.isfinite(terms).all() and abs(terms.sum() - slope.value) <= slope.error + 1e-6 * np.abs(terms).sum())


def _compare_elements(
    trial: Trial, differences: Differences, case: CallCase, name: str, found: Output | None, output: Output
) -> None:
    data = case.arrays[name].data
    got = found.data.ravel() if found else np.zeros(data.size)
    slopes = {}
    # Off the diagonal, conventions differ on how the gradient of a symmetric matrix is shared out.
    has_slope = np.isfinite(data) & (np.eye(data.shape[-1], dtype=bool) if _readings(differences, name, data) else True)
    for index in np.argsort(np.isfinite(got), kind="stable")[:_MOST_ELEMENTS]:
        unit = (np.arange(data.size) == index).reshape(data.shape).astype(float)
        if has_slope.flat[index] and (slope := differences.slope({name: unit})):
            slopes[int(index)] = slope
    indices = sorted(slopes)
    expected = np.array([float(f"{slopes[index].value:.6g}") for index in indices])
    atol = 2 * max((slope.error for slope in slopes.values()), default=0)
    wrong = ~(np.abs(got[indices] - expected) <= 1.1 * atol)
    if not wrong.any() and not (trial.is_kept and found and indices):
        raise Skip(_KINK)
    if not expected.any() and np.isnan(got[indices]).any() and case.families & {"negative", "zero", "large"}:
        raise Skip("no valid input: the result is constant here, as it may be outside the domain")
    is_whole = len(indices) == data.size
    expected = expected.reshape(data.shape) if is_whole else expected
    if not found:
        position = case.watched.index(name)
        tracked = (
            f"gradients[{position}] is not None"
            if "gradients" in trial.scope
            else trial.idioms.is_tracked.format(tensor=output.name)
        )
        trial.write(f"assert {tracked}, 'no gradient'")
        slopes_found = contrast(expected, expected, wrong.reshape(expected.shape))[1]
        raise Broken("missing", f"{name} gets no gradient, and finite differences give {slopes_found}", trial)
    source = found.source if is_whole else f"{found.source}.ravel()[{indices}]"
    trial.write(f"expected = {trial.constant(expected)}  # by finite differences")
    trial.write(f"np.testing.assert_allclose({source}, expected, rtol=0, atol={atol:.2g})")
    if wrong.any():
        ours, theirs = contrast(got[indices].reshape(expected.shape), expected, wrong.reshape(expected.shape))
        kind = "value" if np.isfinite(got[indices]).all() else "not finite"
        raise Broken(kind, f"the gradient of {name} is {ours}, and finite differences give {theirs}", trial)
