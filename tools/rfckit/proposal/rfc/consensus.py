"""Settles which APIs an RFC proposes when its title, table, file name, goals and signatures disagree."""

from collections import Counter
from collections.abc import Sequence

from rfckit.profiles import Profile
from rfckit.proposal.model import Mention, Naming, Signature
from rfckit.proposal.rfc.naming import in_file_name, is_method, spelt_out
from rfckit.spelling import closest, is_class_name, key_of, last_part, slips

# The title and the table are usually copied together, so a signature outweighs either, though not both.
_WEIGHTS = {"title": 1.0, "table": 1.1, "signature": 1.2}
_MOST_NAMES = 100  # more make a catalogue of APIs, not a proposal whose statements could be weighed


class Ballot:
    def __init__(
        self,
        namings: Sequence[Naming],
        file: str,
        signatures: Sequence[Signature],
        mentions: Sequence[Mention],
        profile: Profile,
    ) -> None:
        self.namings, self.file, self.profile = namings, file, profile
        self.prefix = f"{profile.package}."
        named = {each.name.span.start for each in namings}
        own = [each for each in mentions if each.role != "survey" and each.name.span.start not in named]
        self.mentions = Counter(spelt_out(each.name.text, profile) for each in own)
        goals = (spelt_out(each.name.text, profile) for each in own if each.role == "overview")
        self.goals = [name for name in dict.fromkeys(goals) if name.startswith(self.prefix)]
        self.defined = {last_part(each.api) for each in signatures if each.form == "definition"}
        self.places: dict[str, set[str]] = {}  # by name
        self.key_places: dict[str, set[str]] = {}  # by key, so under any path or spelling
        for naming in namings:
            self.places.setdefault(naming.dotted, set()).add(naming.place)
            self.key_places.setdefault(key_of(naming.dotted), set()).add(naming.place)

    def settled(self) -> list[Naming]:
        """The namings, each with the name that overrules it, if one does."""
        votes = {name: self._votes(name) for name in self.places} if len(self.places) <= _MOST_NAMES else {}
        ranked = sorted(votes, key=lambda name: -votes[name])
        winners: dict[str, str] = {}
        for name in ranked:
            # Two names in one place are two APIs, however alike.
            apart = [
                other for other in ranked if self.places[other].isdisjoint(self.places[name]) and other not in winners
            ]
            rivals = (other for other in apart if votes[other] > votes[name] and self._are_rivals(name, other))
            if winner := next(rivals, None) or self._heir(name, apart) or self._mirrored(name):
                winners[name] = winner
        final = {name: winners.get(winner, winner) for name, winner in winners.items()}
        return [each._replace(overruled_by=final.get(each.dotted)) for each in self.namings]

    def _votes(self, name: str) -> float:
        """A bare name and a dotted name that ends with it vote for each other."""
        if "." in name and (not name.startswith(self.prefix) or name.startswith(2 * self.prefix)):
            return 0
        agreeing = (other for other in self.places if name in (other, last_part(other)) or other == last_part(name))
        places = {place for other in agreeing for place in self.places[other]}
        mentions = sum(count for each, count in self.mentions.items() if name in (each, last_part(each)))
        in_code, in_file = last_part(name) in self.defined, key_of(name) == key_of(self.file)
        return sum(_WEIGHTS[place] for place in places) + min(mentions, 3) / 2 + in_code + in_file / 2

    def _are_rivals(self, name: str, other: str) -> bool:
        """Whether two names are attempts at the same one, rather than a layer and its function or the like."""
        if is_method(name, self.profile) != is_method(other, self.profile) or name.endswith("_") != other.endswith("_"):
            return False
        if name == f"{self.profile.package}_{last_part(other)}":
            return True
        modules = name.rpartition(".")[0], other.rpartition(".")[0]
        if not all(modules) and last_part(name) == last_part(other):
            return False
        if is_class_name(name) != is_class_name(other) and (modules[0] != modules[1] or not all(modules)):
            return False
        keys = key_of(name), key_of(other)
        return keys[0] == keys[1] or (
            slips(*keys) is not None and self.key_places[keys[0]].isdisjoint(self.key_places[keys[1]])
        )

    def _heir(self, name: str, apart: Sequence[str]) -> str | None:
        """For a name left from the RFC that served as the template: the one that the rest of this RFC speaks of."""
        key = key_of(name)
        if in_file_name(name, self.file) or key in map(key_of, self.goals):
            return None
        if "." not in name and any(other in key for other in self.key_places if other != key):
            return None  # `paddle_a_b` names its APIs in its own way
        others = [*apart, *(goal for goal in self.goals if in_file_name(goal, self.file))]
        heirs = [
            other
            for other in others
            if self.key_places[key].isdisjoint(self.key_places.get(key_of(other), ()))
            and self._support(other) > self._support(name)
        ]
        return min(
            heirs, key=lambda other: ("." not in other, is_class_name(other) != is_class_name(name)), default=None
        )

    def _mirrored(self, name: str) -> str | None:
        """For a method that misspells the function beside it: the method of that function's name."""
        if not is_method(name, self.profile) or len(self.key_places[key_of(name)]) > 1:
            return None
        functions = [last_part(each) for each in self.places if not is_method(each, self.profile)]
        right = None if key_of(name) in map(key_of, functions) else closest(last_part(name), functions)
        return right and f"{self.profile.receiver}.{right}"

    def _support(self, name: str) -> float:
        """How many independent statements speak of this API at all, under any path."""
        key = key_of(name)
        places = self.key_places.get(key, set())
        in_code = "signature" in places or key in map(key_of, self.defined)
        return (
            0.6 * len(places - {"signature"})
            + in_code
            + in_file_name(name, self.file)
            + (key in map(key_of, self.goals))
        )

    def proposed_names(self, settled: Sequence[Naming]) -> list[str]:
        """Full dotted names. A bare one takes its path from where the RFC mentions it, and the goals add methods."""
        agreed = dict.fromkeys(each.overruled_by or each.dotted for each in settled)
        dotted = [name for name in agreed if name.startswith(self.prefix)]
        unplaced = agreed.keys() - {last_part(name) for name in dotted}
        mentioned = [
            name
            for name, _ in self.mentions.most_common()
            if name.startswith(self.prefix) and not is_method(name, self.profile)
        ]
        dotted += {last_part(name): name for name in reversed(mentioned) if last_part(name) in unplaced}.values()
        functions = {last_part(name) for name in dotted if name.count(".") == 1}
        methods = [name for name in self.goals if is_method(name, self.profile) and last_part(name) in functions]
        return list(dict.fromkeys([*dotted, *methods]))


def attributed(
    signatures: Sequence[Signature], namings: Sequence[Naming], names: Sequence[str], profile: Profile
) -> list[Signature]:
    """The signatures, each with `api` the proposed name that it stands for."""
    overruled = {each.dotted: each.overruled_by for each in namings if each.overruled_by}
    by_key: dict[tuple[str, bool, bool], list[str]] = {}
    for name in names:
        by_key.setdefault((key_of(name), is_method(name, profile), name.endswith("_")), []).append(name)

    def meant(written: str) -> str:
        name = overruled.get(written, written)
        alike = by_key.get((key_of(name), is_method(name, profile), name.endswith("_")), [])
        matches = [each for each in alike if f".{each}".endswith(f".{name}")]
        if "." not in name:  # `class Poisson` for `paddle.distribution.poisson`, but not a layer for its function
            matches += [
                each
                for each in alike
                if last_part(each).lower() == name.lower()
                and (len(alike) == 1 or is_class_name(each) == is_class_name(name))
            ]
        return name if name in alike or not matches else matches[0]

    return [each._replace(api=meant(each.api)) for each in signatures]
