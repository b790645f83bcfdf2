"""One document that shows two versions: the new one, with insertions and deletions marked where they stand."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from typing import NamedTuple

from rfckit.site.preview.elements import Element
from rfckit.site.preview.words import compared, marked, tokens_of, written

_LEAST_LIKENESS = 0.4  # for a block to count as an edit of another
_MOST_PAIRS = 40_000  # past this, blocks are paired by their place
_HEADING = re.compile(r"h[1-6]")
_Pair = tuple[Element | None, Element | None]


class RedlinePart(NamedTuple):
    markup: str
    folded: int = 0  # the number of its blocks, if it is unchanged and far from any change


def redline(old: Element, new: Element) -> list[RedlinePart]:
    """Each change stays in view with the heading above it. Empty if a reader would see no change."""
    pairs = list(_paired(old.blocks or [old], new.blocks or [new]))
    blocks = [_block(*pair) for pair in pairs]
    changed = [bool(re.search(r'<ins>|<del>| data-change="', block)) for block in blocks]
    shown, heading = [False] * len(blocks), None
    for index, (before, after) in enumerate(pairs):
        heading = index if _HEADING.fullmatch((after or before or Element()).name) else heading
        if changed[index]:
            shown[index] = shown[index if heading is None else heading] = True
    passages = []
    for is_shown, indexes in groupby(range(len(blocks)), shown.__getitem__):
        run = [blocks[index] for index in indexes]
        passages.append(
            RedlinePart("\n".join(run), 0 if is_shown or (len(run) == 1 and len(run[0]) < 400) else len(run))
        )
    return passages if any(changed) else []


def _block(old: Element | None, new: Element | None) -> str:
    if old is None or new is None:
        return _whole(old, "removed") if old else _whole(new or Element(), "added")
    if old.markup == new.markup:
        return new.markup
    if old.blocks or new.blocks:
        sides = (each.blocks or [Element(children=each.children)] for each in (old, new))
        return _opened(new).around("".join(_block(*pair) for pair in _paired(*sides, by_place=new.name == "tr")))
    return _opened(new).around(written(compared(tokens_of(old), tokens_of(new))))


def _whole(element: Element, change: str) -> str:
    inner = "".join(_whole(block, change) for block in element.blocks)
    return _opened(element).around(inner or written(marked(tokens_of(element), change)), change)


def _opened(element: Element) -> Element:
    """A closed `<details>` would hide the changes inside it."""
    return Element("details", element.attributes | {"open": ""}) if element.name == "details" else element


def _paired(old: Sequence[Element], new: Sequence[Element], *, by_place: bool = False) -> Iterator[_Pair]:
    """Every block of both, in order, each with its other version or None. The cells of a row are paired by place."""
    if by_place and len(old) == len(new):
        yield from zip(old, new, strict=True)
        return
    keys = [each.markup for each in old], [each.markup for each in new]
    for step, start, end, new_start, new_end in SequenceMatcher(None, *keys).get_opcodes():
        before, after = old[start:end], new[new_start:new_end]
        if step == "equal" or by_place:
            yield from zip_longest(before, after)
            continue
        done = new_done = 0
        for index, new_index in [*_edits(before, after), (len(before), len(after))]:
            yield from ((each, None) for each in before[done:index])
            yield from ((None, each) for each in after[new_done:new_index])
            yield from zip(before[index : index + 1], after[new_index : new_index + 1], strict=True)
            done, new_done = index + 1, new_index + 1


def _edits(old: Sequence[Element], new: Sequence[Element]) -> list[tuple[int, int]]:
    """The places of the blocks that are versions of each other: the most alike first, as long as the order holds."""
    words = {each: Counter(token.text for token in tokens_of(each) if token.text.strip()) for each in (*old, *new)}
    places = [(index, index) for index in range(min(len(old), len(new)))]
    if len(old) * len(new) <= _MOST_PAIRS:
        places = [(index, new_index) for index in range(len(old)) for new_index in range(len(new))]
    scored = [
        (_likeness(words[old[index]], words[new[new_index]]), index, new_index)
        for index, new_index in places
        if old[index].name == new[new_index].name
    ]
    chosen = [(-1, -1), (len(old), len(new))]
    for likeness, index, new_index in sorted(scored, key=lambda each: -each[0]):
        at = bisect(chosen, (index, new_index))
        (above, new_above), (below, new_below) = chosen[at - 1 : at + 1]
        is_alone = below - above == new_below - new_above == 2
        if above < index < below and new_above < new_index < new_below and (likeness >= _LEAST_LIKENESS or is_alone):
            chosen.insert(at, (index, new_index))
    return chosen[1:-1]


def _likeness(old: Counter[str], new: Counter[str]) -> float:
    return 2 * (old & new).total() / (old.total() + new.total() or 1)
