"""The RFCs by date, area, author and API."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rfckit.site.entry import SiteEntry, Status
from rfckit.spelling import module_of

_HANDLE = re.compile(r"[(（]\s*([\w-]+)\s*[)）]|^([\w-]+)\s*[(（]", re.ASCII)


class IndexRow(NamedTuple):
    entry: SiteEntry
    apis: tuple[str, ...]
    status: Status | None


Groups = list[tuple[str, list[IndexRow]]]


def by_date(entries: Sequence[SiteEntry]) -> Groups:
    def year(entry: SiteEntry) -> list[str]:
        return ["Templates and guides" if entry.guide else str(entry.date.year) if entry.date else "Undated"]

    return _grouped(entries, year)


def by_area(entries: Sequence[SiteEntry]) -> Groups:
    return _alphabetical(_grouped(entries, lambda entry: [entry.area]))


def by_author(entries: Sequence[SiteEntry]) -> Groups:
    """A group for each author. One who signs as `ann`, `ann (安)` and `安(ann)` is listed under the commonest."""
    spellings: dict[str, str] = {}
    for author, _ in Counter(author for entry in entries for author in entry.authors).most_common():
        spellings.setdefault(_person(author), author)
    signed = _grouped(entries, lambda entry: dict.fromkeys(spellings[_person(name)] for name in entry.authors))
    unsigned = [_row(entry) for entry in entries if not entry.authors and not entry.guide]
    return _alphabetical(signed) + ([("No author named", unsigned)] if unsigned else [])


def by_api(entries: Sequence[SiteEntry]) -> Groups:
    modules = defaultdict(list)
    for entry in entries:
        for name, status in entry.apis:
            modules[module_of(name)].append(IndexRow(entry, (name,), status))
    return _alphabetical([(name, sorted(rows, key=lambda row: row.apis[0].lower())) for name, rows in modules.items()])


INDEXES: dict[str, tuple[str, Callable[[Sequence[SiteEntry]], Groups]]] = {
    "by-date": ("date", by_date),
    "by-area": ("area", by_area),
    "by-author": ("author", by_author),
    "by-api": ("API", by_api),
}


def _row(entry: SiteEntry) -> IndexRow:
    return IndexRow(entry, tuple(api.name for api in entry.apis), entry.status)


def _grouped(entries: Sequence[SiteEntry], keys: Callable[[SiteEntry], Iterable[str]]) -> Groups:
    groups = defaultdict(list)
    for entry in entries:
        for key in keys(entry):
            groups[key].append(_row(entry))
    return list(groups.items())


def _alphabetical(groups: Groups) -> Groups:
    return sorted(groups, key=lambda group: group[0].casefold())


def _person(author: str) -> str:
    handle = _HANDLE.search(author)
    return (handle[1] or handle[2] if handle else author).casefold()
