"""What our package would call a parameter that has another library's name. The nearest APIs vote."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence, Set
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rfckit.api.model import Api
from rfckit.api.precedent import Precedent
from rfckit.findings import Text
from rfckit.spelling import is_class_name, key_of, module_of

_COMMON = frozenset({"name", "out"})  # nearly all APIs have them
_VOTERS = 9
_MAJORITY = 0.6
_NEAR = 3  # the points that the nearest voter for a name needs
_LIKE_NAMES = 0.2  # the share of letter triples that `logspace` has in common with `linspace`, or more


class Question(NamedTuple):
    """A parameter of an API that is being designed."""

    name: str
    position: int | None  # in the function, also if `api` is its method
    api: str
    siblings: Sequence[str] = ()  # all of its parameters
    is_tensor: bool | None = None  # of a first parameter that the counterpart calls so; None if it is not known


class Preference(NamedTuple):
    name: str
    evidence: Text | None


class _Vote(NamedTuple):
    name: str
    voter: str  # the API of ours that says `name`
    counterpart: str
    nearness: float


def preferred_name(question: Question, libraries: Collection[str], precedent: Precedent) -> Preference | None:
    """None if the name may stay. Only the indexes of `libraries` are loaded; without any, the naming guide decides."""
    name, position, api, siblings, _ = question
    guided = precedent.preferred(name, position, api, siblings)
    backers = _winning_votes(question, libraries, precedent) if libraries else []
    voted = backers[0].name if backers else None
    if guided and voted and len(backers) <= _VOTERS // 2 and voted[:2] != guided[:2]:
        voted = None  # a few APIs do not overrule the guide, but they may choose between `axis` and `axes`
    if question.is_tensor is False and voted == precedent.neighbourhood(api).usual_operand():
        voted = None
    if voted and voted != guided:
        return None if voted in (name, *siblings) else Preference(voted, _evidence(name, backers))
    better = guided or (_operand(question, precedent) if position == 0 and question.is_tensor else None)
    return Preference(better, precedent.evidence(better, api)) if better else None


def _evidence(name: str, backers: list[_Vote]) -> Text:
    better, voter, counterpart, _ = backers[0]
    return Text(
        f"{voter} says {better} where {counterpart} says {name}", f"{counterpart} 的 {name} 在 {voter} 中叫 {better}"
    )


def _operand(question: Question, precedent: Precedent) -> str | None:
    """The tensor that a function operates on has one name, where most neighbours agree on it."""
    near = precedent.neighbourhood(question.api)
    usual = near.usual_operand()
    if usual is None or usual in question.siblings or is_class_name(question.api) or near.using(question.name, 0):
        return None
    if question.name[-1].isdigit() or precedent.catalogue.find(f"{near.module}.{question.name}"):
        return None  # `input1` and `abs` are one of two operands
    return usual if len(near.using(usual, 0)) >= _MAJORITY * len(near.apis) else None


def _winning_votes(question: Question, libraries: Collection[str], precedent: Precedent) -> list[_Vote]:
    """Those for the name that has a majority, the nearest first. A few count only beside an API of a like name."""
    votes = list(islice(_votes(question, libraries, precedent), _VOTERS))
    weights: dict[str, float] = defaultdict(float)
    for vote in votes:
        weights[vote.name] += math.exp(vote.nearness)
    backers = [vote for vote in votes if weights[vote.name] >= _MAJORITY * sum(weights.values())]
    if not backers or backers[0].nearness < _NEAR:
        return []
    is_usual = len(backers) >= max(2, sum(vote.name == question.name for vote in votes))
    return backers if is_usual or _overlap(_triples(backers[0].voter), _triples(question.api)) >= _LIKE_NAMES else []


def _votes(question: Question, libraries: Collection[str], precedent: Precedent) -> Iterator[_Vote]:
    """Of our APIs whose namesake has the name, and of neighbours that have it. A layer votes with its function."""
    from rfckit.counterparts.conventions import namesakes_by_parameter, our_names  # every lint imports this module

    name, catalogue, profile = question.name, precedent.catalogue, precedent.profile
    pairs = [
        (ours, theirs)
        for package in libraries
        for ours, theirs in namesakes_by_parameter(package, catalogue, profile).get(name, ())
        if precedent.counts(ours)
    ]
    if all(name in ours.param_names for ours, _ in pairs):
        return  # nobody would vote for another name, which is so for most parameters
    paired = {ours.name for ours, _ in pairs}
    pairs += [(ours, ours) for ours in precedent.neighbourhood(question.api).using(name) if ours.name not in paired]
    if question.position is not None:  # a name may mean one thing as the operand, and another later on
        pairs = [pair for pair in pairs if (pair[1].param_names[:1] == [name]) == (question.position == 0)]
    seen, siblings = set(), set(question.siblings) - _COMMON
    ranked = sorted(((_nearness(question.api, siblings, *pair), *pair) for pair in pairs), key=lambda entry: -entry[0])
    for nearness, ours, theirs in ranked:
        is_kept = ours is theirs or name in ours.param_names
        partner = name if is_kept else our_names(ours.name, theirs.name, catalogue, profile).get(name)
        if partner and key_of(ours.name) not in seen:
            seen.add(key_of(ours.name))
            yield _Vote(partner, ours.name, theirs.name, nearness)


def _nearness(api: str, siblings: Set[str], ours: Api, theirs: Api) -> float:
    """Points for the same module and kind, a like name and like parameters."""
    sides = (ours,) if ours is theirs else (ours, theirs)
    return (
        2 * (module_of(ours.name) == module_of(api))
        + (is_class_name(ours.name) == is_class_name(api))
        + 4 * _overlap(_triples(ours.name), _triples(api))
        + 4 * max(_overlap(siblings, set(side.param_names) - _COMMON) for side in sides)
    )


@lru_cache(maxsize=4096)
def _triples(api: str) -> Set[str]:
    key = key_of(api)
    return {key[start : start + 3] for start in range(len(key) - 2)} - _COMMON


def _overlap(one: Set[str], other: Set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)
