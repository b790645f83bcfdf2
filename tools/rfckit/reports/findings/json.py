"""Findings for scripts."""

import json

from rfckit.documents.source import Source, Span, display_path
from rfckit.findings import Finding, Language
from rfckit.reports.findings.report import FindingsReport

FORMAT = 1


def render(report: FindingsReport, language: Language) -> str:
    index = report.catalogue.index
    fields = ("path", "line", "device", "status", "reason", "detail")
    results = report.examples.results if report.examples else ()
    law_fields = ("path", "api", "law", "device", "status", "cases", "reason", "reproducer", "tested", "known")
    laws = report.laws.results if report.laws else ()
    return dumps(
        {
            "format": FORMAT,
            "findings": [_finding(finding, language) for finding in report.findings],
            "checked": report.checked,
            "errors": list(report.errors),
            "index": {"package": index.package, "version": index.version, "origin": report.catalogue.origin},
            "results": [{field: getattr(result, field) for field in fields} for result in results],
            "laws": [{field: getattr(result, field) for field in law_fields} for result in laws],
            "notices": [
                notice._asdict()
                | {"message": notice.message.in_language(language), "detail": notice.detail_in(language)}
                for notice in report.remarks
            ],
            "changed_settings": list(report.changed_settings),
        }
    )


def dumps(value: object) -> str:
    # A GitHub runner obeys `##[` anywhere in its log. In JSON it can only stand in a string, where this means the same.
    return json.dumps(value, ensure_ascii=False, indent=2).replace("##[", "##\\u005b")


def _finding(finding: Finding, language: Language) -> dict[str, object]:
    return _place(finding.source, finding.span) | {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message.in_language(language),
        "found": finding.found,
        "suggestion": finding.suggestion,
        "evidence": finding.evidence.in_language(language) if finding.evidence else None,
        "related": [
            _place(source or finding.source, span) | {"message": note.in_language(language)}
            for span, note, source in finding.related
        ],
    }


def _place(source: Source, span: Span) -> dict[str, object]:
    start, end = map(source.position, span)
    return {
        "path": display_path(source.path),
        "line": start.line,
        "column": start.column,
        "end_line": end.line,
        "end_column": end.column,
    }
