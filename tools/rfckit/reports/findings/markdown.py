"""Findings and the device matrix as a GitHub job summary."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rfckit.documents.source import display_path
from rfckit.findings import Language, Text
from rfckit.reports.findings.report import (
    SEVERITIES,
    FindingsReport,
    Notice,
    advice,
    examples_summary,
    failures,
    related_places,
    summary,
)
from rfckit.reports.markup import fenced, plain, prose

if TYPE_CHECKING:
    from rfckit.examples import results

MAX_BYTES = 1024 * 1024 - 1024  # GitHub drops the whole of a step's summary if it is larger than 1 MiB
_STATUSES = {"passed": Text("✅ passed", "✅ 通过"), "failed": Text("❌ failed", "❌ 失败")}


def render(report: FindingsReport, language: Language) -> str:
    body = [*_findings(report, language), *_notices(report.remarks, language)]
    if report.examples:
        body += [*_matrix(report.examples, language), *_notices(failures(report.examples), language)]
    if report.laws:
        from rfckit.reports.verify import matrix_markdown

        body += matrix_markdown(report.laws, language)
    return page(summary(report, language), report.errors, body, language)


def render_examples(examples: "results.ExampleReport", language: Language = "en") -> str:
    headline = examples_summary(examples).in_language(language)
    return page(
        headline, examples.errors, [*_matrix(examples, language), *_notices(failures(examples), language)], language
    )


def page(headline: str, errors: Sequence[str], body: Iterable[str], language: Language) -> str:
    cut = Text("The rest does not fit in a job summary; the log has it.", "其余内容超出作业摘要的上限，请见日志。")
    pieces = ["## rfckit\n", f"{prose(headline)}\n", *(f"- {plain(error)}" for error in errors), *body]
    return "\n".join(_within_limit(pieces, f"\n{cut.in_language(language)}")).rstrip()


def _findings(report: FindingsReport, language: Language) -> Iterator[str]:
    for path, findings in groupby(report.findings, lambda finding: finding.source.path):
        yield f"\n### {plain(display_path(path))}\n"
        for finding in findings:
            line = finding.source.position(finding.span.start).line
            place = Text(f"line {line}", f"第 {line} 行").in_language(language)
            label = f"**{SEVERITIES[finding.severity].in_language(language)}** `{finding.rule}`"
            yield f"- {label} {place}: {prose(finding.message.in_language(language))}"
            yield from (
                f"  - {prose(text)}" for text in (*advice(finding, language), *related_places(finding, language))
            )


def _matrix(examples: "results.ExampleReport", language: Language) -> Iterator[str]:
    if not examples.results:
        return
    devices = list(dict.fromkeys(result.device for result in examples.results))
    yield f"\n### {Text('Examples', '示例').in_language(language)}\n"
    yield _row([Text("Example", "示例").in_language(language), *map(plain, devices)])
    yield _row(["---"] * (len(devices) + 1))
    for row in examples.rows():
        first = next(iter(row.values()))
        yield _row([f"{plain(first.path)}:{first.line}", *(_cell(row.get(device), language) for device in devices)])


def _notices(notices: Iterable[Notice], language: Language) -> Iterator[str]:
    for notice in notices:
        yield f"\n{plain(notice.path)}:{notice.line}: {plain(notice.message.in_language(language))}"
        if notice.detail_in(language):
            yield f"\n{fenced(notice.detail_in(language).rstrip())}"


def _cell(result: "results.Result | None", language: Language) -> str:
    if result is None:
        return ""
    from rfckit.reports.examples import reason_text

    reason = reason_text(result)
    skipped = Text(f"skipped: {plain(reason.en)}", f"跳过：{plain(reason.zh)}")
    return _STATUSES.get(result.status, skipped).in_language(language)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _within_limit(pieces: Iterable[str], ending: str) -> Iterator[str]:
    """Cut between pieces, so that no fence is left open."""
    size = 0
    for piece in pieces:
        size += len(piece.encode()) + 1
        if size > MAX_BYTES:
            yield ending
            return
        yield piece
