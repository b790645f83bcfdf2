"""The acceptance matrix for a terminal and for a job summary, and its failures as notices."""

import html
from collections.abc import Iterator, Sequence

from rfckit.findings import Language, Text
from rfckit.reports.comparisons import missing_libraries, pairing_line
from rfckit.reports.findings.report import Notice
from rfckit.reports.laws import note_of, reason_of
from rfckit.reports.markup import fenced, plain, prose
from rfckit.reports.terminal import harmless, table_lines
from rfckit.reports.words import said
from rfckit.verify.results import LawFault, LawResult, VerifyReport

FEW_ROWS, FEW_FAULTS = 6, 5  # past these, the terminal leaves out the reasons for skips, and the reproducers
Row = Sequence[LawResult]
_SIGNS = {
    "passed": (Text("ok", "通过"), "✅"),
    "partly": (Text("partly", "部分"), "☑️ partly"),
    "remark": (Text("remark", "提示"), "💬 remark"),
    "failed": (Text("FAILED", "失败"), "❌"),
    "known": (Text("known", "已知"), "⚠️ known"),
    "error": (Text("ERROR", "出错"), "🛑 error"),
    "skipped": (Text("-", "-"), "–"),
}
_TESTED = {
    "reference": Text("reference", "参考实现"),
    "design": Text("design", "设计草稿"),
    "shipped": Text("shipped", "已发布"),
}
_HEADINGS = (Text("API", "API"), Text("tested", "检验对象"), Text("device", "设备"))
# Reasons for a skip that hold of nearly every API, or of a whole kind. They are shown only with `--verbose`,
# or if no law judged the API.
_USUAL = (
    "other-kind",
    "on-the-cpu",
    "no-static-mode",
    "no-gradients-in-package",
    "no-reference",
    "no-oracle",
    "only-remarks",
    "follows-none",
    "library-absent",
    "not-random",
    "nothing-to-refuse",
    "not-shipped",
)


def matrix_text(report: VerifyReport, language: Language = "en", *, verbose: bool = False) -> str:
    """It opens with what is wrong."""
    rows, faults = report.rows(), _ordered_faults(report)
    scripts, reasons = verbose or len(faults) <= FEW_FAULTS, verbose or len(rows) <= FEW_ROWS
    more = Text(
        "--verbose prints every reproducer, and why each law was skipped.", "--verbose 可显示所有复现脚本和跳过原因。"
    )
    notes = ((row, _notes(row, language, skips=reasons, verbose=verbose)) for row in rows)
    advice = _RFC_ADVICE if any(cell.tested != "shipped" for cell, _ in faults) else _LIBRARY_ADVICE
    sections = [
        *(_fault_lines(cell, fault, language, with_script=scripts) for cell, fault in faults),
        [advice.in_language(language)] * bool(faults),
        _table(report, language),
        *([_label(row, report), *(f"  {line}" for line in lines)] for row, lines in notes if lines),
        [said(reason, language) for reason in missing_libraries(report.results)[:1]],
        [*[more.in_language(language)] * (not scripts or not reasons), summary(report, language)],
    ]
    return "\n\n".join("\n".join(map(harmless, section)) for section in sections if section) + "\n"


_LIBRARY_ADVICE = Text(
    "Mend the code. To accept old faults, record them with `--save FILE` and run with `--baseline FILE`.",
    "请修改代码。如需放过已有的缺陷，可先用 `--save FILE` 记录，之后运行时加上 `--baseline FILE`。",
)
_RFC_ADVICE = Text(
    "Mend the code, or tell verify in the RFC's `verify` block: `domain` for an input that is not valid, "
    "`known-failures` for a fault that stays.",
    "请修改代码，或在 RFC 的 `verify` 块中说明：输入无效时用 `domain`，暂不修复的缺陷用 `known-failures`。",
)


def failure_lines(result: LawResult, language: Language = "en") -> list[str]:
    return [line for fault in result.faults for line in _fault_lines(result, fault, language, with_script=True)]


