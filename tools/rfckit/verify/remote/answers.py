"""For the gate: the branch's run saves what it answers to each case, and the base's run then makes the same calls."""

from __future__ import annotations

import pickle
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.model import Difference
from rfckit.verify.registry import CHECKS
from rfckit.verify.remote.agreement import Expected, agree_in_values, are_same
from rfckit.verify.remote.cases import CAST, EXTREME, Case, Validity
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.inputs.shapes import resized_axis
from rfckit.verify.remote.inputs.shrinking import smaller
from rfckit.verify.remote.kinds.called import TRAIN_FIRST
from rfckit.verify.remote.peers.blame import ORDINARY
from rfckit.verify.remote.peers.confirming import as_compared
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Refusal, Refused, Violation
from rfckit.workers.remote.numerics.closeness import SINGLE, is_close

_RESCALED = {"tiny", "large"}  # tried in float64, since in float32 they mostly show rounding
_PLAIN = {*ORDINARY, *_RESCALED, CAST, "named value"}
_REPEATS = 4  # a few random bits can repeat by chance


class Answer(NamedTuple):
    case: Case
    outputs: Sequence[Output] | None = None  # None if they are random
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
    if examiner.subject.kind.name == "layer":
        cases += [replace(case, setup=(*case.setup, TRAIN_FIRST)) for case in cases if not case.edits]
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
        first = _effects(script, case)
        seeds = range(1, 1 + (_REPEATS if case.edits[1:] or script.plain.obstacle else 1))
        is_steady = script.plain.result != "random" or script.has_weights()  # a Layer's state may only look like chance
        is_steady = is_steady and all(are_same(first, _effects(script, case, seed)) for seed in seeds)
    except Refused as refused:
        return Answer(case, refusal=refused.refusal)
    return Answer(case, [output._replace(value=None) for output in first] if is_steady else None)


def _effects(script: Script, case: Case, seed: int = 0) -> list[Output]:
    """All the numbers of the result, and the tensors that an in-place call has written to."""
    script.bind(case)
    call = script.expression(case)
    script.subject.framework.seed(seed)  # only now, since building a Layer sets it
    script.assign("got", call)
    inputs = (now for name in case.arrays if script.subject.changes_input(case) for now in script.outputs(name))
    written = (now for now in inputs if not is_close(now.data, case.arrays[now.name].data, SINGLE, 0))
    return [*script.outputs("got", depth=2), *written]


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
    others = (_compared(examiner, other) for other in new.shrunk if found.severity == "error")
    return next((other for other in others if other and other.severity == "error"), found)


def _difference(script: Script, new: Answer, *, has_strayed: bool) -> Difference | None:
    """`has_strayed` says that only the base agrees with the counterpart."""
    subject, case = script.subject, new.case
    if (old := _answer(script, case)).refusal:
        return None
    is_plain = case.families <= {*case.arguments, *_PLAIN} and not case.is_empty
    is_plain &= "rank" not in case.families or not any(slot.stated.fixes_rank for slot in case.slots)
    is_sensible = all(output.data.size and np.isfinite(output.data).all() for output in old.outputs or ())
    is_fault = is_ordinary = is_plain and is_sensible and case.validity is Validity.VALID
    if new.refusal:
        reason = because("now-raises", error=new.refusal)
        is_fault &= not new.refusal.is_deliberate or _is_beyond_doubt(subject, case, new.refusal, has_strayed)
    elif not (is_plain and old.outputs and new.outputs is not None) or (case.validity and not is_sensible):
        return None
    elif lost := [output.name for output in old.outputs if output.name not in (one.name for one in new.outputs)]:
        name = re.sub(r"^got", "result", lost[0])
        reason = because("writes-no-more" if name in case.arrays else "gives-no-more", name=name)
        is_fault &= has_strayed or (subject.is_promised(case) and _is_relied_on(lost[0], new))
    elif (changed := _changed(script, case, old.outputs, new.outputs)) is None:
        return None
    else:
        reason, is_fault = changed, is_fault and has_strayed
    if TRAIN_FIRST in case.setup:
        reason = because("after-training", fault=reason)
    if has_strayed and is_fault:
        reason = because("both", first=reason, second=because("base-agrees", name=subject.counterparts[0].name))
    reason = because("on-case", case=case.describe(subject.callee), fault=reason)
    if is_fault:
        return Difference(bool(new.refusal), "error", reason)
    return Difference(bool(new.refusal), "warning" if is_ordinary and not new.refusal else "hint", reason)


def _changed(script: Script, case: Case, old: Sequence[Output], new: Sequence[Output]) -> Reason | None:
    """A new key or attribute harms no caller, but a longer tuple does."""
    names = {output.name for output in old}
    kept = script.expect(one.data for one in new if one.name in names or re.fullmatch(r"got(\[\d+\])+", one.name))
    expected = Expected(
        kept, because("the-change"), case, lambda at: [one.data for one in _effects(script.aside(), at)]
    )
    try:
        agree_in_values(script, old, because("the-base"), expected)
    except Violation as violation:
        return violation.reason
    return None


def _is_relied_on(lost: str, new: Answer) -> bool:
    """A written tensor, or a key or attribute of a result that has kept others. Another type may offer it unseen."""
    owner = re.match(r".+(\.|\[')", lost)
    return lost in new.case.arrays or any(owner and output.name.startswith(owner[0]) for output in new.outputs or ())


def _is_beyond_doubt(subject: Subject, case: Case, refusal: Refusal, has_strayed: bool) -> bool:
    """Whether no new check may refuse the case. Values, lengths and numbers may have unstated bounds."""
    choices = {name for name, value in case.arguments.items() if isinstance(value, bool | str)}
    tensors = ORDINARY if has_strayed else ["rank"] * refusal.is_about_shape
    return case.families <= {*choices, *tensors, *(slot.name for slot in subject.axes(case))}
