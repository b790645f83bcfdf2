"""What each sentence of an RFC speaks of: the RFC's own subject, by its English or Chinese name, or another API."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import Role, Word
from rfckit.analysis.rfc.terms import SENTENCE
from rfckit.documents.excerpt import Excerpt
from rfckit.patterns import lazy_pattern
from rfckit.spelling import key_of

_NAME = re.compile(r"[A-Za-z]\w*+(?:\.[A-Za-z_]\w*+)*+", re.ASCII)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d+")
_NOT_PROSE = re.compile(r"(?<=\]\()[^()\s]++|https?://[!-~]++|\$[^$\n]{1,200}\$")
_NOT_LETTER = lazy_pattern(r"[\W_]+")
_MOST_WORDS = 6  # in the name of an API
_MOST_NAMES = 100
_LONGEST = 1000  # characters: a longer run is no sentence
_CHINESE_NAME = (  # after a verb or the API's name, or at the start of a sentence that has that name
    r"(?:(?P<verb><subjects.introduces>)|(?:^|(?<=[A-Za-z\d]))[` （(]*+<subjects.means>?)"
    r"(?P<name>(?:(?!<subjects.filler>|<subjects.introduces>)[^\x00-\x7f\W]){0,12}?(?P<kind><subjects.kind>))"
)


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


def chinese_names(sentences: Iterable[Sentence], analysis: Analysis) -> dict[str, str]:
    """What the overview calls the subject, each with its kind: 帕累托分布 is a 分布. "Pareto 分布" has only a kind."""
    pattern, own = analysis.project.profile.vocabulary.regex(_CHINESE_NAME), tuple(own_keys(analysis))
    return {
        match["name"]: match["kind"]
        for text, role, _, is_own in sentences
        if role in ("front", "overview")
        for match in pattern.finditer(text.text)
        if match["verb"] or (is_own and (not match.start() or letters_of(text.text[: match.start()]).endswith(own)))
    }


def subject_names(analysis: Analysis) -> set[str]:
    """Every name by which another RFC's sentence may speak of this one's subject, in lower case and without `_`."""
    keys = own_keys(analysis)
    chinese = chinese_names(sentences_of(analysis), analysis) if keys else {}
    return {key for key in keys if len(key) > 3} | {name for name, kind in chinese.items() if name != kind}
