"""Goes on in a new process after an example has ended the one that it shared with others."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def run_with_restarts(
    items: Sequence[Item], run: Callable[[list[Item]], Sequence[Answer]], *, replays: bool
) -> list[Answer]:
    """The first answer that each item gets.

    `run` takes items to one process, and answers for each up to and including the last that the process took.
    With `replays`, a new process first repeats the items before that one, since the others need their state.
    """
    answers: dict[int, Answer] = {}
    pending = list(range(len(items)))
    while len(answers) < len(items):
        found = run([items[index] for index in pending])
        answers = dict(zip(pending, found, strict=False)) | answers
        pending = [*(pending[: len(found) - 1] if replays else ()), *pending[len(found) :]]
    return [answers[index] for index in range(len(items))]
