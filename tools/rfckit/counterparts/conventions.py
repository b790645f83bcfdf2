"""What our package calls the parameters of other libraries, as the APIs that have a namesake there show."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.api.precedent import sets_precedent
from rfckit.counterparts.finding import Counterpart, namesakes
from rfckit.counterparts.libraries import library_of
from rfckit.counterparts.pairing import Pair, Pairing, pair_parameters
from rfckit.profiles import Profile
from rfckit.signatures.parameter import Parameter, ParameterKind
from rfckit.spelling import is_class_name, key_of, module_of

_SELF = Parameter("self", kind=ParameterKind.POSITIONAL_ONLY)


class Example(NamedTuple):
    """An API of ours whose namesake has a certain parameter."""

    api: Api
    pairing: Pairing
    pair: Pair


def pair_with(
    api: str, params: Sequence[Parameter], counterpart: Counterpart, catalogue: Catalogue, profile: Profile
) -> list[Pairing]:
    """A pairing of `params` with each signature of the counterpart, the best first. `api` need not exist.

    Where a method meets a function, the method's parameters start with `self`.
    """
    shipped = catalogue.find(api)
    ours = {param.name for param in params}
    theirs = {param.name for form in counterpart.api.forms for param in form} - ours
    conventions = {name: _usual_names(name, api, counterpart.library, catalogue, profile) for name in theirs}
    return _pairings(api, params, counterpart.api, shipped.aliases if shipped else {}, conventions, profile)


def _usual_names(theirs: str, api: str, package: str, catalogue: Catalogue, profile: Profile) -> set[str]:
    """Those of the naming guide, and those that two APIs other than `api` have for it."""
    seen = {
        (example.pair.ours.name, key_of(example.api.name)) for example in examples(theirs, package, catalogue, profile)
    }
    counts = Counter(name for name, key in seen if key != key_of(api))
    return {name for name, count in counts.items() if count > 1} | _guide(profile).get(theirs, set())


def _pairings(
    api: str,
    params: Sequence[Parameter],
    theirs: Api,
    aliases: Mapping[str, str],
    conventions: Mapping[str, Collection[str]],
    profile: Profile,
) -> list[Pairing]:
    def misfit(pairing: Pairing) -> float:
        lacking = sum(param.is_required for param in (*pairing.only_ours, *pairing.only_theirs))
        return 2 * lacking - sum(0.5 if pair.how == "position" else 1 for pair in pairing.pairs)

    forms = theirs.forms
    has_receiver = module_of(api) == profile.receiver and any(param.name in ("x", "input") for param in params[:1])
    is_bound = is_class_name(module_of(api)) and not has_receiver
    if is_bound and theirs.kind != "method":
        params = (_SELF, *params)
    elif theirs.kind == "method" and not is_bound:
        forms = tuple((_SELF, *form) for form in forms)
    return sorted((pair_parameters(params, form, aliases, conventions, profile.unpaired) for form in forms), key=misfit)


@lru_cache(maxsize=8)
def _guide(profile: Profile) -> dict[str, set[str]]:
    return {convention.avoid: {convention.prefer} for convention in profile.conventions}


@lru_cache(maxsize=1024)
def examples(theirs: str, package: str, catalogue: Catalogue, profile: Profile) -> list[Example]:
    """Our APIs whose namesake in `package` has the parameter `theirs`, and that have a partner for it."""
    found = []
    for api, counterpart in _namesakes_by_parameter(package, catalogue, profile).get(theirs, ()):
        pairing = _shipped_pairing(api, counterpart, catalogue, profile)
        found += [
            Example(catalogue.index.apis[api], pairing, pair) for pair in pairing.pairs if pair.theirs.name == theirs
        ]
    return found


@lru_cache(maxsize=4096)
def _shipped_pairing(name: str, counterpart: str, catalogue: Catalogue, profile: Profile) -> Pairing:
    api = catalogue.index.apis[name]
    theirs = library_of(counterpart).index.apis[counterpart]
    return _pairings(name, api.params or (), theirs, api.aliases, _guide(profile), profile)[0]


@lru_cache(maxsize=8)
def _namesakes_by_parameter(package: str, catalogue: Catalogue, profile: Profile) -> dict[str, list[tuple[str, str]]]:
    imitations = tuple(f"{module}." for module in profile.no_precedent)
    by_parameter: dict[str, list[tuple[str, str]]] = {}
    for api in catalogue.index.apis.values():
        if api.public and sets_precedent(api, imitations) and not api.name.endswith("_"):
            for counterpart in namesakes(api.name, profile, libraries=[package])[:1]:
                for name in {param.name for form in counterpart.api.forms for param in form}:
                    by_parameter.setdefault(name, []).append((api.name, counterpart.api.name))
    return by_parameter
