"""What the site remembers of each RFC. Indexes, feed, JSON and links between pages are all made from this."""

import datetime
from typing import Literal, NamedTuple

from rfckit.dependencies import Dependencies

Status = Literal["proposed", "shipped", "shipped with differences"]


class ProposedApi(NamedTuple):
    name: str
    status: Status


class SiteEntry(NamedTuple):
    docname: str
    path: str  # from the folder of RFCs, with `/`
    title: str
    summary: str = ""
    authors: tuple[str, ...] = ()
    date: datetime.date | None = None
    apis: tuple[ProposedApi, ...] = ()
    mentions: tuple[str, ...] = ()
    findings: int = 0  # errors and warnings
    guide: bool = False  # a template or a README, which proposes nothing

    @property
    def area(self) -> str:
        folder, slash, _ = self.path.partition("/")
        return folder if slash else "General"

    @property
    def status(self) -> Status | None:
        """None if it proposes no API. A proposal of which only a part was released differs from its release."""
        statuses = {api.status for api in self.apis}
        return "shipped with differences" if len(statuses) > 1 else next(iter(statuses), None)


class PageRecord(NamedTuple):
    """An entry, with what a later build needs to know of how its page was made."""

    entry: SiteEntry
    dependencies: Dependencies
    attachments: dict[str, bool]  # files that it shows or links to, by their path in the folder: whether each is text
    warnings: tuple[str, ...] = ()
    error: str = ""


def newest_first(entry: SiteEntry) -> tuple[bool, int, str]:
    return (entry.guide, -entry.date.toordinal() if entry.date else 0, entry.path)