def summary(report: VerifyReport, language: Language = "en") -> str:
    if not report.results:
        none = Text("No API to verify: no document here proposes one.", "没有可检验的 API：没有文档提出 API。")
        return (Text("No API was verified.", "没有检验任何 API。") if report.errors else none).in_language(language)
    marks, apis = report.marks(), len({(cell.path, cell.api) for cell in report.results})
    remarks = sum(len(cell.remarks) for cell in report.results)
    mended = sum(len(cell.mended) for cell in report.results)
    devices = ", ".join(f"{device.name} ({device.details})" for device in report.devices)
    counts = [
        Text(f"{marks['passed']} passed", f"{marks['passed']} 项通过"),
        Text(f"{marks['failed']} failed", f"{marks['failed']} 项失败"),
        Text(f"{marks['skipped']} skipped", f"{marks['skipped']} 项跳过"),
        *[Text(f"{marks['known']} known to fail", f"{marks['known']} 项已知失败")] * bool(marks["known"]),
        *[Text(f"{marks['error']} with an error of ours", f"{marks['error']} 项因自身错误未完成")]
        * bool(marks["error"]),
        *[Text("1 remark", "1 条提示") if remarks == 1 else Text(f"{remarks} remarks", f"{remarks} 条提示")]
        * bool(remarks),
        *[Text(f"{mended} mended", f"{mended} 个缺陷已修复")] * bool(mended),
    ]
    laws = Text(", ".join(count.en for count in counts), "，".join(count.zh for count in counts))
    subjects = Text("1 API", "1 个 API") if apis == 1 else Text(f"{apis} APIs", f"{apis} 个 API")
    return Text(
        f"{subjects.en} on {devices}, seed {report.seed}. Laws: {laws.en}.",
        f"{subjects.zh}，设备 {devices}，种子 {report.seed}。法则：{laws.zh}。",
    ).in_language(language)


def matrix_markdown(report: VerifyReport, language: Language = "en") -> Iterator[str]:
    """Pieces of a job summary, between which it may be cut."""
    if not report.results:
        return
    yield f"\n### {Text('Acceptance matrix', '验收矩阵').in_language(language)}\n"
    headings = [*(heading.in_language(language) for heading in _HEADINGS), *report.laws]
    yield f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}"
    for row in report.rows():
        signs = (_SIGNS[_sign(cell)][1][: None if language == "en" else 2].strip() for cell in row)
        tested = _TESTED[row[0].tested].in_language(language)
        yield f"| {' | '.join([plain(row[0].api), tested, plain(row[0].device), *signs])} |"
    for cell, fault in _ordered_faults(report):
        headline = plain(_headline(cell).in_language(language))
        text = f"\n**{headline}** {plain(cell.path)}\n\n{fenced(reason_of(fault, language))}"
        title, script = Text("Reproducer", "复现脚本").in_language(language), fenced((fault.reproducer or "").strip())
        yield text + f"\n\n<details><summary>{title}</summary>\n\n{script}\n</details>" * bool(fault.reproducer)
    for row in report.rows():
        if notes := "\n".join(f"- {prose(line)}" for line in _notes(row, language, skips=True, verbose=False)):
            title = Text("Skips and remarks", "跳过与提示").in_language(language)
            label = html.escape(harmless(_label(row, report)))
            yield f"\n<details><summary>{title}: <code>{label}</code></summary>\n\n{notes}\n</details>"


def notices(report: VerifyReport) -> list[Notice]:
    """One for each fault of an RFC's API."""
    return [
        Notice(cell.path, cell.line, f"verify-{cell.law}", "error", _message(cell, fault), fault.reproducer or "")
        for cell, fault in _ordered_faults(report)
        if cell.line
    ]


def _ordered_faults(report: VerifyReport) -> list[tuple[LawResult, LawFault]]:
    """Wrong results come before crashes on invalid input."""
    faults = [(cell, fault) for cell in report.results if cell.status == "failed" for fault in cell.faults]
    return sorted(faults, key=lambda pair: (pair[0].law == "crash") * (1 + pair[1].on_invalid_input))


def _fault_lines(cell: LawResult, fault: LawFault, language: Language, *, with_script: bool) -> list[str]:
    where = f"{cell.path}:{cell.line}: " if cell.line else ""
    return [where + _message(cell, fault).in_language(language), *_script_lines(fault) * with_script]


def _script_lines(fault: LawFault) -> list[str]:
    lines = fault.reproducer.strip().split("\n") if fault.reproducer else []
    return ["", *(f"    {line}".rstrip() for line in lines)] if lines else []


