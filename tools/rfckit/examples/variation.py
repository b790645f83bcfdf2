"""Tells whether a failure's output is a matter of chance, by running its job again."""

from functools import cached_property
from typing import Any

from rfckit.examples.mismatch import Mismatch
from rfckit.examples.plan import Plan
from rfckit.examples.review import Event, Review
from rfckit.examples.tokens import read_tokens
from rfckit.workers.model import Job, Outcome
from rfckit.workers.remote.frameworks.base import HOST_PLACES
from rfckit.workers.worker import Worker

BlockEvents = tuple[list[Event], Event | None]  # of each step, and of the block's end if it got there


def split_events(outcome: Outcome) -> list[BlockEvents]:
    """For each block that ended, and then for the one in which the process would have gone on."""
    blocks: list[BlockEvents] = []
    events: list[Event] = []
    for event in outcome.values[1:]:
        if event.get("ends_block"):
            blocks.append((events, event))
            events = []
        else:
            events.append(event)
    return [*blocks, (events, None)]


class Reruns:
    """Runs a job again, at most once in each way: with another seed, with the same, and with a shifted stream."""

    def __init__(self, job: Job, worker: Worker) -> None:
        self._job, self._worker = job, worker
        self._payload: Any = job.payload

    def remark(self, block: int, plan: Plan, events: list[Event], failure: Review) -> str:
        """What to add to the reason for `failure`, which `events` showed in block number `block`; perhaps nothing."""
        raised = (index for index, event in enumerate(events) if "error" in event)
        step = plan.steps.index(failure.mismatches[0].step) if failure.mismatches else next(raised, 0)

        def differs(blocks: list[BlockEvents], step: int = step) -> bool:
            again = blocks[block][0][step : step + 1] if block < len(blocks) else []
            return bool(again) and _output(again[0]) != _output(events[step])

        if differs(self._with_other_seed):
            return f"; its output varies {'from run to run' if differs(self._with_same_seed) else 'with the seed'}"
        device, mismatches = self._worker.device, failure.mismatches
        may_be_drawn = device.place not in HOST_PLACES and mismatches and all(map(_is_in_numbers, mismatches))
        if may_be_drawn and all(differs(self._with_shifted_stream, plan.steps.index(each.step)) for each in mismatches):
            return f"; it differs only in numbers drawn from the random stream of {device.name}, which is not the CPU's"
        return ""

    @cached_property
    def _with_other_seed(self) -> list[BlockEvents]:
        return self._run(seed=self._payload["seed"] + 1)

    @cached_property
    def _with_same_seed(self) -> list[BlockEvents]:
        return self._run()

    @cached_property
    def _with_shifted_stream(self) -> list[BlockEvents]:
        """The example's own seed does not undo this, and only the device's generator is touched."""
        return self._run(shifts_stream=True)

    def _run(self, **changes: object) -> list[BlockEvents]:
        return split_events(self._worker.run(self._job._replace(payload=self._payload | changes)))


def _is_in_numbers(mismatch: Mismatch) -> bool:
    """Whether all but the values of numbers is as expected: the words, the brackets and the count of values."""
    want, got = (
        [token.text if token.kind not in ("integer", "real", "complex", "place") else "" for token in read_tokens(text)]
        for text in (mismatch.want, mismatch.got)
    )
    return want == got


def _output(event: Event) -> tuple[object, ...]:
    return event["printed"], event.get("value"), event.get("error", {}).get("summary")
