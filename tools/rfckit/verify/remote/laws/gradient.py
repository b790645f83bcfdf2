"""Gradients exist, and agree with finite differences."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rfckit.reasons import because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.agreement import are_same, assert_repeatable
from rfckit.verify.remote.cases import CAST, Array, Case, Validity
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.gradients import backward, differences_of, differentiable, watching_operands
from rfckit.verify.remote.inputs.domain import is_square, symmetrised
from rfckit.verify.remote.literals import summary
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.slopes import assert_slopes, direction_of
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, NotApplicable, Refusal, Refused, Violation, must_work
from rfckit.workers.remote.numerics.closeness import DOUBLE
from rfckit.workers.remote.numerics.slopes import Arrays, Differences, weights_for

_LARGEST = 1e10  # a result beyond this comes of an input that is as good as singular
_MOST_PARAMETERS = 8


def _all_operands(subject: Subject, case: Case) -> Iterator[Case]:
    yield next(watching_operands(subject, case))


def _complex_operands(subject: Subject, case: Case) -> Iterator[Case]:
    names = subject.operands(case) if subject.idioms.gradients and case.is_dense and case.families <= {CAST} else []
    yield from (case.watching(name) for name in names[:2] if case.arrays[name].data.imag.any())


@law("gradient", inputs=Inputs.PLAUSIBLE, at_most=120, variants=watching_operands, otherwise=because("no-gradient-due"))
def backward_agrees(script: Script, case: Case) -> None:
    """Gradients are taken in float64 where the API allows, for all real operands together and for each alone.

    One that is missing, raises, is nan or has another shape than its input is a fault. Nothing is asked of the
    parameters that the conventions exempt, such as labels, nor at a kink or a tie, nor where the result is not finite.
    It is a remark if one is missing for a tensor that stands for a number, or that PyTorch gives none either; and if
    the docstring speaks of a detached tensor or a straight-through gradient.
    A matrix of which the API reads one triangle may have the gradient of a symmetric one.
    """
    if not _must_have_gradient(script, case):
        return
    case = _in_float64(script, case)
    outputs = _forward(script, case)
    if not (positions := _smooth_results(script, case, outputs)):
        return
    differences = differences_of(script, case, outputs, positions)
    try:
        gradients = backward(script, outputs, case.watched)
    except Refused as refused:
        if _refuses_on_purpose(script.subject, case, refused.refusal.text):
            raise Discard(because("says-no-gradient")) from None
        slope = differences.slope(direction_of(differences, case.watched, 0))
        if case.is_empty or (slope.is_smooth and abs(slope.value) > slope.error):
            raise refused.violation(because("backward")) from None
        raise Discard(because("not-smooth")) from None
    for name, found in gradients.items():
        if found:
            script.assert_shape(found, case.arrays[name].data.shape, because("gradient-of", name=name), name)
        if case.arrays[name].data.size and differences.centre.size:
            # A result that is constant may be so because the input has left the domain.
            may_be_outside = bool(case.families & {"negative", "zero", "large", *_counts(case)})
            try:
                assert_slopes(script, differences, name, found, case.watched.index(name), may_be_outside=may_be_outside)
            except Violation as violation:
                script.spares = "libraries" if found and _may_be_singular(case, found) else "nothing"
                is_excused = not found and _may_lack_gradient(script, case, name)
                is_excused |= script.subject.facts.has_own_gradient and violation.symptom in ("missing", "value")
                raise violation.as_remark() if is_excused else violation from None


def _counts(case: Case) -> list[str]:
    return [name for name, value in case.arguments.items() if type(value) is int]


def _may_be_singular(case: Case, gradient: Output) -> bool:
    """Whether a nan comes with zeros, ties or odd sizes, where a formula may well meet 0 / 0."""
    return bool(case.families - {"negative", "large"}) and bool(np.isnan(gradient.data).any())


@law("gradient", inputs=Inputs.PLAUSIBLE, at_most=24, topic="unwritten", variants=watching_operands)
def backward_is_repeatable(script: Script, case: Case) -> None:
    """Where the result is the same in every run, so is the gradient."""

    def gradients(variable: str) -> list[Output]:
        results.append(_forward(script, case))
        if not are_same(results[0], results[-1]):
            raise Discard(because("random"))
        backward(script, results[-1], case.watched)
        return script.assign(variable, "gradients") if "gradients" in script.scope else []

    results: list[list[Output]] = []
    if _must_have_gradient(script, case) and case.is_finite:
        assert_repeatable(script, gradients, because("the-gradient"))


@law("gradient", at_most=120, variants=_all_operands)
def finite_gradients(script: Script, case: Case) -> None:
    """With `finite-gradients` declared, a gradient is finite even at a kink, and where the result is not."""
    if script.subject.request.finite_gradients and not case.is_empty and _must_have_gradient(script, case):
        for name, found in backward(script, _forward(script, case), case.watched).items():
            if found:
                reason = because("gradient-not-finite", name=name, got=summary(found.data))
                script.check(f"np.isfinite({found.source}).all()", "not finite", reason, found.source)


@law("gradient", at_most=2, topic="complex", variants=_complex_operands)
def complex_gradients(script: Script, case: Case) -> None:
    """For a complex operand, the real and the imaginary part of the gradient are the slopes along each."""
    subject, (name,) = script.subject, case.watched
    is_exempt = subject.facts.has_no_gradient or subject.slots(case, subject.conventions.without_gradient)
    if is_exempt or subject.changes_input(case):
        return
    case = case.with_more_digits() if script.accepts(case.with_more_digits()) else case
    data, outputs = case.arrays[name].data, _forward(script, case)
    if len(outputs) > 1 or not _smooth_results(script, case, outputs):  # a factor has a phase of its own choice
        return
    whole = differences_of(script, case, outputs, [0])
    try:
        found = backward(script, outputs, [name])[name]
    except Refused as refused:
        raise refused.violation(because("backward")).as_remark() from None
    is_hermitian = is_square(data) and np.array_equal(symmetrised(data), data)  # then its diagonal must stay real
    for part, unit in [("real", 1)] if is_hermitian else [("real", 1), ("imag", 1j)]:
        start, label = getattr(data, part), f"{name}.{part}"

        def along(point: Arrays, start: np.ndarray = start, unit: complex = unit) -> np.ndarray:
            return whole.function({name: data + unit * (next(iter(point.values())) - start)})

        share = found and found._replace(source=f"{found.source}.{part}", data=getattr(found.data, part))
        assert_slopes(script, Differences(along, {label: start}, whole.weights, whole.eps), label, share, 0)


@law("gradient", at_most=1, topic="second", variants=_all_operands)
def second_derivative(script: Script, case: Case) -> None:
    """The gradient of the result's square can be differentiated again. Only a wrong value is more than a remark."""
    if case.edits or not _must_have_gradient(script, case) or script.subject.is_in_place:
        return
    case, name = _in_float64(script, case.watching(case.watched[0])), case.watched[0]

    def first_derivative(where: Script, point: Arrays) -> list[Output]:
        outputs = _forward(where, case.with_data(point))
        if len(outputs) != 1 or outputs[0].dtype != "float64" or not _smooth_results(where, case, outputs):
            raise Discard(because("no-gradient-due"))
        loss = f"({outputs[0].name} * {outputs[0].name}).sum()"
        return where.assign("outputs", where.idioms.gradient_with_graph.format(loss=loss, input=name))

    def flat(point: Arrays) -> np.ndarray:
        return first_derivative(script.aside(), point)[0].data.ravel()

    if not backward(aside := script.aside(), outputs := _forward(aside, case), [name])[name]:
        return  # if the first derivative is missing or raises, another check judges that
    differences = differences_of(aside, case, outputs, differentiable(aside, outputs))
    if not differences.slope(direction_of(differences, [name], 0)).is_smooth:
        raise Discard(because("not-smooth"))  # the square of a norm hides its kink at 0
    try:
        first, data = first_derivative(script, {}), case.arrays[name].data
        found = backward(script, first, [name])[name]
        assert_slopes(script, Differences(flat, {name: data}, weights_for(data).ravel(), DOUBLE), name, found, 0)
    except Refused as refused:
        raise refused.violation(because("second-derivative")).as_remark() from None
    except Violation as violation:
        violation.reason = because("differentiated-again", fault=violation.reason)
        is_meant = violation.symptom == "missing" or script.subject.facts.has_own_gradient
        raise violation.as_remark() if is_meant else violation from None


