"""What each sentence of an RFC speaks of: the RFC's own subject, by its English or Chinese name, or another API."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import Role, Word
from rfckit.analysis.rfc.terms import SENTENCE
from rfckit.documents.excerpt import Excerpt
from rfckit.patterns import lazy_pattern
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.spelling import key_of

_NAME = re.compile(r"[A-Za-z]\w*+(?:\.[A-Za-z_]\w*+)*+", re.ASCII)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d+")
_NOT_PROSE = re.compile(r"(?<=\]\()[^()\s]++|https?://[!-~]++|\$[^$\n]{1,200}\$")
_NOT_LETTER = lazy_pattern(r"[\W_]+")
_MOST_WORDS = 6  # in the name of an API
_MOST_NAMES = 100
_LONGEST = 1000  # characters: a longer run is no sentence


class Sentence(NamedTuple):
    text: Excerpt  # with addresses and formulas blanked out
    role: Role
    names: tuple[Word, ...]
    is_own: bool  # it names an API that the RFC proposes

    @property
    def letters(self) -> str:
        return letters_of(self.text.text)


def letters_of(text: str) -> str:
    """What is left of a text when spacing, punctuation, markup and case do not count."""
    return _NOT_LETTER.sub("", text).lower()


def prose_of(text: str) -> str:
    return _NOT_PROSE.sub(lambda match: " " * len(match[0]), text)


@lru_cache(maxsize=8192)
def keys_in(name: str) -> tuple[str, ...]:
    """The keys of the APIs that `name` may be made from, longest first: `NextafterInferMeta` has `nextafter`."""
    words = [word.lower() for word in _WORD.findall(name)][-3 * _MOST_WORDS :]
    runs = (words[start : start + size] for size in range(_MOST_WORDS, 0, -1) for start in range(len(words) - size + 1))
    return tuple(key for run in runs if len(key := "".join(run)) > 3)


def own_keys(analysis: Analysis) -> set[str]:
    return {key_of(name) for name in analysis.proposal.names[:_MOST_NAMES]}


def sentences_of(analysis: Analysis) -> Iterator[Sentence]:
    sections, own = analysis.proposal.sections, own_keys(analysis)
    starts = [section.span.start for section in sections]
    for inline in analysis.document.inlines:
        prose = inline.text._replace(text=prose_of(inline.text.text))
        role = sections[bisect_right(starts, prose.offset(0)) - 1].role
        for match in (match for match in SENTENCE.finditer(prose.text) if len(match[0]) < _LONGEST):
            text = prose.cut(*match.span())
            names = tuple(Word(name[0], text.span_of(*name.span())) for name in _NAME.finditer(text.text))
            letters = "".join(name.text for name in names).replace("_", "").lower()
            yield Sentence(text, role, names, any(key in letters for key in own))


def chinese_names(text: str, vocabulary: Vocabulary) -> dict[str, str]:
    """Each with its kind. Chinese does not mark where a name starts, so 帕累托分布 is known by its end, 累托分布."""
    if not vocabulary.regex("<subjects.kind>").search(text):  # a far quicker search
        return {}
    pattern = vocabulary.regex(r"([^\x00-\x7f\W]{2})(<subjects.kind>)")
    filler = vocabulary.regex("<subjects.filler>")
    return {match[0]: match[2] for match in pattern.finditer(text) if not filler.search(match[1])}


def overview_of(analysis: Analysis) -> str:
    sections = (section for section in analysis.proposal.sections if section.role in ("front", "overview"))
    return prose_of("".join(analysis.source[section.span] for section in sections))


def subject_names(analysis: Analysis) -> set[str]:
    """Every name by which another RFC's sentence may speak of this one's subject, in lower case and without `_`."""
    keys = own_keys(analysis)
    chinese = chinese_names(overview_of(analysis), analysis.project.profile.vocabulary) if keys else {}
    return {key for key in keys if len(key) > 3}.union(chinese)
