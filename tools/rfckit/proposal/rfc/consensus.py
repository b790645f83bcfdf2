"""Settles which APIs an RFC proposes when its title, table, file name, goals and signatures disagree."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rfckit.profiles import Profile
from rfckit.proposal.model import Mention, Naming, Signature
from rfckit.proposal.rfc.naming import in_file_name, is_method, spelt_out
from rfckit.spelling import is_class_name, key_of, last_part, slips

# The title and the table are usually copied together, so a signature outweighs either, though not both.
_WEIGHTS = {"title": 1.0, "table": 1.1, "signature": 1.2}


class Ballot(NamedTuple):
    namings: Sequence[Naming]
    file: str  # see `file_key`
    defined: frozenset[str]  # the classes and functions that its code defines
    mentions: Counter[str]  # in its own text, outside the namings
    goals: frozenset[str]  # the keys that its overview mentions
    profile: Profile


def make_ballot(
    namings: Sequence[Naming], file: str, signatures: Sequence[Signature], mentions: Sequence[Mention], profile: Profile
) -> Ballot:
    named = {each.name.span.start for each in namings}
    own = [each for each in mentions if each.role != "survey" and each.name.span.start not in named]
    defined = frozenset(last_part(each.api) for each in signatures if each.form == "definition")
    goals = frozenset(key_of(each.name.text) for each in own if each.role == "overview")
    return Ballot(namings, file, defined, Counter(spelt_out(each.name.text, profile) for each in own), goals, profile)


def settle(ballot: Ballot) -> list[Naming]:
    """The namings, each with the name that overrules it, if one does."""
    names = list(dict.fromkeys(each.dotted for each in ballot.namings))
    if len(names) > 100:  # a catalogue of APIs, not a proposal whose statements could be weighed
        return list(ballot.namings)
    places = {name: {each.place for each in ballot.namings if each.dotted == name} for name in names}
    votes = {name: _votes(name, ballot) for name in names}
    ranked = sorted(names, key=lambda name: -votes[name])
    strays = [name for name in names if _is_stray(name, ballot)]
    winners: dict[str, str] = {}
    for name in ranked:
        apart = [other for other in ranked if not places[other] & places[name] and other not in winners]
        rivals = [other for other in apart if votes[other] > votes[name] and _are_rivals(name, other, ballot.profile)]
        if not rivals and name in strays:
            heirs = [
                other for other in apart if other not in strays and _support(other, ballot) > _support(name, ballot)
            ]
            rivals = sorted(heirs, key=lambda other: ("." not in other, is_class_name(other) != is_class_name(name)))
        if rivals:
            winners[name] = rivals[0]
    return [
        each._replace(overruled_by=winners.get(winners.get(each.dotted, ""), winners.get(each.dotted)))
        for each in ballot.namings
    ]


def _votes(name: str, ballot: Ballot) -> float:
    """A bare name is a vote for any dotted name that ends with it."""
    package = ballot.profile.package
    places = {each.place for each in ballot.namings if each.dotted in (name, last_part(name))}
    if "." not in name:
        places |= {each.place for each in ballot.namings if last_part(each.dotted) == name}
    elif not name.startswith(f"{package}.") or name.startswith(f"{package}.{package}."):
        return 0
    mentions = sum(count for each, count in ballot.mentions.items() if name in (each, last_part(each)))
    return (
        sum(_WEIGHTS[place] for place in places)
        + min(mentions, 3) / 2
        + (last_part(name) in ballot.defined)
        + (key_of(name) == ballot.file) / 2
    )


def _are_rivals(name: str, other: str, profile: Profile) -> bool:
    """Whether two names are attempts at the same one, rather than a layer and its function or the like."""
    if is_method(name, profile) != is_method(other, profile) or name.endswith("_") != other.endswith("_"):
        return False
    if "." not in name or "." not in other:
        if name == f"{profile.package}_{last_part(other)}":
            return True
        if last_part(name) == last_part(other) or is_class_name(name) != is_class_name(other):
            return False
    elif is_class_name(name) != is_class_name(other) and name.rpartition(".")[0] != other.rpartition(".")[0]:
        return False
    return slips(key_of(name), key_of(other)) is not None or key_of(name) == key_of(other)


def _support(name: str, ballot: Ballot) -> float:
    """How many independent statements speak of this API at all, under any path."""
    key = key_of(name)
    places = {each.place for each in ballot.namings if key_of(each.dotted) == key}
    in_code = "signature" in places or any(key_of(each) == key for each in ballot.defined)
    return 0.6 * len(places - {"signature"}) + in_code + in_file_name(name, ballot.file) + (key in ballot.goals)


def _is_stray(name: str, ballot: Ballot) -> bool:
    """A name that only the head, or only a signature, knows of: what is left when another RFC was the template."""
    key = key_of(name)
    places = {each.place for each in ballot.namings if key_of(each.dotted) == key}
    if in_file_name(name, ballot.file) or key in ballot.goals or ("signature" in places and len(places) > 1):
        return False
    if "signature" not in places and any(key_of(each) == key for each in ballot.defined):
        return False
    # A title of several words, or `paddle_a_b`, names the APIs in its own way.
    return "." in name or not any(key_of(each.dotted) in key for each in ballot.namings if key_of(each.dotted) != key)


def proposed_names(namings: Sequence[Naming], ballot: Ballot) -> list[str]:
    """Full dotted names. A bare one takes its path from where the RFC mentions it."""
    prefix = f"{ballot.profile.package}."
    agreed = list(dict.fromkeys(each.overruled_by or each.dotted for each in namings))
    dotted = [name for name in agreed if name.startswith(prefix)]
    for bare in (name for name in agreed if "." not in name and all(last_part(each) != name for each in dotted)):
        mentioned = (each for each, _ in ballot.mentions.most_common() if each.startswith(prefix))
        dotted += [each for each in mentioned if last_part(each) == bare][:1]
    return dotted


def attributed(signature: Signature, namings: Sequence[Naming], names: Sequence[str], profile: Profile) -> Signature:
    """`signature`, with `api` the proposed name that it stands for."""
    name = next(
        (each.overruled_by for each in namings if each.dotted == signature.api and each.overruled_by), signature.api
    )
    if name in names:
        return signature._replace(api=name)
    same_kind = [each for each in names if is_method(each, profile) == is_method(name, profile)]
    matches = [each for each in same_kind if each.endswith(f".{name}")]
    matches = matches or [
        each
        for each in same_kind
        if "." not in name and last_part(each).lower() == name.lower() and is_class_name(each) == is_class_name(name)
    ]
    return signature._replace(api=matches[0] if matches else name)
