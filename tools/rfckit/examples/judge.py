"""Runs an example, or the examples of one page, on one device, and gives the verdicts."""

import base64
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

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
from rfckit.examples.results import STATUS_RANK, Result
from rfckit.examples.review import Event, Review, failure_of, review_steps, tail, uses_of_lacking, why_stopped
from rfckit.examples.variation import Reruns, split_events
from rfckit.project import Project
from rfckit.workers.model import Job, Outcome
from rfckit.workers.worker import Worker


class ExampleVerdict(NamedTuple):
    result: Result
    mismatches: tuple[Mismatch, ...] = ()


class _Seen(NamedTuple):
    """How an example ended, with the other fields of its result."""

    index: int  # type: ignore[assignment]
    review: Review
    fields: dict[str, Any] = {}  # noqa: RUF012 - never changed


class Prepared(NamedTuple):
    """One example, or some that share a page, made ready to run."""

    examples: Sequence[Example]
    plans: list[Plan]  # what the process runs: also the rest of the page, or the blocks that the example continues
    settled: list[_Seen]  # without running


class ExampleJudge(NamedTuple):
    worker: Worker
    project: Project
    options: Options

    def verdicts(self, examples: Sequence[Example]) -> list[ExampleVerdict]:
        """`examples` is one example, or some that share a page. The rest of that page runs too."""
        return self.run(self.prepare(examples))

    def prepare(self, examples: Sequence[Example]) -> Prepared:
        subject = examples[0]
        return Prepared(examples, *(self._on_page(subject) if subject.page else self._alone(subject)))

    def job(self, prepared: Prepared) -> Job:
        return make_job(prepared.plans, prepared.examples[0], self.worker.device, self.project, self.options)

    def run(self, prepared: Prepared) -> list[ExampleVerdict]:
        """A block that ends its page's process is left out of the next run, so that those below it get to run."""
        all_seen = list(prepared.settled)
        reported: set[tuple[str, int]] = set()
        while plans := prepared.plans:
            job = self.job(prepared)
            seen = list(self._seen_in(self.worker.run(job), prepared, Reruns(job, self.worker)))
            keys = [(plan.group, plan.example.index) for plan in plans[: len(seen)]]
            all_seen += [each for key, each in zip(keys, seen, strict=True) if key not in reported]
            reported.update(keys)
            is_cut = prepared.examples[0].page and len(seen) < len(plans)
            prepared = prepared._replace(plans=[*plans[: len(seen) - 1], *plans[len(seen) :]] if is_cut else [])
        return self._worst(prepared.examples, all_seen)

    def verdicts_unless_failed(self, prepared: Prepared, outcome: Outcome) -> list[ExampleVerdict] | None:
        """The verdicts from an outcome of its job, or None if anything failed in it."""
        seen = list(self._seen_in(outcome, prepared, None))
        has_failed = any(each.review.status == "failed" for each in seen)
        return None if has_failed else self._worst(prepared.examples, [*prepared.settled, *seen])

    def _worst(self, examples: Sequence[Example], all_seen: list[_Seen]) -> list[ExampleVerdict]:
        worst: dict[int, _Seen] = {}
        for seen in all_seen:
            # An example in several groups runs once in each.
            worst[seen.index] = max(worst.get(seen.index, seen), seen, key=lambda each: STATUS_RANK[each.review.status])
        return [self._verdict(example, worst[example.index]) for example in examples]

    def _verdict(self, example: Example, seen: _Seen) -> ExampleVerdict:
        status, reason, line, detail, mismatches = seen.review
        path, device = display_path(example.source.path), self.worker.device.name
        result = Result(path, example.line, device, status, reason, example.name, example.index, example.digest)
        return ExampleVerdict(replace(result, failure_line=line, detail=detail, **seen.fields), mismatches)

    def _alone(self, example: Example) -> tuple[list[Plan], list[_Seen]]:
        if example.kind == "implementation" and self.options.against == "shipped" and not example.skip:
            return [], [_Seen(example.index, Review("skipped", "the reference implementation is left out"))]
        plans = self._plans(example.chain, example)
        refusals = (each if isinstance(each, Review) else Review("skipped", each.skip) for each in plans[::-1])
        if refusal := next((each for each in refusals if each.reason), None):
            return [], [_Seen(example.index, refusal)]
        return [plan for plan in plans if isinstance(plan, Plan)], []

    def _on_page(self, subject: Example) -> tuple[list[Plan], list[_Seen]]:
        members = [
            (name, each) for name, group in (subject.page.groups if subject.page else {}).items() for each in group
        ]
        plans, settled = [], []
        for (name, member), plan in zip(members, self._plans([each for _, each in members], subject), strict=True):
            if isinstance(plan, Review):
                settled.append(_Seen(member.index, plan))
            elif plan.steps:
                plans.append(plan._replace(group=name))
            else:
                settled.append(_Seen(member.index, Review("skipped", plan.skip)))
        return plans, settled

    def _plans(self, examples: Sequence[Example], subject: Example) -> list[Plan | Review]:
        """For each example its plan, or the reason why it fails without running."""
        answers = evaluate_conditions(examples, self.worker, self.project)
        skipping = {condition for condition, answer in answers.items() if answer is True}
        problem = subject.context.implementation.problem if self.options.against == "reference" else ""
        plans: list[Plan | Review] = []
        for example in examples:
            try:
                if unknown := [each for each in all_conditions(example) if isinstance(answers[each], str)]:
                    raise Malformed(f"cannot evaluate `:{unknown[0]}`: {answers[unknown[0]]}", example.line)
                plan = plan_example(example, self.worker.device, self.project, skipping)
                if problem and not plan.skip:
                    raise Malformed(f"cannot read the reference implementation: {problem}", example.line)
                plans.append(plan)
            except Malformed as malformed:
                plans.append(Review("failed", str(malformed), malformed.line))
        return plans

    def _seen_in(self, outcome: Outcome, prepared: Prepared, reruns: Reruns | None) -> Iterator[_Seen]:
        """On a page, one for each plan up to the one that ended the process. Otherwise one, for the example."""
        subject, plans = prepared.examples[0], prepared.plans
        fields = {"dependencies": self._dependencies(subject, outcome), "seconds": round(outcome.seconds, 3)}
        start = outcome.values[0] if outcome.values else {}
        if "unusable" in start:
            raise RfckitError(f"device {self.worker.device.name}: {start['unusable']}")
        if "error" in start or not outcome.values:
            failure = failure_of(start["error"], start["while"]) if start else _fault(outcome, plans[0], None)
            yield from (_Seen(plan.example.index, failure, fields) for plan in (plans if subject.page else plans[-1:]))
            return
        blocks = split_events(outcome)
        for number, (plan, (events, end)) in enumerate(zip(plans, blocks, strict=False)):
            is_cut = outcome.fault and (end is None or number == len(plans) - 1)
            fault = _fault(outcome, plan, len(events)) if is_cut else None
            if not subject.page and number < len(plans) - 1:
                if stop := next(filter(None, map(why_stopped, plan.steps, events)), fault):
                    lead = "the block that it continues " * (stop.status == "failed")
                    yield _Seen(subject.index, stop._replace(reason=f"{lead}{stop.reason}"), fields)
                    return
                continue
            used = plan.steps if subject.page else [step for each in plans for step in each.steps]
            review = next(uses_of_lacking(used, start["lacking"]), None) or self._review(plan, events, end, fault)
            if review.status == "failed" and outcome.refused and not (subject.page and review.mismatches):
                review = review._replace(
                    reason=f"was refused a connection to {outcome.refused[0]} (see `allow-network`)"
                )
            elif reruns and (review.mismatches or (review.reason or "").startswith("raised AssertionError")):
                review = review._replace(reason=f"{review.reason}{reruns.remark(number, plan, events, review)}")
            yield _Seen(plan.example.index, review, fields | _shown(plan, events, end or {}, timed=bool(subject.page)))
            if fault:
                return

    def _review(self, plan: Plan, events: list[Event], end: Event | None, fault: Review | None) -> Review:
        if end and end.get("left_out"):
            return Review("skipped", "the testsetup of its group failed")
        late = why_stopped(plan.steps[-1], end) if end and plan.steps else None  # a thread or a child, at the end
        review = review_steps(plan, events, self.project.settings.doctest, late or fault)
        return Review("skipped", plan.skip) if plan.skip and review.status == "passed" else review

    def _dependencies(self, example: Example, outcome: Outcome) -> Dependencies:
        """The example's own document is left out, since the result's digest covers the part of it that matters."""
        tree, file = RecordingTree(DiskTree(), self.project.root), example.context.implementation.file
        tree.note([*map(Path, outcome.files), *([file.source.path] if file else [])])
        package, version = self.worker.device.package or self.worker.device.framework, self.worker.greeting().version
        return tree.record(self.project.settings.doctest.deciding(), {package: version} if version else {})


def _fault(outcome: Outcome, plan: Plan, steps_done: int | None) -> Review:
    reason = (outcome.fault or "").partition("\n")[0]
    reason = f"timed out after {plan.seconds:g} s" if reason == "crashed with SIGALRM" else reason
    line = plan.steps[steps_done].line if steps_done is not None and steps_done < len(plan.steps) else None
    return Review("failed", reason, line, outcome.output.strip())


def _shown(plan: Plan, events: list[Event], end: Event, *, timed: bool) -> dict[str, Any]:
    """What the site shows below an example. A session's output is already in it."""
    output = tail("".join(event["printed"] for event in events)) if plan.example.kind == "script" else ""
    fields = {"output": output, "plots": tuple(map(base64.b64decode, end.get("plots", ())))}
    return fields | ({"seconds": round(end["seconds"], 3)} if timed and "seconds" in end else {})
