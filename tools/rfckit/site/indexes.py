"""The RFCs by date, area, author and API."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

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
    def year(entry: SiteEntry) -> list[str]:
        return ["Templates and guides" if entry.guide else str(entry.date.year) if entry.date else "Undated"]

    return [group._replace(ours=True) for group in _grouped(entries, year)]


def by_area(entries: Sequence[SiteEntry]) -> list[IndexGroup]:
    groups = _grouped(entries, lambda entry: [entry.area])
    return _alphabetical(group._replace(ours=group.name == "General") for group in groups)


def by_author(entries: Sequence[SiteEntry]) -> list[IndexGroup]:
    usual = usual_names(author for entry in entries for author in entry.authors)
    anchors = defaultdict(set)
    for signed, name in usual.items():
        anchors[name].add(author_anchor(signed))
    groups = _grouped(entries, lambda entry: dict.fromkeys(usual[signed] for signed in entry.authors))
    unsigned = [IndexRow(entry) for entry in entries if not entry.authors and not entry.guide]
    people = _alphabetical(group._replace(anchors=tuple(sorted(anchors[group.name]))) for group in groups)
    return people + ([IndexGroup("No author named", unsigned, ours=True)] if unsigned else [])


def by_api(entries: Sequence[SiteEntry]) -> list[IndexGroup]:
    modules = defaultdict(list)
    for api, entry in sorted(
        ((api, each) for each in entries for api in each.apis), key=lambda pair: pair[0].name.lower()
    ):
        modules[module_of(api.name)].append(IndexRow(entry, api))
    return _alphabetical(IndexGroup(name, rows) for name, rows in modules.items())


INDEXES: dict[str, tuple[str, Callable[[Sequence[SiteEntry]], list[IndexGroup]]]] = {
    "by-date": ("date", by_date),
    "by-area": ("area", by_area),
    "by-author": ("author", by_author),
    "by-api": ("API", by_api),
}


def _grouped(entries: Sequence[SiteEntry], keys: Callable[[SiteEntry], Iterable[str]]) -> list[IndexGroup]:
    groups = defaultdict(list)
    for entry in entries:
        for key in keys(entry):
            groups[key].append(IndexRow(entry))
    return [IndexGroup(name, rows) for name, rows in groups.items()]


def _alphabetical(groups: Iterable[IndexGroup]) -> list[IndexGroup]:
    return sorted(groups, key=lambda group: group.name.casefold())
