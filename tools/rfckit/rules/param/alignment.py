"""Lines two statements of the same parameters up."""

from collections.abc import Sequence
from typing import NamedTuple

from rfckit.spelling import closest


class Alignment(NamedTuple):
    renamed: dict[str, str]  # a name in the statement, and the one that stands in its place in the standard
    extra: list[str]  # only in the statement
    missing: list[str]  # only in the standard
    in_order: bool  # the names that both have


def align(statement: Sequence[str], standard: Sequence[str]) -> Alignment:
    ours, theirs = dict.fromkeys(statement), dict.fromkeys(standard)
    missing = {name: None for name in theirs if name not in ours}
    renamed = {}
    for position, name in enumerate(ours):
        if name not in theirs and missing:
            same_place = standard[position] if position < len(standard) and standard[position] in missing else None
            if other := (closest(name, missing) if len(missing) < 100 else None) or same_place:
                renamed[name] = other
                del missing[other]
    extra = [name for name in ours if name not in theirs and name not in renamed]
    in_order = [name for name in ours if name in theirs] == [name for name in theirs if name in ours]
    return Alignment(renamed, extra, list(missing), in_order)
