"""Marks each finding where it stands in the rendered page.

While a page is rendered, each block gets a comment with its first line. A finding's words are then looked for in the
text of the block that holds its line.
"""

import html
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from rfckit.site.evidence.findings import Note
from rfckit.site.markup.slots import LINE, TAG

MAX_MARKED = 500  # findings on one page
_NOT_TEXT = re.compile(rf"(<math[ >].*?</math>|<svg[ >].*?</svg>|{TAG.pattern})", re.DOTALL)


class _Flag(NamedTuple):
    start: int  # in the text of the block. It equals `end` if the words are not to be seen, as in a link's address
    end: int
    number: int
    note: Note


def with_marks(markup: str, notes: Sequence[Note]) -> str:
    """`markup` without its line comments, and with a numbered link to each note after the words that it is about."""
    blocks: list[tuple[int, str]] = []
    head, *rest = LINE.split(markup)
    for line, text in zip(map(int, rest[::2]), rest[1::2], strict=True):
        same_row = blocks and blocks[-1][0] == line  # the cells of a row are one block
        blocks.append((line, blocks.pop()[1] + text if same_row else text))
    starts = sorted((line, place) for place, (line, _) in enumerate(blocks))
    held = defaultdict(list)
    for number, note in enumerate(notes[:MAX_MARKED], 1):
        held[starts[max(bisect_right(starts, (note.line, len(starts))) - 1, 0)][1]].append((number, note))
    return head + "".join(
        _marked(text, held[place]) if place in held else text for place, (_, text) in enumerate(blocks)
    )


def _marked(block: str, notes: list[tuple[int, Note]]) -> str:
    pieces = _NOT_TEXT.split(block)  # text and markup by turns
    texts = [html.unescape(piece) for piece in pieces[::2]]
    whole = "".join(texts)
    marks = waiting = [_Flag(*_place(note, whole), number, note) for number, note in notes]
    written, offset, in_link = [], 0, False
    for text, tag in zip(texts, [*pieces[1::2], ""], strict=True):
        near = [mark for mark in marks if mark.start <= offset + len(text) and mark.end >= offset]
        cuts = {offset, offset + len(text)} | {
            min(max(at, offset), offset + len(text)) for mark in near for at in mark[:2]
        }
        for start, end in [(offset, offset), *pairwise(sorted(cuts))]:
            words = html.escape(whole[start:end], quote=False)
            over = [mark.note for mark in near if mark.start <= start < end <= mark.end]
            written.append(_highlight(words, over) if over and words.strip() else words)
            if not in_link and (due := [mark for mark in waiting if mark.end <= end]):  # a link cannot hold another
                written += map(_pin, due)
                waiting = [mark for mark in waiting if mark.end > end]
        in_link = tag.startswith(("<a ", "<a>")) or (in_link and tag != "</a>")
        written.append(tag)
        offset += len(text)
    return "".join([*written, *map(_pin, waiting)])


def _place(note: Note, text: str) -> tuple[int, int]:
    """Where in `text` the note's words stand: of several places, the one whose neighbours match the source best."""
    before, found, after = note.snippet

    def likeness(match: re.Match[str]) -> int:
        start, end = match.span()
        earlier = Postfix.similarity(before, text[max(start - 80, 0) : start], processor=_letters)
        return earlier + Prefix.similarity(after, text[end : end + 80], processor=_letters)

    for pattern in _patterns(found):
        if best := max(islice(re.finditer(pattern, text), 200), key=likeness, default=None):
            return best.span()
    return 0, 0


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _patterns(found: str) -> Iterator[str]:
    """The words as they were written, as a whole word if they are one; then without what Markdown takes for markup."""
    for words in (found.strip(), re.sub(r"^[\s#>|-]+|[\s|]+$|[`\\]|\*\*", "", found)):
        if words:
            yield rf"(?a)(?<!\w){re.escape(words)}(?!\w)"
            yield re.escape(words)


def _highlight(words: str, notes: list[Note]) -> str:
    severity = min((note.severity for note in notes), key=("error", "warning", "hint").index)
    return f'<mark class="rfc-flag" data-status="{severity}" title="{html.escape(notes[0].message)}">{words}</mark>'


def _pin(mark: _Flag) -> str:
    """A link that shows the note's number through CSS, so that copied code does not hold it."""
    note, label = mark.note, html.escape(f"{mark.note.rule}: {mark.note.message}")
    return (
        f'<a class="rfc-pin" id="rfckit:at-{mark.number}" href="#rfckit:finding-{mark.number}"'
        f' data-number="{mark.number}" data-status="{note.severity}" title="{label}" aria-label="{label}"></a>'
    )
