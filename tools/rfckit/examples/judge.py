"""Runs an example, or the examples of one page, on one device, and gives the verdicts."""

import base64
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from rfckit.dependencies import Dependencies, RecordingTree
from rfckit.documents.source import display_path
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.examples.conditions import all_conditions, evaluate_conditions
from rfckit.examples.directives import Malformed
from rfckit.examples.mismatch import Mismatch
from rfckit.examples.model import Example
from rfckit.examples.plan import Options, Plan, make_job, plan_example
from rfckit.examples.remote.protocol import Event, Failure, Start
from rfckit.examples.restarting import run_with_restarts
from rfckit.examples.results import STATUS_RANK, Result
from rfckit.examples.review import Review, failed, review_steps, tail, uses_of_undefined_apis, why_stopped
from rfckit.examples.variation import Reruns, split_events
from rfckit.project import Project
from rfckit.reasons import Reason, because
from rfckit.workers.model import Job, Outcome
from rfckit.workers.worker import Worker

_MISSING_DEPENDENCY = ("companion-not-installed", "no-implementation-yet")


class ExampleVerdict(NamedTuple):
    result: Result
    mismatches: tuple[Mismatch, ...] = ()


class _Run(NamedTuple):
    """One run of one example. An example in several of Sphinx's groups runs once in each."""

    example: Example
    review: Review
    dependencies: Dependencies = Dependencies()
    seconds: float = 0
    output: str = ""
    plots: tuple[str, ...] = ()


class Prepared(NamedTuple):
    """One example, or some that share a page, made ready to run."""

    examples: Sequence[Example]
    plans: list[Plan]  # what the process runs: also the rest of the page, or the blocks that the example continues
    not_run: list[_Run]  # skipped, or failed without running


