"""Chooses passing cases for an exported test file, and names them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from rfckit.verify.remote.asking import Asker
from rfckit.verify.remote.cases import CallCase
from rfckit.verify.remote.checks import Check


def kept_cases(asker: Asker, passes: Sequence[tuple[Check, CallCase]]) -> list[dict[str, str]]:
    """As many as the request's `keep`. Checks and families of edits take turns, and parameters come before shapes."""
    turns: Counter[object] = Counter()
    ranks = []
    for check, case in passes:
        group = check.stage, case.member, case.families
        is_of_tensors = any(edit.family not in case.arguments for edit in case.edits)
        ranks.append((turns[group], len(case.edits) > 1, is_of_tensors and turns[check.stage] > 0))
        turns.update([group, check.stage])
    named: dict[str, tuple[Check, CallCase]] = {}
    for _, (check, case) in sorted(zip(ranks, passes, strict=True), key=lambda pair: pair[0]):
        named.setdefault(_identifier(check, case), (check, case))
    verdicts = ((name, asker.ask(check, case, is_kept=True)) for name, (check, case) in named.items())
    held = ({"name": name, "code": verdict.script} for name, verdict in verdicts if verdict.status == "held")
    return list(islice(held, asker.subject.request.get("keep", 0)))


def _identifier(check: Check, case: CallCase) -> str:
    """Such as `static_mode_axis_minus_1`."""
    words = " ".join([check.stage, *check.watched, case.member, *(edit.label for edit in case.edits)])
    return re.sub(r"\W+", "_", re.sub(r"-(?=[\d.]|np\.inf)", " minus ", words)).strip("_").lower()
