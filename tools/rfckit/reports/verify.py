"""The acceptance matrix for a terminal and for a job summary, and its failures as notices."""

import html
from collections.abc import Iterator, Sequence

from rfckit.findings import Text
from rfckit.reports.findings.report import Notice
from rfckit.reports.markup import fenced, plain, prose
from rfckit.reports.terminal import harmless
from rfckit.verify.results import LawFault, LawResult, VerifyReport
from rfckit.width import cells

FEW_ROWS, FEW_FAULTS = 6, 5  # past these, the terminal leaves out the reasons for skips, and the reproducers
_WORDS = {"passed": "ok", "failed": "FAILED", "known": "known", "skipped": "-"}
_SIGNS = {"passed": "✅", "failed": "❌", "known": "⚠️ known", "skipped": "–"}
Row = Sequence[LawResult]


def matrix_text(report: VerifyReport, *, verbose: bool = False) -> str:
    rows, failures = report.rows(), [each for each in report.results if each.status == "failed"]
    scripts = verbose or sum(len(each.faults) for each in failures) <= FEW_FAULTS
    reasons = verbose or len(rows) <= FEW_ROWS
    hidden = ["every reproducer"] * (not scripts) + ["the reason for each skip"] * (not reasons)
    sections = [
        *(failure_lines(each, with_script=scripts) for each in failures),
        _table(report),
        *([_label(row, report), *(f"  {line}" for line in lines)] for row in rows if (lines := _remarks(row, reasons))),
        [*[f"--verbose prints {' and '.join(hidden)}."] * bool(hidden), summary(report)],
    ]
    return "\n\n".join("\n".join(map(harmless, section)) for section in sections if section) + "\n"


def failure_lines(result: LawResult, *, with_script: bool = True) -> list[str]:
    lines = []
    for fault in result.faults:
        first, *rest = fault.reason.split("\n")
        where = f"{result.path}:{result.line}: " if result.line else ""
        lines += [f"{where}{_headline(result).en}: {first}", *(f"  {line}" for line in rest)]
        if fault.reproducer and with_script:
            lines += ["", *(f"    {line}".rstrip() for line in fault.reproducer.strip().split("\n")), ""]
    return lines[:-1] if lines and not lines[-1] else lines


def summary(report: VerifyReport) -> str:
    if not report.results:
        return "No API to verify: no document here proposes one."
    marks, apis = report.marks(), len({(each.path, each.api) for each in report.results})
    devices = ", ".join(f"{each.name} ({each.details})" for each in report.devices)
    counts = [f"{marks['passed']} passed", f"{marks['failed']} failed", f"{marks['skipped']} skipped"]
    counts += [f"{marks['known']} known to fail"] * bool(marks["known"])
    return f"{apis} API{'s' * (apis != 1)} on {devices}, seed {report.seed}. Laws: {', '.join(counts)}."


def matrix_markdown(report: VerifyReport) -> Iterator[str]:
    """Pieces of a job summary, between which it may be cut."""
    if not report.results:
        return
    yield "\n### Acceptance matrix\n"
    yield f"| API | Tested | Device | {' | '.join(report.laws)} |\n|{'---|' * (len(report.laws) + 3)}"
    for row in report.rows():
        signs = (_SIGNS[each.mark] for each in row)
        yield f"| {' | '.join([plain(row[0].api), row[0].tested, plain(row[0].device), *signs])} |"
    for result in (each for each in report.results if each.status == "failed"):
        for fault in result.faults:
            yield f"\n**{plain(_headline(result).en)}** {plain(result.path)}\n\n{fenced(fault.reason)}{_folded(fault)}"
    for row in report.rows():
        if remarks := "\n".join(f"- {prose(line)}" for line in _remarks(row, with_skips=True)):
            label = html.escape(harmless(_label(row, report)))
            yield f"\n<details><summary>Skips and remarks: <code>{label}</code></summary>\n\n{remarks}\n</details>"


def notices(report: VerifyReport) -> list[Notice]:
    """One for each fault of an RFC's API."""
    return [
        Notice(
            result.path, result.line, f"verify-{result.law}", "error", _message(result, fault), fault.reproducer or ""
        )
        for result in report.results
        if result.status == "failed" and result.line
        for fault in result.faults
    ]


def _message(result: LawResult, fault: LawFault) -> Text:
    reason = " ".join(fault.reason.split())
    headline = _headline(result)
    return Text(f"{headline.en}: {reason}", f"{headline.zh}：{reason}")


def _folded(fault: LawFault) -> str:
    script = fenced(fault.reproducer.strip()) if fault.reproducer else ""
    return script and f"\n\n<details><summary>Reproducer</summary>\n\n{script}\n</details>"


def _headline(result: LawResult) -> Text:
    return Text(
        f"{result.api} ({result.tested}) fails `{result.law}` on {result.device}",
        f"{result.api}（{result.tested}）在 {result.device} 上不满足 `{result.law}`",
    )


def _label(row: Row, report: VerifyReport) -> str:
    first = row[0]
    is_twice = any(each.api == first.api and each.path != first.path for each in report.results)
    return first.api + f" of {first.path}" * is_twice + f" on {first.device}" * (len(report.devices) > 1)


def _table(report: VerifyReport) -> list[str]:
    table = [["API", "tested", "device", *report.laws]] * bool(report.results)
    for row in report.rows():
        table.append([harmless(row[0].api), row[0].tested, row[0].device, *(_WORDS[each.mark] for each in row)])
    widths = [max(map(cells, column)) for column in zip(*table, strict=True)]
    padded = ((cell + " " * (width - cells(cell)) for cell, width in zip(line, widths, strict=True)) for line in table)
    return ["  ".join(line).rstrip() for line in padded]


def _remarks(row: Row, with_skips: bool) -> list[str]:
    """What the matrix has no room for. Laws with the same remark share a line."""
    laws: dict[str, list[str]] = {}
    for each in row:
        if each.known:
            laws.setdefault(f"known to fail: {each.known}", []).append(each.law)
        elif each.reason and each.status != "failed" and with_skips:
            laws.setdefault(f"{each.status}: {each.reason}", []).append(each.law)
    lines = [
        f"{', '.join(names) if len(names) < len(row) or len(row) == 1 else 'all'} {text}"
        for text, names in laws.items()
    ]
    return [row[0].note] * bool(row[0].note) + lines
