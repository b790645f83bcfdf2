"""Whether an RFC was written for the installed release of the package, or for an older one."""

from typing import Literal

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.metadata.dates import date_in_name
from rfckit.api.catalogue import Catalogue

Age = Literal["current", "older", "undated"]


def age_of(analysis: Analysis, catalogue: Catalogue) -> Age:
    """The age is "current" if the RFC is dated in or after the month of the indexed release.

    Where the profile does not know that month, every dated RFC counts as "older", since what was true of an earlier
    release is no fault of the RFC.
    """
    name, vocabulary = analysis.source.path.name, analysis.project.profile.vocabulary
    written = analysis.proposal.metadata.date or date_in_name(name, vocabulary)
    if written is None:
        return "undated"
    release = ".".join(catalogue.index.version.split(".")[:2])
    released = analysis.project.profile.releases.get(release)
    return "current" if released and written >= released else "older"
