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
    """Whether the RFC says that it breaks callers.

    "No breaking change" and "Breaking changes: none" say the opposite. A heading says neither, and nor does a sentence
    on incompatible shapes.
    """
    regex, text = analysis.project.profile.vocabulary.regex, analysis.source.text
    headings = [each.heading.span for each in analysis.proposal.sections if each.heading]
    for match in found_in_prose(regex("<existing.breaks>", re.I), analysis):
        before, after = clause_around(Span(*match.span()), text)
        is_denied = regex("<existing.denial>", re.I).search(before) or regex("<existing.none>", re.I).match(after)
        is_of_inputs = regex("<existing.operands>", re.I).search(before[-30:] + after[:20])
        if not (is_denied or is_of_inputs or any(span.holds(match.start()) for span in headings)):
            return True
    return False
