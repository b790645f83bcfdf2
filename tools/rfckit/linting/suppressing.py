"""Drops the findings that a comment in the document silences."""

from bisect import bisect_left
from collections.abc import Sequence

from rfckit.documents.model import Document
from rfckit.documents.source import Span
from rfckit.findings import Finding
from rfckit.rules.markup.comments import markup_suppression_unused
from rfckit.rules.markup.suppressions import read_suppressions
from rfckit.rules.registry import Rule
from rfckit.rules.selectors import is_named, rules_named


def unsuppressed(findings: Sequence[Finding], document: Document, enabled: Sequence[Rule]) -> list[Finding]:
    """`findings` are in the order of the file, and hold an "unused" finding for every name in a suppression."""
    unused = markup_suppression_unused.name
    names: dict[tuple[str, Span], list[Span]] = {}
    for suppression in read_suppressions(document):
        for name in suppression.names if suppression.reason else ():
            names.setdefault((name.text, suppression.scope), []).append(name.span)
    silenced: set[int] = set()
    needed: set[Span] = set()
    for (name_text, scope), places in names.items():
        rules = {rule.name for rule in enabled if is_named(rule, name_text)} - {unused}
        in_scope = range(*(bisect_left(findings, offset, key=lambda found: found.span.start) for offset in scope))
        matched = [index for index in in_scope if findings[index].rule in rules] if rules else []
        silenced.update(matched)
        if matched or not _all_ran(name_text, document, enabled):
            needed.update(places)
    return [
        finding
        for index, finding in enumerate(findings)
        if index not in silenced and not (finding.rule == unused and finding.span in needed)
    ]


def _all_ran(name: str, document: Document, enabled: Sequence[Rule]) -> bool:
    """If not, the suppression may be for one that is switched off in this run."""
    named = rules_named(name)
    return bool(named) and {rule.name for rule in named if document.kind in rule.kinds} <= {
        rule.name for rule in enabled
    }
