"""What a run of `lint` or `check` has to say, and the words that every format shares."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rfckit.api.catalogue import Catalogue
from rfckit.documents.source import display_path
from rfckit.findings import Finding, Language, Severity, Text
from rfckit.language import counted
from rfckit.settings.lint import FailOn

if TYPE_CHECKING:
    from rfckit.examples import results
    from rfckit.verify.results import LawResult, VerifyReport

SEVERITIES: dict[Severity, Text] = {
    "error": Text("error", "错误"),
    "warning": Text("warning", "警告"),
    "hint": Text("hint", "提示"),
}
_ORIGINS = {
    "installed": Text("installed", "已安装"),
    "packaged": Text("packaged with rfckit", "rfckit 自带"),
    "source": Text("read from its source", "读自源码"),
}


class Notice(NamedTuple):
    """Something to report at a line that no lint rule found, such as an example's failure."""

    path: str  # from the working directory
    line: int
    rule: str
    severity: Severity
    message: Text
    detail: str | Text = ""  # plain text of several lines
    subject: str = ""  # the API or file by which a line `Intended-change:` names one of the gate's own
    intended: str = ""  # the reason that such a line gives

    def detail_in(self, language: Language) -> str:
        return self.detail if isinstance(self.detail, str) else self.detail.in_language(language)


class FindingsReport(NamedTuple):
    findings: Sequence[Finding]
    checked: int  # files
    catalogue: Catalogue
    errors: Sequence[str] = ()  # one message for each file that could not be checked
    fixed: int = 0  # findings that `--fix` mended
    old: int | None = None  # findings that the gate left out because the base has them too; None outside the gate
    examples: "results.ExampleReport | None" = None  # None unless they were run
    laws: "VerifyReport | None" = None  # None unless the APIs were verified
    remarks: Sequence[Notice] = ()  # the gate's own: what no longer runs, and changed settings
    changed_settings: Sequence[str] = ()  # their dotted names

    @property
    def notices(self) -> list[Notice]:
        return [*(failures(self.examples) if self.examples else ()), *_broken_laws(self.laws), *self.remarks]

    def extended(self, errors: Sequence[str], remarks: Sequence[Notice]) -> "FindingsReport":
        return self._replace(errors=list(dict.fromkeys([*self.errors, *errors])), remarks=[*remarks, *self.remarks])

    def status(self, fail_on: FailOn) -> int:
        """The exit status: 2 if a file could not be checked, and 1 if anything is as severe as `fail_on`."""
        failing = any(item.severity in ("error", fail_on) for items in (self.findings, self.notices) for item in items)
        return 2 if self.errors else int(failing)


def failures(examples: "results.ExampleReport") -> list[Notice]:
    from rfckit.reports.examples import detail_text, reason_text

    def notice(result: "results.Result") -> Notice:
        device, reason = result.device, reason_text(result)
        message = Text(f"the example fails on {device}: {reason.en}", f"示例在 {device} 上运行失败：{reason.zh}")
        return Notice(result.path, result.failure_line or result.line, "doctest", "error", message, detail_text(result))

    return [notice(result) for result in examples.results if result.status == "failed"]


def _broken_laws(laws: "VerifyReport | None") -> list[Notice]:
    if laws is None:
        return []
    from rfckit.reports.verify import notices

    return notices(laws)


def summary(report: FindingsReport, language: Language) -> str:
    sentences = [_checked(report), _found(report), *_remarks(report)]
    sentences += [examples_summary(report.examples)] if report.examples else []
    sentences += [_tally(Text("Laws", "法则"), report.laws.results)] if report.laws else []
    sentences += _warnings(report)
    return ("" if language == "zh" else " ").join(sentence.in_language(language) for sentence in sentences)


def examples_summary(examples: "results.ExampleReport") -> Text:
    return _tally(Text("Examples", "示例"), examples.results)


def _tally(label: Text, done: "Sequence[results.Result | LawResult]") -> Text:
    counts = Counter(result.status for result in done)
    passed, failed, skipped = counts["passed"], counts["failed"], counts["skipped"]
    return Text(
        f"{label.en}: {passed} passed, {failed} failed, {skipped} skipped.",
        f"{label.zh}：{passed} 个通过，{failed} 个失败，{skipped} 个跳过。",
    )


def advice(finding: Finding, language: Language) -> list[str]:
    """The lines that follow a finding's message: its fix and its evidence."""
    lines = [remedy] if (remedy := _remedy(finding)) else []
    if evidence := finding.evidence:
        lines.append(Text(f"evidence: {evidence.en}", f"依据：{evidence.zh}"))
    return [line.in_language(language) for line in lines]


