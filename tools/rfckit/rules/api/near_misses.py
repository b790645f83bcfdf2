"""What a dotted name that does not exist was probably meant to be."""

import re
from collections import Counter

from rfckit.api.catalogue import Missing
from rfckit.proposal.model import Mention
from rfckit.proposal.rfc.naming import is_foreign, is_method, spelt_out
from rfckit.rules.registry import Context
from rfckit.spelling import closest, is_class_name, key_of, last_part

_FAMILY = re.compile(r"(?:[NnXx]|\*)[dD]$")  # `poolNd` stands for `pool1d`, `pool2d` and so on
_DELIBERATE = 4  # a name written this often is no slip


class NearMisses:
    def __init__(self, context: Context) -> None:
        self.catalogue, self.profile, self.names = (
            context.catalogue,
            context.project.profile,
            context.proposal.names[:100],
        )
        self.counts = Counter(each.name.text for each in context.proposal.mentions)
        self.roots = Counter(each.name.text.partition(".")[0] for each in context.proposal.mentions)
        self.proposed = set(context.proposal.names)
        self.recased = {_but_for_case(name): name for name in self.names}
        # A name that another framework has is a real one, even if this package lacks it.
        self.foreign = {last_part(name) for name in self.counts if is_foreign(name, self.profile)}

    def meant(self, mention: Mention) -> str | None:
        name = mention.name.text
        full = spelt_out(name, self.profile)
        if not full.startswith(f"{self.profile.package}."):
            return self._with_root_mended(name)
        right = self._meant_in_package(full, mention)
        same_module = right and full.rpartition(".")[0] == right.rpartition(".")[0]
        return name.removesuffix(last_part(name)) + last_part(right) if right and same_module else right

    def _meant_in_package(self, full: str, mention: Mention) -> str | None:
        if full in self.proposed or any(
            each.startswith(f"{full}.") or full.startswith(f"{each}.") for each in self.names
        ):
            return None
        if recased := self.recased.get(_but_for_case(full)):
            return recased
        missing = self.catalogue.resolve(full)
        if not isinstance(missing, Missing) or full.startswith(self.profile.retired) or _FAMILY.search(full):
            return None
        existing = None if mention.name.text.startswith("tensor.") else self._existing(full, missing, mention)
        return existing if existing and existing.lower() == full.lower() else self._proposed(full) or existing

    def _with_root_mended(self, name: str) -> str | None:
        """`paddel.zeros`, where `paddle.zeros` exists; `ttorch.div`, where the RFC otherwise says `torch`."""
        profile = self.profile
        root, _, rest = name.partition(".")
        if (
            root.lower() in profile.frameworks
            or root.lower() in self.catalogue.words
            or self.roots[root] >= _DELIBERATE
        ):
            return None
        right = closest(root, [profile.package, last_part(profile.receiver or ""), *profile.frameworks])
        if right is None or right.lower() == root.lower():
            return None
        if right in profile.frameworks:
            return (
                f"{right}.{rest}" if self.roots[root] == 1 and self.roots[right] and set(root) == set(right) else None
            )
        full = spelt_out(f"{right}.{rest}", profile)
        if (
            self.catalogue.exists(full)
            or full in self.names
            or (is_method(full, profile) and last_part(full) in map(last_part, self.names))
        ):
            return f"{right}.{rest}"
        return self._proposed(full)

    def _proposed(self, full: str) -> str | None:
        module, _, last = full.rpartition(".")
        functions = [each for each in self.names if not is_method(each, self.profile)]
        namesakes = [each for each in self.names if last_part(each).rstrip("_") == last.rstrip("_")]
        if namesakes:
            home = next((each for each in namesakes if each in functions), "").rpartition(".")[0]
            defines_it = f"{module}.".startswith(f"{home}.") and ("." in home or self.catalogue.exists(module))
            return None if not home or defines_it or is_method(full, self.profile) else f"{home}.{last}"
        if last in self.foreign and last.lower() not in (last_part(each).lower() for each in functions):
            return None
        siblings = [
            each
            for each in functions
            if is_class_name(each) == is_class_name(full) or each.rpartition(".")[0] == module
        ]
        right = closest(last, map(last_part, siblings))
        if right and is_method(full, self.profile):
            return f"{module}.{right}"
        return next((each for each in siblings if last_part(each) == right), None)

    def _existing(self, full: str, missing: Missing, mention: Mention) -> str | None:
        before, _, after = f"{full}.".partition(f".{missing.attribute}.")
        wrong = missing.attribute
        # `add_` is the in-place form of `add`, planned or gone, and no slip for it.
        plain = self.catalogue.find(f"{before}.{wrong[:-1]}") if wrong.endswith("_") else None
        if key_of(wrong) in map(key_of, self.names) or (plain and plain.kind != "class"):
            return None
        members, apis = self.catalogue.members(missing.container), self.catalogue.index.apis
        public = [name for name, target in members.items() if target not in apis or apis[target].public]
        modules = [
            name for name in public if members[name] in self.catalogue.index.members and members[name] not in apis
        ]
        tries = [
            closest(wrong, (name for name in public if name[0].lower() == wrong[0].lower())),
            *(f"{module}.{wrong.removeprefix(module)}" for module in modules if wrong.startswith(module)),  # a lost dot
        ]
        mended = (f"{before}.{each}.{after}".rstrip(".") for each in tries if each)
        if right := next((each for each in mended if self.catalogue.exists(each)), None):
            return right
        # The design builds on what exists, so there a name in the wrong module is not a wish for an alias.
        moved = {
            api.name for module in modules if (api := self.catalogue.find(f"{before}.{module}.{wrong}")) and api.public
        }
        moved = {name for name in moved if not name.startswith(self.profile.no_precedent)}
        return moved.pop() if len(moved) == 1 and mention.role == "design" and not after and self.names else None


def _but_for_case(name: str) -> tuple[str, bool, str]:
    """`ZeroPad1d` is `ZeroPad1D` miswritten, even where the package has both; `normal` is not `Normal`."""
    return name.rpartition(".")[0], is_class_name(name), last_part(name).lower()
