"""Matches each parameter list in an RFC with the signatures that it describes."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from rfckit.documents.source import Source, Span
from rfckit.proposal.model import ParameterList, Signature
from rfckit.proposal.rfc.list_items import Draft, find_lists
from rfckit.proposal.rfc.passages import Passage
from rfckit.spelling import closest, key_of, last_part

_HEADS_A_LIST = re.compile(r"(?:参数.{0,6}|Args|Arguments|Parameters)[*:： ]*$")
_RESULTS = frozenset({"out", "output", "outputs", "result", "return", "returns", "tensor", "note"})
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_NEARBY = 250  # characters
_MOST_SHARING = 12  # signatures to one list


def read_parameter_lists(
    source: Source, passages: Sequence[Passage], signatures: Sequence[Signature]
) -> Iterator[ParameterList]:
    described = [each for each in signatures if each.form in ("stated", "definition")]
    starts = [each.span.start for each in described]
    run: Sequence[Signature] = []  # the signatures since the last list that had any before it
    taken = 0
    for draft in find_lists(passages) if described else ():
        span = Span(draft.entries[0].name.span.start, draft.entries[-1].description.span.end)
        upto = bisect_left(starts, span.start)
        if upto and described[upto - 1].span.end > span.start:
            continue  # the lines of a signature
        fresh, taken = described[taken:upto], upto
        run = fresh[-_MOST_SHARING:] or run
        adjacent = bool(fresh) and span.start - fresh[-1].span.end < _NEARBY
        owners = _owners(draft, run, described[upto : upto + 1], adjacent)
        known = {name for owner in owners for name in owner.param_names}
        entries = tuple(
            each for each in draft.entries if each.name.text in known or each.name.text.lower() not in _RESULTS
        )
        if owners and entries:
            around = source[Span(span.start, min([span.end + _NEARBY, *starts[upto : upto + 1]]))].partition("\n#")[0]
            yield ParameterList(entries, span, owners, frozenset(_IDENTIFIER.findall(around)))


def _owners(
    draft: Draft, before: Sequence[Signature], after: Sequence[Signature], adjacent: bool
) -> tuple[Signature, ...]:
    """The signatures just before the list, the closest match first; failing those, the one after it."""
    names = [entry.name.text for entry in draft.entries]
    shared = {signature: _shared(names, signature.param_names) for signature in (*before, *after)}
    if draft.docstring_of:  # a function's docstring comes after its `def`, a class's before its `__init__`
        owner = before[-1:] if draft.docstring_of == "def" else after
        return tuple(each for each in owner if each.form == "definition" and 2 * shared[each] >= len(names))
    before = [each for each in before if each.form == "stated"] or before
    introduced = _IDENTIFIER.findall(draft.introduction) if len(draft.introduction) < 60 else []
    for candidates in ([each for each in before if last_part(each.api) in introduced] or before, after):
        ranked = sorted(
            candidates, key=lambda each: (-shared[each], len(each.params), each.api.endswith("_"), -each.span.start)
        )
        if ranked and 2 * shared[ranked[0]] >= len(names) and (shared[ranked[0]] > 1 or adjacent):
            return tuple(each for each in ranked if shared[each] or key_of(each.api) == key_of(ranked[0].api))
    # Nothing in common, but it is announced as the parameters of the signature above, and is as long.
    if adjacent and _HEADS_A_LIST.search(draft.introduction[-20:]) and len(names) == len(before[-1].params):
        return (before[-1],)
    return ()


def _shared(names: Sequence[str], params: Sequence[str]) -> int:
    exact = set(params)
    return sum(name in exact or closest(name, params[:30]) is not None for name in names)
