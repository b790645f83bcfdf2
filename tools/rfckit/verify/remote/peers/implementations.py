"""The peers that run in the script itself: the RFC's own code, and the same API on the CPU."""

from __future__ import annotations

import contextlib

from rfckit.reasons import because
from rfckit.verify.remote.cases import Callee, Case, Validity
from rfckit.verify.remote.inputs.binding import signature
from rfckit.verify.remote.peers.comparing import Peer, disagreement
from rfckit.verify.remote.peers.oracle import Oracle
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, NotApplicable, Refusal, Refused, Violation
from rfckit.workers.remote.mount import resolve


class Reference(Peer):
    """What is held to it is the shipped API, whichever of the two the other laws test."""

    name, tested_name = because("the-rfc-code"), because("the-shipped-api")

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        if not subject.request.code or subject.api not in subject.references:
            raise NotApplicable(because("no-reference"))
        if not subject.request.survey.is_shipped:
            raise NotApplicable(because("not-shipped", api=subject.api))
        self.callee, self.tested = Callee(subject.references[subject.api]), subject.shipped(subject.api)
        self.is_sketch = subject.request.code.is_sketch

    def answer(self, script: Script, case: Case) -> list[Output]:
        script.load_reference()
        try:
            return script.call("expected", case, self.callee)
        except Refused as refused:
            raise Discard(because("raises", what=self.name, error=refused.refusal)) from None

    def is_owed(self, case: Case, refusal: Refusal) -> bool:
        is_ordinary = self.subject.kind.is_stepped and case.validity is Validity.VALID
        return is_ordinary or super().is_owed(case, refusal) or bool(self._additions(case))

    def blame(self, script: Script, case: Case, violation: Violation) -> Exception:
        if violation.symptom == "raises" and (names := self._additions(case)):
            return violation.as_remark(because("parameter-not-shipped", name=names[0]))
        if self.is_sketch:
            return violation.as_remark(because("differs-from-sketch", fault=violation.reason))
        if self._contradicts_oracle(script, case):
            return violation.as_remark(because("reference-is-wrong", fault=violation.reason))
        return violation

    def _additions(self, case: Case) -> list[str]:
        """The arguments that the shipped API has no parameter for."""
        known = signature(resolve(self.subject.api)).parameters
        given = (
            slot for slot in case.slots if slot.name in case.arguments and slot.of_constructor == bool(case.member)
        )
        return [slot.keyword for slot in given if slot.keyword not in ("", *known)]

    def _contradicts_oracle(self, script: Script, case: Case) -> bool:
        with contextlib.suppress(NotApplicable, Discard, Refused):
            oracle, aside = Oracle(self.subject, case.member), script.aside()
            oracle.tested = self.callee
            aside.load_reference()
            return oracle.covers(case) and disagreement(aside, case, oracle) is not None
        return False


class Cpu(Peer):
    name = "cpu"

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.tested_name = subject.framework.place

    def answer(self, script: Script, case: Case) -> list[Output]:
        script.run(script.idioms.using("cpu"))
        try:
            expected = script.call("expected", case)
            if script.has_weights():
                script.run("saved = layer.state_dict()")
        finally:
            script.run(script.idioms.using(self.subject.framework.place))
        return expected

    def is_owed(self, case: Case, refusal: Refusal) -> bool:
        return True
