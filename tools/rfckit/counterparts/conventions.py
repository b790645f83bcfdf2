"""What our package calls the parameters of other libraries, as the APIs that have a namesake there show."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.api.precedent import sets_precedent
from rfckit.counterparts.finding import Counterpart, mirrored
from rfckit.counterparts.libraries import library_of
from rfckit.counterparts.pairing import Pairing, alternatives, pair_parameters
from rfckit.profiles import Profile
from rfckit.signatures.parameter import Parameter, ParameterKind
from rfckit.spelling import is_class_name, key_of, module_of

_SAMPLE = 40  # APIs are enough to tell what most do
_SELF = Parameter("self", kind=ParameterKind.POSITIONAL_ONLY)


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
    return pairings(api, params, counterpart.api, shipped.aliases if shipped else {}, conventions, profile)


def _usual_names(name: str, api: str, package: str, catalogue: Catalogue, profile: Profile) -> set[str]:
    """That of the naming guide, and those that two APIs other than `api` have for the parameter `name`."""
    pairs = _sample(name, package, catalogue, profile)
    seen = {
        (our_names(ours.name, theirs.name, catalogue, profile).get(name), key_of(ours.name)) for ours, theirs in pairs
    }
    counts = Counter(partner for partner, key in seen if partner and key != key_of(api))
    return {partner for partner, count in counts.items() if count > 1} | guide(profile).get(name, set())


def pairings(
    api: str,
    params: Sequence[Parameter],
    theirs: Api,
    aliases: Mapping[str, str],
    conventions: Mapping[str, Collection[str]],
    profile: Profile,
) -> list[Pairing]:
    """As `pair_with`, for conventions that are given."""

    def misfit(pairing: Pairing) -> float:
        lacking = sum(param.is_required for param in (*pairing.only_ours, *pairing.only_theirs))
        return 2 * lacking - sum(0.5 if pair.how == "position" else 1 for pair in pairing.pairs)

    sides = (aligned(api, params, theirs, form, profile) for form in theirs.forms)
    return sorted((pair_parameters(*both, aliases, conventions, profile.unpaired) for both in sides), key=misfit)


def aligned(
    api: str, params: Sequence[Parameter], theirs: Api, form: Sequence[Parameter], profile: Profile
) -> tuple[Sequence[Parameter], Sequence[Parameter]]:
    """`params` and a `form` of `theirs`. Where a method meets a function, the method's parameters start with `self`."""
    has_receiver = module_of(api) == profile.receiver and any(param.name in ("x", "input") for param in params[:1])
    is_bound = is_class_name(module_of(api)) and not has_receiver
    if is_bound == (theirs.kind == "method"):
        return params, form
    return ((_SELF, *params), form) if is_bound else (params, (_SELF, *form))


@lru_cache(maxsize=8)
def guide(profile: Profile) -> dict[str, set[str]]:
    """The naming guide, as conventions for a pairing."""
    return {convention.avoid: {convention.prefer} for convention in profile.conventions}


@lru_cache(maxsize=4096)
def our_names(shipped: str, counterpart: str, catalogue: Catalogue, profile: Profile) -> dict[str, str]:
    """What one of our APIs calls the parameters of its namesake. Both are given by their indexed names."""
    ours, theirs = catalogue.index.apis[shipped], library_of(counterpart).index.apis[counterpart]
    best = pairings(shipped, ours.params or (), theirs, ours.aliases, guide(profile), profile)[0]
    return {pair.theirs.name: pair.ours.name for pair in best.pairs}


@lru_cache(maxsize=8)
def namesakes_by_parameter(package: str, catalogue: Catalogue, profile: Profile) -> dict[str, list[tuple[Api, Api]]]:
    """For each parameter name of a library, our functions and classes and their namesakes that have it."""
    imitations = tuple(f"{module}." for module in profile.no_precedent)
    by_parameter: dict[str, list[tuple[Api, Api]]] = {}
    for api in catalogue.index.apis.values():
        is_model = (
            api.public and api.kind != "method" and sets_precedent(api, imitations) and not api.name.endswith("_")
        )
        if is_model and (counterpart := next(mirrored(api.name, profile, (package,)), None)):
            for name in {param.name for form in counterpart.api.forms for param in form}:
                by_parameter.setdefault(name, []).append((api, counterpart.api))
    return by_parameter


def left_out(
    api: str, params: Sequence[Parameter], counterpart: Counterpart, catalogue: Catalogue, profile: Profile
) -> Iterator[str]:
    """The public options of the counterpart that `params` surely lack, and that our APIs usually have."""
    for best in pair_with(api, params, counterpart, catalogue, profile)[:1]:
        possible = {name for other in alternatives(best) for name in other.names.values()}
        for name in (param.name for param in best.only_theirs if param.by_position and param.default):
            if (
                name not in possible
                and name[0] != "_"
                and not is_usually_dropped(name, counterpart.library, catalogue, profile)
            ):
                yield name


def is_usually_dropped(name: str, package: str, catalogue: Catalogue, profile: Profile) -> bool:
    """As PyTorch's `inplace` and `size_average` are."""
    sample = _sample(name, package, catalogue, profile)
    kept = sum(name in our_names(ours.name, theirs.name, catalogue, profile) for ours, theirs in sample)
    return name in profile.unpaired or (len(sample) > 4 and kept <= len(sample) / 4)


def _sample(name: str, package: str, catalogue: Catalogue, profile: Profile) -> list[tuple[Api, Api]]:
    pairs = namesakes_by_parameter(package, catalogue, profile).get(name, [])
    return pairs[:: len(pairs) // _SAMPLE + 1]
