"""It agrees with the API that it follows in PyTorch, NumPy or SciPy.

For a shipped API, a disagreement is a fault only if independent evidence sides with the counterpart, and else a
remark. A reference implementation must agree on ordinary input with a counterpart that its RFC names, unless the RFC
states the difference.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rfckit.reasons import because
from rfckit.verify.registry import ALL_KINDS, Inputs, law
from rfckit.verify.remote.agreement import Expected, agree_in_values
from rfckit.verify.remote.cases import CAST, EXTREME, REQUIRED, Case, Validity
from rfckit.verify.remote.gradients import backward, differences_of, differentiable
from rfckit.verify.remote.kinds.called import SHIFT, TRAIN_FIRST, state_of
from rfckit.verify.remote.peers.blame import blame, stated_or_blamed
from rfckit.verify.remote.peers.comparing import disagreement
from rfckit.verify.remote.peers.confirming import as_compared
from rfckit.verify.remote.peers.counterpart import Counterpart
from rfckit.verify.remote.peers.translation import without
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.slopes import assert_slopes
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, NotApplicable, Refusal, Violation


def _paired(subject: Subject, case: Case) -> Iterator[Case]:
    yield as_compared(subject.counterparts[0], case) if subject.counterparts else case


def _paired_and_watched(subject: Subject, case: Case) -> Iterator[Case]:
    yield from (paired.watching(*subject.float_operands(paired)) for paired in _paired(subject, case))


@law("counterpart", inputs=Inputs.VALID, kinds=ALL_KINDS, variants=_paired, compares=True, extremes=EXTREME)
def same_results(script: Script, case: Case) -> None:
    """The shapes and values are the same, and what the counterpart accepts is accepted.

    A Layer gives the counterpart its weights. A scheduler and an optimizer are compared step by step, and any other
    object method by method. The evidence is a second library; the API's own result in float64; its own limit as an
    input grows towards inf; and whether its own result depends on the element that is nan. Where an example already
    differs, that is told once, and its variations are left out.
    """
    peer = _peer(script)
    if peer.is_binding and (names := peer.left_out):
        script.caveat = because("pair-unconfirmed", names=", ".join(names))
    if peer.covers(case) and (not case.edits or _follows(peer, case)):
        _compare(script, case, peer)


@law("counterpart", inputs=Inputs.PLAUSIBLE, variants=_paired, at_most=24, compares=True)
def same_on_doubtful_input(script: Script, case: Case) -> None:
    """A reference is also compared where one tensor has another shape or negative integers, if both accept that."""
    peer = _peer(script)
    is_due = case.validity is Validity.DOUBTFUL and case.families in ({"broadcast"}, {"negative"})
    if peer.is_binding and is_due and peer.covers(case) and _follows(peer, case):
        _compare(script, replace(case, validity=Validity.VALID), peer)


@law("counterpart", kinds=["layer"], variants=_paired, at_most=2, topic="state", shrinks=False)
def same_state(script: Script, case: Case) -> None:
    """A Layer that starts from constants is also compared with its own weights: when new, and after a training step."""
    peer = _peer(script)
    if case.edits or case.key not in peer.agreeing:
        return
    own = Counterpart(script.subject, peer.pairing)
    own.gets_weights, case = False, replace(case, setup=tuple(line for line in case.setup if line != SHIFT))
    state = state_of(script, case).values()
    if not state or any(data.size < 2 or np.ptp(data) for data in state):  # one number may be a random one
        return
    for setup, reason in (((), "in-a-new-layer"), ((TRAIN_FIRST,), "after-training")):
        if violation := disagreement(script.aside(), replace(case, setup=(*case.setup, *setup)), own):
            violation.reason = because(reason, fault=violation.reason)
            raise stated_or_blamed(peer, case, violation, "state", is_fault=True)
    script.has_judged = True


@law("counterpart", kinds=ALL_KINDS, variants=_paired, at_most=12)
def same_defaults(script: Script, case: Case) -> None:
    """Elsewhere the counterpart is given our defaults. Here it keeps its own, and a difference is told once."""
    peer = _peer(script)
    if not (case.families <= {"negative"} and _follows(peer, case)):
        return
    for name in filter(peer.pairing.has_other_default, peer.pairing.names):
        bare = without(case, [name])
        if name not in (slot.name for slot in case.slots if slot.default is not REQUIRED) or not peer.covers(bare):
            continue
        if disagreement(script.aside(), bare, peer):
            continue  # as `same_results` reports
        if violation := disagreement(script, bare, Counterpart(script.subject, peer.pairing.without(name))):
            violation.reason, violation.topic = because("by-other-default", fault=violation.reason, name=name), name
            if {name, f"{name}-default"}.isdisjoint(script.subject.request.differences):
                raise stated_or_blamed(peer, bare, violation, f"{name}-default", is_fault=True)


@law("counterpart", inputs=Inputs.ACCEPTED, variants=_paired, compares=True, extremes=["complex special"])
def same_special_values(script: Script, case: Case) -> None:
    """On nan and inf, the second library is asked too. That it alone differs is a remark."""
    peer, *others = script.subject.counterparts or [_peer(script)]
    if others and not case.is_finite and len(case.edits) == 1 and _follows(peer, case) and others[0].covers(case):
        if disagreement(script.aside(), case, peer):
            return  # as `same_results` reports
        if _follows(others[0], as_compared(others[0], case)):
            _compare(script, case, others[0])


@law("counterpart", variants=_paired, at_most=12, topic="results")
def same_dtypes(script: Script, case: Case) -> None:
    """Both give as many results, of the same dtypes. NumPy and SciPy promote otherwise, so only their kinds count."""
    peer = _peer(script)
    if not (case.families <= {CAST} and peer.covers(case) and _follows(peer, case)):
        return
    expected, got = peer.evaluate(script, case), script.call("got", case)
    try:
        if len(got) != len(expected):
            reason = because("other-count", ours=because("it"), got=len(got), theirs=peer.name, expected=len(expected))
            script.check(
                f"isinstance(got, (list, tuple)) and len(got) == {len(expected)}"
                if len(expected) > 1
                else "not isinstance(got, (list, tuple))",
                "shape",
                reason,
            )
        for ours, theirs in zip(got, expected, strict=False):
            trait = "name" if peer.pairing.library == "torch" else "kind"
            reason = because("other-value", ours=because("it"), got=ours.dtype, theirs=peer.name, expected=theirs.dtype)
            script.check(f"{ours.source}.dtype.{trait} == {getattr(theirs.dtype, trait)!r}", "dtype", reason)
    except Violation as violation:
        kinds_differ = [output.data.dtype.kind for output in got] != [data.dtype.kind for data in expected]
        key = "dtype" if violation.symptom == "dtype" else "results"
        raise stated_or_blamed(peer, case, violation, key, is_fault=kinds_differ and not case.edits) from None


@law("counterpart", variants=_paired_and_watched, at_most=30, topic="gradient", compares=True)
def same_gradients(script: Script, case: Case) -> None:
    """The gradients are the same. Finite differences say who is wrong; at a kink only a nan of ours is a remark."""
    peer, subject = _peer(script), script.subject
    has_gradients = subject.idioms.gradients and peer.pairing.library == "torch" and not subject.facts.has_no_gradient
    is_plain = case.is_finite and not case.is_empty and not case.families & {CAST, "large"}
    if not (has_gradients and case.watched and is_plain and peer.covers(case) and _follows(peer, case)):
        return
    if subject.changes_input(case) or subject.slots(case, subject.conventions.without_gradient):
        return
    script.transcript.dtype = "float64"
    case = case.with_floats("float64")
    expected, outputs = peer.evaluate(script, case), script.call("outputs", case)
    positions = differentiable(script, outputs) if all(np.isfinite(output.data).all() for output in outputs) else []
    if not positions or len(outputs) != len(peer.evaluate(script, case.watching())):
        return
    gradients = backward(script, outputs, case.watched)
    for position, ((name, found), theirs) in enumerate(zip(gradients.items(), expected, strict=True)):
        if found is None:
            continue  # as the law `gradient` reports, where one is due
        wanted = script.assign("expected", f"{script.constant(theirs)}  # from {peer.name}")
        other = Expected(wanted, peer.name, replace(case, is_example=False), lambda _: [theirs])  # noqa: B023
        try:
            agree_in_values(script, [found], because("gradient-of", name=name), other)
        except Violation as violation:
            is_only_ours_nan = np.isnan(found.data).any() and np.isfinite(theirs).all()
            try:
                aside = script.aside(script.scope)
                assert_slopes(aside, differences_of(script, case, outputs, positions), name, found, position)
            except Violation:
                violation.reason = because("with-evidence", fault=violation.reason, evidence=because("slopes-agree"))
                raise violation from None
            except Discard:
                if is_only_ours_nan:
                    raise stated_or_blamed(peer, case, violation, "gradient", is_fault=False) from None
            raise Discard(because("not-smooth")) from None


def _with_a_checked_argument(subject: Subject, case: Case) -> Iterator[Case]:
    """Where its one edit gives a wrong axis, or an odd value to a parameter that "Raises" names."""
    if case.validity is not Validity.VALID and len(case.edits) == 1 and case.families <= case.arguments.keys():
        slot = case.slot(case.edits[0].family)
        if slot.stated.errors or (case.validity is Validity.INVALID and slot in subject.axes(case)):
            yield from _paired(subject, case)


@law("counterpart", inputs=Inputs.ANY, kinds=ALL_KINDS, variants=_with_a_checked_argument, topic="refusal")
def same_refusals(script: Script, case: Case) -> None:
    """It is a remark if the API takes an axis that the counterpart refuses.

    For any parameter, that is a fault if the API's own docstring says under "Raises" that the parameter is checked.
    """
    peer = _peer(script)
    if script.plain.refusal or not (case.edits and peer.covers(case) and _follows(peer, case)):
        return
    is_promised, answer = case.slot(case.edits[0].family).stated.errors, peer.ask(script, case)
    if isinstance(answer, Refusal) and (is_promised or answer.name != "TypeError"):
        try:
            script.assert_refuses(case, because("only-ours-accepts", name=peer.name, error=answer))
        except Violation as violation:
            if not is_promised:
                raise stated_or_blamed(peer, case, violation, "refusals", is_fault=False) from None
            violation.reason = because("with-evidence", fault=violation.reason, evidence=because("docstring-agrees"))
            raise


def _peer(script: Script) -> Counterpart:
    if not script.subject.counterparts:
        raise NotApplicable(script.subject.no_counterpart or because("no-counterpart"))
    return script.subject.counterparts[0]


def _follows(peer: Counterpart, case: Case) -> bool:
    """Whether the example that the case was made from is not one on which the two differ."""
    return (case.origin or case).watching().key not in peer.differing


def _compare(script: Script, case: Case, peer: Counterpart) -> None:
    if violation := disagreement(script, case, peer):
        raise blame(script, case, peer, violation)
