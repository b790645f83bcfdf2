"""Findings as workflow commands, which GitHub Actions shows on the lines of a pull request."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rfckit.findings import Finding, Language, Text
from rfckit.reports.findings.places import repository_path
from rfckit.reports.findings.report import FindingsReport, Notice, advice, failures, related_places
from rfckit.reports.terminal import harmless

if TYPE_CHECKING:
    from rfckit.examples import results

SHOWN_PER_LEVEL = 10  # for each step. The rest appear only in the log
MAX_MESSAGE = 4096  # in UTF-16 code units; the runner cuts what is longer
_LEVELS = {"error": "error", "warning": "warning", "hint": "notice"}


class _Annotation(NamedTuple):
    level: str
    properties: dict[str, str | int]
    lines: list[str]


def render(report: FindingsReport, language: Language) -> str:
    return commands(report.errors, report.findings, report.notices, language)


def render_examples(examples: "results.ExampleReport", language: Language = "en") -> str:
    return commands(examples.errors, (), failures(examples), language)


def commands(errors: Sequence[str], findings: Sequence[Finding], notices: Sequence[Notice], language: Language) -> str:
    annotations = [_Annotation("error", {"title": "rfckit"}, [error]) for error in errors]
    annotations += [_annotate(finding, language) for finding in findings]
    for notice in notices:
        file, line = repository_path(Path(notice.path)), notice.line
        lines = [f"{file}:{line}: {notice.message.in_language(language)}", *notice.detail_in(language).splitlines()]
        place: dict[str, str | int] = {"file": file, "line": line, "title": f"rfckit {notice.rule}"}
        annotations.append(_Annotation(_LEVELS[notice.severity], place, lines))
    if max(Counter(annotation.level for annotation in annotations).values(), default=0) > SHOWN_PER_LEVEL:
        note = Text(
            f"GitHub shows {SHOWN_PER_LEVEL} annotations of each level. The log and the job summary have the rest.",
            f"GitHub 每个级别只显示 {SHOWN_PER_LEVEL} 条标注，其余见日志和作业摘要。",
        )
        annotations.insert(0, _Annotation("notice", {"title": "rfckit"}, [note.in_language(language)]))
    return "\n".join(map(_command, annotations))


def _annotate(finding: Finding, language: Language) -> _Annotation:
    level, title = _LEVELS[finding.severity], {"title": f"rfckit {finding.rule}"}
    message = finding.message.in_language(language)
    if finding.rule.startswith("pr-"):  # a description is no file of the repository
        return _Annotation(level, {**title}, [message])
    file, (start, end) = repository_path(finding.source.path), map(finding.source.position, finding.span)
    place: dict[str, str | int] = {"file": file, "line": start.line, "endLine": end.line}
    if start.line == end.line:  # columns are refused on a range of lines
        place |= {"col": start.column, "endColumn": end.column}
    # The log shows only the message, so that has to say where.
    lines = [
        f"{file}:{start.line}:{start.column}: {message}",
        *advice(finding, language),
        *related_places(finding, language),
    ]
    return _Annotation(level, {**place, **title}, lines)


def _command(annotation: _Annotation) -> str:
    properties = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in annotation.properties.items()
    )
    message = "\n".join(map(harmless, annotation.lines))
    if len(units := message.encode("utf-16-le")) > 2 * MAX_MESSAGE:
        message = units[: 2 * (MAX_MESSAGE - 1)].decode("utf-16-le", "ignore") + "…"
    return f"::{annotation.level} {properties}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
