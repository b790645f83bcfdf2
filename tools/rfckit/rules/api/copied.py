"""Finds the sentences that an RFC shares with another in its folder, and that speak of the other's subject.

The folder's listing says which RFCs a sentence could speak of, and only those are opened. So the time stays linear in
the number of RFCs, and a result depends on few files.
"""

import contextlib
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import Word
from rfckit.analysis.rfc.naming import file_subject
from rfckit.analysis.rfc.terms import SENTENCE
from rfckit.analysis.subjects import (
    Sentence,
    chinese_names,
    keys_in,
    letters_of,
    overview_of,
    own_keys,
    prose_of,
    sentences_of,
)
from rfckit.documents.source import Span
from rfckit.errors import RfckitError
from rfckit.rules.registry import Context
from rfckit.spelling import key_of, module_of

_LEAST_SHARED = 4  # letters besides the name: fewer may be the same by chance
_LEAST_OF_CLAUSE = 8  # the same for one clause of a sentence that was edited
_MOST_NAMESAKES = 4  # a word in more file names than this, such as `sparse`, is no subject
_MOST_EARLIER = 200  # files that are searched for a Chinese name, which no file's name has
_BESIDE = 20  # characters before a name; after it, a quarter as many
_OFTEN = 3  # times that an overview has a name which is surely its own
_LONGEST_NAME = 12  # Chinese characters
_OVERVIEW = 4000  # characters within which an RFC names its subject


class Copy(NamedTuple):
    name: Word  # the other's subject, as this RFC has it
    original: Analysis
    span: Span  # of the sentence in the original


def copies(sentences: Sequence[Sentence], context: Context) -> Iterator[Copy]:
    """At most one for each sentence."""
    template = context.analysis.template
    for sentence in (sentence for sentence in sentences if not sentence.is_own):
        with contextlib.suppress(RfckitError):  # the other's own lint says what is wrong with it
            if copy := _by_api(sentence, context) or _by_chinese_name(sentence, context):
                is_templates = template and template.kit.leftovers.instructions_in(sentence.text.text)
                yield from () if is_templates or _is_compared(copy, sentence, context) else [copy]


def _is_compared(copy: Copy, sentence: Sentence, context: Context) -> bool:
    """Whether it has the RFC's own Chinese name too, or a word of comparison just beside the other's name.

    A word that is further off does not count: the original may well compare its own subject with a third API.
    """
    name, text = copy.name, sentence.text
    ours = chinese_names(_unshared(context.once(_overview), copy.original), context.vocabulary)
    start, likens = text.index_at(name.span.start), context.vocabulary.regex("(?i)<subjects.likens>")
    is_likened = likens.search(text.text, start - _BESIDE, start + len(name.text) + _BESIDE // 4)
    return bool(is_likened) or any(own in text.text for own in ours)


def _by_api(sentence: Sentence, context: Context) -> Copy | None:
    files, own = context.once(_files_by_subject), own_keys(context.analysis)
    tensor = key_of(context.project.profile.receiver or "")  # every RFC speaks of it, so it is not worth a search
    named = [(name, key) for name in sentence.names for key in keys_in(name.text) if key in files and key != tensor]
    for name, key in named:
        # In the RFC for `cumulative_trapezoid`, a bare "trapezoid" is only a word.
        if len(files[key]) > _MOST_NAMESAKES or ("." not in name.text and any(key in ours for ours in own)):
            continue
        paths = (path for path in files[key] if path.name != context.document.source.path.name)
        for other in filter(None, map(context.others.analysis, paths)):
            shared = _shared(sentence, name.text, other, context)
            if shared and not own_keys(other).isdisjoint(keys_in(name.text)):
                return Copy(name, other, _place_in(other, shared))
    return None


def _by_chinese_name(sentence: Sentence, context: Context) -> Copy | None:
    """Only for a subject of a kind that the RFC's own overview speaks of, such as another distribution."""
    overview, names = context.once(_overview), chinese_names(sentence.text.text, context.vocabulary)
    for name in (name for name, kind in names.items() if kind in overview and overview.count(name) < _OFTEN):
        for earlier in context.once(_earlier_alike):
            if name in earlier.source.text[:_OVERVIEW] and (shared := _shared(sentence, name, earlier, context)):
                theirs, ours = overview_of(earlier), _unshared(overview, earlier)
                # The overviews must name different subjects, in sentences that they do not share.
                has_own = names[name] in chinese_names(ours, context.vocabulary).values()
                if name not in ours and name in (theirs if has_own else _unshared(theirs, context.analysis)):
                    return Copy(_in_full(name, sentence, theirs, context), earlier, _place_in(earlier, shared))
    return None


def _in_full(name: str, sentence: Sentence, theirs: str, context: Context) -> Word:
    """The name starts where the sentence and the other's overview part, or after a word such as "adds"."""
    text = sentence.text
    end = text.text.index(name) + len(name)
    start = next(start for start in range(max(end - _LONGEST_NAME, 0), end) if text.text[start:end] in theirs)
    whole = context.vocabulary.regex(r"<subjects.filler>|[ -~\W]").split(text.text[start:end])[-1]
    return Word(whole, text.span_of(end - len(whole), end))


def _earlier_alike(context: Context) -> list[Analysis]:
    """The files before this one, but for those named after an API that is released in another module."""
    path, modules = context.document.source.path, set(map(module_of, context.proposal.names))
    paths = context.others.prose_in(path.parent)
    end = bisect_left(paths, path.name, key=lambda other: other.name)

    def may_be_alike(other: Path) -> bool:
        apis = context.catalogue.named(key_of(file_subject(other.stem)))
        return not apis or any(module_of(api.name) in modules for api in apis)

    alike = filter(may_be_alike, paths[max(end - _MOST_EARLIER, 0) : end])
    return list(filter(None, map(context.others.analysis, alike)))


def _overview(context: Context) -> str:
    return overview_of(context.analysis)


def _unshared(text: str, other: Analysis) -> str:
    theirs = _all_letters(other.source.text)
    return " ".join(sentence for sentence in SENTENCE.findall(text) if letters_of(sentence) not in theirs)


def _shared(sentence: Sentence, name: str, other: Analysis, context: Context) -> str | None:
    """The letters of the sentence, or of its clause with `name`, if `other` has them and is an RFC on another API."""
    clause = next(clause for clause in re.split("[，,]", sentence.text.text) if name in clause)
    theirs, besides = _all_letters(other.source.text), len(letters_of(name))
    parts = ((sentence.letters, _LEAST_SHARED), (letters_of(clause), _LEAST_OF_CLAUSE))
    shared = next((letters for letters, least in parts if len(letters) >= besides + least and letters in theirs), None)
    is_on_another = shared and other.genre == "rfc" and own_keys(other).isdisjoint(own_keys(context.analysis))
    return shared if is_on_another and own_keys(other) else None  # `other` is parsed only if it shares the words


def _place_in(other: Analysis, letters: str) -> Span:
    return next(
        (theirs.text.stripped().span for theirs in sentences_of(other) if letters in theirs.letters), Span(0, 0)
    )


@lru_cache(maxsize=128)
def _all_letters(text: str) -> str:
    return letters_of(prose_of(text))


def _subject_keys(path: Path) -> set[str]:
    return set(keys_in(file_subject(path.stem) or path.stem))


def _files_by_subject(context: Context) -> dict[str, list[Path]]:
    return context.others.by_name(context.document.source.path.parent, _subject_keys)
