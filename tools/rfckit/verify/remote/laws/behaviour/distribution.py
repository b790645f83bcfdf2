"""All that a distribution says of itself agrees with its density, and so do its samples.

Right code fails less than once in 10,000 runs, since it gets under 10,000 comparisons, each with a risk below 1e-8:

- The mass outside the range of n samples exceeds 0.005 with a chance of about 250 * exp(-250). For whole numbers the
  mass never drawn is about the share that was drawn once (Good and Turing), and a case with over 0.001 is discarded.
- The samples' own cdf is off by 0.015 with a chance below 2 * exp(-2 * n * 0.015**2) = 4e-10 (Dvoretzky, Kiefer and
  Wolfowitz). The tolerance is that and the 0.005 above.
- A mean is off by seven standard errors with a chance of 3e-12, or 1e-8 for the most skewed values that `expectation`
  lets through. Heavy tails, for which no such bound holds, are not judged.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.gradients import backward
from rfckit.verify.remote.inputs.domain import is_inside, restored
from rfckit.verify.remote.kinds.called import construction
from rfckit.verify.remote.laws.behaviour.accidents import without_accident
from rfckit.verify.remote.literals import contrast
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, Refused

_SAMPLES, _MOST_ELEMENTS = 50_000, 64  # in one sample
_MASS, _SHARE = 0.01, 0.02  # the tolerances for an integral of the density, and for a share of the samples


# Scripts copy these two functions, so they need only `np`. Axis 0 counts samples.
def quadrature(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points and their widths: each whole number once, or else the middle of each gap between two samples."""
    ordered = np.sort(samples, axis=0)
    if (ordered == ordered.round()).all():
        return ordered, np.diff(ordered, axis=0, append=np.inf) > 0
    return (ordered[1:] + ordered[:-1]) / 2, np.diff(ordered.astype("float64"), axis=0)


