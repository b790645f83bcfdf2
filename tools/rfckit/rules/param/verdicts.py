"""Which declared names are misspelt, and for what. Decided once, so that no other rule reports the same slip."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rfckit.api.precedent import Precedent
from rfckit.proposal.model import Proposal, Word
from rfckit.rules.registry import Context
from rfckit.spelling import closest, key_of, slips

# Code is run and so is likelier to be right than prose; a signature is read more closely than a list.
_WEIGHTS = {"definition": 1.3, "stated": 1.2, "operator": 0.9, "sketch": 0.4}
_LIST_WEIGHT, _IMPLEMENTATION_WEIGHT = 1.0, 10.0
_WORD = re.compile(r"\w+", re.ASCII)
_WIDELY_USED = 10  # APIs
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
    weights: dict[str, float] = {}
    places: dict[str, set[int]] = {}
    for index, declaration in enumerate(declared):
        for name in dict.fromkeys(word.text for word in declaration.names):
            weights[name] = weights.get(name, 0) + declaration.weight
            places.setdefault(name, set()).add(index)
    names = list(weights)[:_MOST_NAMES]
    known = {name: precedent.is_known(name) for name in names}
    source = context.document.source
    uses = Counter(() if all(known.values()) else _WORD.findall(source.text))
    # A name that another framework has is a real one, however odd it looks.
    quoted = {word for span in context.proposal.quotations for word in _WORD.findall(source[span])} if uses else set()

    def strength(name: str) -> tuple[bool, bool, int, float]:
        return (
            known[name],
            name.islower() or bool(precedent.users(name)),
            0 if known[name] else uses[name],
            weights[name],
        )

    for name in names:
        # Two names in one signature are two parameters, however alike.
        apart = [other for other in names if slips(name, other) is not None and places[name].isdisjoint(places[other])]
        better = closest(name, (other for other in apart if strength(other) > strength(name)))
        if better is None and not known[name] and name not in quoted:
            beside = {word.text for index in places[name] for word in declared[index].names}
            better = _from_elsewhere(name, beside, uses, precedent)
        if better:
            yield name, better


def _from_elsewhere(name: str, beside: set[str], uses: Counter[str], precedent: Precedent) -> str | None:
    """For a name with a word that nobody uses: what the RFC's other text, or the package, has instead."""
    if len(name) < 5 or name != name.lower():
        return None
    near = [each for each in {*uses, *precedent.catalogue.users} - beside if _could_be_slip(name, each)]
    in_text = [
        each
        for each in near
        if uses[each] > uses[name]
        or (uses[each] and precedent.is_known(each) and (uses[name] == 1 or not _is_risky(name, each)))
    ]
    in_package = [each for each in near if len(precedent.users(each)) >= (_WIDELY_USED if _is_risky(name, each) else 1)]
    return closest(
        name, sorted({*in_text, *in_package}, key=lambda each: (-uses[each], -len(precedent.users(each)), each))
    )


def _could_be_slip(name: str, other: str) -> bool:
    """Another first letter, a plural or a number makes another name more often than a slip."""
    if other[0] != name[0] or not other.islower() or other.rstrip("s") == name.rstrip("s") or other[-1].isdigit():
        return False
    return slips(name, other) == 1 or ("_" in other and slips(name, other) is not None)


def _is_risky(name: str, other: str) -> bool:
    """A changed letter (`sorter`, `sorted`), a prefix or an underscore may well be meant."""
    changed = len(name) == len(other) and sorted(name) != sorted(other)
    return changed or name.endswith(other) or key_of(name) == key_of(other)
