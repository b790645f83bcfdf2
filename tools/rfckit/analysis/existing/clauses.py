"""Finds wording in an RFC's own prose, with the clause around it."""

import re
from collections.abc import Collection, Iterator

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import Role
from rfckit.analysis.rfc.asides import SENTENCE_END
from rfckit.documents.source import Span
from rfckit.patterns import lazy_pattern

# A line break ends a clause too, unless an English sentence is merely wrapped there.
_CLAUSE_END = lazy_pattern(r"[。；;，！？|]|\.(?=\s)|(?<![a-z,])\n|\n(?![ \t]*+(?:[A-Za-z(]|`(?!``)|$))")
_REACH = 200  # characters: no clause is longer, and a bound keeps a file of one huge line fast


def found_in_prose(
    pattern: re.Pattern[str], analysis: Analysis, roles: Collection[Role] | None = None
) -> Iterator[re.Match[str]]:
    """Each match in the sections with these `roles` (by default, all), but none in code or in a quotation."""
    text, proposal = analysis.source.text, analysis.proposal
    for section in (each for each in proposal.sections if roles is None or each.role in roles):
        for match in pattern.finditer(text, *section.span):
            in_code = any(block.code.span.holds(match.start()) for block in analysis.code_blocks)
            if not in_code and not proposal.quotes(match.start()):
                yield match


def sentence_around(span: Span, text: str) -> tuple[str, str]:
    """What stands before and after `span` in its sentence, or in its row of a table."""
    before, after = text[max(0, span.start - _REACH) : span.start], text[span.end : span.end + _REACH]
    return SENTENCE_END.split(before)[-1], SENTENCE_END.split(after)[0]


def clause_around(span: Span, text: str, *, in_code: bool = False) -> tuple[str, str]:
    """What stands before and after `span` in its clause, which in code never spans lines."""
    before, after = text[max(0, span.start - _REACH) : span.start], text[span.end : span.end + _REACH]
    if in_code:
        before, after = before.rpartition("\n")[2], after.partition("\n")[0]
    return _CLAUSE_END.split(before)[-1].replace("\n", " "), _CLAUSE_END.split(after)[0].replace("\n", " ")
