"""A sparse API agrees with its dense namesake, in each layout."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from rfckit.reasons import because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.cases import CAST, Array, Case
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.laws.behaviour.accidents import without_accident
from rfckit.verify.remote.peers.comparing import Peer, compare
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, NotApplicable, Refusal, Refused, Violation
from rfckit.workers.remote.numerics.closeness import SINGLE, other_algorithm, tolerance_for
from rfckit.workers.remote.numerics.slopes import weights_for


class Dense(Peer):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        owner, _, last = subject.api.rpartition(".")
        if not (callee := subject.shipped(f"{subject.conventions.dense_modules.get(owner)}.{last}")):
            raise NotApplicable(because("no-dense-namesake"))
        self.callee, self.name = callee, callee.text

    def answer(self, script: Script, case: Case) -> list[Output]:
        """A default such as a data format may be another for dense tensors, so it is passed."""
        for slot in case.slots:
            case = case.with_argument(slot.name, case.value(slot)) if isinstance(slot.default, str) else case
        dense = {name: replace(array, layout="dense") for name, array in case.arrays.items()}
        return script.call("expected", case.with_arrays(dense), self.callee)

    def is_owed(self, case: Case, refusal: Refusal) -> bool:
        return False  # a sparse API may take fewer ranks, layouts and dtypes

    def blame(self, script: Script, case: Case, violation: Violation) -> Exception:
        """A sparse result may need an axis of length one: COO cannot be 0-D, nor CSR 1-D."""
        shapes = {output.data.squeeze().shape for name in ("got", "expected") for output in script.outputs(name)}
        is_short = violation.symptom == "shape" and script.outputs("expected")[0].data.ndim < 2
        return violation.as_remark() if is_short and len(shapes) == 1 else violation


def _layouts(subject: Subject, case: Case) -> Iterator[Case]:
    """With the sparse tensors in each layout; also with all that may be sparse, and with every element stored."""
    sparse = {name: array for name, array in case.arrays.items() if array.layout != "dense"}
    either = {name: array for name, array in case.arrays.items() if "Sparse" in case.slot(array.parameter).stated.types}
    full = {name: array.holding(np.where(array.data == 0, 2, array.data)) for name, array in sparse.items()}
    for arrays in (sparse, sparse | either, full) if sparse and case.is_finite and not case.is_empty else ():
        for layout in ("coo", "csr"):
            yield case.with_arrays({name: replace(array, layout=layout) for name, array in arrays.items()})


_law = partial(
    law, "behaviour", kinds=["function"], variants=_layouts, otherwise=because("other-kind", kind="function")
)


@_law(inputs=Inputs.VALID, topic="kernel", shrinks=False, variants=None)
def layouts_have_kernels(script: Script, case: Case) -> None:
    """It is a remark if layouts that the docstring names have no kernel for an example."""
    subject, lacking = script.subject, {}
    for other in _layouts(subject, case) if case.is_example else ():
        layouts = [array.layout for array in other.arrays.values()]
        try:
            with without_accident(script, " × ".join(layouts)):
                script.aside().call("got", other)
        except Discard:  # a vector has no CSR form
            continue
        except Refused as refused:
            is_named = all(says(subject.docstring, layout) for layout in set(layouts) - {"dense"})
            if is_named and says(refused.refusal.text, script.idioms.missing_kernel):
                lacking[" × ".join(layouts)] = refused
    if lacking and case.first:
        details = {"layouts": ", ".join(lacking), "dtype": case.first.dtype, "place": subject.framework.place}
        raise next(iter(lacking.values())).violation("").as_remark(because("no-sparse-kernel", **details))


@_law(at_most=80)
def as_the_dense_namesake(script: Script, case: Case) -> None:
    """The results are the same. A function that does not keep a zero is judged where every element is stored."""
    if _has_dense_meaning(script, case, peer := Dense(script.subject)):
        compare(script, case, peer)


@_law(at_most=30, topic="gradient")
def gradients_as_the_dense_namesake(script: Script, case: Case) -> None:
    """So are the gradients of the stored elements."""
    names, peer = script.subject.float_operands(case), Dense(script.subject)
    if not names or case.families & {CAST, "large"} or not _has_dense_meaning(script, case, peer):
        return
    (result, *_), gradients = peer.answer(script.aside(), case), []
    if not (result.dtype.startswith("float") and np.isfinite(result.data).all()):
        return
    weights = script.tensor(Array(weights_for(result.data), result.dtype))
    dense = case.with_arrays({name: replace(array, layout="dense") for name, array in case.arrays.items()})
    for variable, given, callee in (("expected", dense, peer.callee), ("got", case, script.subject.callee)):
        script.bind(given)
        script.run("\n".join(script.subject.conventions.drivers["sparse"].uses["watch"].format(x) for x in names))
        (output,) = script.assign("outputs", given.source(callee))
        is_dense = script.subject.framework.layout(output.value) == "dense"
        script.run(f"(outputs{'' if is_dense else '.to_dense()'} * {weights}).sum().backward()")
        gradients.append(script.assign(variable, f"[{', '.join(f'{name}.grad' for name in names)}]"))
    if len(gradients[0]) < len(names):
        return
    for name in names:
        reason = because("no-sparse-gradient", name=name, layout=case.arrays[name].layout, other=peer.name)
        script.check(f"{name}.grad is not None", "missing", reason)
    for name, theirs, ours in zip(names, *gradients, strict=False):
        array, what = case.arrays[name], because("gradient-of", name=name)
        script.assert_shape(ours, array.data.shape, what, name)
        stored = script.constant((array.data != 0) | (array.layout == "dense"))
        ours, theirs = script.assign(
            "pair", f"[np.where({stored}, part, 0) for part in ({ours.source}, {theirs.source})]"
        )
        if np.isfinite(theirs.data).all():
            tolerance = tolerance_for(theirs.data, SINGLE, other_algorithm(SINGLE))
            script.assert_close(ours, theirs, tolerance, what, peer.name)


def _has_dense_meaning(script: Script, case: Case, peer: Dense) -> bool:
    """An element that is not stored may stand for something other than 0, as it does in a softmax or a quotient."""
    if script.subject.slots(case, (script.subject.conventions.drivers["sparse"].uses["weight"],)):
        return False
    zeros = case.with_data({name: np.zeros_like(array.data) for name, array in case.arrays.items()})
    is_full = all(array.layout == "dense" or array.data.all() for array in case.arrays.values())
    return is_full or not any(result.any() for result in peer.evaluate(script, zeros))
