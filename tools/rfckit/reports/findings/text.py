"""Findings for a person at a terminal."""

from collections.abc import Iterator

from rfckit.documents.source import display_path
from rfckit.findings import Finding, Language
from rfckit.reports.findings.report import SEVERITIES, FindingsReport, advice, related_places, summary
from rfckit.reports.terminal import harmless, harmless_characters
from rfckit.width import cells

_CONTEXT = 60  # characters shown on each side: a paragraph is often one very long line
_COLOURS = {"error": "1;31", "warning": "1;33", "hint": "1;36"}


def render(report: FindingsReport, language: Language, colour: bool = False) -> str:
    blocks = ["\n".join(_finding(finding, language, colour)) for finding in report.findings]
    for notice in report.notices:
        label = f"{SEVERITIES[notice.severity].in_language(language)} [{notice.rule}] " * (notice in report.remarks)
        head = f"{notice.path}:{notice.line}: {label}{notice.message.in_language(language)}"
        blocks.append(
            "\n".join(
                map(harmless, [head, *(f"    {line}".rstrip() for line in notice.detail_in(language).splitlines())])
            )
        )
    return "\n\n".join([*blocks, harmless(summary(report, language))])


def _finding(finding: Finding, language: Language, colour: bool) -> Iterator[str]:
    def painted(text: str) -> str:
        return f"\x1b[{_COLOURS[finding.severity]}m{text}\x1b[0m" if colour else text

    line, column = finding.source.position(finding.span.start)
    place = harmless(f"{display_path(finding.source.path)}:{line}:{column}")
    label = painted(f"{SEVERITIES[finding.severity].in_language(language)} [{finding.rule}]")
    yield f"{place}: {label} {harmless(finding.message.in_language(language))}"
    margin = " " * len(str(line))
    before, marked, after = _snippet(finding, line)
    if (shown := before + marked + after).strip():
        yield f"  {line} | {shown.rstrip()}"
        yield f"  {margin} | {' ' * cells(before)}{painted('^' * max(cells(marked), 1))}"
    for text in (*advice(finding, language), *related_places(finding, language)):
        yield f"  {margin} = {harmless(text)}"


def _snippet(finding: Finding, line: int) -> tuple[str, str, str]:
    """The finding's first line as it is shown: before, under and after the caret."""
    whole, start = finding.source.line_span(line), finding.span.start
    end = min(finding.span.end, whole.end, start + 2 * _CONTEXT)
    left, right = max(whole.start, start - _CONTEXT), min(whole.end, end + _CONTEXT)
    shown = harmless_characters(finding.source.text[left:right])
    return (
        ("..." if left > whole.start else "") + "".join(shown[: start - left]),
        "".join(shown[start - left : end - left]),
        "".join(shown[end - left :]) + ("..." if right < whole.end else ""),
    )
