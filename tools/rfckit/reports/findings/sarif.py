"""Findings as SARIF 2.1.0, for GitHub's code scanning and for editors."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from rfckit import __version__
from rfckit.documents.source import Source, Span
from rfckit.findings import Finding, Fix, Language, Text
from rfckit.linting.manual import rule_page
from rfckit.reports.findings.json import dumps
from rfckit.reports.findings.places import repository_path, with_line_ends_of
from rfckit.reports.findings.report import FindingsReport, Notice, advice, related_places
from rfckit.reports.terminal import harmless
from rfckit.rules.registry import Rule, all_rules

MAX_RESULTS = 5000  # GitHub keeps no more of a run, and would drop the rest without a word
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
_NOTICES = {
    "doctest": (Text("An example fails.", "示例运行失败。"), "error"),
    "check-example-skipped": (
        Text("An example that ran in the base is now skipped.", "基准版本中运行的示例现在被跳过。"),
        "error",
    ),
    "check-example-gone": (
        Text("An example that ran in the base is gone.", "基准版本中运行的示例已被删除。"),
        "warning",
    ),
    "check-api-gone": (
        Text("An API that was verified in the base is no longer proposed.", "基准版本中检验过的 API 不再被提出。"),
        "warning",
    ),
    "check-law-skipped": (
        Text("A law that an API passed in the base is now skipped.", "API 在基准版本中通过的法则现在被跳过。"),
        "warning",
    ),
    "check-loosened": (
        Text("The change weakens or removes a check that its code fails.", "此改动放宽或删除了其代码未能通过的检查。"),
        "error",
    ),
    "check-breaks-callers": (
        Text(
            "A public API is gone, or its new signature breaks callers.", "公开 API 被删除，或新签名会破坏已有的调用。"
        ),
        "error",
    ),
    "check-call-refused": (
        Text("A call that worked in the base now raises.", "基线中可用的调用现在抛出异常。"),
        "error",
    ),
    "check-result-changed": (
        Text("A call gives another result than in the base.", "调用的结果与基线不同。"),
        "warning",
    ),
    "check-rule-silenced": (
        Text("The change adds a comment that silences a rule.", "此改动添加了屏蔽规则的注释。"),
        "hint",
    ),
    "check-settings-changed": (Text("The change alters rfckit's settings.", "此改动修改了 rfckit 的设置。"), "hint"),
}
_BROKEN_LAW = (
    Text("An API fails one of the laws of `rfckit verify`.", "API 不满足 `rfckit verify` 的某项法则。"),
    "error",
)

_Object = dict[str, object]


def render(report: FindingsReport, language: Language) -> str:
    results = [_notice(notice, language) for notice in report.notices]
    results += [_result(finding, language) for finding in report.findings]
    notes = [{"level": "error", "message": _message(error)} for error in report.errors]
    if (excess := len(results) - MAX_RESULTS) > 0:
        results = sorted(results, key=lambda result: list(_LEVELS.values()).index(str(result["level"])))[:MAX_RESULTS]
        note = Text(f"the {excess} least severe results were left out", f"已略去最不严重的 {excess} 条结果")
        notes.append({"level": "warning", "message": _message(note.in_language(language))})
    rules = [_rule(name, language) for name in sorted({str(result["ruleId"]) for result in results})]
    run = {
        "tool": {"driver": {"name": "rfckit", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": not report.errors, "toolExecutionNotifications": notes}],
        "results": results,
    }
    return dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(name: str, language: Language) -> _Object:
    rule = all_rules().get(name)
    text, severity = (_documentation(rule), rule.severity) if rule else _NOTICES.get(name, _BROKEN_LAW)
    documentation = text.in_language(language)
    summary = {"text": _without_placeholders(documentation.partition("\n")[0])}
    return {
        "id": name,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": dict.fromkeys(("text", "markdown"), _without_placeholders(documentation)),
        "defaultConfiguration": {"level": _LEVELS[severity]},
    }


def _documentation(rule: Rule) -> Text:
    """The first line is the summary, so the Chinese page loses its title."""
    return Text(rule.documentation, rule_page(rule, "zh").partition("\n\n")[2])


def _result(finding: Finding, language: Language) -> _Object:
    result: _Object = {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message(
            finding.message.in_language(language), *advice(finding, language), *related_places(finding, language)
        ),
        "locations": [_location(finding.source.path, _region(finding.source, finding.span))],
    }
    if finding.related:
        result["relatedLocations"] = [
            _location((source := other or finding.source).path, _region(source, span))
            | {"id": number, "message": _message(note.in_language(language))}
            for number, (span, note, other) in enumerate(finding.related, 1)
        ]
    return result | {"fixes": [_fix(finding.source, finding.fix)]} if finding.fix else result


def _notice(notice: Notice, language: Language) -> _Object:
    return {
        "ruleId": notice.rule,
        "level": _LEVELS[notice.severity],
        "message": _message(notice.message.in_language(language), *notice.detail_in(language).splitlines()),
        "locations": [_location(Path(notice.path), {"startLine": notice.line})],
    }


def _fix(source: Source, fix: Fix) -> _Object:
    replacements = [
        {"deletedRegion": _region(source, span), "insertedContent": {"text": with_line_ends_of(source, text)}}
        for span, text in sorted(set(fix.edits))
    ]
    return {"artifactChanges": [{"artifactLocation": _artifact(source.path), "replacements": replacements}]}


def _location(path: Path, region: _Object) -> _Object:
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": region}}


def _artifact(path: Path) -> _Object:
    return {"uri": quote(os.fsencode(repository_path(path))), "uriBaseId": "%SRCROOT%"}


def _region(source: Source, span: Span) -> _Object:
    start, end = map(source.position, span)
    return {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}


def _message(*lines: str) -> _Object:
    """Even in plain text, `[a](b)` is a link."""
    text = "\n".join(map(harmless, lines))
    return {"text": _without_placeholders(re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text)}


def _without_placeholders(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
