"""Finds out whether an example failed because its output is random, by running its job again."""

from functools import cached_property
from typing import cast

import msgspec

from rfckit.examples.mismatch import Mismatch
from rfckit.examples.plan import Plan
from rfckit.examples.remote.protocol import Event, Request
from rfckit.examples.review import Review
from rfckit.examples.tokens import read_tokens
from rfckit.reasons import Reason, because
from rfckit.workers.model import Job, Outcome
from rfckit.workers.remote.frameworks.base import HOST_PLACES
from rfckit.workers.worker import Worker

BlockEvents = tuple[list[Event], Event | None]  # of each step, and of the block's end if it got there


def split_events(outcome: Outcome) -> list[BlockEvents]:
    """The events of each finished block. The last item is for the unfinished block, and may have no events."""
    blocks: list[BlockEvents] = []
    events: list[Event] = []
    for event in msgspec.convert(outcome.values[1:], list[Event]):
        if event.end:
            blocks.append((events, event))
            events = []
        else:
            events.append(event)
    return [*blocks, (events, None)]


class Reruns:
    """Runs a job again, once at most in each way: with another seed, the same seed, or a shifted device generator."""

    def __init__(self, job: Job, worker: Worker) -> None:
        self._job, self._worker = job, worker
        self._request = cast("Request", job.payload)

    def explain(self, block: int, plan: Plan, events: list[Event], failure: Review) -> Reason | None:
        """The reason of `failure`, in block number `block`, with a remark if the output that failed is random."""
        raised = next((index for index, event in enumerate(events) if event.error), 0)
        steps = [plan.steps.index(mismatch.step) for mismatch in failure.mismatches] or [raised]

        def differs(blocks: list[BlockEvents], step: int) -> bool:
            again = blocks[block][0][step : step + 1] if block < len(blocks) else []
            return bool(again) and _output(again[0]) != _output(events[step])

        if differs(self._with_other_seed, steps[0]):
            if differs(self._with_same_seed, steps[0]):
                return because("varies-between-runs", reason=failure.reason)
            return because("varies-with-seed", reason=failure.reason)
        device, mismatches = self._worker.device, failure.mismatches
        may_be_drawn = device.place not in HOST_PLACES and mismatches and all(map(_differs_only_in_numbers, mismatches))
        if may_be_drawn and all(differs(self._with_shifted_stream, step) for step in steps):
            return because("varies-with-device", reason=failure.reason, device=device.name)
        return failure.reason

    @cached_property
    def _with_other_seed(self) -> list[BlockEvents]:
        return self._run(seed=self._request["seed"] + 1)

    @cached_property
    def _with_same_seed(self) -> list[BlockEvents]:
        return self._run()

    @cached_property
    def _with_shifted_stream(self) -> list[BlockEvents]:
        """Changes the device's random numbers even if the example sets a seed. Other generators are unchanged."""
        return self._run(shifts_stream=True)

    def _run(self, **changes: object) -> list[BlockEvents]:
        return split_events(self._worker.run(self._job._replace(payload={**self._request, **changes})))


def _differs_only_in_numbers(mismatch: Mismatch) -> bool:
    """Whether the words, the brackets and the count of values are all as expected."""
    want, got = (
        [token.text if token.kind not in ("integer", "real", "complex", "place") else "" for token in read_tokens(text)]
        for text in (mismatch.want, mismatch.got)
    )
    return want == got


def _output(event: Event) -> tuple[object, ...]:
    return event.printed, event.value, event.error and event.error.summary
