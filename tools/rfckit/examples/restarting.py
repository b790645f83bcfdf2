"""Continues in a new process after an example has ended a shared process."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def run_with_restarts(
    items: Sequence[Item], run: Callable[[list[Item]], Sequence[Answer]], *, replays: bool
) -> list[Answer]:
    """One answer for each item, from the first process that reached it.

    `run` runs items in one process, and returns an answer for each item that was started. If the process ends early,
    the rest run in a new one. With `replays`, that first repeats the items that finished, to rebuild their state.
    """
    answers: dict[int, Answer] = {}
    pending = list(range(len(items)))
    while len(answers) < len(items):
        found = run([items[index] for index in pending])
        answers = dict(zip(pending, found, strict=False)) | answers
        pending = [*(pending[: len(found) - 1] if replays else ()), *pending[len(found) :]]
    return [answers[index] for index in range(len(items))]
