"""The peer in another library that an API follows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rfckit.reasons import because
from rfckit.verify.pairings import Pairing
from rfckit.verify.remote.cases import Case, Validity
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.kinds.called import state_of
from rfckit.verify.remote.kinds.stepped import epochs
from rfckit.verify.remote.literals import literal
from rfckit.verify.remote.peers.channel import ask
from rfckit.verify.remote.peers.comparing import Peer
from rfckit.verify.remote.peers.foreign import ForeignCall
from rfckit.verify.remote.peers.translation import translated, unpaired
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, NotApplicable, Refusal


class Counterpart(Peer):
    has_same_dtypes = False
    gets_weights = True  # of our Layer

    def __init__(self, subject: Subject, pairing: Pairing) -> None:
        super().__init__(subject)
        self.pairing, self.name = pairing, pairing.counterpart
        self.agreeing: set[str] = set()  # the keys of the examples for which the two give the same
        self.differing: set[str] = set()  # and of those for which they do not

    @property
    def is_binding(self) -> bool:
        """Whether a reference implementation must follow it, since its RFC names it."""
        code = self.subject.request.code
        is_named = self.pairing.origin != "namesake" and self.name == self.subject.request.pairings[0].counterpart
        return is_named and self.subject.is_reference and code is not None and not code.is_sketch

    @property
    def left_out(self) -> list[str]:
        """Our parameters that have no partner, of which nobody has said so."""
        request, driver = self.subject.request, self.subject.driver
        known = (*request.conventions.ignored_parameters, *driver.dropped, *driver.given, driver.rate_parameter)
        known += (*self.pairing.names, *request.differences, *request.without_partner)
        return [param.name for param in self.pairing.ours if param.kind != "**" and not matches(param.name, known)]

    def covers(self, case: Case) -> bool:
        is_half = any(array.dtype.endswith("float16") for array in case.arrays.values())
        return case.is_dense and not is_half and not unpaired(self.subject, self.pairing, case)

    def ask(self, script: Script, case: Case, their_case: Case | None = None) -> list[np.ndarray] | Refusal:
        subject, weights, rate, steps = self.subject, {}, "", 0
        if subject.kind.name == "layer" and self.gets_weights:
            weights = state_of(script, case)
        elif subject.kind.name == "scheduler":
            rates = subject.slots(case, (subject.driver.rate_parameter,))
            rate, steps = literal(case.value(rates[0])) if rates else "", epochs(script, case)[-1] + 1
        conventions = subject.request.foreign_conventions[self.pairing.library]
        their_case = their_case or translated(subject, self.pairing, case)
        call = ForeignCall(
            self.pairing.counterpart, conventions, their_case, weights, self.pairing.transposes, rate, steps
        )
        if (answer := ask(script, self.pairing.library, call)) is None:
            raise NotApplicable(because("no-such-counterpart", name=self.name))
        return answer

    def evaluate(self, script: Script, case: Case) -> Sequence[np.ndarray]:
        if isinstance(answer := self.ask(script, case), Refusal):
            raise Discard(because("raises", what=self.name, error=answer))
        return answer

    def answer(self, script: Script, case: Case) -> list[Output]:
        return script.expect(self.evaluate(script, case), f"  # from {self.name}")

    def matching(
        self, script: Script, case: Case, got: list[Output], expected: list[Output]
    ) -> tuple[list[Output], list[Output]]:
        """One side may also return indices or statistics. That is told apart, and the rest is compared."""
        count = min(len(got), len(expected))
        if count and len(got) != len(expected) and not isinstance(script.scope["got"], list):
            return got[:count], expected[:count]
        return got, expected

    def is_owed(self, case: Case, refusal: Refusal) -> bool:
        return case.validity is Validity.VALID