@law("gradient", kinds=["layer"], at_most=5, topic="weights")
def weight_gradients(script: Script, case: Case) -> None:
    """In a reference implementation, a Layer's own parameters have their gradients too."""
    if not (script.subject.is_reference and script.idioms.gradients and case.families <= {"negative"}):
        return
    script.transcript.dtype = "float64"
    case = case.with_floats("float64")
    outputs = script.call("outputs", case)
    if not (script.has_weights() and (positions := differentiable(script, outputs))):
        return
    script.run("parameters = dict(layer.named_parameters())")
    parameters, framework = script.scope["parameters"], script.subject.framework
    # Within a Layer that updates a buffer, such as a running estimate, a gradient may leave that out on purpose.
    if len(script.scope["layer"].state_dict()) > len(parameters) or outputs[positions[0]].dtype != "float64":
        return

    def flat(point: Arrays) -> np.ndarray:
        aside = script.aside()
        state = ", ".join(f"{name!r}: {aside.tensor(Array(data, 'float64'))}" for name, data in point.items())
        aside.run(f"saved = {{{state}}}")
        results = aside.call("got", case)
        return np.concatenate([results[index].data.ravel() for index in positions])

    weights = np.concatenate([weights_for(outputs[index].data).ravel() for index in positions])
    point = {name: framework.array(value) for name, value in parameters.items()}
    trained = [name for name, value in parameters.items() if framework.is_tracked(value)][:_MOST_PARAMETERS]
    gradients = backward(script, outputs, [f"parameters[{name!r}]" for name in trained]) if trained else {}
    for position, (name, found) in enumerate(zip(trained, gradients.values(), strict=True)):
        assert_slopes(script, Differences(flat, point, weights, DOUBLE), name, found, position)


