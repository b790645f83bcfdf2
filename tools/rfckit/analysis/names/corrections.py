"""The vote on spelling: which declared names are slips of the keys, and for what."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.names.dissent import Place, weight_of
from rfckit.api.precedent import Precedent
from rfckit.spelling import closest, differs_by_word, drops_letter, is_english, is_typing_slip, key_of, slips

_WIDELY_USED = 10  # APIs
_MOST_NAMES = 300  # beyond this, comparing each name with every other would be slow, and no API is so wide


class SpellingVote:
    def __init__(self, analysis: Analysis, declared: Mapping[str, Sequence[Place]], precedent: Precedent) -> None:
        self.source, self.proposal = analysis.source, analysis.proposal
        self.precedent, self.declared = precedent, declared
        self.names = list(declared)[:_MOST_NAMES]
        lists = [[entry.name.text for entry in each.entries] for each in self.proposal.parameter_lists]
        self.statements = [{*names} for names in (*lists, *(each.param_names for each in self.proposal.signatures))]

    @cached_property
    def uses(self) -> Counter[str]:
        """How often the document has each word."""
        return Counter(re.findall(r"\w+", self.source.text, re.ASCII))

    def corrections(self) -> dict[str, str]:
        """Each misspelt name, with its right spelling."""
        return {name: right for name in self.names if (right := self._correction(name))}

    def _correction(self, name: str) -> str | None:
        alike = (other for other in self.names if other != name and slips(name, other) is not None)
        rivals = (other for other in alike if self._may_be_one(name, other) and self._is_better(other, name))
        if better := closest(name, rivals):
            return better
        if self.precedent.is_known(name):
            return self._from_prose(name)
        # A name that another framework has is a real one, however odd it looks.
        right = self._from_elsewhere(name) if len(name) >= 3 and name.islower() else None
        is_quoted = right and any(re.search(rf"(?a)\b{name}\b", self.source[span]) for span in self.proposal.quotations)
        return None if is_quoted else right

    def _beside(self, name: str) -> Collection[str]:
        return {other for names in self.statements if name in names for other in names}

    def _may_be_one(self, name: str, other: str) -> bool:
        """Two names in one signature are two parameters. So are `axis` and `axes`, or a plural, in two APIs."""
        if other in self._beside(name) or _adds_word(name, other):
            return False
        forms = {place.form for place in self.declared[name]}
        if forms == {place.form for place in self.declared[other]} == {"sketch"}:
            return False  # brackets in passing may hold anything, such as another name for the API
        if forms == {"operator"} and key_of(name).rstrip("s") == key_of(other).rstrip("s"):
            return False  # an operator may have `keep_dim` and `strides` for its API's `keepdim` and `stride`
        if not all(map(self.precedent.is_known, (name, other))) and name.rstrip("s") != other.rstrip("s"):
            return True
        if name.lower() == other.lower():
            return forms != {"sketch"}  # `f(X)` in passing may be a formula
        ours, theirs = ({key_of(place.api) for place in self.declared[each]} for each in (name, other))
        return not ours.isdisjoint(theirs)

    def _is_better(self, name: str, other: str) -> bool:
        """Between two real names, a signature is never told to follow its list."""
        if all(word.islower() and (self.precedent.users(word) or is_english(word)) for word in (name, other)):
            only_listed = [all(place.form == "list" for place in self.declared[word]) for word in (name, other)]
            if only_listed[0] != only_listed[1]:
                return only_listed[1]
        return self._standing(name) > self._standing(other)

    def _standing(self, name: str) -> tuple[float, ...]:
        """Of two spellings the greater is right. At a near tie it is the longer, as most slips drop a letter."""
        is_known, users = self.precedent.is_known(name), len(self.precedent.users(name))
        weight = weight_of(self.declared[name])
        attested = (0, 0) if is_known else (is_english(name), self.uses[name])
        return is_known, name.islower() or users > 0, *attested, weight // 1, users, len(name), weight

    def _from_prose(self, name: str) -> str | None:
        """For a slip that happens to make words: `stat_axis`, declared once, where the prose says `start_axis`."""
        if "_" not in name or self.uses[name] > 1 or self.precedent.users(name):
            return None
        terms = (term.name.text for term in self.proposal.terms if len(term.name.text) == len(name) + 1)
        return min((each for each in terms if each not in self.declared and drops_letter(name, each)), default=None)

    def _from_elsewhere(self, name: str) -> str | None:
        """For a name with a word that nobody uses: what the RFC's other text, or the package, has instead."""
        others = {*self.uses, *self.precedent.catalogue.users}.difference(self._beside(name))
        likely = [each for each in others if _could_be_slip(name, each) and self._is_attested(each, name)]
        ranked = sorted(likely, key=lambda each: (-self.uses[each], -len(self.precedent.users(each)), each))
        # An ordinary word that the RFC uses throughout is meant.
        return None if ranked and self.uses[name] > 1 and is_english(name) else closest(name, ranked)

    def _is_attested(self, right: str, name: str) -> bool:
        uses, users = self.uses, len(self.precedent.users(right))
        if len(name) < 5:  # a short name is near many others, and is often an abbreviation
            return is_typing_slip(name, right) and users >= _WIDELY_USED
        if uses[right] > uses[name] or (uses[right] == uses[name] and drops_letter(name, right)):
            return True
        # A changed letter (`sorter`, `sorted`), a prefix or an underscore may well be meant.
        changed = len(name) == len(right) and sorted(name) != sorted(right)
        is_risky = changed or name.endswith(right) or key_of(name) == key_of(right)
        in_text = uses[right] > 0 and self.precedent.is_known(right) and (uses[name] == 1 or not is_risky)
        return in_text or users >= (_WIDELY_USED if is_risky else 1)


def _adds_word(name: str, other: str) -> bool:
    """`scale_g` is a sibling of `scale`, and no slip for it."""
    return name.rpartition("_")[0] == other or other.rpartition("_")[0] == name


def _could_be_slip(name: str, other: str) -> bool:
    """Another first letter, a plural or a number makes another name more often than a slip."""
    if other[0] != name[0] or not other.islower():
        return False
    adds_number = other[-1].isdigit() and other[-1] != name[-1]
    if other.rstrip("s") == name.rstrip("s") or adds_number or _adds_word(name, other):
        return False
    if slips(name, other) == 2 and "_" in other:
        return not differs_by_word(name, other)
    return slips(name, other) == 1
