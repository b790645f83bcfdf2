"""Answers a case with another library's API, by the same kinds and scripts as ours, in that library's interpreter."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from rfckit.verify.model import Request, Survey
from rfckit.verify.remote.cases import Array, Callee, Case
from rfckit.verify.remote.conventions import Conventions
from rfckit.verify.remote.gradients import backward
from rfckit.verify.remote.recording.survey import kind_of
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Discard, Refusal, Refused
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import resolve

_subjects: dict[str, Subject] = {}


@dataclass(frozen=True)
class ForeignCall:
    """Its answer is the results, or the gradients if the case watches tensors; None if there is no such API."""

    api: str
    conventions: Conventions  # of its library
    case: Case
    weights: Mapping[str, np.ndarray] = field(default_factory=dict)  # of our Layer
    transposes: bool = False
    rate: str = ""  # from which our scheduler starts
    steps: int = 0  # for which it has run

    def answer(self, framework: Framework) -> list[np.ndarray] | Refusal | None:
        if resolve(self.api) is None:
            return None
        script = Script(self._subject(framework), lambda transcript: None)
        members = self.conventions.members.get(self.case.member, [self.case.member])
        for member in members:
            try:
                return self._results(script.aside(), replace(self.case, member=member))
            except Refused as refused:
                refusal = refused.refusal
            except Discard as discard:
                return Refusal.of(ValueError(discard.reason.details.get("error", discard.reason.code)))
        return refusal

    def _subject(self, framework: Framework) -> Subject:
        if self.api not in _subjects:
            request = Request(self.api, (), self.conventions)
            request = replace(request, survey=Survey(True, kind_of(resolve(self.api), request)))
            is_its_own = framework.name == self.api.partition(".")[0]
            _subjects[self.api] = Subject(request, framework if is_its_own else Framework("", "cpu"))
        subject = _subjects[self.api]
        subject.steps, subject.driver = self.steps, subject.driver._replace(rate=self.rate or subject.driver.rate)
        return subject

    def _results(self, script: Script, case: Case) -> list[np.ndarray]:
        slots = tuple(slot for slot in case.slots if slot.keyword not in script.subject.driver.given)
        script.bind(case := replace(case, slots=slots))
        call = script.expression(case, Callee(self.api))  # a method too, which takes its tensor first
        if script.has_weights():
            self._load_weights(script)
        outputs = script.assign("got", call)
        if not case.watched:
            return [output.data for output in outputs]
        gradients = backward(script, outputs, case.watched)
        return [found.data if found else np.zeros_like(case.arrays[name].data) for name, found in gradients.items()]

    def _load_weights(self, script: Script) -> None:
        framework = script.subject.framework
        theirs = {name: framework.array(value) for name, value in script.scope["layer"].state_dict().items()}
        tensors = (
            f"{name!r}: {script.tensor(Array(data, data.dtype.name))}"
            for name, data in matched_weights(self.weights, theirs, transposes=self.transposes).items()
        )
        script.run(script.idioms.load_state.format(layer="layer", state=f"{{{', '.join(tensors)}}}"))


def matched_weights(
    ours: Mapping[str, np.ndarray], theirs: Mapping[str, np.ndarray], *, transposes: bool
) -> dict[str, np.ndarray]:
    """Their state with our values. Names that share a word belong together, and then the order decides."""
    free, matched = dict(ours), dict(theirs)
    for share_a_word in (True, False):
        for name, data in theirs.items():
            fitting = [key for key, value in free.items() if value.size == data.size and data.dtype.kind == "f"]
            best = max(fitting, key=lambda key: _likeness(key, name), default=None)
            if matched[name] is data and best is not None and (_likeness(best, name) > 0) == share_a_word:
                value = free.pop(best)
                value = value.T if transposes and value.ndim == 2 else value
                matched[name] = np.array(value.reshape(data.shape), data.dtype)
    return matched


def _likeness(ours: str, theirs: str) -> float:
    first, second = ({word[:3] for word in re.findall(r"[a-z]+\d*|\d+", name)} for name in (ours, theirs))
    return len(first & second) / len(first | second)
