"""Compares the events of a run with what the example expects, and decides whether it passed."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfckit.analysis.code.traits import COMPANIONS
from rfckit.examples.compare import Tolerance
from rfckit.examples.mismatch import Mismatch, Observed, check_step, expects_exception, explain
from rfckit.examples.plan import Plan
from rfckit.examples.remote.protocol import Event, Failure
from rfckit.examples.results import Status
from rfckit.examples.steps import Step
from rfckit.reasons import Reason, because
from rfckit.settings.doctest import DoctestSettings
from rfckit.spelling import last_part

_TEXT_KEPT = 4000
_COMMENT = re.compile(r"(?:^|\s)#.*", re.MULTILINE)


class Review(NamedTuple):
    """The status of one example in one run, with the reason."""

    status: Status = "passed"
    reason: Reason | None = None
    line: int | None = None
    traceback: str = ""
    mismatches: tuple[Mismatch, ...] = ()
    notes: tuple[Reason, ...] = ()


def review_steps(plan: Plan, events: Sequence[Event], settings: DoctestSettings, early_exit: Review | None) -> Review:
    """There is one event for each step that ran. `early_exit` is the failure if the process ended in this example."""
    tolerance = Tolerance(settings.relative_tolerance, settings.absolute_tolerance)
    mismatches: list[Mismatch] = []
    printed: list[str] = []
    for step, event in zip(plan.steps, events, strict=False):
        if stop := why_stopped(step, event):
            break
        printed.append(event.printed)
        observed = Observed(printed, event.value, event.error.summary if event.error else None)
        if "IGNORE_WANT" in step.state.flags or step.may_raise or event.accepted:
            mismatch = None
        elif event.accepted is False:  # another tool's checker has refused it
            mismatch = explain(step, observed, settings.style)
        else:
            mismatch = check_step(step, observed, tolerance)
        mismatches += [mismatch] if mismatch else []
        printed = printed if step.want is None else []
    else:
        stop = early_exit
    if not mismatches:
        return stop or Review()
    notes = [mismatch.note for mismatch in mismatches[:3]]
    notes += [because("more-mismatches", count=len(mismatches) - 3)] * (len(mismatches) > 3)
    notes += [because("then-stopped", reason=stop.reason)] if stop else []
    return Review("failed", mismatches[0].reason, mismatches[0].step.line, "", tuple(mismatches), tuple(notes))


def why_stopped(step: Step, event: Event) -> Review | None:
    """An exception that the step did not expect, or a failure in a thread, a child or a unit test."""
    if event.failures:
        return failed(event.failures[0], step.line)
    error = event.error
    if not error or ((expects_exception(step) or step.may_raise) and not error.unimplemented):
        return None
    if error.unimplemented:
        return Review("skipped", because("no-implementation-yet", api=error.unimplemented))
    if error.type == "ModuleNotFoundError" and error.missing_module in COMPANIONS - {"np"} and event.accepted is None:
        return Review("skipped", because("companion-not-installed", module=error.missing_module))
    code = {"SystemExit": "example-exited", "MemoryError": "example-out-of-memory"}.get(error.type, "example-raised")
    return failed(Failure(because(code, exception=error.summary), error.traceback), error.line or step.line)


def failed(failure: Failure, line: int | None = None) -> Review:
    """A failed review. Its reason is shortened to one line, since an exception's message may be long."""
    details = {name: _one_line(detail) for name, detail in failure.reason.details.items()}
    return Review("failed", because(failure.reason.code, **details), line, tail(failure.traceback))


def uses_of_undefined_apis(plans: Sequence[Plan], lacking: Sequence[str]) -> Iterator[Review]:
    """A failure for each use of a proposed API that the reference implementation does not define.

    Such a call would reach the shipped API, and the example could pass without testing the proposal.
    """
    steps = [step for plan in plans for step in plan.steps]
    for name in lacking:
        word = re.escape(last_part(name))
        use = re.compile(
            rf"""(?<!\bnp)(?<!\bnumpy)(?<!\bmath)\.{word}\b|\bimport\b[\s\w,(]*\b{word}\b|["']{word}["']"""
        )
        is_operator = word.startswith("__")  # used without its name
        for step in (step for step in steps if is_operator or use.search(_COMMENT.sub("", step.code))):
            yield Review("failed", because("reference-lacks", api=name), step.line)


def tail(text: str) -> str:
    return text if len(text) <= _TEXT_KEPT else "…" + text[-_TEXT_KEPT:]


def _one_line(detail: Reason | str) -> Reason | str:
    return textwrap.shorten(detail[:1000], 200, placeholder="…") if isinstance(detail, str) else detail
