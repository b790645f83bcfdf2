"""Which declared names are misspelt, and for what. Decided once, so that no other rule reports the same slip."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rfckit.api.precedent import Precedent
from rfckit.proposal.model import Proposal, Word
from rfckit.rules.registry import Context
from rfckit.spelling import closest, slips

# Code is run and so is likelier to be right than prose; a signature is read more closely than a list.
_WEIGHTS = {"definition": 1.3, "stated": 1.2, "operator": 0.9, "sketch": 0.4}
_LIST_WEIGHT, _IMPLEMENTATION_WEIGHT = 1.0, 10.0
_MOST_NAMES = 300  # beyond this, comparing each name with every other would be slow, and no API is so wide


class Declaration(NamedTuple):
    """A signature or a list, reduced to its names."""

    names: tuple[Word, ...]
    api: str
    weight: float


class Verdicts(NamedTuple):
    precedent: Precedent
    corrections: dict[str, str]

    def meant(self, name: str) -> str:
        return self.corrections.get(name, name)


def declarations(proposal: Proposal) -> Iterator[Declaration]:
    for signature in proposal.signatures:
        yield Declaration(tuple(param.name for param in signature.params), signature.api, _WEIGHTS[signature.form])
    for listed in proposal.parameter_lists:
        api = listed.signatures[0].api if listed.signatures else ""
        yield Declaration(tuple(entry.name for entry in listed.entries), api, _LIST_WEIGHT)


@lru_cache(maxsize=1)  # the rules of one document run one after another
def verdicts_of(context: Context) -> Verdicts:
    proposal = context.proposal
    precedent = Precedent(
        context.catalogue, context.project.profile, (*proposal.names, *(each.api for each in proposal.proposes))
    )
    if context.document.kind != "markdown":
        return Verdicts(precedent, {})  # there the code or the installed API is the truth, and nothing is weighed
    implemented = (
        Declaration(tuple(param.name for param in each.params), each.api, _IMPLEMENTATION_WEIGHT)
        for each in proposal.implementation
    )
    return Verdicts(precedent, dict(_corrections([*declarations(proposal), *implemented], context, precedent)))


def _corrections(declared: Sequence[Declaration], context: Context, precedent: Precedent) -> Iterator[tuple[str, str]]:
    weights: Counter[str] = Counter()
    places: dict[str, set[int]] = {}
    for index, declaration in enumerate(declared):
        for name in dict.fromkeys(word.text for word in declaration.names):
            weights[name] += declaration.weight  # type: ignore[assignment]
            places.setdefault(name, set()).add(index)
    names = list(weights)[:_MOST_NAMES]
    known = {name: precedent.is_known(name) for name in names}
    uses = Counter(re.findall(r"\w+", context.document.source.text, re.ASCII)) if not all(known.values()) else Counter()

    def strength(name: str) -> tuple[bool, bool, float, int]:
        return known[name], name.islower() or bool(precedent.users(name)), weights[name], uses[name]

    for name in names:
        # Two names in one signature are two parameters, however alike.
        apart = [other for other in names if slips(name, other) is not None and places[name].isdisjoint(places[other])]
        better = closest(name, (other for other in apart if strength(other) > strength(name)))
        if better is None and not known[name] and name not in context.proposal.foreign_params:
            beside = {word.text for index in places[name] for word in declared[index].names}
            better = _from_elsewhere(name, beside, uses, precedent)
        if better:
            yield name, better


def _from_elsewhere(name: str, beside: set[str], uses: Counter[str], precedent: Precedent) -> str | None:
    """For a name with a word that nobody uses: what the package, or the RFC's other text, has instead."""
    if len(name) < 5 or name != name.lower():
        return None

    def is_slip_for(other: str) -> bool:
        # A plural, or another first letter, is more often another word than a slip.
        alike = other[0] == name[0] and other.islower() and other.rstrip("s") != name.rstrip("s")
        return alike and other not in beside and slips(name, other) is not None

    in_package = sorted(filter(is_slip_for, precedent.catalogue.users), key=lambda each: -len(precedent.users(each)))
    in_text = [
        each
        for each, _ in uses.most_common()
        if is_slip_for(each) and (precedent.is_known(each) or uses[each] > uses[name])
    ]
    return closest(name, [*in_text, *(each for each in in_package if precedent.users(each))])
