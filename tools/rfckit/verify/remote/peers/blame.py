"""Decides what a disagreement with a counterpart comes to: a fault, a remark, or nothing."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.remote.cases import CAST, REQUIRED, Case
from rfckit.verify.remote.inputs.binding import signature
from rfckit.verify.remote.peers.counterpart import Counterpart
from rfckit.verify.remote.peers.evidence import are_close, is_only_at_the_limit, opinion_of, own_evidence
from rfckit.verify.remote.peers.translation import without
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Discard, Refused, Violation
from rfckit.workers.remote.mount import resolve
from rfckit.workers.remote.numerics.closeness import largest

# The families of edits that leave an input ordinary, beside those of parameters.
ORDINARY = {"negative", "small", "tied", "zero", "rank", "size one", "longer", "mask", "broadcast"}


def blame(script: Script, case: Case, peer: Counterpart, violation: Violation) -> Exception:
    """For a violation of `compare`, whose results are still in the script."""
    if violation.is_remark:
        return violation
    if violation.symptom == "raises":
        is_slip = bool(script.plain.refusal and script.plain.refusal.is_accident)
        is_due = is_slip or script.subject.is_promised(case)
        violation.topic = "" if is_slip else "refuses more"
        return stated_or_blamed(peer, case, violation, "refusals", is_fault=is_due and _is_ordinary(script, case))
    ours, theirs = ([output.data for output in script.outputs(name)] for name in ("got", "expected"))
    if doubt := _doubt(script, case, peer, ours, theirs):
        return Discard(doubt)
    second = next((other for other in script.subject.counterparts if other is not peer), None)
    opinion = opinion_of(second, script, case)
    is_design = not case.edits or peer is not script.subject.counterparts[0] or _is_of_form(case, ours, theirs)
    is_design = is_design or _is_undefined(case, theirs) or is_only_at_the_limit(script, case, peer)
    if second and are_close(ours, opinion, case):
        violation.topic = f"like {second.name}"
        violation.reason = because(
            "with-evidence", fault=violation.reason, evidence=because("sides-with-it", name=second.name)
        )
    elif not is_design and not _is_stated(peer, case, "values"):
        sides = second and are_close(opinion, theirs, case) and len(opinion) >= min(len(ours), len(theirs))
        if (
            evidence := because("sides-with-counterpart", name=second.name)
            if second and sides
            else own_evidence(script, case, ours, theirs)
        ):
            violation.reason = because("with-evidence", fault=violation.reason, evidence=evidence)
            if _is_inherited(script, case, ours):
                return violation.as_remark(
                    because("with-evidence", fault=violation.reason, evidence=because("inherited"))
                )
            return _with_advice(peer, case, violation, "values")
    is_outside = bool(case.edits) and _is_undefined(case, theirs) and not np.isfinite(theirs[0]).any()
    return stated_or_blamed(peer, case, violation, "values", is_fault=_is_ordinary(script, case) and not is_outside)


def stated_or_blamed(peer: Counterpart, case: Case, violation: Violation, topic: str, *, is_fault: bool) -> Exception:
    """For a disagreement without evidence. `is_fault` says whether it is one where the counterpart is binding."""
    if _is_stated(peer, case, topic):
        return Discard(because("difference-is-stated"))
    return _with_advice(peer, case, violation, topic) if is_fault and peer.is_binding else violation.as_remark()


def _with_advice(peer: Counterpart, case: Case, violation: Violation, topic: str) -> Violation:
    if peer.subject.is_reference:
        violation.reason = because("mend-or-state", fault=violation.reason, key=_keys(case, topic)[0])
    return violation


def _is_undefined(case: Case, theirs: Sequence[np.ndarray]) -> bool:
    """Where the counterpart makes a nan of numbers, another answer is no wrong one.

    A complex number with one infinite part is an infinity, whatever its other part is.
    """
    has_nan = any((np.isnan(array.data) & ~np.isinf(array.data)).any() for array in case.arrays.values())
    return not has_nan and any(np.isnan(data).any() for data in theirs)


def _is_inherited(script: Script, case: Case, ours: Sequence[np.ndarray]) -> bool:
    """Whether a reference only does what the shipped API, which it extends, does today without the new parameters."""
    subject = script.subject
    with contextlib.suppress(Refused):
        shipped = subject.is_reference and subject.shipped(subject.api)
        known = signature(resolve(subject.api)).parameters if shipped else {}
        case = without(case, [slot.name for slot in case.slots if slot.keyword not in ("", *known) and not case.member])
        return bool(shipped) and are_close(ours, script.evaluate(case, shipped or None), case)
    return False


def _is_stated(peer: Counterpart, case: Case, topic: str) -> bool:
    return not peer.subject.request.differences.keys().isdisjoint(_keys(case, topic))


def _keys(case: Case, topic: str) -> list[str]:
    """The keys of `differences` that would excuse it, the narrowest first."""
    changed = [slot.name for slot in case.slots if slot.default is not REQUIRED and case.value(slot) != slot.default]
    of_parameters = {slot.name for slot in case.slots if slot.default is not REQUIRED}
    is_added = case.origin is not None and case.origin.is_finite  # a nan that the example has is nothing special
    floats = [array.data for array in case.arrays.values() if array.is_float and is_added]
    special = [
        key for key, test in (("nan", np.isnan), ("infinite", np.isinf)) if any(test(data).any() for data in floats)
    ]
    families = sorted(
        family.replace(CAST, "dtype").replace(" ", "-") for family in case.families - {"special"} - of_parameters
    )
    by_input = [*special, *families, *sorted(changed, key=lambda name: name not in case.families)]
    return [*by_input, topic] if topic in ("values", "refusals") else [topic, *by_input]


def _is_ordinary(script: Script, case: Case) -> bool:
    """A nan is ordinary where the example has one."""
    families = case.families - case.arguments.keys() - ORDINARY - {"long integers"}
    return not families or (families == {"nan"} and case.origin is not None and not case.origin.is_finite)


def _is_of_form(case: Case, ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray]) -> bool:
    """Whether the two only give their result in other dtypes or, for a later result, in other shapes."""
    pairs = enumerate(zip(ours, theirs, strict=False))
    differing = [(index, one, other) for index, (one, other) in pairs if not are_close([one], [other], case)]
    is_cast = CAST in case.families or case.names_a_dtype or not (case.first and case.first.is_float)
    return any(
        one.dtype.kind != other.dtype.kind
        or (is_cast and one.dtype != other.dtype)
        or (index > 0 and are_close([one.ravel()], [other.ravel()], case))
        for index, one, other in differing[:1]
    )


def _doubt(
    script: Script, case: Case, peer: Counterpart, ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray]
) -> Reason | None:
    """Why both may be right, or the counterpart wrong by its own account."""
    pairs = list(zip(ours, theirs, strict=False))
    if not pairs or any(one.shape != other.shape for one, other in pairs):
        return None
    differing = [one for one, other in pairs if not are_close([one], [other], case)]
    data = case.first.data if case.first else np.zeros(0)
    is_index = all(one.dtype.kind in "iu" for one in differing) and (data.dtype.kind == "f" or len(pairs) > 1)
    is_factor = (
        len(pairs) > 1 and data.ndim > 1 and all(one.dtype.kind in "fc" and np.isfinite(one).all() for one in differing)
    )
    has_ties = np.unique(data).size < data.size
    if (is_index or (is_factor and case.is_finite)) and has_ties:
        return because("not-unique")
    are_eigenvalues = data.ndim > 1 and all(one.dtype.kind == "c" and one.ndim < data.ndim for one, _ in pairs)
    if are_eigenvalues and all(_is_reordering(one, other) for one, other in pairs):
        return because("not-unique")
    if theirs[0].dtype.kind in "iu" and data.dtype.kind in "iu":
        in_floats = case.with_arrays(
            {name: case.arrays[name].cast("float64") for name in script.subject.operands(case)}
        )
        if any(largest(exact) > np.iinfo(theirs[0].dtype).max for exact in opinion_of(peer, script, in_floats)[:1]):
            return because("integer-overflow")
    wide = opinion_of(peer, script, case.with_more_digits())
    wide = [data.astype(narrow.dtype) for data, narrow in zip(wide, theirs, strict=False)]  # a true overflow stays one
    is_inexact = theirs[0].dtype.kind in "fc"
    return (
        because("peer-lacks-digits", name=peer.name)
        if wide and is_inexact and not are_close(theirs, wide, case)
        else None
    )


def _is_reordering(one: np.ndarray, other: np.ndarray) -> bool:
    """Along the last axis."""
    distances = np.abs(np.atleast_1d(one)[..., None] - np.atleast_1d(other)[..., None, :])
    return bool(one.size) and bool(max(distances.min(-1).max(), distances.min(-2).max()) <= 1e-4 * largest(other))
