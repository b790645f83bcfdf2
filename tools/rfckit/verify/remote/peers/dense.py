"""The peer of a sparse API: the function of the same name for dense tensors."""

from __future__ import annotations

from dataclasses import replace

from rfckit.reasons import because
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.peers.comparing import Peer
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import NotApplicable, Refusal, Violation


def lacks_sparse_kernel(subject: Subject, case: Case, refusal: Refusal | None) -> bool:
    return not case.is_dense and refusal is not None and says(refusal.text, subject.idioms.missing_kernel)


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
