"""What the site remembers of each RFC. Indexes, feed, JSON and links between pages are all made from this."""

import datetime
from typing import NamedTuple

from rfckit.analysis.shipping import Status
from rfckit.dependencies import Dependencies
from rfckit.findings import Text

NOT_COMPARED = "exists, not compared"
FAILS = "fails its RFC"


class ProposedApi(NamedTuple):
    name: str
    status: Status
    shipped_as: str | None = None  # only where that is another name
    compared: bool = False  # whether its parameters were compared with the release

    @property
    def label(self) -> str:
        """The status to show. It says "shipped" only of what was compared."""
        return NOT_COMPARED if self.status == "shipped" and not self.compared else self.status


class ShippedFailure(NamedTuple):
    """A current result in which the released package fails what the RFC promised."""

    apis: tuple[str, ...]  # a law's one, or those that an example uses
    law: str  # "" for an example
    line: int  # an example's first; 0 for a law
    device: str
    reason: Text
    anchor: str  # of the evidence on the RFC's page


class Standing(NamedTuple):
    """An RFC's place in its project's process, as its author wrote it."""

    number: str | None = None
    status: str | None = None
    supersedes: tuple[str, ...] = ()  # numbers
    superseded_by: tuple[str, ...] = ()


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
    rules: tuple[str, ...] = ()  # those that its findings link to
    failures: tuple[ShippedFailure, ...] = ()
    stated: Standing = Standing()

    @property
    def area(self) -> str:
        folder, slash, _ = self.path.partition("/")
        return folder if slash else "General"

    @property
    def status(self) -> Status | None:
        """None if it proposes no API. A proposal of which only a part was released differs from its release."""
        statuses = {api.status for api in self.apis}
        return "shipped with differences" if len(statuses) > 1 else next(iter(statuses), None)

    @property
    def label(self) -> str | None:
        """The status to show."""
        return NOT_COMPARED if {api.label for api in self.apis} == {NOT_COMPARED} else self.status


class PageRecord(NamedTuple):
    """An entry, with what a later build needs to know of how its page was made."""

    entry: SiteEntry
    dependencies: Dependencies
    attachments: dict[str, bool]  # files that it shows or links to, by their path in the folder: whether each is text
    warnings: tuple[Text, ...] = ()
    error: Text | None = None


def newest_first(entry: SiteEntry) -> tuple[bool, int, str]:
    return (entry.guide, -entry.date.toordinal() if entry.date else 0, entry.path)