def _refuses_on_purpose(subject: Subject, case: Case, error: str) -> bool:
    """Whether the backward pass says that there is no gradient for this case."""
    # An error that quotes the very choice or flag, as in `mode='r'`, was written for this case.
    choices = (f"{name}={value!r}" for name, value in case.arguments.items() if isinstance(value, str | bool))
    patterns = ["ill-defined|not differentiable", *map(re.escape, choices)]
    if case.edits:
        patterns.append("not (?:implemented|support)")
    if subject.is_general and not subject.is_reference:  # the framework says so of its own operator
        patterns.append("derivative for .* is not implemented")
    return says(error, *patterns)


def _require_gradients(subject: Subject, case: Case) -> None:
    if not subject.idioms.gradients:
        raise NotApplicable(because("no-gradients-in-package"))
    if subject.facts.has_no_gradient or getattr(subject.target, "is_differentiable", None) is False:  # as a metric says
        raise NotApplicable(because("says-no-gradient"))
    if exempting := subject.slots(case, subject.conventions.without_gradient):
        raise NotApplicable(because("owes-no-gradient", name=exempting[0].name))


def _must_have_gradient(script: Script, case: Case) -> bool:
    subject = script.subject
    _require_gradients(subject, case)
    if not case.watched or script.plain.refusal or case.families & {CAST, "infinite", "special"}:
        return False
    if not subject.is_general and (case.is_empty or not case.is_finite):
        return False
    doubts = {edit.family for edit in case.edits if edit.validity}
    if case.validity and (doubts != {"broadcast"} or (case.validity is Validity.INVALID and len(case.edits) > 1)):
        return False
    labels = [array for array in case.arrays.values() if matches(array.parameter, subject.conventions.labels)]
    if doubts and any(array.is_integer for array in labels):  # they may name a class that is gone
        return False
    if any(slot.stated.changes_gradient and case.value(slot) is True for slot in case.slots):
        return False
    if script.plain.obstacle:
        raise Discard(script.plain.obstacle)
    return (case.is_finite or subject.facts.is_about_nan) and (subject.is_in_place or not subject.changes_input(case))


def _may_lack_gradient(script: Script, case: Case, name: str) -> bool:
    """Whether the tensor stands for a number, or PyTorch's counterpart refuses to differentiate by it too."""
    if type(case.slot(case.arrays[name].parameter).default) in (int, float):
        return True
    return any(
        isinstance(peer.ask(script, case.watching(name)), Refusal)
        and not isinstance(peer.ask(script, case.watching()), Refusal)
        for peer in script.subject.torch_peers(case)
    )


def _smooth_results(script: Script, case: Case, outputs: list[Output]) -> list[int]:
    """The positions of the results to differentiate."""
    positions = differentiable(script, outputs)
    if not all((np.abs(outputs[index].data) < _LARGEST).all() for index in positions):
        raise Discard(because("result-not-finite"))
    if any(output.value is script.scope[name] for output in outputs for name in case.watched):
        return []
    sizes = case.arrays[case.watched[0]].data.shape[-2:]
    has_square = any(output.data.shape[-2:] == (max(sizes, default=0),) * 2 for output in outputs)
    if len(outputs) > 1 and len(set(sizes)) > 1 and has_square:  # as a square factor of an oblong matrix
        raise Discard(because("not-unique"))
    if len(outputs) > 1 and any(output.data.ndim > 1 and output.data.imag.any() for output in outputs[1:]):
        raise Discard(because("not-unique"))  # as the phase of a complex eigenvector
    matrix = case.arrays[case.watched[0]].data
    is_factored = len(outputs) > 1 and has_square and is_square(matrix) and matrix.size and case.is_finite
    if is_factored and (np.linalg.matrix_rank(matrix.astype(complex), 1e-6) < sizes[0]).any():
        raise Discard(because("not-unique"))  # as the factors of a singular matrix
    return positions


def _forward(script: Script, case: Case) -> list[Output]:
    script.bind(case)
    leaf = next(iter(case.arrays))
    if script.subject.is_in_place:  # a leaf cannot be changed in place
        script.run(f"before, {leaf} = {leaf}, {script.idioms.clone.format(tensor=leaf)}")
    with must_work(because("call-needing-gradient")):
        outputs = script.assign("outputs", script.expression(case))
    if script.subject.is_in_place:
        script.run(f"{leaf} = before")
    return outputs


def _in_float64(script: Script, case: Case) -> Case:
    dtypes = {array.dtype for array in case.arrays.values() if array.is_float}
    if dtypes == {"float64"} or script.accepts(case.with_floats("float64")):
        script.transcript.dtype = "float64"
        return replace(case.with_floats("float64"), is_example=case.is_example)
    if any(case.arrays[name].dtype != "float32" for name in case.watched):
        raise Discard(because("not-both-precisions"))
    return case
