"""Findings in reviewdog's diagnostic format, which it posts as review comments with suggested changes."""

import re
from functools import lru_cache

from rfckit.documents.source import Source, Span, display_path
from rfckit.findings import Finding, Language
from rfckit.reports.findings.json import dumps
from rfckit.reports.findings.report import FindingsReport, Notice, advice, related_places
from rfckit.reports.markup import fenced, plain, prose

MAX_SUGGESTED_LINES = 40  # a suggestion replaces whole lines, and must lie within one part of the diff
_SEVERITIES = {"error": "ERROR", "warning": "WARNING", "hint": "INFO"}

_Object = dict[str, object]


def render(report: FindingsReport, language: Language) -> str:
    diagnostics = [_diagnostic(finding, language) for finding in report.findings]
    diagnostics += [_notice(notice, language) for notice in report.notices]
    diagnostics += [_unreadable(error) for error in report.errors]
    return dumps({"source": {"name": "rfckit"}, "diagnostics": diagnostics})


def _notice(notice: Notice, language: Language) -> _Object:
    detail = f"\n\n{fenced(notice.detail_in(language).rstrip())}" if notice.detail_in(language) else ""
    return {
        "message": plain(notice.message.in_language(language)) + detail,
        "location": {"path": notice.path, "range": {"start": {"line": notice.line}}},
        "severity": _SEVERITIES[notice.severity],
        "code": {"value": notice.rule},
    }


def _unreadable(error: str) -> _Object:
    """An error starts with the path of its file, and perhaps a line."""
    place = re.match(r"(.*?)(?::(\d+))?: ", error)
    location = {"path": place[1], "range": {"start": {"line": int(place[2] or 1)}}} if place else {}
    return {"message": plain(error), "location": location, "severity": "ERROR", "code": {"value": "unreadable"}}


def _diagnostic(finding: Finding, language: Language) -> _Object:
    lines = [finding.message.in_language(language), *advice(finding, language), *related_places(finding, language)]
    return {
        "message": "\n\n".join(map(prose, lines)),  # it becomes a comment's Markdown
        "location": {"path": display_path(finding.source.path), "range": _range(finding.source, finding.span)},
        "severity": _SEVERITIES[finding.severity],
        "code": {"value": finding.rule},
        "suggestions": _suggestions(finding),
    }


def _suggestions(finding: Finding) -> list[_Object]:
    """A fix is one suggestion, with the text between its edits: a reviewer could accept only one of several."""
    if finding.fix is None:
        return []
    source, edits = finding.source, sorted(set(finding.fix.edits))
    span = Span(edits[0].span.start, edits[-1].span.end)
    if source[span].count("\n") >= MAX_SUGGESTED_LINES:
        return []
    pieces, done = [], span.start
    for edit in edits:
        pieces += [_as_saved(source)[done : edit.span.start], edit.text]
        done = edit.span.end
    return [{"range": _range(source, span), "text": "".join(pieces)}]


def _range(source: Source, span: Span) -> _Object:
    return {"start": _position(source, span.start), "end": _position(source, span.end)}


def _position(source: Source, offset: int) -> _Object:
    """Columns count the UTF-8 bytes of the file as it was saved."""
    line = source.position(offset).line
    mark = "\ufeff" if line == 1 and source.saved.startswith("\ufeff") else ""
    before = mark + _as_saved(source)[source.line_starts[line - 1] : offset]
    return {"line": line, "column": len(before.encode()) + 1}


@lru_cache(maxsize=1)
def _as_saved(source: Source) -> str:
    """`source.text`, with its non-breaking spaces."""
    return re.sub(r"\r\n?", "\n", source.saved.removeprefix("\ufeff"))
