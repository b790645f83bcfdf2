"""Links between RFCs that name each other's APIs, or of which one supersedes another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rfckit.site.entry import SiteEntry

MAX_LINKS = 12  # of each kind: nearly every RFC names the most basic APIs


class Neighbour(NamedTuple):
    docname: str
    title: str
    api: str


class Numbered(NamedTuple):
    """An RFC that another names by its number. Only `number` is known of one that is not on the site."""

    number: str | None
    docname: str | None = None
    title: str = ""


class RelatedRfcs(NamedTuple):
    names: tuple[Neighbour, ...]  # RFCs that propose an API that this one names
    named_by: tuple[Neighbour, ...]
    supersedes: tuple[Numbered, ...]
    superseded_by: tuple[Numbered, ...]


def relate(entries: Sequence[SiteEntry]) -> dict[str, RelatedRfcs]:
    """Each RFC's neighbours, by its docname. Where there are too many, those earlier in `entries` are kept."""

    def proposed(entry: SiteEntry) -> list[str]:
        return [api.name for api in entry.apis]

    def named(entry: SiteEntry) -> list[str]:
        return [*proposed(entry), *entry.mentions]

    proposers, namers = _by_api(entries, proposed), _by_api(entries, named)
    related, (older, newer) = {}, _successions(entries)
    for entry in entries:
        names = _neighbours(named(entry), proposers, {entry.docname})
        listed = {entry.docname, *(each.docname for each in names)}
        related[entry.docname] = RelatedRfcs(
            names,
            _neighbours(proposed(entry), namers, listed),
            tuple(older[entry.docname]),
            tuple(newer[entry.docname]),
        )
    return related


def _successions(entries: Sequence[SiteEntry]) -> tuple[dict[str, dict[Numbered, None]], ...]:
    """By docname, the RFCs that each supersedes, and those that supersede it. Either of two RFCs may state it."""
    by_number = defaultdict(list)
    for entry in entries:
        by_number[(entry.stated.number or "").lstrip("0")].append(entry)

    def numbered(entry: SiteEntry) -> Numbered:
        return Numbered(entry.stated.number, entry.docname, entry.title)

    older, newer = (defaultdict[str, dict[Numbered, None]](dict) for _ in range(2))
    for entry in entries:
        for numbers, own, theirs in (
            (entry.stated.supersedes, older, newer),
            (entry.stated.superseded_by, newer, older),
        ):
            for number in numbers:
                found = [each for each in by_number[number.lstrip("0")] if each.stated.number and each is not entry]
                found = [each for each in found if each.area == entry.area] or found  # areas may count apart
                own[entry.docname][numbered(found[0]) if len(found) == 1 else Numbered(number)] = None
                if len(found) == 1:
                    theirs[found[0].docname][numbered(entry)] = None
    return older, newer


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
