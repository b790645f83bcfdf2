"""Which APIs of other libraries may be the counterpart of one of ours."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.counterparts.libraries import LIBRARIES, foreign_api, full_name, library_of
from rfckit.profiles import Profile
from rfckit.spelling import is_class_name, last_part, module_of

Origin = Literal["stated", "prior art", "namesake"]
_WORD = re.compile(r"\d[dD](?![a-z])|[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d")
_RANKS = ("1d", "2d", "3d")


class Counterpart(Struct, frozen=True):
    name: str  # dotted, as it can be imported
    origin: Origin
    api: Api  # its signatures, without `self`

    @property
    def library(self) -> str:
        return self.name.partition(".")[0]


def counterpart_named(name: str, origin: Origin = "stated") -> Counterpart | None:
    """None if no index has it."""
    full, api = full_name(name), foreign_api(name)
    return Counterpart(full, origin, api) if full and api else None


def namesakes(
    api: str, profile: Profile, catalogue: Catalogue | None = None, libraries: Iterable[str] = LIBRARIES
) -> list[Counterpart]:
    """In the modules that its own mirrors, best first. `api` need not exist; if it does, its other names count too."""
    found: dict[str, Counterpart] = {}
    for name in (api, *(_other_names(api, catalogue) if catalogue else ())):
        for candidate in mirrored(name, profile, tuple(libraries)):
            found.setdefault(candidate.api.name, candidate)
    order = list(LIBRARIES)
    return sorted(found.values(), key=lambda candidate: order.index(candidate.library))


@lru_cache(maxsize=8192)
def namesake_key(name: str, profile: Profile) -> str:
    """What `Conv2DTranspose` and `ConvTranspose2d` have in common, or `StepDecay` and `StepLR`."""
    words = [word.lower() for word in _WORD.findall(last_part(name))]
    words.sort(key=lambda word: word in _RANKS)
    return "".join(profile.namesake_words.get(word, word) for word in words)


def _other_names(api: str, catalogue: Catalogue) -> Iterator[str]:
    """`paddle.clip` is also `paddle.clamp`."""
    if found := catalogue.find(api):
        yield found.name
        module = module_of(found.name)
        yield from (f"{module}.{name}" for name, target in catalogue.members(module).items() if target == found.name)


def mirrored(name: str, profile: Profile, libraries: tuple[str, ...]) -> Iterator[Counterpart]:
    """The namesakes of this one name, in the order of the profile's mirrors."""
    for container in _mirrors(module_of(name), profile, libraries):
        for member in _members_by_key(container, profile).get(namesake_key(name, profile), ()):
            candidate = counterpart_named(f"{container}.{member}", "namesake")
            if candidate and is_same_sort(name, candidate.name):
                yield candidate


@lru_cache(maxsize=1024)
def _mirrors(owner: str, profile: Profile, libraries: tuple[str, ...]) -> list[str]:
    """The modules that mirror a module, or the namesakes of a class."""
    if is_class_name(owner) and owner != profile.receiver:
        return [candidate.name for candidate in mirrored(owner, profile, libraries)]
    modules = (module for glob, modules in profile.mirrors.items() if fnmatchcase(owner, glob) for module in modules)
    return [module for module in modules if module.partition(".")[0] in libraries]


def is_same_sort(ours: str, theirs: str) -> bool:
    """A distribution or an initializer may follow a function. An in-place form follows only another."""
    if is_class_name(ours):
        return is_class_name(theirs) or module_of(theirs) in ("scipy.stats", "torch.nn.init")
    return not is_class_name(theirs) and ours.endswith("_") == theirs.endswith("_")


@lru_cache(maxsize=1024)
def _members_by_key(container: str, profile: Profile) -> dict[str, list[str]]:
    catalogue = library_of(container)
    resolved = catalogue.resolve(container)
    by_key: dict[str, list[str]] = {}
    members = catalogue.members(resolved) if isinstance(resolved, str) else {}
    # A class comes before a function, and `xavier_uniform_` before its old name.
    for member in sorted(members, key=lambda member: (member.islower(), not member.endswith("_"))):
        by_key.setdefault(namesake_key(member, profile), []).append(member)
    return by_key
