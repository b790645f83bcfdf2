"""The RFCs by date, area, author and API."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rfckit.grouping import grouped
from rfckit.site.authors import author_anchor, usual_names
from rfckit.site.entry import ProposedApi, ShippedFailure, SiteEntry
from rfckit.spelling import module_of

FAILURES = "shipped-failures"  # the name of the page that lists them


class IndexRow(NamedTuple):
    entry: SiteEntry
    api: ProposedApi | None = None  # only in the index by API

    @property
    def label(self) -> str | None:
        return (self.api or self.entry).label

    @property
    def failures(self) -> list[ShippedFailure]:
        return [each for each in self.entry.failures if self.api is None or self.api.name in each.apis]


class IndexGroup(NamedTuple):
    name: str
    rows: list[IndexRow]
    anchors: tuple[str, ...] = ()
    ours: bool = False  # its name is our wording, and so is translated


def by_date(entries: Sequence[SiteEntry]) -> list[IndexGroup]:
    def year(entry: SiteEntry) -> str:
        return "Templates and guides" if entry.guide else str(entry.date.year) if entry.date else "Undated"

    years = grouped((year(entry), IndexRow(entry)) for entry in entries)
    return [IndexGroup(name, rows, ours=True) for name, rows in years.items()]


def by_area(entries: Sequence[SiteEntry]) -> list[IndexGroup]:
    areas = _alphabetical((entry.area, IndexRow(entry)) for entry in entries)
    return [group._replace(ours=group.name == "General") for group in areas]


def by_author(entries: Sequence[SiteEntry]) -> list[IndexGroup]:
    usual = usual_names(author for entry in entries for author in entry.authors)
    anchors = grouped((name, author_anchor(signed)) for signed, name in usual.items())
    rows = ((name, IndexRow(entry)) for entry in entries for name in dict.fromkeys(usual[way] for way in entry.authors))
    people = [group._replace(anchors=tuple(sorted({*anchors[group.name]}))) for group in _alphabetical(rows)]
    unsigned = [IndexRow(entry) for entry in entries if not entry.authors and not entry.guide]
    return people + ([IndexGroup("No author named", unsigned, ours=True)] if unsigned else [])


def by_api(entries: Sequence[SiteEntry]) -> list[IndexGroup]:
    apis = sorted(((api, entry) for entry in entries for api in entry.apis), key=lambda pair: pair[0].name.lower())
    return _alphabetical((module_of(api.name), IndexRow(entry, api)) for api, entry in apis)


INDEXES: dict[str, tuple[str, Callable[[Sequence[SiteEntry]], list[IndexGroup]]]] = {
    "by-date": ("date", by_date),
    "by-area": ("area", by_area),
    "by-author": ("author", by_author),
    "by-api": ("API", by_api),
}


def _alphabetical(rows: Iterable[tuple[str, IndexRow]]) -> list[IndexGroup]:
    """The groups of `rows`, each of which comes with its group's name."""
    return sorted((IndexGroup(*group) for group in grouped(rows).items()), key=lambda group: group.name.casefold())
