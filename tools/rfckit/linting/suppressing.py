"""Drops the findings that a comment in the document silences."""

from bisect import bisect_left
from collections.abc import Sequence

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Span
from rfckit.findings import Finding
from rfckit.rules.markup.comments import markup_suppression_unused
from rfckit.rules.markup.suppressions import read_suppressions
from rfckit.rules.registry import Rule
from rfckit.rules.selectors import is_named, rules_named


def unsuppressed(findings: Sequence[Finding], analysis: Analysis, enabled: Sequence[Rule]) -> list[Finding]:
    """The findings that no comment silences. `findings` must be in the order of the file.

    They come with an "unused" finding for every name in a suppression; those of the names that did work are dropped.
    """
    unused = markup_suppression_unused.name
    names: dict[tuple[str, Span], list[Span]] = {}
    for suppression in read_suppressions(analysis.document):
        for name in suppression.names if suppression.reason else ():
            names.setdefault((name.text, suppression.scope), []).append(name.span)
    silenced: set[int] = set()
    needed: set[Span] = set()
    for (name_text, scope), places in names.items():
        rules = {rule.name for rule in enabled if is_named(rule, name_text)} - {unused}
        in_scope = range(*(bisect_left(findings, offset, key=lambda found: found.span.start) for offset in scope))
        matched = [index for index in in_scope if findings[index].rule in rules] if rules else []
        silenced.update(matched)
        if matched or not _all_ran(name_text, analysis, enabled):
            needed.update(places)
    return [
        finding
        for index, finding in enumerate(findings)
        if index not in silenced and not (finding.rule == unused and finding.span in needed)
    ]


def _all_ran(name: str, analysis: Analysis, enabled: Sequence[Rule]) -> bool:
    """Whether every rule that `name` stands for ran. If one is switched off, the suppression may be meant for it."""
    named, ran = rules_named(name), {rule.name for rule in enabled}
    return bool(named) and all(rule.name in ran for rule in named if rule.reads(analysis))
