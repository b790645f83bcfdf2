"""Chooses passing cases for an exported test file, and names them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from rfckit.reasons import because
from rfckit.verify.model import KeptCase
from rfckit.verify.registry import Check
from rfckit.verify.remote.agreement import Expected, agree_in_values
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.literals import array_literal, literal
from rfckit.verify.remote.script import Script


def kept_cases(examiner: Examiner, passes: Sequence[tuple[Check, Case]]) -> list[KeptCase]:
    """As many as the request's `keep`. Checks and families of edits take turns, and parameters come before shapes."""
    if not (count := examiner.subject.request.keep):
        return []
    turns: Counter[object] = Counter()
    ranks = []
    for check, case in passes:
        group = check.name, case.member, case.families
        is_of_tensors = any(edit.family not in case.arguments for edit in case.edits)
        ranks.append((turns[group], len(case.edits) > 1, is_of_tensors and turns[check.name] > 0))
        turns.update([group, check.name])
    named: dict[str, tuple[Check, Case]] = {}
    for _, (check, case) in sorted(zip(ranks, passes, strict=True), key=lambda pair: pair[0]):
        named.setdefault(_identifier(check, case), (check, case))
    kept = (
        examiner.inspect(name, case, _keeper(name, check, case)) for name, (check, case) in list(named.items())[:count]
    )
    return [case for case in kept if isinstance(case, KeptCase)]


def _keeper(name: str, check: Check, case: Case) -> Callable[[Script], KeptCase]:
    def keep(script: Script) -> KeptCase:
        check.run(script, case)
        results = [] if script.plain.refusal or script.plain.obstacle else script.evaluate(case)
        if results and not check.compares and not case.watched:  # so that a test notices any other result
            expected = Expected(script.expect(results), because("first-run"), case)
            agree_in_values(script, script.call("got", case), because("it"), expected)
        given = [slot for slot in case.slots if slot.name in case.arguments]
        return KeptCase(
            name,
            script.transcript.body(),
            arrays={variable: array_literal(array.data) for variable, array in case.arrays.items()},
            arguments={slot.name: literal(case.value(slot)) for slot in given if not slot.of_constructor},
            constructor={slot.name: literal(case.value(slot)) for slot in given if slot.of_constructor},
            member=case.member,
            watched=case.watched,
            results=tuple(map(array_literal, results)),
        )

    return keep


def _identifier(check: Check, case: Case) -> str:
    """Such as `static_mode_axis_minus_1`."""
    words = " ".join([check.run.__name__, *case.watched, case.member, *(edit.label for edit in case.edits)])
    return re.sub(r"\W+", "_", re.sub(r"-(?=[\d.]|np\.inf)", " minus ", words)).strip("_").lower()
