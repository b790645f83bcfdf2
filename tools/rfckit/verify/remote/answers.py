"""For the gate: the branch's run saves what it answers to each case, and the base's run then makes the same calls."""

from __future__ import annotations

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rfckit.reasons import because
from rfckit.verify.model import Difference
from rfckit.verify.registry import CHECKS
from rfckit.verify.remote.agreement import Expected, agree, are_same
from rfckit.verify.remote.cases import CAST, EXTREME, Case, Validity
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.inputs.shapes import resized_axis
from rfckit.verify.remote.inputs.shrinking import smaller
from rfckit.verify.remote.peers.blame import ORDINARY
from rfckit.verify.remote.peers.confirming import as_compared
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Refusal, Refused, Violation
from rfckit.workers.remote.numerics.closeness import other_algorithm

_RESCALED = {"tiny", "large"}  # tried in float64, since in float32 they mostly show rounding
_PLAIN = {*ORDINARY, *_RESCALED, CAST, "named value"}
_REPEATS = 4  # a few random bits can repeat by chance


class Answer(NamedTuple):
    case: Case
    outputs: Sequence[Output] = ()  # none if they are random
    refusal: Refusal | None = None
    may_follow: bool = False  # the result agrees with the counterpart's, or both may be right
    shrunk: Sequence[Answer] = ()  # smaller cases that are refused alike, the smallest first


def differences(examiner: Examiner, cases: Sequence[Case]) -> tuple[Difference, ...]:
    """In the base's run, each new refusal and changed result. The simplest comes first."""
    request = examiner.subject.request
    if (file := request.answers) and not request.is_base:
        Path(file).write_bytes(pickle.dumps(list(_answers(examiner, cases)), 4))
    elif file and Path(file).exists():
        return tuple(filter(None, (_compared(examiner, new) for new in pickle.loads(Path(file).read_bytes()))))
    return ()


def _answers(examiner: Examiner, cases: Sequence[Case]) -> Iterator[Answer]:
    # A new axis may happen to be as long as the last one, which would hide a wrong broadcast.
    square = (case for case in cases if case.families == {"rank"} and case.shape[:1] == case.shape[1:])
    cases = [*cases, *filter(None, (resized_axis(case, 0, case.shape[0] + 1) for case in square))]
    errors = set[str]()
    for case in sorted(cases, key=lambda case: (len(case.edits), sum(one.data.size for one in case.arrays.values()))):
        is_of_integers = [edit.label for edit in case.edits] == ["int64"]
        if (case.validity is Validity.INVALID and not is_of_integers) or case.families & (EXTREME - _RESCALED):
            continue
        answer = _asked(examiner, case.with_floats("float64") if case.families & _RESCALED else case)
        if not answer.refusal:
            answer = answer._replace(may_follow=_beside_counterpart(examiner, answer.case) in ("held", "discarded"))
        elif case.validity is Validity.VALID and answer.refusal.without_numbers not in errors:
            errors.add(answer.refusal.without_numbers)
            answer = answer._replace(shrunk=_shrunk(examiner, answer.case, answer.refusal.without_numbers))
        yield answer


def _asked(examiner: Examiner, case: Case) -> Answer:
    case = replace(case, edits=tuple(edit._replace(apply=replace) for edit in case.edits))  # theirs do not pickle
    found = examiner.inspect("answer", case, partial(_answer, case=case))
    return found if isinstance(found, Answer) else Answer(case)


def _shrunk(examiner: Examiner, case: Case, error: str) -> list[Answer]:
    answers = (_asked(examiner, candidate) for candidate in smaller(examiner.subject, case))
    found = next((answer for answer in answers if answer.refusal and answer.refusal.without_numbers == error), None)
    return [*_shrunk(examiner, found.case, error), found] if found else []


def _answer(script: Script, case: Case) -> Answer:
    try:
        first = script.call("got", case)
        again = (script.call("got", case) for _ in range(_REPEATS if case.edits[1:] else 1))
        is_steady = not script.plain.obstacle and all(are_same(first, other) for other in again)
    except Refused as refused:
        return Answer(case, refusal=refused.refusal)
    return Answer(case, [output._replace(value=None) for output in first] if is_steady else ())


def _beside_counterpart(examiner: Examiner, case: Case) -> str:
    """The status of the comparison of their results."""
    peers = examiner.subject.counterparts
    return examiner.judge(CHECKS["counterpart.same_results"], as_compared(peers[0], case)).status if peers else ""


def _compared(examiner: Examiner, new: Answer) -> Difference | None:
    """A smaller case may have left the domain, so it only stands in for one that is a fault itself."""
    has_strayed = not new.may_follow and _beside_counterpart(examiner, new.case) == "held"
    found = examiner.inspect("difference", new.case, partial(_difference, new=new, has_strayed=has_strayed))
    if not isinstance(found, Difference):
        return None
    others = (_compared(examiner, other) for other in new.shrunk if found.is_fault)
    return next((other for other in others if other and other.is_fault), found)


def _difference(script: Script, new: Answer, *, has_strayed: bool) -> Difference | None:
    """`has_strayed` says that only the base agrees with the counterpart."""
    subject, case = script.subject, new.case
    if (old := _answer(script, case)).refusal:
        return None
    is_plain = case.families <= {*case.arguments, *_PLAIN} and not case.is_empty
    is_plain &= "rank" not in case.families or not any(slot.stated.fixes_rank for slot in case.slots)
    is_sensible = all(output.data.size and np.isfinite(output.data).all() for output in old.outputs)
    is_fault = is_plain and is_sensible and case.validity is Validity.VALID
    if new.refusal:
        reason = because("now-raises", error=new.refusal)
        is_fault &= not new.refusal.is_deliberate or case.families <= _beyond_doubt(
            subject, case, new.refusal, has_strayed
        )
    elif is_plain and old.outputs and new.outputs and case.validity is not Validity.DOUBTFUL:
        outputs = script.assign("expected", f"[{', '.join(script.constant(output.data) for output in new.outputs)}]")
        try:
            expected = Expected(outputs, because("the-change"), case)
            agree(script, script.outputs("got"), because("the-base"), expected, other_algorithm, dtypes=False)
            return None
        except Violation as violation:
            reason, is_fault = violation.reason, is_fault and has_strayed
    else:
        return None
    if has_strayed and is_fault:
        reason = because("both", first=reason, second=because("base-agrees", name=subject.counterparts[0].name))
    return Difference(bool(new.refusal), is_fault, because("on-case", case=case.describe(subject.callee), fault=reason))


def _beyond_doubt(subject: Subject, case: Case, refusal: Refusal, has_strayed: bool) -> set[str]:
    """The families of edits that no new check may refuse. Values, lengths and numbers may have unstated bounds."""
    choices = {name for name, value in case.arguments.items() if isinstance(value, bool | str)}
    tensors = ORDINARY if has_strayed else ["rank"] * refusal.is_about_shape
    return {*choices, *tensors, *(slot.name for slot in subject.axes(case))}