class ExampleJudge(NamedTuple):
    worker: Worker
    project: Project
    options: Options

    def verdicts(self, examples: Sequence[Example]) -> list[ExampleVerdict]:
        """`examples` is one example, or some that share a page. The rest of that page runs too."""
        return self.run(self.prepare(examples))

    def prepare(self, examples: Sequence[Example]) -> Prepared:
        subject = examples[0]
        return Prepared(examples, *(self._prepare_page(subject) if subject.page else self._prepare_alone(subject)))

    def job(self, prepared: Prepared) -> Job:
        return make_job(prepared.plans, prepared.examples[0], self.worker.device, self.project, self.options)

    def run(self, prepared: Prepared) -> list[ExampleVerdict]:
        def run_once(plans: list[Plan]) -> list[_Run]:
            job = self.job(part := prepared._replace(plans=plans))
            return list(self._judge(self.worker.run(job), part, Reruns(job, self.worker)))

        if prepared.examples[0].page:
            return self._verdicts(prepared, run_with_restarts(prepared.plans, run_once, replays=True))
        return self._verdicts(prepared, run_once(prepared.plans) if prepared.plans else [])

    def verdicts_unless_failed(self, prepared: Prepared, outcome: Outcome) -> list[ExampleVerdict] | None:
        """The verdicts for a job that ran in a shared process. None if it failed, so that it can run again alone."""
        runs = list(self._judge(outcome, prepared, None))
        return None if any(run.review.status == "failed" for run in runs) else self._verdicts(prepared, runs)

    def _verdicts(self, prepared: Prepared, runs: list[_Run]) -> list[ExampleVerdict]:
        worst: dict[int, _Run] = {}
        for run in (*prepared.not_run, *self._skips_after_missing_dependency(runs)):
            earlier = worst.setdefault(run.example.index, run)
            worst[run.example.index] = max(earlier, run, key=lambda judged: STATUS_RANK[judged.review.status])
        return [self._verdict(example, worst[example.index]) for example in prepared.examples]

    def _skips_after_missing_dependency(self, runs: list[_Run]) -> Iterator[_Run]:
        """If a notebook's cell is skipped for a missing package or API, later cells that fail are skipped too."""
        skip, is_notebook = None, self.project.settings.doctest.style == "default"
        for run in runs:
            yield run._replace(review=skip) if skip and run.review.status == "failed" else run
            if is_notebook and run.review.reason and run.review.reason.code in _MISSING_DEPENDENCY:
                skip = run.review

    def _verdict(self, example: Example, run: _Run) -> ExampleVerdict:
        review, path = run.review, display_path(example.source.path)
        result = replace(
            Result(path, example.line, self.worker.device.name, "passed").with_status(review.status, review.reason),
            name=example.name,
            index=example.index,
            digest=example.digest,
            failure_line=review.line,
            detail=review.traceback,
            output=run.output,
            seconds=round(run.seconds, 3),
            plots=tuple(map(base64.b64decode, run.plots)),
            dependencies=run.dependencies,
        )
        return ExampleVerdict(result.with_notes(*review.notes), review.mismatches)

    def _prepare_alone(self, example: Example) -> tuple[list[Plan], list[_Run]]:
        if example.kind == "implementation" and self.options.against == "shipped" and not example.skip:
            return [], [_Run(example, Review("skipped", because("reference-left-out")))]
        plans = self._plans(example.chain, example)
        refusals = (plan if isinstance(plan, Review) else Review("skipped", plan.skip) for plan in plans[::-1])
        if refusal := next((review for review in refusals if review.reason), None):
            return [], [_Run(example, refusal)]
        return [plan for plan in plans if isinstance(plan, Plan)], []

    def _prepare_page(self, subject: Example) -> tuple[list[Plan], list[_Run]]:
        groups = subject.page.groups if subject.page else {}
        members = [(name, member) for name, group in groups.items() for member in group]
        planned = self._plans([member for _, member in members], subject)
        plans, not_run = [], []
        for (name, member), plan in zip(members, planned, strict=True):
            if isinstance(plan, Review):
                not_run.append(_Run(member, plan))
            elif plan.steps:
                plans.append(plan._replace(group=name))
            else:
                not_run.append(_Run(member, Review("skipped", plan.skip)))
        return plans, not_run

    def _plans(self, examples: Sequence[Example], subject: Example) -> list[Plan | Review]:
        """The plan of each example, or a failed review if the example cannot be run."""
        answers = evaluate_conditions(examples, self.worker, self.project)
        skipping = {condition for condition, answer in answers.items() if answer is True}
        unreadable = subject.context.implementation.cause if self.options.against == "reference" else ""
        plans: list[Plan | Review] = []
        for example in examples:
            try:
                for condition in all_conditions(example):
                    if isinstance(answer := answers[condition], Reason):
                        raise Malformed(answer, example.line)
                plan = plan_example(example, self.worker.device, self.project, skipping)
                if unreadable and not plan.skip:
                    raise Malformed(because("reference-unreadable", cause=unreadable), example.line)
                plans.append(plan)
            except Malformed as malformed:
                plans.append(Review("failed", malformed.reason, malformed.line))
        return plans

    def _judge(self, outcome: Outcome, prepared: Prepared, reruns: Reruns | None) -> Iterator[_Run]:
        """One run for a single example. For a page, one for each block that was reached before the process ended."""
        subject, plans = prepared.examples[0], prepared.plans
        base = _Run(subject, Review(), self._dependencies(subject, outcome), outcome.seconds)
        start = self._start_of(outcome)
        early_exit = None if outcome.values else _early_exit(outcome, plans[0])
        if start_failure := failed(start.failure) if start.failure else early_exit:
            examples = [plan.example for plan in plans] if subject.page else [subject]
            yield from (base._replace(example=example, review=start_failure) for example in examples)
            return
        for number, (plan, (events, last)) in enumerate(zip(plans, split_events(outcome), strict=False)):
            is_last = number == len(plans) - 1
            ending = _early_exit(outcome, plan, len(events)) if last is None or is_last else None
            if not subject.page and not is_last:
                if stop := _why_continued_block_stopped(plan, events, ending):
                    yield base._replace(review=stop)
                    return
                continue
            undefined = uses_of_undefined_apis([plan] if subject.page else plans, start.lacking)
            review = next(undefined, None) or self._review(plan, events, last, ending)
            if _is_network_failure(review, outcome, subject):
                review = review._replace(reason=because("connection-refused", host=outcome.refused[0]))
            elif reruns and _may_be_random(review, events):
                review = review._replace(reason=reruns.explain(number, plan, events, review))
            yield _with_output(base._replace(example=plan.example, review=review), events, last)
            if ending:
                return

    def _start_of(self, outcome: Outcome) -> Start:
        start = msgspec.convert(outcome.values[0], Start) if outcome.values else Start()
        if start.missing_tool:
            device, cause = self.worker.device.name, start.missing_tool
            raise RfckitError(
                f'device {device}: style = "scipy" needs scipy-doctest ({cause}); run `pip install scipy-doctest`',
                f'设备 {device}：style = "scipy" 需要 scipy-doctest（{cause}）；请运行 `pip install scipy-doctest`',
            )
        return start

    def _review(self, plan: Plan, events: list[Event], last: Event | None, ending: Review | None) -> Review:
        if last and last.end and last.end.left_out:
            return Review("skipped", because("testsetup-failed"))
        late = why_stopped(plan.steps[-1], last) if last and plan.steps else None  # a thread or child failed late
        review = review_steps(plan, events, self.project.settings.doctest, late or ending)
        return Review("skipped", plan.skip) if plan.skip and review.status == "passed" else review

    def _dependencies(self, example: Example, outcome: Outcome) -> Dependencies:
        """The example's own document is left out, since the result's digest covers the part of it that matters."""
        tree, file = RecordingTree(DiskTree(), self.project.root), example.context.implementation.file
        tree.note([*map(Path, outcome.files), *([file.source.path] if file else [])])
        package, version = self.worker.device.package or self.worker.device.framework, self.worker.greeting().version
        return tree.record(self.project.settings.doctest.deciding(), {package: version} if version else {})


