"""Tells the findings that a change brings from those that the base has too."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from rfckit.findings import Finding
from rfckit.gate.sides import Sides

T = TypeVar("T")


class _Fingerprint(NamedTuple):
    """What a finding is known by. Its position is no part of that."""

    file: Path  # in the base
    fault: Hashable  # without the names that renamed files have on its side
    verbatim: Hashable
    line: str
    surroundings: str


# Each old finding answers for one new one. The closest likeness goes first, so that of several findings with one
# message it is the one in the new text that is left over. The last pass follows a line into another file.
_PASSES: tuple[Callable[[_Fingerprint], Hashable], ...] = (
    lambda mark: (mark.file, mark.verbatim, mark.line, mark.surroundings),
    lambda mark: (mark.file, mark.fault, mark.line, mark.surroundings),
    lambda mark: (mark.file, mark.fault, mark.line),
    lambda mark: (mark.file, mark.fault, mark.surroundings),
    lambda mark: (mark.file, mark.fault),
    lambda mark: (mark.file, mark.verbatim),
    lambda mark: (mark.fault, mark.line),
)


def new_findings(head: Sequence[Finding], base: Sequence[Finding], sides: Sides) -> list[Finding]:
    """Those of `head` that no finding in `base` answers for."""
    new_paths = {old: new for new, old in sides.renames.items()}
    old_names, new_names = ({path.name for path in side} for side in (new_paths, sides.renames))
    origin, place = cache(sides.origin), cache(sides.change.place)

    def mark(finding: Finding, file: Path, renamed: set[str]) -> _Fingerprint:
        own = (file, new_paths[file]) if file in new_paths else ()
        return _mark(finding, file, renamed | {name for path in own for name in (path.name, path.stem)})

    old = [mark(finding, place(finding.source.path), old_names) for finding in base]
    new = [mark(finding, origin(finding.source.path), new_names) for finding in head]
    answered = set(pair_up(old, new, _PASSES).values())
    return [finding for index, finding in enumerate(head) if index not in answered]


def pair_up(old: Sequence[T], new: Sequence[T], passes: Iterable[Callable[[T], Hashable]]) -> dict[int, int]:
    """An index in `new` for each index in `old` that has a partner. Each pass pairs what is left by an equal key."""
    pairs: dict[int, int] = {}
    for key in passes:
        taken, waiting = set(pairs.values()), defaultdict[Hashable, deque[int]](deque)
        for index, each in enumerate(old):
            if index not in pairs:
                waiting[key(each)].append(index)
        for index, each in enumerate(new):
            if index not in taken and (twins := waiting.get(key(each))):
                pairs[twins.popleft()] = index
    return pairs


def _mark(finding: Finding, file: Path, renamed: Collection[str]) -> _Fingerprint:
    """A message may quote the name of a file, so the names of those that were `renamed` are masked."""
    words = verbatim = f"{finding.message.en}\n{finding.found}"
    for name in sorted((name for name in renamed if name in words), key=len, reverse=True):
        words = words.replace(name, "\0")
    source = finding.source
    number = source.position(finding.span.start).line
    before, line, after = (
        "".join(source[source.line_span(near)].split()) if 0 < near <= len(source.line_starts) else ""
        for near in (number - 1, number, number + 1)
    )
    kind = finding.rule, finding.severity == "hint"
    return _Fingerprint(file, (kind, words), (kind, verbatim), line, f"{before}\n{after}")
