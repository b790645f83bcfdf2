"""Matches each parameter list in an RFC with the signatures that it describes."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence, Set

from rfckit.analysis.entries import is_described
from rfckit.analysis.model import Entry, ParameterList, Signature
from rfckit.analysis.rfc.list_items import Draft, find_lists
from rfckit.analysis.rfc.passages import Passage, voices_of
from rfckit.analysis.signatures import read_signatures
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.model import Heading
from rfckit.documents.source import Source, Span
from rfckit.profiles import Profile
from rfckit.spelling import closest, key_of, last_part

_HEADS_A_LIST = r"(?:<parameters.parameter>.{0,6}|<parameters.heading>)[*:： ]*$"
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_DESCRIBES_RESULT = r"(?:[(（][^()（）]*[)）])?\W*<parameters.describes-result>\b"
_STRING = re.compile(r"""['"‘“](\w+)['"’”]""", re.ASCII)
_CALLED = ("forward", "__call__")
_NEARBY = 250  # characters
_MOST_SHARING = 12  # signatures to one list


def read_parameter_lists(
    source: Source,
    passages: Sequence[Passage],
    signatures: Sequence[Signature],
    asides: Set[Signature],
    profile: Profile,
) -> Iterator[ParameterList]:
    """Not the lists that describe one of `asides`, the signatures that are not proposed."""
    described = [each for each in (*signatures, *asides) if each.form in ("stated", "definition")]
    described.sort(key=lambda each: each.span)
    starts = [each.span.start for each in described]
    run: Sequence[Signature] = []  # the signatures since the last list that had any before it
    taken = 0
    headings = [each.block for each in passages if isinstance(each.block, Heading)]
    call_inputs, regex = _call_inputs(source, profile), profile.vocabulary.regex
    for draft in find_lists(source, passages, profile.vocabulary) if described else ():
        span = Span(draft.entries[0].name.span.start, draft.entries[-1].description.span.end)
        upto = bisect_left(starts, span.start)
        is_in_signature = upto > 0 and described[upto - 1].span.end > span.start
        heading = headings[at - 1] if (at := bisect_left(headings, span, key=lambda each: each.span)) else None
        if is_in_signature or _is_of_kernel(draft, heading, starts[upto - 1] if upto else 0, profile):
            continue
        fresh, taken = described[taken:upto], upto
        run = fresh[-_MOST_SHARING:] or run
        adjacent = bool(fresh) and span.start - fresh[-1].span.end < _NEARBY
        owners = _owners(draft, run, described[upto : upto + 1], adjacent, profile)
        entries = _parameter_entries(draft, owners, profile)
        if owners and entries and owners[0] not in asides:
            owners = tuple(each for each in owners if each not in asides)
            around = source[Span(span.start, min([span.end + _NEARBY, *starts[upto : upto + 1]]))].partition("\n#")[0]
            is_addition = regex("<parameters.adds-to-another>").search(draft.introduction[-30:])
            implied = owners[0].param_names if is_addition else []
            if not any(is_described(entry.name.span, source) for entry in entries):  # remarks, which may skip `name`
                implied.append(profile.trailing_name or "")
            yield ParameterList(entries, span, owners, frozenset([*_IDENTIFIER.findall(around), *implied]), call_inputs)


def _call_inputs(source: Source, profile: Profile) -> frozenset[str]:
    """What a layer is called with: the usual names, and those of any `forward` or `__call__`."""
    is_defined = any(f"def {each}" in source.text for each in _CALLED)
    calls = read_signatures(excerpt_of(source, Span(0, len(source.text))), _CALLED.__contains__) if is_defined else ()
    usual = profile.vocabulary.words("parameters.call-inputs")
    return frozenset(name for each in calls for name in each.param_names).union(usual)


def _is_of_kernel(draft: Draft, heading: Heading | None, last_signature: int, profile: Profile) -> bool:
    """Whether the list is announced as the kernel's, or stands in a section on the kernel that states no signature."""
    regex = profile.vocabulary.regex
    title = heading.inline.text.text if heading and heading.span.start > last_signature else ""
    is_announced = regex("(?ai)<parameters.of-kernel>").search(draft.introduction[-30:])
    return bool(is_announced or regex("(?ai)<parameters.kernel-section>").search(title))


def _parameter_entries(draft: Draft, owners: Sequence[Signature], profile: Profile) -> tuple[Entry, ...]:
    """Authors list the result, the values of a parameter, and notes on the API or on other frameworks as items."""
    known = {name for owner in owners for name in owner.param_names}
    defaults = (param.default for owner in owners for param in owner.params if param.default)
    texts = (*defaults, *(each.description.text for each in draft.entries))
    others = set(profile.vocabulary.words("parameters.result-names")).union(
        value.lower() for text in texts for value in _STRING.findall(text)
    )

    def is_other(entry: Entry) -> bool:
        name, is_result = entry.name.text, profile.vocabulary.regex(_DESCRIBES_RESULT).match(entry.description.text)
        is_api = any(key_of(name) == key_of(owner.api) for owner in owners)
        return bool(is_result or is_api or name.lower() in others or voices_of(profile).other_prose.fullmatch(name))

    return tuple(each for each in draft.entries if each.name.text in known or not is_other(each))


def _owners(
    draft: Draft, before: Sequence[Signature], after: Sequence[Signature], adjacent: bool, profile: Profile
) -> tuple[Signature, ...]:
    """The signatures just before the list, the closest match first; failing those, the one after it."""
    names = [entry.name.text for entry in draft.entries]
    shared = {signature: _shared(names, signature.param_names) for signature in (*before, *after)}
    if draft.docstring_of:  # a function's docstring comes after its `def`, a class's before its `__init__`
        owner = [each for each in before[-1:] if draft.docstring_of == f"def {each.name.text}"]
        owner += [each for each in after if draft.docstring_of == f"class {last_part(each.api)}"]
        return tuple(each for each in owner if each.form == "definition" and 2 * shared[each] >= len(names))
    before = [each for each in before if each.form == "stated"] or before
    for candidates in (_named_in(draft.introduction, before) or before, after):
        ranked = _closest_first(candidates, shared)
        most = shared[ranked[0]] if ranked else 0
        if 2 * most >= len(names) and (most > 1 or adjacent):
            return tuple(each for each in ranked if shared[each] or key_of(each.api) == key_of(ranked[0].api))
    # Few names in common, but it follows the signature: as long as that, announced as its parameters, or both.
    announced = profile.vocabulary.regex(_HEADS_A_LIST).search(draft.introduction[-20:])
    signs = adjacent and (bool(announced), len(names) == len(before[-1].params), shared[before[-1]] > 0)
    return (before[-1],) if signs and sum(signs) > 1 else ()


def _named_in(introduction: str, signatures: Sequence[Signature]) -> list[Signature]:
    """Only a short introduction says whose list this is; a long one mentions many names."""
    words = _IDENTIFIER.findall(introduction) if len(introduction) < 60 else []
    return [each for each in signatures if last_part(each.api) in words]


def _closest_first(signatures: Sequence[Signature], shared: dict[Signature, int]) -> list[Signature]:
    """Of equal matches the shorter, then the one that is not in place, then the later."""
    return sorted(
        signatures, key=lambda each: (-shared[each], len(each.params), each.api.endswith("_"), -each.span.start)
    )


def _shared(names: Sequence[str], params: Sequence[str]) -> int:
    exact = set(params)
    return sum(name in exact or closest(name, params[:30]) is not None for name in names)
