"""Whether an RFC was written for the installed release of the package, or for an older one."""

import datetime
import re
from typing import Literal

from rfckit.analysis.analysis import Analysis
from rfckit.api.catalogue import Catalogue

Age = Literal["current", "older", "undated"]


def age_of(analysis: Analysis, catalogue: Catalogue) -> Age:
    """The age is "current" if the RFC is dated in or after the month of the indexed release.

    Where the profile does not know that month, every dated RFC counts as "older", since what was true of an earlier
    release is no fault of the RFC.
    """
    written = analysis.proposal.metadata.date or _date_in_name(analysis.source.path.name)
    if written is None:
        return "undated"
    release = ".".join(catalogue.index.version.split(".")[:2])
    released = analysis.project.profile.releases.get(release)
    return "current" if released and written >= released else "older"


def _date_in_name(name: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(match[0]) if (match := re.match(r"\d{4}-?\d\d-?\d\d", name)) else None
    except ValueError:
        return None
