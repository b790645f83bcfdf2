"""Links between RFCs that name each other's APIs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rfckit.site.entry import SiteEntry

MAX_LINKS = 12  # of each kind: nearly every RFC names the most basic APIs


class Neighbour(NamedTuple):
    docname: str
    title: str
    api: str


class Neighbourhood(NamedTuple):
    names: tuple[Neighbour, ...]  # RFCs that propose an API that this one names
    named_by: tuple[Neighbour, ...]


def relate(entries: Sequence[SiteEntry]) -> dict[str, Neighbourhood]:
    """Each RFC's neighbours, by its docname. Where there are too many, those earlier in `entries` are kept."""

    def proposed(entry: SiteEntry) -> list[str]:
        return [api.name for api in entry.apis]

    def named(entry: SiteEntry) -> list[str]:
        return [*proposed(entry), *entry.mentions]

    proposers, namers = _by_api(entries, proposed), _by_api(entries, named)
    related = {}
    for entry in entries:
        names = _neighbours(named(entry), proposers, {entry.docname})
        listed = {entry.docname, *(each.docname for each in names)}
        related[entry.docname] = Neighbourhood(names, _neighbours(proposed(entry), namers, listed))
    return related


def _by_api(entries: Sequence[SiteEntry], apis: Callable[[SiteEntry], list[str]]) -> dict[str, list[SiteEntry]]:
    found = defaultdict(list)
    for entry in entries:
        for api in dict.fromkeys(apis(entry)):
            found[api].append(entry)
    return found


def _neighbours(apis: Iterable[str], by_api: dict[str, list[SiteEntry]], without: set[str]) -> tuple[Neighbour, ...]:
    found: dict[str, Neighbour] = {}
    for api in apis:
        for other in by_api.get(api, ()):
            if len(found) == MAX_LINKS:
                return tuple(found.values())
            if other.docname not in without:
                found.setdefault(other.docname, Neighbour(other.docname, other.title, api))
    return tuple(found.values())
