"""Judges what a worker saw an example do."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rfckit.analysis.code.traits import COMPANIONS
from rfckit.examples.compare import Tolerance
from rfckit.examples.mismatch import Mismatch, Observed, check_step, expects_exception, explain
from rfckit.examples.plan import Plan
from rfckit.examples.results import Status
from rfckit.examples.steps import Step
from rfckit.settings.doctest import DoctestSettings
from rfckit.spelling import last_part

_TEXT_KEPT = 4000
_COMMENT = re.compile(r"(?:^|\s)#.*", re.MULTILINE)
Event = dict[str, Any]


class Review(NamedTuple):
    status: Status = "passed"
    reason: str | None = None
    line: int | None = None
    detail: str = ""
    mismatches: tuple[Mismatch, ...] = ()


def review_steps(plan: Plan, events: Sequence[Event], settings: DoctestSettings, fault: Review | None) -> Review:
    """`events` has one for each step that ran. `fault` says how the process ended, if it did so in this example."""
    tolerance = Tolerance(settings.relative_tolerance, settings.absolute_tolerance)
    mismatches: list[Mismatch] = []
    printed: list[str] = []
    for step, event in zip(plan.steps, events, strict=False):
        if stop := why_stopped(step, event):
            break
        printed.append(event["printed"])
        observed = Observed(printed, event.get("value"), event.get("error", {}).get("summary"))
        if "IGNORE_WANT" in step.state.flags or event.get("accepted"):
            mismatch = None
        elif "accepted" in event:  # another tool's checker has refused it
            mismatch = explain(step, observed, settings.style)
        else:
            mismatch = check_step(step, observed, tolerance)
        mismatches += [mismatch] if mismatch else []
        printed = printed if step.want is None else []
    else:
        stop = fault
    if not mismatches:
        return stop or Review()
    details = [each.detail for each in mismatches[:3]]
    details += [f"and {len(mismatches) - 3} more"] * (len(mismatches) > 3)
    details += [f"Then: {stop.reason}"] if stop else []
    return Review("failed", mismatches[0].reason, mismatches[0].step.line, "\n\n".join(details), tuple(mismatches))


def why_stopped(step: Step, event: Event) -> Review | None:
    """An exception that the step did not expect, or a failure in a thread, a child or a unit test."""
    if failures := event.get("failures"):
        reason, detail = failures[0]
        return Review("failed", _shortened(reason), step.line, tail(detail))
    error = event.get("error")
    if not error or (expects_exception(step) and not error["unimplemented"]):
        return None
    if error["unimplemented"]:
        return Review("skipped", f"{error['unimplemented']} has no implementation yet")
    if error["missing_module"] in COMPANIONS - {"np"} and "accepted" not in event:
        return Review("skipped", f"not installed: {error['missing_module']}")
    verb = "exited with" if error["exit"] else "raised"
    verb = "ran out of memory:" if error["summary"].startswith("MemoryError") else verb
    return failure_of(error, verb)._replace(line=error["line"] or step.line)


def failure_of(error: Event, lead: str) -> Review:
    return Review("failed", f"{lead} {_shortened(error['summary'])}", None, tail(error["traceback"]))


def uses_of_lacking(steps: Sequence[Step], lacking: Sequence[str]) -> Iterator[Review]:
    """A failure for each use of a proposed API that the reference implementation lacks: the shipped one would run."""
    for name in lacking:
        word = re.escape(last_part(name))
        use = re.compile(
            rf"""(?<!\bnp)(?<!\bnumpy)(?<!\bmath)\.{word}\b|\bimport\b[\s\w,(]*\b{word}\b|["']{word}["']"""
        )
        is_operator = word.startswith("__")  # used without its name
        for step in (each for each in steps if is_operator or use.search(_COMMENT.sub("", each.code))):
            yield Review("failed", f"the reference implementation lacks {name}", step.line)


def tail(text: str) -> str:
    return text if len(text) <= _TEXT_KEPT else "…" + text[-_TEXT_KEPT:]


def _shortened(text: str) -> str:
    return textwrap.shorten(text[:1000], 200, placeholder="…")
