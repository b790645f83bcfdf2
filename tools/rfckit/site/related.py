"""Links between RFCs that name each other's APIs, or of which one supersedes another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rfckit.grouping import grouped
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
    proposed = {entry.docname: [api.name for api in entry.apis] for entry in entries}
    named = {entry.docname: dict.fromkeys([*proposed[entry.docname], *entry.mentions]) for entry in entries}
    proposers, namers = (
        grouped((api, entry) for entry in entries for api in apis[entry.docname]) for apis in (proposed, named)
    )
    related, (older, newer) = {}, _successions(entries)
    for docname in proposed:
        names = _neighbours(named[docname], proposers, {docname})
        named_by = _neighbours(proposed[docname], namers, {docname, *(other.docname for other in names)})
        related[docname] = RelatedRfcs(names, named_by, tuple(older[docname]), tuple(newer[docname]))
    return related


def _successions(entries: Sequence[SiteEntry]) -> tuple[dict[str, dict[Numbered, None]], ...]:
    """By docname, the RFCs that each supersedes, and those that supersede it. Either of two RFCs may state it."""
    by_number = grouped((entry.stated.number.lstrip("0"), entry) for entry in entries if entry.stated.number)

    def numbered(entry: SiteEntry) -> Numbered:
        return Numbered(entry.stated.number, entry.docname, entry.title)

    older, newer = (defaultdict[str, dict[Numbered, None]](dict) for _ in range(2))
    for entry in entries:
        for numbers, own, theirs in (
            (entry.stated.supersedes, older, newer),
            (entry.stated.superseded_by, newer, older),
        ):
            for number in numbers:
                found = [each for each in by_number[number.lstrip("0")] if each is not entry]
                found = [each for each in found if each.area == entry.area] or found  # areas may count apart
                own[entry.docname][numbered(found[0]) if len(found) == 1 else Numbered(number)] = None
                if len(found) == 1:
                    theirs[found[0].docname][numbered(entry)] = None
    return older, newer


def _neighbours(apis: Iterable[str], by_api: dict[str, list[SiteEntry]], without: set[str]) -> tuple[Neighbour, ...]:
    found: dict[str, Neighbour] = {}
    for api in apis:
        for other in by_api.get(api, ()):
            if len(found) == MAX_LINKS:
                return tuple(found.values())
            if other.docname not in without:
                found.setdefault(other.docname, Neighbour(other.docname, other.title, api))
    return tuple(found.values())
