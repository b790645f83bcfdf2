"""Which parameter of a counterpart stands for which of ours."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rfckit.signatures.parameter import Parameter, ParameterKind
from rfckit.signatures.values import plain_value
from rfckit.spelling import words_of

Clue = Literal["name", "alias", "convention", "spelling", "position"]
_ENOUGH = 3  # points make a pair. A convention gives that many, as do like names and two required parameters
_MOST_ALTERNATIVES = 12


class Pair(NamedTuple):
    ours: Parameter
    theirs: Parameter
    how: Clue

    @property
    def is_guess(self) -> bool:
        return self.how not in ("name", "alias")


class Pairing(Struct, frozen=True):
    ours: tuple[Parameter, ...]
    theirs: tuple[Parameter, ...]
    pairs: tuple[Pair, ...]  # in the order of ours
    ignored: frozenset[str] = frozenset()  # names that no guess may pair

    @property
    def names(self) -> dict[str, str]:
        """Their name for each of ours that has a partner."""
        return {pair.ours.name: pair.theirs.name for pair in self.pairs}

    @property
    def only_ours(self) -> list[Parameter]:
        paired = self.names
        return [param for param in self.ours if param.name not in paired and param.stars != "**"]

    @property
    def only_theirs(self) -> list[Parameter]:
        paired = self.names.values()
        return [param for param in self.theirs if param.name not in paired and param.stars != "**"]

    def with_pairs(self, *added: Pair, without: Collection[Pair] = ()) -> "Pairing":
        pairs = [*(pair for pair in self.pairs if pair not in without), *added]
        return replace(self, pairs=tuple(sorted(pairs, key=lambda pair: self.ours.index(pair.ours))))


def pair_parameters(
    ours: Sequence[Parameter],
    theirs: Sequence[Parameter],
    aliases: Mapping[str, str] | None = None,
    conventions: Mapping[str, Collection[str]] | None = None,
    ignored: Collection[str] = (),
) -> Pairing:
    """`aliases` and `conventions` give our names for theirs. A name in `ignored` is never part of a guess."""
    empty = Pairing(tuple(ours), tuple(theirs), (), frozenset(ignored))
    free = {param.name: param for param in empty.only_ours}
    sure = [Pair(free.pop(param.name), param, "name") for param in empty.only_theirs if param.name in free]
    for param in empty.with_pairs(*sure).only_theirs:
        if aliases and (meant := aliases.get(param.name)) in free:
            sure.append(Pair(free.pop(meant), param, "alias"))
    pairing = empty.with_pairs(*sure)
    while guesses := list(_guesses(pairing, conventions or {})):
        points, best = max(guesses, key=lambda guess: guess[0])
        if points < _ENOUGH:
            break
        pairing = pairing.with_pairs(best)
    return pairing


def alternatives(pairing: Pairing) -> list[Pairing]:
    """Other pairings that may be the right one, each one step away, the likeliest first."""
    guessed = [pair for pair in pairing.pairs if pair.is_guess]
    others = [pairing.with_pairs(without=[pair]) for pair in guessed if not pair.theirs.is_required]
    for first, second in combinations(pairing.pairs, 2):
        is_crossed = pairing.theirs.index(first.theirs) > pairing.theirs.index(second.theirs)
        are_required = all(param.is_required for param in (first.ours, first.theirs, second.ours, second.theirs))
        if are_required and (is_crossed or (first.is_guess and second.is_guess)):
            swapped = Pair(first.ours, second.theirs, "position"), Pair(second.ours, first.theirs, "position")
            others.append(pairing.with_pairs(*swapped, without=[first, second]))
    for base in (pairing, *(pairing.with_pairs(without=[pair]) for pair in guessed)):
        for points, pair in sorted(_guesses(base, {}), key=lambda guess: -guess[0]):
            is_new = pairing.names.get(pair.ours.name) != pair.theirs.name
            if is_new and (points >= _ENOUGH / 2 or pair.theirs.is_required):
                others.append(base.with_pairs(pair))
    return others[:_MOST_ALTERNATIVES]


def _guesses(pairing: Pairing, conventions: Mapping[str, Collection[str]]) -> Iterator[tuple[float, Pair]]:
    """Each pair that can still be made, with its points."""
    names = pairing.names
    only_theirs = [param for param in pairing.only_theirs if param.name not in pairing.ignored]
    our_places = _places(pairing.ours, names)
    their_places = _places(pairing.theirs, {name: name for name in names.values()})
    for ours in (param for param in pairing.only_ours if param.name not in pairing.ignored):
        for theirs in only_theirs:
            is_usual = ours.name in conventions.get(theirs.name, ())
            likeness = _likeness(ours.name, theirs.name)
            (our_anchor, our_offset), (anchor, offset) = our_places[ours.name], their_places[theirs.name]
            place = (our_anchor == anchor) * (
                0.5 + (our_offset == offset and theirs.kind != ParameterKind.KEYWORD_ONLY)
            )
            points = 4 * is_usual + likeness + place + _agreement(ours, theirs)
            yield points, Pair(ours, theirs, "convention" if is_usual else "spelling" if likeness else "position")


def _places(params: Sequence[Parameter], paired: Mapping[str, str]) -> dict[str, tuple[str, int]]:
    """For each, their name of the last paired parameter before it, and how far behind that it stands."""
    places, anchor, offset = {}, "", 0
    for param in params:
        anchor, offset = (paired[param.name], 0) if param.name in paired else (anchor, offset + 1)
        places[param.name] = anchor, offset
    return places


def _likeness(ours: str, theirs: str) -> float:
    """Points for two names: `N` and `n`, `lr` and `learning_rate`, `size` and `out_size`, `type_p` and `cls_p`."""
    shorter, longer = sorted((words_of(ours), words_of(theirs)), key=len)
    for place in range(len(longer) - 1):
        if (initials := "".join(word[0] for word in longer[place : place + 2])) in shorter:
            longer[place : place + 2] = [initials]
    shared = sum(any(_is_same_word(word, other) for other in longer) for word in shorter)
    if shared == len(longer):
        return 3.5 if ours[-1].isdigit() == theirs[-1].isdigit() else 1
    return 2.5 if shared == len(shorter) else 1 if shared else 0


def _is_same_word(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return shorter == longer or (len(shorter) > 2 and longer.startswith(shorter.removesuffix("s")))


def _agreement(ours: Parameter, theirs: Parameter) -> float:
    """Points for two defaults."""
    if ours.default is None or theirs.default is None:
        return 3 if ours.default == theirs.default else -1 if ours.stars or theirs.stars else 0
    first, second = plain_value(ours.default), plain_value(theirs.default)
    if "none" in (first, second) or first is None or second is None:
        return 0.5 if ours.default == theirs.default else 0
    are_truths = {first in ("true", "false"), second in ("true", "false")}
    if first == second:
        return 1 if True in are_truths else 1.5
    return 0.5 if type(first) is type(second) and len(are_truths) == 1 else -2
