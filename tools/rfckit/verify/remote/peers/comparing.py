"""The one comparison of an API with a peer."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.remote.agreement import Expected, agree
from rfckit.verify.remote.cases import Callee, Case, Validity
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, Refusal, Refused, Violation
from rfckit.workers.remote.numerics.closeness import other_algorithm


class Peer:
    """Something else that can answer a case. Making one for an API that lacks it raises `NotApplicable`."""

    name: Reason | str
    tested_name: Reason | str = because("it")
    tested: Callee | None = None  # what is held to it; by default the API under test
    has_same_dtypes = True

    def __init__(self, subject: Subject) -> None:
        self.subject = subject

    def evaluate(self, script: Script, case: Case) -> Sequence[np.ndarray]:
        """Its results, with no line in the script. Raises `Discard` if it refuses the case."""
        return [output.data for output in self.answer(script.aside(), case)]

    def answer(self, script: Script, case: Case) -> list[Output]:
        """Assigns its results to `expected`. A subclass overrides this or `evaluate`."""
        return script.expect(self.evaluate(script, case))

    def matching(
        self, script: Script, case: Case, got: list[Output], expected: list[Output]
    ) -> tuple[list[Output], list[Output]]:
        """The results of each side that the other has a match for."""
        return got, expected

    def is_owed(self, case: Case, refusal: Refusal) -> bool:
        """Whether the API must accept this case, which the peer has."""
        return case.validity is Validity.VALID and (refusal.is_accident or self.subject.is_promised(case))

    def blame(self, script: Script, case: Case, violation: Violation) -> Exception:
        """What a disagreement comes to: the violation, a remark, or a `Discard`."""
        return violation


def compare(script: Script, case: Case, peer: Peer) -> list[Output]:
    """Returns the API's results."""
    if script.plain.result == "random":
        raise Discard(because("random"))
    expected = peer.answer(script, case)
    try:
        try:
            got = script.call("got", case, peer.tested)
        except Refused as refused:
            raise _judge_refusal(script, case, peer, refused) from None
        compared, expected = peer.matching(script, case, got, expected)
        other = Expected(expected, peer.name, case, partial(peer.evaluate, script))
        agree(script, compared, peer.tested_name, other, other_algorithm, dtypes=peer.has_same_dtypes)
    except Violation as violation:
        raise violation if violation.is_remark else peer.blame(script, case, violation) from None
    return got


def disagreement(script: Script, case: Case, peer: Peer) -> Violation | None:
    try:
        compare(script, case, peer)
    except Violation as violation:
        return violation
    return None


def _judge_refusal(script: Script, case: Case, peer: Peer, refused: Refused) -> Exception:
    violation = refused.violation(peer.tested_name, peer.name)
    half = next((array.dtype for array in case.arrays.values() if array.dtype.endswith("float16")), None)
    if half and says(refused.refusal.text, script.idioms.missing_kernel):
        return violation.as_remark(because("no-kernel", dtype=half, place=script.subject.framework.place))
    return violation if peer.is_owed(case, refused.refusal) else refused
