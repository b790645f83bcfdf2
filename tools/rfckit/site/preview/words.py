"""Marks what changed within a paragraph, a cell or a block of code: by word, and by character in Chinese."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from typing import NamedTuple

from rfckit.site.preview.elements import Element

# Words of scripts that put spaces between them end below U+2E80. Any other character stands alone.
_WORD = re.compile(r"&#?\w+;|[0-9]+\.[0-9]+|[^\W\u2e80-\U0010ffff]+|\n|[^\S\n]+|.")
_WHOLE = frozenset({"math", "svg", "picture", "video", "audio"})
_MOST_COMPARISONS = 4_000_000  # past this, a passage is replaced whole
_LEAST_KEPT = 0.3  # a line that keeps less than this share reads better when it is replaced whole
_MARKS = {"added": Element("ins"), "removed": Element("del")}


class InlineToken(NamedTuple):
    content: str | Element  # a word, a space, or something indivisible such as a formula
    within: tuple[Element, ...]  # the inline elements around it

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.content.markup

    @property
    def key(self) -> tuple[str, ...]:
        """A word changes with its link or emphasis, but not with the colour that the highlighter gives it."""
        return self.text, *(each.start_tag() for each in self.within if each.name != "span")


Marked = tuple[InlineToken, str]  # with "added", "removed" or ""


def tokens_of(element: Element) -> list[InlineToken]:
    """Outside code, any white space is one space, so wrapping a paragraph anew changes nothing."""

    def walk(parent: Element, within: tuple[Element, ...]) -> Iterator[InlineToken]:
        for child in parent.children:
            if isinstance(child, str):
                words = _WORD.findall(child if element.name == "pre" else re.sub(r"[ \t\n]+", " ", child))
                yield from (InlineToken(word, within) for word in words)
            elif child.name in _WHOLE or not child.children:
                yield InlineToken(child, within)
            else:
                yield from walk(child, (*within, child))

    return list(walk(element, ()))


def compared(old: Sequence[InlineToken], new: Sequence[InlineToken]) -> Iterator[Marked]:
    """Line by line, and then word by word within the lines that differ."""
    old_lines, new_lines = _lines(old), _lines(new)
    old_keys, new_keys = ([tuple(token.key for token in line) for line in side] for side in (old_lines, new_lines))
    for step, start, end, new_start, new_end in SequenceMatcher(None, old_keys, new_keys).get_opcodes():
        before = [token for line in old_lines[start:end] for token in line]
        after = [token for line in new_lines[new_start:new_end] for token in line]
        yield from marked(after, "") if step == "equal" else _by_word(before, after)


def marked(tokens: Iterable[InlineToken], change: str) -> list[Marked]:
    return [(token, change) for token in tokens]


def written(tokens: Iterable[Marked]) -> str:
    """The HTML. A mark lies inside a link or a code span, so as not to split it, and around highlighted words."""
    pieces: list[str] = []
    opened: list[tuple[str, str]] = []
    for token, change in tokens:
        nesting = sorted((*token.within, *filter(None, [_MARKS.get(change)])), key=lambda each: each.name == "span")
        wanted = [(each.start_tag(change), each.name) for each in nesting]
        while opened != wanted[: len(opened)]:
            pieces.append(f"</{opened.pop()[1]}>")
        pieces += [tag for tag, _ in wanted[len(opened) :]]
        opened = wanted
        pieces.append(_removed(token.content) if change == "removed" else token.text)
    return "".join(pieces) + "".join(f"</{name}>" for _, name in reversed(opened))


def _removed(content: str | Element) -> str:
    return content if isinstance(content, str) else content.around("".join(map(_removed, content.children)), "removed")


def _lines(tokens: Sequence[InlineToken]) -> list[list[InlineToken]]:
    lines: list[list[InlineToken]] = [[]]
    for token in tokens:
        lines[-1].append(token)
        lines += [[]] * (token.content == "\n")
    return lines


def _by_word(old: Sequence[InlineToken], new: Sequence[InlineToken]) -> Iterator[Marked]:
    """Only words are matched. Matching spaces too would cut a rewritten phrase into many small changes."""
    old_words, new_words = ([at for at, token in enumerate(side) if not token.text.isspace()] for side in (old, new))
    kept: list[tuple[int, int]] = []
    if len(old_words) * len(new_words) <= _MOST_COMPARISONS:
        keys = [old[at].key for at in old_words], [new[at].key for at in new_words]
        for start, new_start, size in SequenceMatcher(None, *keys, autojunk=False).get_matching_blocks():
            kept += zip(old_words[start : start + size], new_words[new_start : new_start + size], strict=True)
    if not kept or len(kept) < _LEAST_KEPT * min(len(old_words), len(new_words)):
        yield from marked(old, "removed") + marked(new, "added")
        return
    for (above, new_above), (at, new_at) in pairwise([(-1, -1), *kept, (len(old), len(new))]):
        yield from _between(old[above + 1 : at], new[new_above + 1 : new_at])
        yield from marked(new[new_at : new_at + 1], "")


def _between(old: Sequence[InlineToken], new: Sequence[InlineToken]) -> list[Marked]:
    """What stands between two kept words. Indentation counts as a change, but breaking a line anew does not."""
    start = _common(old, new)
    end = _common(old[start:][::-1], new[start:][::-1])
    removed, added = old[start : len(old) - end], new[start : len(new) - end]
    if len(_lines(removed)) != len(_lines(added)):
        words = [at for at, token in enumerate(added) if not token.text.isspace()] or [len(added), len(added) - 1]
        start, end = start + words[0], end + len(added) - words[-1] - 1
        removed = [] if all(token.text.isspace() for token in removed) else removed
        added = new[start : len(new) - end]
    return (
        marked(new[:start], "")
        + marked(removed, "removed")
        + marked(added, "added")
        + marked(new[len(new) - end :], "")
    )


def _common(old: Sequence[InlineToken], new: Sequence[InlineToken]) -> int:
    """The length of the start that they share."""
    same = (before.key == after.key for before, after in zip(old, new, strict=False))
    return len(list(takewhile(bool, same)))
