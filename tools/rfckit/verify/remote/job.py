"""The jobs that judge an API, and that run a reproducer. Each gets the folder in which the runner has put its input."""

from __future__ import annotations

import dataclasses
import os
import re
import runpy
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rfckit.reasons import Reason, because
from rfckit.verify import registry
from rfckit.verify.model import Fault, Judgement, Line, Request, read_input
from rfckit.verify.pairings import Comparison
from rfckit.verify.remote.answers import differences
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.compatibility import try_forms
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.inputs.binding import bind
from rfckit.verify.remote.inputs.guessing import guessed_calls
from rfckit.verify.remote.inputs.lines import case_of
from rfckit.verify.remote.inputs.plan import plan
from rfckit.verify.remote.journal import Journal
from rfckit.verify.remote.peers.confirming import confirm_counterparts
from rfckit.verify.remote.quiet import silenced
from rfckit.verify.remote.recording.job import read_calls
from rfckit.verify.remote.replay import Replay, is_own_function
from rfckit.verify.remote.search import Search
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Plain
from rfckit.workers.remote.frameworks.base import Framework

_REPRODUCER = Path("reproducer.py")

registry.load()  # once in a worker, and not in each of its jobs


def judge(folder: str, framework: Framework) -> Iterator[dict[str, Any]]:
    """Yields a `Judgement`."""
    request: Request = read_input(folder)
    registry.load(request.plug_ins)
    if framework.idioms is None:
        yield dataclasses.asdict(Judgement(obstacle=because("no-idioms", framework=framework.name)))
        return
    with silenced():
        subject = Subject(request, framework)
        # A framework's report of a crash is slow, and can wait for ever for a heap that the crash has locked.
        exec(framework.idioms.plain_signals, {framework.name: framework.module})
        examiner = Examiner(subject, Journal(Path(folder)))
        recorded = read_calls(Path(folder))
        bound = [bind(call, subject) for call in recorded if not isinstance(call, Reason)]
        problems = [reason for reason in (*bound, *recorded) if isinstance(reason, Reason)]
        examples = [case for case in bound if isinstance(case, Case)]
        if not examples and (subject.kind.is_stepped or not request.examples):
            examples = guessed_calls(examiner, Path(folder))
        if examples and (more := subject.kind.more_examples):
            subject.shown_members = {case.member for case in examples}
            examples += more(examiner, examples)
        subject.members = {case.member for case in examples}
        if request.lines is not None:
            judgement = _replayed(examiner, examples, request.lines)
        elif obstacle := _obstacle(examiner, examples, problems):
            judgement = Judgement(obstacle=obstacle)
        else:
            examiner.random_members |= {case.member for case in examples if examiner.call(case) == Plain("random")}
            cases = plan(subject, examples, examiner)
            comparison = _comparison(examiner, cases) if "counterpart" in request.laws else None
            judgement = Judgement(Search(examiner).run(cases), None, comparison, differences(examiner, cases))
    yield dataclasses.asdict(judgement)


def reproduce(folder: str, framework: Framework) -> Iterator[bool]:
    """Yields whether the script of a `Fault` fails as it should.

    A crash may depend on the layout of the heap, so its script gets an interpreter of its own.
    """
    fault: Fault = read_input(folder)
    _REPRODUCER.write_text(fault.script, "utf-8")
    with silenced():
        if fault.symptom in ("crash", "hang", "stray"):
            yield _run_afresh().returncode != 0
            return
        try:
            runpy.run_path(str(_REPRODUCER), run_name="__main__")
        except (Exception, SystemExit) as error:
            yield fault.symptom == "raises" or isinstance(error, AssertionError)


def locate(folder: str, framework: Framework) -> Iterator[str]:
    """Yields the operator in which a `Fault`'s script crashes, if the framework's handler names one. That may hang."""
    if (idioms := framework.idioms) and idioms.crashed_operator:
        _REPRODUCER.write_text(read_input(folder).script.replace(idioms.plain_signals, ""), "utf-8")
        with silenced():
            report = _run_afresh(stdout=subprocess.PIPE).stdout.decode(errors="replace")
        yield from re.findall(idioms.crashed_operator, report)[:1]


def _run_afresh(stdout: int | None = None) -> subprocess.CompletedProcess[bytes]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run([sys.executable, "-B", _REPRODUCER], env=environment, stdout=stdout, stderr=subprocess.STDOUT)


def _replayed(examiner: Examiner, examples: Sequence[Case], lines: Sequence[Line]) -> Judgement:
    """The examples only show whether the API is random, and how it pairs with its counterpart."""
    subject = examiner.subject
    if not is_own_function(subject):
        return Judgement(obstacle=because("not-a-function", api=subject.api))
    cases = [case_of(examiner, line) for line in lines]
    examples = examples or [case.origin for case in cases[:3] if case.origin]
    examiner.random_members |= {case.member for case in examples if examiner.call(case) == Plain("random")}
    comparison = _comparison(examiner, plan(subject, examples, examiner) if subject.request.pairings else [])
    return Judgement(Replay(examiner).run(cases), comparison=comparison)


def _comparison(examiner: Examiner, cases: Sequence[Case]) -> Comparison | None:
    """Gives the subject its counterparts, and says what was found."""
    subject = examiner.subject
    subject.counterparts, subject.no_counterpart = confirm_counterparts(examiner, cases)
    if not subject.counterparts:
        return None
    first, *others = subject.counterparts
    forms = try_forms(examiner, first, cases) if subject.request.tries_forms else ()
    return Comparison(first.pairing, bool(first.agreeing), others[0].pairing.counterpart if others else "", forms)


def _obstacle(examiner: Examiner, examples: Sequence[Case], problems: Sequence[Reason]) -> Reason | None:
    """The one reason why no law can be tried."""
    if not examples:
        return problems[0] if problems else because("no-example")
    calls = [examiner.call(case) for case in examples]
    if len(plain := [call for call in calls if isinstance(call, Plain)]) < len(calls):
        return None  # the laws report that
    results = {call.result for call in plain} - {"refusal"}
    lacks_kernel = says(str(plain[0].refusal), examiner.subject.idioms.missing_kernel)
    if not results and (examples[0].is_dense or not lacks_kernel):  # `behaviour` tells which layouts lack one
        return because("refuses-examples", error=plain[0].refusal and plain[0].refusal.with_place)
    if results == {"unreadable"}:
        return because("no-numbers")
    has_tensors = results & {"tensors", "random"} or any(case.arrays for case in examples)
    return None if has_tensors or examiner.subject.kind.name not in ("function", "layer") else because("no-tensors")
