"""Tells a change to an existing API from a new API that has since shipped."""

import re

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.existing.age import age_of
from rfckit.analysis.existing.clauses import clause_around, found_in_prose
from rfckit.api.catalogue import Catalogue
from rfckit.documents.source import Span
from rfckit.spelling import last_part


def changed_apis(analysis: Analysis, catalogue: Catalogue) -> list[str]:
    """The proposed APIs that the package already had when the RFC was written.

    Either the RFC says that it changes them, or it is younger than the release that has them.
    """
    existing = [name for name in analysis.proposal.names if catalogue.find(name)]
    if not existing or age_of(analysis, catalogue) == "current":
        return existing
    announced = announced_changes(analysis)
    return [name for name in existing if name in announced]


def announced_changes(analysis: Analysis) -> list[str]:
    """The proposed APIs that the RFC says it changes, as in "a new keyword for `numpy.sort`". They may not exist."""
    names, title = analysis.proposal.names[:100], analysis.proposal.metadata.title
    regex = analysis.project.profile.vocabulary.regex
    if title and regex(r"(?<![\w.])<existing.change-in-title>(?![\w.])", re.I | re.A).search(title.inline.text.text):
        return list(names)
    if not names:
        return []
    named = re.compile(rf"(?<![\w.])(?:\w+\.)*({'|'.join(re.escape(last_part(name)) for name in names)})(?!\w)", re.A)
    changed = set()
    for match in found_in_prose(named, analysis, ("front", "overview", "naming", "design")):
        before, after = clause_around(Span(*match.span()), analysis.source.text)
        clause = before + match[0] + after
        says_so = regex(r"(?:<existing.existing>|<existing.change>) ?(?:API)?[\s`*]*$", re.I).search(before)
        gains = regex("<existing.gains-parameter>", re.I).search(clause)
        if says_so or (gains and not regex("<existing.new-api>", re.I).search(clause)):
            changed.add(match[1])
    return [name for name in names if last_part(name) in changed]


def admits_breaking(analysis: Analysis) -> bool:
    """Whether the RFC says that it breaks callers. "No breaking change" says the opposite, and a heading neither."""
    regex, text = analysis.project.profile.vocabulary.regex, analysis.source.text
    for match in found_in_prose(regex("<existing.breaks>", re.I), analysis):
        before, _ = clause_around(Span(*match.span()), text)
        is_heading = before.lstrip().startswith("#")
        if not is_heading and not regex("<existing.denial>", re.I).search(before):
            return True
    return False
