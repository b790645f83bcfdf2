"""Drops the findings that a comment in the document silences."""

from bisect import bisect_left
from collections.abc import Sequence

from rfckit.documents.model import Document
from rfckit.findings import Finding
from rfckit.rules.markup.comments import markup_suppression_unused
from rfckit.rules.markup.suppressions import read_suppressions
from rfckit.rules.registry import Rule
from rfckit.rules.selectors import is_named, rules_named


def unsuppressed(findings: Sequence[Finding], document: Document, enabled: Sequence[Rule]) -> list[Finding]:
    """`findings` are in the order of the file, and hold an "unused" finding for every name in a suppression."""
    unused = markup_suppression_unused.name
    reports_on = {finding.span: index for index, finding in enumerate(findings) if finding.rule == unused}
    dropped: set[int] = set()
    for suppression in read_suppressions(document):
        first, after = (
            bisect_left(findings, offset, key=lambda found: found.span.start) for offset in suppression.scope
        )
        for name in suppression.names if suppression.reason else ():
            rules = {rule.name for rule in enabled if is_named(rule, name.text)} - {unused}
            silenced = [index for index in range(first, after) if findings[index].rule in rules]
            dropped.update(silenced)
            if (silenced or not _all_ran(name.text, document, enabled)) and name.span in reports_on:
                dropped.add(reports_on[name.span])
    return [finding for index, finding in enumerate(findings) if index not in dropped]


def _all_ran(name: str, document: Document, enabled: Sequence[Rule]) -> bool:
    """If not, the suppression may be for one that is switched off in this run."""
    named = rules_named(name)
    return bool(named) and {rule.name for rule in named if document.kind in rule.kinds} <= {
        rule.name for rule in enabled
    }