def related_places(finding: Finding, language: Language) -> list[str]:
    """A line for each of the other places that a finding concerns."""
    lines = []
    for span, note, other in finding.related:
        source = other or finding.source
        place = ":".join(map(str, (display_path(source.path), *source.position(span.start))))
        lines.append(Text(f"see {place}: {note.en}", f"另见 {place}：{note.zh}").in_language(language))
    return lines


def _remedy(finding: Finding) -> Text | None:
    if finding.fix is None:
        suggestion = finding.suggestion
        return Text(f"suggestion: `{suggestion}`", f"建议：`{suggestion}`") if suggestion else None
    span, written = finding.fix.edits[0]
    old, new = finding.source[span].strip(), written.strip()
    if old == new:
        edit = Text("correct the white space", "调整空白字符")
    elif not new:
        edit = Text(f"remove `{old}`", f"删除 `{old}`")
    elif span.start == span.end:
        edit = Text(f"add `{new}`", f"补上 `{new}`")
    else:
        edit = Text(f"write `{new}`", f"改为 `{new}`")
    if (places := len(finding.fix.edits)) > 1:
        edit = Text(f"{edit.en} ({places} edits)", f"{edit.zh}（共 {places} 处）")
    if finding.fix.safe:
        return Text(f"fix: {edit.en}", f"修复：{edit.zh}")
    return Text(f"unsafe fix: {edit.en}", f"修复（需确认）：{edit.zh}")


def _checked(report: FindingsReport) -> Text:
    index, files = report.catalogue.index, _files(report.checked)
    if not index.package:
        return Text(f"Checked {files.en}.", f"已检查 {files.zh}。")
    origin = _ORIGINS.get(report.catalogue.origin) or Text(report.catalogue.origin, report.catalogue.origin)
    release = f"{index.package} {index.version}".strip()  # a checkout's source states no version
    return Text(
        f"Checked {files.en} against the index of {release} ({origin.en}).",
        f"已对照 {release} 的索引（{origin.zh}）检查 {files.zh}。",
    )


def _found(report: FindingsReport) -> Text:
    if not report.findings:
        return Text("No findings.", "未发现问题。") if report.old is None else Text("No new findings.", "没有新问题。")
    counts = Counter(finding.severity for finding in report.findings)
    parts = [counted(counts[severity], name) for severity, name in SEVERITIES.items() if counts[severity]]
    found = Text(", ".join(part.en for part in parts), "、".join(part.zh for part in parts))
    if report.old is None:
        return Text(f"Found {found.en}.", f"发现 {found.zh}。")
    return Text(f"This change brings {found.en}.", f"本次修改引入 {found.zh}。")


def _remarks(report: FindingsReport) -> list[Text]:
    fixable = sum(finding.fix is not None and finding.fix.safe for finding in report.findings)
    old, unread = counted(report.old or 0, Text("older finding", "原有问题")), _files(len(report.errors))
    remarks = [
        (report.old, Text(f"Left out {old.en}.", f"已略去 {old.zh}。")),
        (report.fixed, Text(f"Fixed {report.fixed}.", f"已修复 {report.fixed} 个。")),
        (fixable, Text(f"`rfckit lint --fix` can fix {fixable}.", f"`rfckit lint --fix` 可修复 {fixable} 个。")),
        (report.errors, Text(f"Could not check {unread.en}.", f"有 {unread.zh}无法检查。")),
    ]
    return [remark for applies, remark in remarks if applies]


def _warnings(report: FindingsReport) -> list[Text]:
    """What a reviewer has to know even of a change that passes."""
    lost = sum(notice.rule.startswith("check-example-") for notice in report.remarks)
    examples, names = counted(lost, Text("example", "示例")), [f"`{name}`" for name in report.changed_settings]
    intended = list(
        dict.fromkeys(f"`{notice.subject}` ({notice.intended})" for notice in report.remarks if notice.intended)
    )
    changes = Text("; ".join(intended), "；".join(intended))
    apis = [f"`{notice.subject}`" for notice in report.remarks if notice.rule == "check-result-changed"]
    warnings = [
        (apis, Text(f"Results changed: {', '.join(apis)}.", f"结果有变化：{'、'.join(apis)}。")),
        (intended, Text(f"Intended changes: {changes.en}.", f"有意的改动：{changes.zh}。")),
        (lost, Text(f"No longer run: {examples.en}.", f"有 {examples.zh}不再运行。")),
        (names, Text(f"The settings changed: {', '.join(names)}.", f"配置有改动：{'、'.join(names)}。")),
    ]
    return [warning for applies, warning in warnings if applies]


def _files(count: int) -> Text:
    return counted(count, Text("file", "文件"))