def _message(cell: LawResult, fault: LawFault) -> Text:
    headline = _headline(cell)
    reason = Text(" ".join(reason_of(fault, "en").split()), " ".join(reason_of(fault, "zh").split()))
    return Text(f"{headline.en}: {reason.en}", f"{headline.zh}：{reason.zh}")


def _headline(cell: LawResult) -> Text:
    tested = _TESTED[cell.tested]
    return Text(
        f"{cell.api} ({tested.en}) fails `{cell.law}` on {cell.device}",
        f"{cell.api}（{tested.zh}）在 {cell.device} 上不满足 `{cell.law}`",
    )


def _sign(cell: LawResult) -> str:
    if cell.mark in ("passed", "skipped") and cell.remarks:
        return "remark"
    return "partly" if cell.mark == "passed" and cell.reason else cell.mark


def _label(row: Row, report: VerifyReport) -> str:
    first = row[0]
    is_twice = any(cell.api == first.api and cell.path != first.path for cell in report.results)
    return first.api + f" ({first.path})" * is_twice + f" [{first.device}]" * (len(report.devices) > 1)


def _table(report: VerifyReport, language: Language) -> list[str]:
    """Of several laws, one that was skipped in every row has no column."""
    laws = [law for law in report.laws if any(cell.law == law and _sign(cell) != "skipped" for cell in report.results)]
    table = [[*(heading.in_language(language) for heading in _HEADINGS), *laws]] * bool(report.results)
    for row in report.rows():
        signs = {cell.law: _SIGNS[_sign(cell)][0].in_language(language) for cell in row}
        tested = _TESTED[row[0].tested].in_language(language)
        table.append([harmless(row[0].api), tested, row[0].device, *(signs.get(law, "-") for law in laws)])
    return table_lines(table)


def _notes(row: Row, language: Language, *, skips: bool, verbose: bool) -> list[str]:
    """What the matrix has no room for. Laws with the same note share a line."""
    laws: dict[str, list[str]] = {}
    scripts: dict[str, list[str]] = {}
    hidden = () if verbose or not any(cell.has_judged for cell in row) else _USUAL
    for cell in row:
        explains_skip = skips and not (cell.mark == "skipped" and cell.why and cell.why.code in hidden)
        for text in _notes_on(cell, language, skips=explains_skip, verbose=verbose):
            laws.setdefault(text, []).append(cell.law)
        for remark in cell.remarks:
            text = _labelled(Text("remark", "提示"), reason_of(remark, language), language)
            laws.setdefault(text, []).append(cell.law)
            scripts[text] = [*_script_lines(remark), ""] if verbose and remark.reproducer else []
    lines = list(dict.fromkeys(filter(None, (note_of(cell, language) for cell in row))))
    for text, names in laws.items():
        subject = Text("all", "所有法则").in_language(language) if len(names) == len(row) > 1 else ", ".join(names)
        lines += [f"{subject} {text}", *scripts.get(text, [])]
    return lines


def _notes_on(cell: LawResult, language: Language, *, skips: bool, verbose: bool) -> Iterator[str]:
    reason = reason_of(cell, language)
    if cell.known:
        yield _labelled(Text("known to fail", "已知失败"), cell.known, language)
    elif cell.mark == "passed" and reason:
        yield _labelled(Text("passed only partly", "仅部分通过"), reason, language)
    elif cell.mark == "error":
        yield _labelled(Text("did not finish", "未能完成"), reason, language)
    elif cell.mark == "skipped" and skips:
        yield _labelled(Text("skipped", "跳过"), reason, language)
    for fault in cell.mended:
        yield _labelled(Text("mended", "已修复"), reason_of(fault, language), language)
    if cell.comparison and cell.has_judged and skips:
        yield _labelled(Text("compared with", "对标"), pairing_line(cell.comparison.pairing), language)
    if verbose and cell.has_judged:
        counts = Text(
            f"judged {cell.cases}, discarded {cell.discarded}", f"判定 {cell.cases} 个用例，丢弃 {cell.discarded} 个"
        )
        yield counts.in_language(language)


def _labelled(label: Text, text: str, language: Language) -> str:
    return f"{label.zh}：{text}" if language == "zh" else f"{label.en}: {text}"
