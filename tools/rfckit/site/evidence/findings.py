"""Lint findings, as a page shows them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rfckit.analysis.shipping import Shipping
from rfckit.findings import Finding, Language, Severity
from rfckit.reports.findings.report import advice

_CONTEXT = 50  # characters on each side
_REST_OF_WORD = re.compile(r"[\w.]{1,50}", re.ASCII)


class Note(NamedTuple):
    line: int
    rule: str
    severity: Severity
    message: str
    snippet: tuple[str, str, str]  # before, at and after the finding
    advice: list[str]
    others: tuple[tuple[int, str], ...]  # other lines of the RFC that it concerns, each with what stands there


def notes_of(findings: Sequence[Finding], shipping: Sequence[Shipping], language: Language) -> tuple[Note, ...]:
    """The findings to list. Differences from the release are left out, since they stand beside the signatures."""
    listed = (finding for finding in findings if not (shipping and finding.rule == "shipped-differs"))
    return tuple(_note(finding, language) for finding in listed)


def _note(finding: Finding, language: Language) -> Note:
    source, start = finding.source, finding.span.start
    line = source.position(start).line
    whole = source.line_span(line)
    end = min(finding.span.end, whole.end, start + 2 * _CONTEXT)
    if end < finding.span.end and (rest := _REST_OF_WORD.match(source.text, end, finding.span.end)):
        end = rest.end()  # or its number would stand inside a word
    before = source.text[max(whole.start, start - _CONTEXT) : start]
    after = source.text[end : min(whole.end, end + _CONTEXT)]
    snippet = (before.lstrip(), source.text[start:end], after.rstrip())
    message = finding.message.in_language(language)
    others = tuple(
        (source.position(each.span.start).line, each.note.in_language(language))
        for each in finding.related
        if each.source is None
    )
    return Note(line, finding.rule, finding.severity, message, snippet, advice(finding, language), others)
