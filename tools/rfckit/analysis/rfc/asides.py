"""Text that shows names without proposing them: what is struck out, quoted, given up, refused or merely tolerated."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from rfckit.analysis.rfc.passages import Passage, speaks_of_other, voices_of
from rfckit.documents.model import Block, Code, Paragraph, Table, inlines_of
from rfckit.documents.source import Source, Span
from rfckit.patterns import lazy_pattern
from rfckit.profiles import Profile

_STRUCK = re.compile(r"~~[^~]++~~|<(del|s|strike)>.{1,400}?</\1>", re.DOTALL)
SENTENCE_END = lazy_pattern(r"[。；;！？]|\.\s|(?<![a-z,，:：])\n")
_COMMENT_ABOVE = lazy_pattern(r"(?m)^[ \t>]*#(.*)\n.*\Z")
_TRACEBACK = lazy_pattern(r".{0,80}\n\s*Traceback")
_SHOWN = "<statements.shown>|<senses.mistake>|<senses.alias>"
_REACH = 100  # characters on either side of a signature that can say what it is


def read_asides(passages: Sequence[Passage]) -> Iterator[Span]:
    """The blocks that are announced as such, block quotations, and what is struck out."""
    for block, _, _, aside in passages:
        if aside or (isinstance(block, Paragraph) and block.quoted):
            yield block.span
        else:
            yield from _struck_out(block)


def _struck_out(block: Block) -> Iterator[Span]:
    for inline in inlines_of(block):
        yield from (inline.text.span_of(*match.span()) for match in _STRUCK.finditer(inline.text.text))


def is_aside(span: Span, passage: Passage, source: Source, profile: Profile) -> bool:
    """Whether the signature or call at `span` is that of another design or framework."""
    block, regex, voices = passage.block, profile.vocabulary.regex, voices_of(profile)
    if passage.aside or any(struck.holds(span.start) for struck in _struck_out(block)):
        return True
    before, after = _words_around(span, block, source)
    if regex("(?i)<statements.not-proposed>").search(before) or _says("<statements.given-up>", before, after, profile):
        return True
    root, dot, _ = source[span].partition("(")[0].partition(".")
    if root in (profile.package, *profile.import_names, *profile.frameworks):
        return False
    if dot and root.islower() and passage.role == "tests" and not isinstance(block, Code):
        return True  # it may be the baseline's method
    # A name without its library is that of the framework which was named last, or is named just after it.
    is_anothers = voices.other_prose.search(voices.own_prose.split(before)[-1])
    return bool(is_anothers) or speaks_of_other(re.split("[，,]", after)[0], profile)


def is_shown(span: Span, passage: Passage, source: Source, profile: Profile) -> bool:
    """Whether the call at `span` is shown to be refused, or to be accepted though the signature does not say so."""
    if _TRACEBACK.match(source.text, span.end):
        return True
    return _says(_SHOWN, *_words_around(span, passage.block, source), profile)


def _says(cue: str, before: str, after: str, profile: Profile) -> bool:
    """What follows counts only up to the next name in backticks."""
    regex = profile.vocabulary.regex
    return bool(regex(f"(?i){cue}").search(before) or regex(f"(?i)`*[^`]{{0,40}}?(?:{cue})").match(after))


def _words_around(span: Span, block: Block, source: Source) -> tuple[str, str]:
    """The rest of its sentence; in a table, of its row, after its column's heading; in code, its comments."""
    before = source[Span(max(block.span.start, span.start - _REACH), span.start)]
    after = source[Span(span.end, min(block.span.end, span.end + _REACH))]
    if isinstance(block, Code):
        above = _COMMENT_ABOVE.search(before)
        return above[1] if above else "", after.partition("\n")[0].partition("#")[2]
    if isinstance(block, Table):
        row = block.rows[bisect_right(block.rows, span.start, key=lambda row: row.span.start) - 1]
        column = source[Span(row.span.start, span.start)].lstrip("|> ").count("|")
        heading = block.rows[0].cells[min(column, len(row.cells) - 1)].text.text
        return f"{heading} {row.cells[0].text.text if column else ''}", after.partition("\n")[0]
    return SENTENCE_END.split(before)[-1], SENTENCE_END.split(after)[0]