def expectation(values: np.ndarray, masses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weighted mean and seven standard errors, which are infinite if a thousandth of the values dominates."""
    spread = np.sort(np.abs(values - values.mean(0, "float64")), axis=0)
    is_steady = spread[-len(spread) // 1000 :].sum(0) <= 0.1 * spread.sum(0) + 0.001
    mean = np.average(values, 0, np.broadcast_to(masses, values.shape))
    return mean, np.where(
        is_steady, 7 * values.std(0, "float64") / len(values) ** 0.5 + 0.002 * (1 + abs(mean)), np.inf
    )


def _with_other_parameters(subject: Subject, case: Case, factor: float, offset: float) -> Case:
    """Each real parameter becomes `value * factor + offset`, so an order holds and a matrix stays positive definite."""
    data = {name: case.arrays[name].data for name in subject.float_operands(case)}
    shares = {name for name, old in data.items() if old.shape[-1:] > (1,) and np.allclose(old.sum(-1), 1)}
    free = {name: old * factor + offset for name, old in data.items() if name not in shares}
    moved = restored(subject, case, case.with_data(free))
    for name, value in case.arguments.items():
        if type(value) is float or (type(value) is int and "float" in case.slot(name).stated.types):
            moved = moved.with_argument(name, round(value * factor + offset, 6))
    return moved if is_inside(subject, case, moved) else case


def _instances(subject: Subject, case: Case) -> Iterator[Case]:
    """An example's, and others near it, since a scale of 1 hides a missing square. A probability is not enlarged."""
    if case.is_example:
        yield (built := construction(case))
        yield _with_other_parameters(subject, built, 0.6, 0.1)
        if not any(matches(name, subject.conventions.probabilities) for name in built.arguments):
            yield _with_other_parameters(subject, built, 2.5, 0.3)


_law = partial(law, "behaviour", inputs=Inputs.ACCEPTED, kinds=["distribution"], variants=_instances, shrinks=False)


@_law(topic="density")
def samples_follow_density(script: Script, case: Case) -> None:
    """The density sums or integrates to one, and `sample` and `rsample` draw from it. Vectors are left out.

    The distributions of a batch are drawn independently.
    """
    for sampler in ("sample", "rsample"):
        if _draw(script, case, sampler, needs_total=False) != "vector":
            script.run("got, expected = masses.sum(0), np.ones(masses.shape[1:])")
            _assert_near(script, _MASS, because("total-mass", sampler=sampler), because("a-density"))
            script.run("got = np.cumsum(np.ones(masses.shape), 0) / len(masses)")
            script.run("expected = np.where(widths > 0, masses.cumsum(0), got)")
            script.run("worst = abs(got - expected).argmax(0)[None]")
            script.run("got, expected = (np.take_along_axis(part, worst, 0)[0] for part in (got, expected))")
            _assert_near(script, _SHARE, because("share-of-samples", sampler=sampler), because("the-density"))
            script.run("high = (samples > np.median(samples, 0)).reshape(len(samples), -1)")
            is_independent = f"high.shape[1] < 2 or abs(np.cov(high[:, 0], high[:, -1])[0, 1]) <= {_SHARE}"
            script.check(is_independent, "value", because("batch-not-independent", sampler=sampler))
        if not _is_reparameterised(script):
            return


@_law(topic="functions")
def functions_follow_density(script: Script, case: Case) -> None:
    """`prob` is the density, `cdf` its integral, and `icdf` the inverse of that."""
    support = _draw(script, case)
    script.run(f"chosen = slice({_SAMPLES // 20}, None, {_SAMPLES // 10})")
    for member in ("prob", "probs", "pmf"):
        call = _called_at(script, f"it.{member}", "points[chosen]")
        if inspect.isfunction(getattr(script.subject.target, member, None)) and _evaluates(script, call):
            script.run("expected = np.exp(log_density[chosen])")
            _assert_near(script, "1e-3 * expected", member, "exp(log_prob)")
    if support != "vector" and _evaluates(script, _called_at(script, "it.cdf", "points[chosen]")):
        script.run("expected = np.array([masses.sum(0, where=points <= point) for point in points[chosen]])")
        _assert_near(script, f"{_MASS} + masses.max(0) * {support == 'real'}", "cdf", because("the-density"))
    script.run("levels = np.multiply.outer([0.1, 0.3, 0.5, 0.9], np.ones(points.shape[1:])).astype(points.dtype)")
    if support == "real" and _evaluates(script, _called_at(script, "it.icdf", "levels")):
        script.run("got, expected = np.array([masses.sum(0, where=points <= point) for point in got]), levels")
        _assert_near(script, f"{_MASS} + masses.max(0)", because("mass-below-icdf"), because("its-argument"))


@_law(topic="moments")
def moments_follow_density(script: Script, case: Case) -> None:
    """The mean, the variance and the standard deviation are those of the density, or of a vector's samples."""
    if not says(script.subject.docstring, "circular"):  # an angle has moments of another kind
        weights = "1" if _draw(script, case) == "vector" else "masses"
        squares = f"(points - expectation(points, {weights})[0]) ** 2"
        for member, values in (("mean", "points"), ("variance", squares), ("stddev ** 2", squares)):
            _assert_expectation(script, f"it.{member}", values, weights)


@_law(topic="entropy")
def entropy_follows_density(script: Script, case: Case) -> None:
    """The entropy is the mean of `-log_prob`."""
    _draw(script, case)
    _assert_expectation(script, "it.entropy()", "-log_density", "masses")


@_law(topic="divergence")
def divergence_follows_density(script: Script, case: Case) -> None:
    """The KL divergence from an instance with other parameters is the mean difference of their `log_prob`."""
    script.bind(other := _with_other_parameters(script.subject, case, 0.7, 0.05))
    script.run(f"other = {other.constructor(script.subject.callee)}")
    _draw(script, case)
    script.run(f"ratios = log_density - {_called_at(script, f'other.{_log_prob(script)}', 'points')}")
    for divergence in script.subject.driver.uses["divergences"].splitlines():
        _assert_expectation(script, divergence, "ratios", "masses")


@_law(topic="rsample")
def rsample_has_gradients(script: Script, case: Case) -> None:
    """A gradient flows from `rsample` to each real parameter."""
    case = replace(case, watched=tuple(script.subject.float_operands(case)))
    script.bind(case)
    script.run(f"it = {case.constructor(script.subject.callee)}\n{script.idioms.seed}")
    if case.watched and _is_reparameterised(script):
        script.run(f"gradients = {[None] * len(case.watched)}")
        for index, name in enumerate(backward(script, script.assign("got", "it.rsample([3])"), case.watched)):
            flows = f"gradients[{index}] is not None and (gradients[{index}] != 0).any()"
            script.check(flows, "missing", because("rsample-without-gradient", name=name))


def _is_reparameterised(script: Script) -> bool:
    """For whole numbers, `rsample` may draw from a relaxed distribution."""
    aside = script.aside(script.scope)
    return not aside.attempt("it.rsample([3])") and (aside.assign("got", "it.sample([99])")[0].data % 1 != 0).any()


def _log_prob(script: Script) -> str:
    return "log_pmf" if hasattr(script.subject.target, "log_pmf") else "log_prob"


def _called_at(script: Script, method: str, points: str) -> str:
    return script.idioms.array.format(tensor=f"{method}({script.idioms.tensor.format(array=points)})")


def _evaluates(script: Script, expression: str) -> bool:
    """Whether the member is there and returns. If so, its value is in `got`."""
    member = re.findall(r"\bit\.(\w+)", expression)
    if member and member[0] not in dir(script.scope["it"]):
        return False
    try:
        with without_accident(script, member[0] if member else expression):
            script.run(f"got = {expression}")
    except Refused:
        script.transcript.lines.pop()
        return False
    return True


def _draw(script: Script, case: Case, sampler: str = "sample", *, needs_total: bool = True) -> str:
    """Defines `points`, `log_density` and `masses`, and says what a sample is: "whole", "real" or a "vector"."""
    script.bind(case)
    script.run(f"it = {case.constructor(script.subject.callee)}\nnp.random.seed(0)\n{script.idioms.seed}")
    with without_accident(script, sampler):
        (few,), event = script.assign("got", f"it.{sampler}([5])"), len(getattr(script.scope["it"], "event_shape", ()))
    if few.data.size > 5 * _MOST_ELEMENTS or few.data.dtype.kind == "c":
        raise Discard(because("samples-unfit"))
    try:
        (density,) = script.assign("got", f"it.{_log_prob(script)}(got)")
    except Refused as refused:
        if refused.refusal.name == "NotImplementedError":
            raise
        raise refused.violation(because("log-prob-of-samples")) from None
    script.assert_shape(density, few.data.shape[: few.data.ndim - event], because("log-prob-of-samples"), sampler)
    script.has_judged = False  # that was only a precondition
    script.run(f"\n{inspect.getsource(quadrature)}\n{inspect.getsource(expectation)}")
    script.run(f"samples = {script.idioms.array.format(tensor=f'it.{sampler}([{_SAMPLES}])')}")
    script.run("points, widths = " + ("samples, 1" if event else "quadrature(samples)"))
    script.run(f"log_density = {_called_at(script, f'it.{_log_prob(script)}', 'points')}.astype('float64')")
    script.run("masses = " + ("1" if event else "np.nan_to_num(np.exp(log_density) * widths, posinf=0)"))
    if event:
        script.caveat = because("vector-density")
        return "vector"
    points, is_last = script.scope["points"], script.scope["widths"] > 0
    if script.scope["widths"].dtype == bool:
        support, is_unfit = "whole", (is_last[1:] & is_last[:-1]).sum(0) > _SAMPLES / 1000
    else:  # where a density is infinite, rounding piles samples up at the end of the support
        piles = (points[0] == points[_SAMPLES // 500]) | (points[-1] == points[-_SAMPLES // 500])
        support, is_unfit = "real", piles & is_last.any(0)
    if is_unfit.any():
        raise Discard(because("samples-unfit"))
    if needs_total and not np.allclose(script.scope["masses"].sum(0), 1, 0, _MASS):
        raise Discard(because("not-normalised"))  # `samples_follow_density` reports that
    return support


def _assert_expectation(script: Script, member: str, values: str, weights: str) -> None:
    """Only where the samples show that the mean of `values` exists."""
    script.run(f"expected, allowed = expectation({values}, {weights})")
    expected, is_steady = script.scope["expected"], np.isfinite(script.scope["allowed"])
    for found in script.outputs("got") if is_steady.any() and _evaluates(script, member) else ():
        if np.isnan(found.data).all() and not script.subject.is_reference:
            return  # a library may say so that the member has no meaning, as for the mean of categories
        script.run(f"got = {found.source}" + ".reshape(expected.shape)" * (found.data.size == expected.size))
        source = because("its-samples" if weights == "1" else "the-density")
        _assert_near(script, "allowed", member.removeprefix("it."), source)


def _assert_near(script: Script, allowed: float | str, ours: Reason | str, theirs: Reason | str) -> None:
    script.run(f"wrong = ~(abs(got - expected) <= {allowed}) & np.isfinite({allowed})")
    got, expected, wrong = np.broadcast_arrays(*(script.scope[name] for name in ("got", "expected", "wrong")))
    found, wanted = contrast(got.astype("float64").round(4), expected.astype("float64").round(4), wrong)
    reason = because("other-value", ours=ours, got=found, theirs=theirs, expected=wanted)
    script.check("not wrong.any()", "value", reason, "(got, expected)")
