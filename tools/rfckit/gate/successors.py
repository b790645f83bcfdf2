"""Tells which example of the head each example of the base has become."""

from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from rfckit.examples.model import Example
from rfckit.gate.comparison import pair_up

_LEAST_LIKENESS = 0.6


class PlacedExample(NamedTuple):
    file: Path  # in the base
    example: Example

    @property
    def code(self) -> str:
        return self.example.code.text.strip()

    @property
    def lead_in(self) -> str:
        """The text just above it, which tells two copies apart."""
        start = self.example.span.start
        return "".join(self.example.source.text[max(0, start - 200) : start].split())[-40:]


_PASSES: tuple[Callable[[PlacedExample], Hashable], ...] = (
    lambda each: (each.file, each.code, each.example.skip, each.lead_in),
    lambda each: (each.file, each.code, each.example.skip),
    lambda each: (each.file, each.code),
    lambda each: each.code,
)


def successors(base: Sequence[PlacedExample], head: Sequence[PlacedExample], ran: Sequence[bool]) -> dict[int, int]:
    """The index in `head` for each index in `base` that has a successor. `ran` says which of `head` were run.

    The same code goes first, wherever it now stands. Then, within a file, comes similar code, and last any new example
    that runs, as a rewrite. An example that was joined to another has that one as its successor too.
    """
    pairs = pair_up(base, head, _PASSES)
    taken = set(pairs.values())
    free = [index for index in range(len(head)) if index not in taken]
    options = [
        (likeness := _likeness(old, head[new]), ran[new] or likeness >= _LEAST_LIKENESS, index, new)
        for index, old in enumerate(base)
        if index not in pairs
        for new in free
        if head[new].file == old.file
    ]
    # An example that could not run takes no successor from one that could, unless it is the more alike.
    options.sort(key=lambda each: (each[0] < _LEAST_LIKENESS and bool(base[each[2]].example.skip), -each[0]))
    for _, fits, old, new in options:
        if fits and old not in pairs and (new not in taken or _holds(head[new], base[old])):
            pairs[old] = new
            taken.add(new)
    return pairs


def _likeness(old: PlacedExample, new: PlacedExample) -> float:
    return SequenceMatcher(None, old.code.split(), new.code.split()).ratio()


def _holds(whole: PlacedExample, part: PlacedExample) -> bool:
    return set(part.code.split("\n")) <= set(whole.code.split("\n"))
