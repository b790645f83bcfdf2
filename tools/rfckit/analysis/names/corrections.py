"""Which declared names are misspelt, and for what. Decided once, so that no other rule reports the same slip."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rfckit.analysis.model import Proposal, Word
from rfckit.api.precedent import Precedent
from rfckit.documents.source import Source
from rfckit.spelling import closest, drops_letter, is_typing_slip, key_of, slips

# Code is run and so is likelier to be right than prose; a signature is read more closely than a list.
_WEIGHTS = {"implementation": 10.0, "definition": 1.3, "stated": 1.2, "list": 1.0, "operator": 0.9, "sketch": 0.4}
_EVEN = 0.45  # weights closer than this are one statement against another
_WORD = re.compile(r"\w+", re.ASCII)
_WIDELY_USED = 10  # APIs
_MOST_NAMES = 300  # beyond this, comparing each name with every other would be slow, and no API is so wide


class NameList(NamedTuple):
    """A signature or a list, reduced to its names."""

    names: tuple[Word, ...]
    api: str
    form: str  # a key of `_WEIGHTS`


def declarations(proposal: Proposal) -> Iterator[NameList]:
    for signature in proposal.signatures:
        yield NameList(tuple(Word(param.name, param.span) for param in signature.params), signature.api, signature.form)
    for listed in proposal.parameter_lists:
        api = listed.signatures[0].api if listed.signatures else ""
        yield NameList(tuple(entry.name for entry in listed.entries), api, "list")


def declared_names(proposal: Proposal) -> set[str]:
    return {word.text for each in declarations(proposal) for word in each.names}


def corrections_of(source: Source, proposal: Proposal, precedent: Precedent) -> dict[str, str]:
    """Each misspelt name that the RFC declares, with its right spelling."""
    implemented = (
        NameList(tuple(Word(param.name, param.span) for param in each.params), each.api, "implementation")
        for each in proposal.implementation
    )
    judge = _Judge([*declarations(proposal), *implemented], source, proposal, precedent)
    return {name: right for name in judge.names if (right := judge.correction(name))}


class _Judge:
    def __init__(self, declared: Sequence[NameList], source: Source, proposal: Proposal, precedent: Precedent) -> None:
        self.declared, self.precedent = declared, precedent
        self.source, self.proposal = source, proposal
        self.places: dict[str, set[int]] = {}  # the declarations that have each name
        for index, declaration in enumerate(declared):
            for word in declaration.names:
                self.places.setdefault(word.text, set()).add(index)
        self.names = list(self.places)[:_MOST_NAMES]
        self.known = {name: precedent.is_known(name) for name in self.names}
        self.terms = {term.name.text for term in self.proposal.terms}

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(_WORD.findall(self.source.text))

    @cached_property
    def quoted(self) -> set[str]:
        """A name that another framework has is a real one, however odd it looks."""
        return {word for span in self.proposal.quotations for word in _WORD.findall(self.source[span])}

    def correction(self, name: str) -> str | None:
        alike = (other for other in self.names if slips(name, other) is not None and self._may_be_one(name, other))
        if better := closest(name, (other for other in alike if self._outweighs(other, name))):
            return better
        if self.known[name]:
            return self._from_prose(name)
        return None if name in self.quoted else self._from_elsewhere(name)

    def _may_be_one(self, name: str, other: str) -> bool:
        """Two names in one signature are two parameters. So are two real ones, `axis` and `axes`, in two APIs."""
        if not self.places[name].isdisjoint(self.places[other]):
            return False
        if not (self.known[name] and self.known[other]):
            return True
        ours, theirs = ([self.declared[index] for index in self.places[each]] for each in (name, other))
        forms = {each.form for each in ours}
        if name.lower() == other.lower():
            return forms != {"sketch"}  # `f(X)` in passing may be a formula
        if forms == {"operator"} and key_of(name) == key_of(other):
            return False  # an operator may have `keep_dim` for its API's `keepdim`
        return not {key_of(each.api) for each in ours}.isdisjoint(key_of(each.api) for each in theirs)

    def _outweighs(self, other: str, name: str) -> bool:
        """Which of two declared spellings is right."""
        if self._standing(other) != self._standing(name):
            return self._standing(other) > self._standing(name)
        weights = {each: self._weight(each) for each in (name, other)}
        if is_typing_slip(name, other) and len(name) != len(other) and abs(weights[other] - weights[name]) < _EVEN:
            # Letters are dropped more often than added.
            return (self._user_count(other), len(other)) > (self._user_count(name), len(name))
        return weights[other] > weights[name]

    def _weight(self, name: str) -> float:
        return sum(_WEIGHTS[self.declared[index].form] for index in self.places[name])

    def _standing(self, name: str) -> tuple[bool, bool, int]:
        in_usual_case = name.islower() or self._user_count(name) > 0
        return self.known[name], in_usual_case, 0 if self.known[name] else self.uses[name]

    def _from_prose(self, name: str) -> str | None:
        """For a slip that happens to make words: `stat_axis`, declared once, where the prose says `start_axis`."""
        if "_" not in name or len(self.places[name]) > 1 or name in self.terms or self._user_count(name):
            return None
        longer = (each for each in self.terms if len(each) == len(name) + 1 and each not in self.places)
        return min((each for each in longer if drops_letter(name, each)), default=None)

    def _from_elsewhere(self, name: str) -> str | None:
        """For a name with a word that nobody uses: what the RFC's other text, or the package, has instead."""
        if len(name) < 3 or name != name.lower():
            return None
        beside = {word.text for index in self.places[name] for word in self.declared[index].names}
        near = [each for each in {*self.uses, *self.precedent.catalogue.users} - beside if _could_be_slip(name, each)]
        if len(name) < 5:  # a short name is near many others, and is often an abbreviation
            likely = [each for each in near if is_typing_slip(name, each) and self._user_count(each) >= _WIDELY_USED]
        else:
            likely = [each for each in near if self._text_has(each, name) or self._package_has(each, name)]
        return closest(name, sorted(likely, key=lambda each: (-self.uses[each], -self._user_count(each), each)))

    def _text_has(self, right: str, name: str) -> bool:
        uses = self.uses
        if uses[right] > uses[name] or (uses[right] == uses[name] and drops_letter(name, right)):
            return True
        return uses[right] > 0 and self.precedent.is_known(right) and (uses[name] == 1 or not _is_risky(name, right))

    def _package_has(self, right: str, name: str) -> bool:
        return self._user_count(right) >= (_WIDELY_USED if _is_risky(name, right) else 1)

    def _user_count(self, name: str) -> int:
        return len(self.precedent.users(name))


def _could_be_slip(name: str, other: str) -> bool:
    """Another first letter, a plural or a number makes another name more often than a slip."""
    adds_number = other[-1].isdigit() and other[-1] != name[-1]
    if other[0] != name[0] or not other.islower() or other.rstrip("s") == name.rstrip("s") or adds_number:
        return False
    return slips(name, other) == 1 or ("_" in other and slips(name, other) is not None)


def _is_risky(name: str, other: str) -> bool:
    """A changed letter (`sorter`, `sorted`), a prefix or an underscore may well be meant."""
    changed = len(name) == len(other) and sorted(name) != sorted(other)
    return changed or name.endswith(other) or key_of(name) == key_of(other)
