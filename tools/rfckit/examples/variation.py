"""Tells whether a failure's output is a matter of chance, by running its job again."""

from functools import cached_property
from typing import Any

from rfckit.examples.plan import Plan
from rfckit.examples.review import Event, Review
from rfckit.workers.model import Job, Outcome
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
    """Runs a job at most twice more: with another seed, and with the same."""

    def __init__(self, job: Job, worker: Worker) -> None:
        self._job, self._worker = job, worker

    def remark(self, block: int, plan: Plan, events: list[Event], failure: Review) -> str:
        """What to add to the reason for `failure`, which `events` showed in block number `block`; perhaps nothing."""
        raised = (index for index, event in enumerate(events) if "error" in event)
        step = plan.steps.index(failure.mismatches[0].step) if failure.mismatches else next(raised, 0)

        def differs(blocks: list[BlockEvents]) -> bool:
            again = blocks[block][0][step : step + 1] if block < len(blocks) else []
            return bool(again) and _output(again[0]) != _output(events[step])

        if not differs(self._with_other_seed):
            return ""
        return (
            "; its output varies from run to run"
            if differs(self._with_same_seed)
            else "; its output varies with the seed"
        )

    @cached_property
    def _with_other_seed(self) -> list[BlockEvents]:
        payload: Any = self._job.payload
        return split_events(self._worker.run(self._job._replace(payload=payload | {"seed": payload["seed"] + 1})))

    @cached_property
    def _with_same_seed(self) -> list[BlockEvents]:
        return split_events(self._worker.run(self._job))


def _output(event: Event) -> tuple[object, ...]:
    return event["printed"], event.get("value"), event.get("error", {}).get("summary")