def _early_exit(outcome: Outcome, plan: Plan, steps_done: int | None = None) -> Review | None:
    """The failure, if the process ended before its job did."""
    if (reason := outcome.ending) is None:
        return None
    if reason == because("job-crashed", signal="SIGALRM"):  # the timer of one block on a page
        reason = because("job-timed-out", seconds=f"{plan.seconds:g}")
    line = plan.steps[steps_done].line if steps_done is not None and steps_done < len(plan.steps) else None
    return failed(Failure(reason, outcome.output.strip()), line)


def _why_continued_block_stopped(plan: Plan, events: list[Event], ending: Review | None) -> Review | None:
    stop = next(filter(None, map(why_stopped, plan.steps, events)), ending)
    if stop and stop.status == "failed":
        return stop._replace(reason=because("continued-block-failed", reason=stop.reason))
    return stop


def _is_network_failure(review: Review, outcome: Outcome, example: Example) -> bool:
    """On a page, the refused connection may be another block's, so a wrong output keeps its own reason."""
    return review.status == "failed" and bool(outcome.refused) and not (example.page and review.mismatches)


def _may_be_random(review: Review, events: list[Event]) -> bool:
    """Whether it is a wrong output or a failed assertion, which random numbers can cause."""
    asserted = any(event.error and event.error.type == "AssertionError" for event in events)
    return bool(review.mismatches or (asserted and review.reason and review.reason.code == "example-raised"))


def _with_output(run: _Run, events: list[Event], last: Event | None) -> _Run:
    """Adds the output and plots that the site shows. A session's text already holds its output."""
    if run.example.kind == "script":
        run = run._replace(output=tail("".join(event.printed for event in events)))
    end = last.end if last else None
    return run._replace(plots=end.plots, seconds=end.seconds if run.example.page else run.seconds) if end else run
