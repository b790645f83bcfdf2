"""Settles which APIs an RFC proposes when its title, table, file name, goals and signatures disagree."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rfckit.analysis.model import Mention, Naming, Signature
from rfckit.analysis.rfc.naming import in_file_name, in_package, is_method, spelt_out
from rfckit.profiles import Profile
from rfckit.spelling import closest, is_class_name, is_typing_slip, key_of, last_part, module_of, slips

# The title and the table are usually copied together, so a signature outweighs either, though not both.
_WEIGHTS = {"title": 1.0, "table": 1.1, "signature": 1.2}
_MOST_NAMES = 100  # more make a catalogue of APIs, not a proposal whose statements could be weighed


class Ballot:
    """A name can lose in four ways, which `_winner_over` tries in turn."""

    def __init__(
        self,
        namings: Sequence[Naming],
        file: str,
        signatures: Sequence[Signature],
        mentions: Sequence[Mention],
        profile: Profile,
    ) -> None:
        self.namings, self.file, self.profile = namings, file, profile
        named = {each.name.span.start for each in namings}
        own = [each for each in mentions if each.role != "survey" and each.name.span.start not in named]
        self.mentions = Counter(spelt_out(each.name.text, profile) for each in own)
        goals = (spelt_out(each.name.text, profile) for each in own if each.role == "overview")
        self.goals = [name for name in dict.fromkeys(goals) if in_package(name, profile)]
        self.goal_keys = set(map(key_of, self.goals))
        self.defined = {last_part(each.api) for each in signatures if each.form == "definition"}
        self.params = {each.api: each.param_names for each in signatures if each.form == "stated"}
        self.places: dict[str, set[str]] = {}  # by name
        self.key_places: dict[str, set[str]] = {}  # by key, so under any path or spelling, and in any variety
        self.variety_places: dict[tuple[str, str], set[str]] = defaultdict(set)  # by key and variety
        for naming in namings:
            self.places.setdefault(naming.dotted, set()).add(naming.place)
            self.key_places.setdefault(key_of(naming.dotted), set()).add(naming.place)
            self.variety_places[key_of(naming.dotted), self._variety(naming.dotted)].add(naming.place)
        self.votes = {name: self._votes(name) for name in self.places} if len(self.places) <= _MOST_NAMES else {}

    def settled(self) -> list[Naming]:
        """The namings, each with the name that overrules it, if one does."""
        ranked = sorted(self.votes, key=lambda name: -self.votes[name])
        winners: dict[str, str] = {}
        for name in ranked:
            if winner := self._winner_over(name, [other for other in ranked if other not in winners]):
                winners[name] = winner
        final = {name: winners.get(winner, winner) for name, winner in winners.items()}
        return [each._replace(overruled_by=final.get(each.dotted)) for each in self.namings]

    def proposed_names(self, settled: Sequence[Naming]) -> list[str]:
        """Full dotted names. A bare one takes its path from where the RFC mentions it, and the goals add methods."""
        agreed = dict.fromkeys(each.overruled_by or each.dotted for each in settled)
        dotted = [name for name in agreed if in_package(name, self.profile)]
        unplaced = agreed.keys() - {last_part(name) for name in dotted}
        mentioned = [name for name, _ in self.mentions.most_common() if self._is_own_function_or_class(name)]
        dotted += {last_part(name): name for name in reversed(mentioned) if last_part(name) in unplaced}.values()
        functions = {last_part(name) for name in dotted if name.count(".") == 1}
        methods = [name for name in self.goals if is_method(name, self.profile) and last_part(name) in functions]
        return list(dict.fromkeys([*dotted, *methods]))

    def _winner_over(self, name: str, standing: Sequence[str]) -> str | None:
        # Two names in one place are two APIs, however alike.
        apart = [other for other in standing if self.places[other].isdisjoint(self.places[name])]
        return self._rival(name, apart) or self._heir(name, apart) or self._mirrored(name) or self._respelt(name)

    def _rival(self, name: str, apart: Sequence[str]) -> str | None:
        """Another attempt at the same name, with more votes."""
        stronger = (other for other in apart if self.votes[other] > self.votes[name])
        rival = next((other for other in stronger if self._are_rivals(name, other)), None)
        return f"{module_of(name)}.{rival}" if rival and "." not in rival and in_package(name, self.profile) else rival

    def _are_rivals(self, name: str, other: str) -> bool:
        if is_method(name, self.profile) != is_method(other, self.profile) or name.endswith("_") != other.endswith("_"):
            return False
        if name == f"{self.profile.package}_{last_part(other)}":
            return True
        both_dotted = "." in name and "." in other
        if not both_dotted and last_part(name) == last_part(other):
            return False  # they agree
        if is_class_name(name) != is_class_name(other) and not (both_dotted and module_of(name) == module_of(other)):
            return False  # a layer and its function
        if key_of(name) == key_of(other):
            return True
        return slips(key_of(name), key_of(other)) is not None and self._never_meet(name, other)

    def _heir(self, name: str, apart: Sequence[str]) -> str | None:
        """For a name left from the RFC that served as the template: the one that the rest of this RFC speaks of."""
        key = key_of(name)
        if in_file_name(name, self.file) or key in self.goal_keys:
            return None
        if "." not in name and any(other in key for other in self.key_places if other != key):
            return None  # `paddle_a_b` names its APIs in its own way
        others = [*apart, *(goal for goal in self.goals if in_file_name(goal, self.file))]
        heirs = [other for other in others if self._may_inherit(other, name)]
        return min(
            heirs, key=lambda other: ("." not in other, is_class_name(other) != is_class_name(name)), default=None
        )

    def _may_inherit(self, heir: str, name: str) -> bool:
        if heir == module_of(name) or self._support(heir) <= self._support(name):
            return False
        # One that has its `def` needs no signature, so a signature beside its method's is a second API.
        return self._keys_never_meet(name, heir) if last_part(heir) in self.defined else self._never_meet(name, heir)

    def _mirrored(self, name: str) -> str | None:
        """For a method that mirrors a function beside it under another name: the method of that function's name."""
        if not is_method(name, self.profile) or len(self.key_places[key_of(name)]) > 1:
            return None
        functions = [each for each in self.places if not is_method(each, self.profile)]
        if key_of(name) in map(key_of, functions):
            return None
        right = closest(last_part(name), map(last_part, functions))
        if right is None and self._is_lone(name):
            right = next((last_part(each) for each in functions if self._stands_for_method_of(name, each)), None)
        return right and f"{self.profile.receiver}.{right}"

    def _stands_for_method_of(self, method: str, function: str) -> bool:
        """It takes what the function's own method would, and that one is not there."""
        if f"{self.profile.receiver}.{last_part(function)}" in self.params or function.count(".") != 1:
            return False
        same_params = function in self.params and self.params.get(method) == self.params[function][1:]
        return same_params and method.endswith("_") == function.endswith("_")

    def _respelt(self, name: str) -> str | None:
        """For a name that is written once, and is a slip for one that its layer, function or in-place form has."""
        if not in_package(name, self.profile) or not self._is_lone(name):
            return None
        others = [each for each in (*self.places, *self.goals) if is_class_name(each) == is_class_name(name)]
        stem = last_part(name).rstrip("_")
        for other in others:
            right = last_part(other).rstrip("_")
            mended = f"{module_of(name)}.{right}{'_' * name.endswith('_')}"
            # Beside a signature of `logical_or`, one of `logical_xor` is a second API.
            if is_typing_slip(stem, right) and mended not in self.params and self._support(other) > self._support(name):
                return mended
        return None

    def _votes(self, name: str) -> float:
        """A bare name and a dotted name that ends with it vote for each other."""
        repeats_package = in_package(name.partition(".")[2], self.profile)
        if "." in name and (repeats_package or not in_package(name, self.profile)):
            return 0
        agreeing = (other for other in self.places if name in (other, last_part(other)) or other == last_part(name))
        places = {place for other in agreeing for place in self.places[other]}
        mentions = sum(count for each, count in self.mentions.items() if name in (each, last_part(each)))
        in_code, in_file = last_part(name) in self.defined, key_of(name) == key_of(self.file)
        return sum(_WEIGHTS[place] for place in places) + min(mentions, 3) / 2 + in_code + in_file / 2

    def _support(self, name: str) -> float:
        """How many independent statements speak of this API at all, under any path."""
        key = key_of(name)
        places = self.key_places.get(key, set())
        in_code = "signature" in places or key in map(key_of, self.defined)
        return 0.6 * len(places - {"signature"}) + in_code + in_file_name(name, self.file) + (key in self.goal_keys)

    def _is_lone(self, name: str) -> bool:
        """Whether one naming is all that the RFC says of it."""
        key = key_of(name)
        said = (*(each.dotted for each in self.namings), *self.mentions, *self.defined)
        return sum(key_of(each) == key for each in said) == 1 and f"_{last_part(name).lower()}_" not in f"_{self.file}_"

    def _never_meet(self, name: str, other: str) -> bool:
        """Whether no place has both. Between two functions, a method or a layer named after one does not count."""
        variety = self._variety(name)
        same_module = module_of(name) == module_of(other) or "." not in name or "." not in other
        if same_module and variety == self._variety(other) and other in self.places:
            return self.variety_places[key_of(name), variety].isdisjoint(self.variety_places[key_of(other), variety])
        return self._keys_never_meet(name, other)

    def _keys_never_meet(self, name: str, other: str) -> bool:
        return self.key_places[key_of(name)].isdisjoint(self.key_places.get(key_of(other), ()))

    def _variety(self, name: str) -> str:
        kind = "method" if is_method(name, self.profile) else "class" if is_class_name(name) else "function"
        return f"in-place {kind}" if name.endswith("_") else kind

    def _is_own_function_or_class(self, name: str) -> bool:
        return in_package(name, self.profile) and not is_method(name, self.profile)
