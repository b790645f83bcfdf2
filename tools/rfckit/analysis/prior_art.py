"""The counterparts of a proposed API: those that its RFC names as prior art, and then its namesakes."""

from collections import Counter
from collections.abc import Iterable

from rfckit.analysis.model import Proposal
from rfckit.api.catalogue import Catalogue
from rfckit.counterparts.finding import Counterpart, counterpart_named, is_same_sort, namesake_key, namesakes
from rfckit.counterparts.libraries import LIBRARIES, full_name
from rfckit.profiles import Profile
from rfckit.spelling import key_of


def counterparts_of(
    api: str,
    catalogue: Catalogue,
    profile: Profile,
    proposal: Proposal | None = None,
    libraries: Iterable[str] = LIBRARIES,
) -> list[Counterpart]:
    """Best first, from every library that has one."""
    cited = prior_art(api, proposal, catalogue, profile) if proposal else []
    found: dict[str, Counterpart] = {}
    for counterpart in (*cited, *namesakes(api, profile, catalogue, libraries)):
        found.setdefault(counterpart.api.name, counterpart)
    return list(found.values())


def cited_for(api: str, proposal: Proposal) -> list[Counterpart]:
    """The other libraries' APIs that the RFC names and that `api` could follow, the most often named first."""
    written = [mention.name.text for mention in proposal.mentions if not mention.in_code]
    written += [signature.name.text for signature in proposal.foreign_signatures]
    names = [name for name, _ in Counter(filter(None, map(full_name, written))).most_common()]
    return [found for name in names if (found := counterpart_named(name, "prior art")) and is_same_sort(api, name)]


def prior_art(api: str, proposal: Proposal, catalogue: Catalogue, profile: Profile) -> list[Counterpart]:
    """In each library that the RFC cites, the API that `api` follows. Only those libraries' indexes are loaded."""
    cited = cited_for(api, proposal)
    same: list[Counterpart] = []
    renamed: list[Counterpart] = []
    for package in (package for package in LIBRARIES if any(found.library == package for found in cited)):
        named = [found for found in cited if found.library == package]
        mirrored = namesakes(api, profile, catalogue, [package])
        alike = [found for found in named if namesake_key(found.name, profile) == namesake_key(api, profile)]
        if alike:
            same.append(_closest(alike, mirrored))
        elif not mirrored and len(set(map(key_of, proposal.names))) == 1:
            # `numpy.abs` stands for our `abs`, so an RFC on another API cites it only as a part of its work.
            others = {key_of(found.name): found for found in reversed(named) if not catalogue.named(key_of(found.name))}
            renamed += others.values() if len(others) == 1 else []
    return same + renamed


def _closest(cited: list[Counterpart], mirrored: list[Counterpart]) -> Counterpart:
    """An RFC that cites a function means its method for our method, and the reverse."""
    if not mirrored:
        return cited[0]
    best = mirrored[0]
    of_its_kind = [found for found in cited if found.api.kind == best.api.kind]
    if of_its_kind and all(found.api.name != best.api.name for found in of_its_kind):
        return of_its_kind[0]
    return Counterpart(best.name, "prior art", best.api)
