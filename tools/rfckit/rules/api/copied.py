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
from rfckit.analysis.subjects import Sentence, chinese_names, keys_in, letters_of, own_keys, prose_of, sentences_of
from rfckit.documents.source import Span
from rfckit.errors import RfckitError
from rfckit.rules.registry import Context
from rfckit.spelling import key_of, module_of

_LEAST_SHARED = 8  # letters besides the name: fewer may be the same by chance
_MOST_NAMESAKES = 4  # a word in more file names than this, such as `sparse`, is no subject
_MOST_EARLIER = 200  # files that are searched for a Chinese name, which no file's name has
_BESIDE = 20  # characters before a name; after it, a quarter as many
_OVERVIEW = 4000  # characters within which an RFC names its subject


class Copy(NamedTuple):
    name: Word  # the other's subject, as this RFC has it
    original: Analysis
    span: Span  # of the sentence in the original


def copies(sentences: Sequence[Sentence], context: Context) -> Iterator[Copy]:
    """At most one for each sentence."""
    own, template = chinese_names(sentences, context.analysis), context.analysis.template
    for sentence in (sentence for sentence in sentences if not sentence.is_own):
        ours = {name for name, kind in own.items() if name != kind and name in sentence.text.text}
        with contextlib.suppress(RfckitError):  # the other's own lint says what is wrong with it
            copy = _by_api(sentence, context) or _by_chinese_name(sentence, set(own.values()), context)
            if copy and ours <= {copy.name.text}:  # a copied goal passes the other's subject off as ours
                is_templates = template and template.kit.leftovers.instructions_in(sentence.text.text)
                yield from () if is_templates or _is_compared(copy.name, sentence, context) else [copy]


def _is_compared(name: Word, sentence: Sentence, context: Context) -> bool:
    """Only words beside the name count: the original may well compare its own subject with a third API."""
    start = sentence.text.index_at(name.span.start)
    likens = context.vocabulary.regex("(?i)<subjects.likens>")
    return bool(likens.search(sentence.text.text, start - _BESIDE, start + len(name.text) + _BESIDE // 4))


def _by_api(sentence: Sentence, context: Context) -> Copy | None:
    files, own = context.once(_files_by_subject), own_keys(context.analysis)
    named = [(name, key) for name in sentence.names for key in keys_in(name.text) if key in files]
    for name, key in named:
        # In the RFC for `cumulative_trapezoid`, a bare "trapezoid" is only a word.
        if len(files[key]) > _MOST_NAMESAKES or ("." not in name.text and any(key in ours for ours in own)):
            continue
        paths = (path for path in files[key] if path.name != context.document.source.path.name)
        for other in filter(None, map(context.others.analysis, paths)):
            if _shares(sentence, key, other, context) and not own_keys(other).isdisjoint(keys_in(name.text)):
                return Copy(name, other, _place_in(other, sentence))
    return None


def _by_chinese_name(sentence: Sentence, kinds: set[str], context: Context) -> Copy | None:
    """Only for a name of the same kind as the RFC's own."""
    text = sentence.text
    endings, overview = _endings(text.text, kinds), context.once(_overview)
    ours = _endings(overview, kinds) if endings else set()
    endings -= ours if len(ours) < 2 else set()  # of two subjects in the overview, one may be left over
    for earlier in context.once(_earlier_alike) if endings else ():
        is_named = any(ending in earlier.source.text[:_OVERVIEW] for ending in endings)
        if is_named and _shares(sentence, "", earlier, context):
            for name, kind in chinese_names(sentences_of(earlier), earlier).items():
                if (
                    name != kind
                    and (start := text.text.find(name)) >= 0
                    and not _is_ours(name, kind, earlier, overview)
                ):
                    word = Word(name, text.span_of(start, start + len(name)))
                    return Copy(word, earlier, _place_in(earlier, sentence))
    return None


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


def _endings(text: str, kinds: set[str]) -> set[str]:
    return {match[0] for kind in kinds for match in re.finditer(rf"[^\x00-\x7f]{{2}}{re.escape(kind)}", text)}


def _overview(context: Context) -> str:
    return "".join(context.document.source[each.span] for each in context.proposal.sections if each.role == "overview")


def _is_ours(name: str, kind: str, other: Analysis, overview: str) -> bool:
    """Whether the overview has `name`. Not if only its copied sentences do, and its own ones name another subject."""
    theirs = _all_letters(other.source.text)
    fresh = " ".join(each for each in SENTENCE.findall(prose_of(overview)) if letters_of(each) not in theirs)
    return name in fresh or (name in overview and all(ending in theirs for ending in _endings(fresh, {kind})))


def _shares(sentence: Sentence, key: str, other: Analysis, context: Context) -> bool:
    """Whether `other` has the sentence, and is an RFC on another API. It is parsed only if it has the sentence."""
    letters = sentence.letters
    is_goal = (
        key and sentence.role == "overview" and context.vocabulary.regex(f"<subjects.introduces>{key}").match(letters)
    )
    if (len(letters.replace(key, "")) < _LEAST_SHARED and not is_goal) or letters not in _all_letters(
        other.source.text
    ):
        return False
    return other.genre == "rfc" and bool(keys := own_keys(other)) and keys.isdisjoint(own_keys(context.analysis))


def _place_in(other: Analysis, sentence: Sentence) -> Span:
    letters = sentence.letters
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
