"""What a dotted name that does not exist was probably meant to be."""

from collections import Counter
from functools import lru_cache

from rfckit.analysis.model import Mention, Proposal
from rfckit.analysis.rfc.naming import in_package, is_foreign, is_method, spelt_out
from rfckit.api.catalogue import Catalogue, Missing
from rfckit.profiles import Profile
from rfckit.spelling import closest, differs_by_word, is_class_name, key_of, last_part, module_of

_DELIBERATE = 4  # a name written this often is no slip


class NearMisses:
    def __init__(self, proposal: Proposal, catalogue: Catalogue, profile: Profile) -> None:
        self.catalogue, self.profile = catalogue, profile
        self.names = proposal.names[:100]
        self.functions = [each for each in self.names if not is_method(each, self.profile)]  # and classes
        self.roots = Counter(each.name.text.partition(".")[0] for each in proposal.mentions)
        self.proposed = set(proposal.names)
        self.recased = {_but_for_case(name): name for name in self.names}
        # A name that another framework has is a real one, even if this package lacks it.
        self.foreign = {last_part(name) for (name, _), *_ in proposal.mentions if is_foreign(name, self.profile)}

    def meant(self, mention: Mention) -> str | None:
        name = mention.name.text
        full = spelt_out(name, self.profile)
        if not in_package(full, self.profile):
            return self._with_root_mended(name)
        right = self._meant_in_package(full, mention)
        if right and module_of(full) == module_of(right):
            return f"{module_of(name)}.{last_part(right)}"
        root = name.partition(".")[0]
        return root + right.removeprefix(self.profile.package) if right and root in self.profile.import_names else right

    def _meant_in_package(self, full: str, mention: Mention) -> str | None:
        if full in self.proposed or any(_lies_in(each, full) or _lies_in(full, each) for each in self.names):
            return None
        missing = self.catalogue.resolve(full)
        if isinstance(missing, Missing) and missing.attribute == last_part(full) and self._is_former(missing.attribute):
            return None
        if recased := self.recased.get(_but_for_case(full)):
            return recased
        if not isinstance(missing, Missing) or full.startswith(self.profile.retired):
            return None
        existing = None if mention.name.text.startswith("tensor.") else self._existing(full, missing, mention)
        return existing if existing and existing.lower() == full.lower() else self._proposed(full) or existing

    def _with_root_mended(self, name: str) -> str | None:
        """`paddel.zeros`, where `paddle.zeros` exists or is proposed."""
        profile = self.profile
        root, _, rest = name.partition(".")
        is_word = root.lower() in profile.frameworks or root.lower() in self.catalogue.words
        right = None if is_word else closest(root, [profile.package, last_part(profile.receiver or "")])
        if right is None or right.lower() == root.lower() or self.roots[root] >= _DELIBERATE:
            return None
        full = spelt_out(f"{right}.{rest}", profile)
        mirrors_proposed = is_method(full, profile) and last_part(full) in map(last_part, self.names)
        if self.catalogue.exists(full) or full in self.names or mirrors_proposed:
            return f"{right}.{rest}"
        return self._proposed(full)

    def _proposed(self, full: str) -> str | None:
        """The proposed API that `full` puts in another module, or misspells."""
        stem = last_part(full).rstrip("_")
        namesakes = [each for each in self.names if last_part(each).rstrip("_") == stem]
        return self._in_proposed_module(full, namesakes) if namesakes else self._respelt_as_proposed(full)

    def _in_proposed_module(self, full: str, namesakes: list[str]) -> str | None:
        home = module_of(next((each for each in namesakes if each in self.functions), ""))
        if not home or is_method(full, self.profile):
            return None
        # `paddle.tensor.math.f` is where `paddle.f` will be defined.
        defines_it = _lies_in(module_of(full), home) and ("." in home or self.catalogue.exists(module_of(full)))
        return None if defines_it else f"{home}.{last_part(full)}"

    def _respelt_as_proposed(self, full: str) -> str | None:
        module, _, last = full.rpartition(".")
        if last in self.foreign and last.lower() not in (last_part(each).lower() for each in self.functions):
            return None
        siblings = [
            each for each in self.functions if is_class_name(each) == is_class_name(full) or module_of(each) == module
        ]
        right = closest(last, map(last_part, siblings))
        if right and is_method(full, self.profile):
            return f"{module}.{right}"
        return next((each for each in siblings if last_part(each) == right), None)

    def _existing(self, full: str, missing: Missing, mention: Mention) -> str | None:
        """The released API that `full` misspells, or puts in another module."""
        wrong = missing.attribute
        before, _, after = f"{full}.".partition(f".{wrong}.")
        # `add_` is the in-place form of `add`, planned or gone, and no slip for it.
        plain = self.catalogue.find(f"{before}.{wrong[:-1]}") if wrong.endswith("_") else None
        if key_of(wrong) in map(key_of, self.names) or (plain and plain.kind != "class"):
            return None
        public, modules = self._public_members(missing.container)
        alike = (name for name in public if name[0].lower() == wrong[0].lower())
        respelt = closest(wrong, (name for name in alike if not differs_by_word(wrong, name)))
        with_lost_dot = [f"{module}.{wrong.removeprefix(module)}" for module in modules if wrong.startswith(module)]
        mended = (f"{before}.{each}.{after}".rstrip(".") for each in (respelt, *with_lost_dot) if each)
        if right := next((each for each in mended if self.catalogue.exists(each)), None):
            return right
        # The design builds on what exists, so there a name in the wrong module is not a wish for an alias.
        if mention.role == "design" and self.names and not after:
            return self._only_one_of([f"{before}.{module}.{wrong}" for module in modules])
        return None

    def _is_former(self, name: str) -> bool:
        """Whether a module that is kept for old code has it, as `tf.compat.v1` has `Print`."""
        modules = _modules_under(self.profile.no_precedent, self.catalogue)
        return any(name in self.catalogue.members(each) for each in modules)

    def _public_members(self, container: str) -> tuple[list[str], list[str]]:
        """All of them, and those that are modules."""
        members, index = self.catalogue.members(container), self.catalogue.index
        public = [name for name, target in members.items() if target not in index.apis or index.apis[target].public]
        return public, [name for name in public if members[name] in index.members and members[name] not in index.apis]

    def _only_one_of(self, names: list[str]) -> str | None:
        apis = (api for api in map(self.catalogue.find, names) if api and api.public)
        found = {api.name for api in apis if not api.name.startswith(self.profile.no_precedent)}
        return found.pop() if len(found) == 1 else None


@lru_cache(maxsize=8)
def _modules_under(prefixes: tuple[str, ...], catalogue: Catalogue) -> list[str]:
    return [each for each in catalogue.index.members if each.startswith(prefixes)]


def _lies_in(name: str, container: str) -> bool:
    return f"{name}.".startswith(f"{container}.")


def _but_for_case(name: str) -> tuple[str, bool, str]:
    """`ZeroPad1d` is `ZeroPad1D` miswritten, even where the package has both; `normal` is not `Normal`."""
    return module_of(name), is_class_name(name), last_part(name).lower()
