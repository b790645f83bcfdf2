"""Who else uses a parameter name. Precedent is local: an API's neighbours count before the package at large."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.findings import Text
from rfckit.profiles import Profile
from rfckit.settings.profile import Convention
from rfckit.spelling import key_of, module_of, words_of

_FEW = 5  # fewer APIs than this make no custom


class Neighbourhood(Struct, frozen=True, eq=False, dict=True):
    catalogue: Catalogue
    module: str
    kind: str  # "class" or "function"
    suffix: str  # the last word that all their names share, such as "loss", if that is what makes them neighbours
    apis: tuple[Api, ...]

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(api.name for api in self.apis)

    def using(self, name: str, position: int | None = None) -> list[Api]:
        names = self._names
        return [api for api in _users(self.catalogue, name, position) if api.name in names]

    def narrowed_to(self, name: str, position: int) -> "Neighbourhood":
        return replace(self, apis=tuple(self.using(name, position)))

    def usual_operand(self) -> str | None:
        """The commonest name of a first parameter."""
        firsts = Counter(name for api in self.apis for name in api.param_names[:1])
        return max(firsts, key=firsts.__getitem__, default=None)

    def usage(self, name: str) -> Text:
        count, total, module = len(self.using(name)), len(self.apis), self.module
        suffix = f"{self.suffix} " if self.suffix else ""
        kinds = Text("classes", "类") if self.kind == "class" else Text("functions", "函数")
        return Text(
            f"{name}: used by {count} of {total} {suffix}{kinds.en} in {module}",
            f"{name}：{module} 的 {total} 个{suffix}{kinds.zh}中有 {count} 个使用",
        )


class Precedent:
    """`proposed` APIs set none, in any of their forms, even where they have since been released."""

    def __init__(self, catalogue: Catalogue, profile: Profile, proposed: Iterable[str] = ()) -> None:
        self.catalogue = catalogue
        self.profile = profile
        self._own = {key_of(name) for name in proposed}
        self._imitations = tuple(f"{module}." for module in profile.no_precedent)
        self._neighbourhoods: dict[tuple[str, bool, str], Neighbourhood] = {}

    def counts(self, api: Api) -> bool:
        return sets_precedent(api, self._imitations) and key_of(api.name) not in self._own

    def users(self, name: str) -> list[Api]:
        return [api for api in self.catalogue.users.get(name, ()) if self.counts(api)]

    def is_known(self, name: str) -> bool:
        """Whether `name` is in use, or made of words that the package's documentation uses."""
        words = (word for word in words_of(name) if len(word) > 2)
        return any(map(self.counts, self.catalogue.users.get(name, ()))) or self.catalogue.words.issuperset(words)

    def neighbourhood(self, api: str) -> Neighbourhood:
        """The APIs of the same kind in the nearest module that has enough of them."""
        module, _, name = api.rpartition(".")
        key = module, name[:1].isupper(), "".join(words_of(name)[-1:])
        if key not in self._neighbourhoods:
            self._neighbourhoods[key] = self._find_neighbourhood(*key)
        return self._neighbourhoods[key]

    def _find_neighbourhood(self, module: str, is_class: bool, suffix: str) -> Neighbourhood:
        kinds = ("class", "function") if is_class else ("function", "class")
        while module and module != self.profile.receiver:
            for kind in kinds:
                apis = self._members(module, kind)
                kin = tuple(each for each in apis if key_of(each.name).endswith(suffix)) if len(suffix) > 2 else ()
                if 2 * _FEW <= len(kin) < len(apis) / 3:
                    return Neighbourhood(self.catalogue, module, kind, suffix, kin)
                if len(apis) >= _FEW:
                    return Neighbourhood(self.catalogue, module, kind, "", apis)
            module = module_of(module)
        return Neighbourhood(
            self.catalogue, self.profile.package, kinds[0], "", self._members(self.profile.package, kinds[0])
        )

    def _members(self, module: str, kind: str) -> tuple[Api, ...]:
        members = _precedents_in(self.catalogue, module, kind, self._imitations)
        return tuple([api for key, api in members if key not in self._own])

    def evidence(self, name: str, api: str) -> Text | None:
        """How widely `name` is used: near `api` if it is used there, else in the whole package."""
        if "." in api and (near := self.neighbourhood(api)).using(name):
            return near.usage(name)
        count, package = len(self.users(name)), self.profile.package
        return (
            Text(f"{name}: used by {count} of the APIs in {package}", f"{name}：{package} 中有 {count} 个 API 使用")
            if count
            else None
        )

    def preferred(self, name: str, position: int | None, api: str, siblings: Sequence[str] = ()) -> str | None:
        """What the naming guide would call this parameter, if the APIs that exist bear the guide out."""
        for convention in self.profile.conventions:
            if name == convention.avoid and (position is None or convention.position in (None, position)):
                better = convention.prefer if self._is_borne_out(convention, api, siblings) else None
            else:
                better = self._within_name(convention, name) if convention.within_names else None
            if better and better not in siblings:
                return better
        return None

    def spelt_by_guide(self, name: str) -> str | None:
        """What the naming guide would call `name`, whether or not the package follows the guide."""
        guided = (each for each in self.profile.conventions if each.within_names or each.avoid == name)
        spellings = (each.prefer if each.avoid == name else _respelt(name, each) for each in guided)
        return next((each for each in spellings if each != name), None)

    def _is_borne_out(self, convention: Convention, api: str, siblings: Sequence[str]) -> bool:
        avoided, preferred = len(self.users(convention.avoid)), len(self.users(convention.prefer))
        if preferred < max(2 * avoided, _FEW):
            return False
        near = self.neighbourhood(api)
        if convention.position == 0 and len(siblings) > 1 and len(near.using(siblings[1], 1)) >= 2 * _FEW:
            near = near.narrowed_to(siblings[1], 1)  # what takes a `label` is a loss, whatever it is called
        avoided, preferred = (
            len(near.using(name, convention.position)) for name in (convention.avoid, convention.prefer)
        )
        return preferred > max(2 * avoided, 1)

    def _within_name(self, convention: Convention, name: str) -> str | None:
        """`dim1` becomes `axis1` because that is in use, and `max_lr` is spelt out because `lr` never is."""
        better = _respelt(name, convention)
        if better == name or name == convention.avoid:
            return None
        uses = len(self.users(name))
        never_used = not uses and not self.users(convention.avoid) and len(self.users(convention.prefer)) >= _FEW
        return better if never_used or len(self.users(better)) > uses else None


def sets_precedent(api: Api, imitations: tuple[str, ...]) -> bool:
    return api.stored_params is not None and not api.deprecated and not api.name.startswith(imitations)


@lru_cache(maxsize=256)  # most documents ask about the same few modules
def _precedents_in(catalogue: Catalogue, module: str, kind: str, imitations: tuple[str, ...]) -> list[tuple[str, Api]]:
    """Each with the `key_of` its name."""
    members = (api for api in catalogue.defined_in(module) if api.kind == kind)
    return [(key_of(api.name), api) for api in members if sets_precedent(api, imitations)]


@lru_cache(maxsize=256)
def _users(catalogue: Catalogue, name: str, position: int | None) -> list[Api]:
    users = catalogue.users.get(name, ())
    return [api for api in users if position is None or api.param_names[position : position + 1] == [name]]


def _respelt(name: str, convention: Convention) -> str:
    avoid, prefer = convention.avoid, convention.prefer
    return "_".join(
        prefer + part[len(avoid) :] if part.rstrip("0123456789") == avoid else part for part in name.split("_")
    )
