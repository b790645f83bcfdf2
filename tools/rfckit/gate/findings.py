"""Lints the touched documents on both sides of a change."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from rfckit.documents.source import display_path
from rfckit.findings import Finding, Text
from rfckit.gate.comparison import new_findings
from rfckit.gate.sides import Sides
from rfckit.linting.files import lint_files
from rfckit.reports.findings.report import FindingsReport, Notice


def lint_change(sides: Sides, documents: Sequence[Path]) -> FindingsReport:
    """The findings in `documents` that the base does not have."""
    head = lint_files(sides.head, documents)
    compare = head.findings or head.errors or sides.changed_settings
    base = lint_files(sides.base, sides.base_documents(documents) if compare else ())
    findings = new_findings(head.findings, base.findings, sides)
    return FindingsReport(
        findings,
        head.checked,
        sides.head.catalogue,
        new_errors(sides, head.errors, base.errors),
        old=len(head.findings) - len(findings),
        changed_settings=tuple(sides.changed_settings),
        remarks=[_settings_notice(sides, base.findings, findings)] if sides.changed_settings else [],
    )


def new_errors(sides: Sides, errors: Iterable[str], old: Iterable[str]) -> list[str]:
    """All but the `old` errors in unchanged files. A changed file that cannot be read has not been checked."""
    changed = tuple(f"{display_path(path)}:" for path in sides.change.files)
    excused = {error for error in old if not error.startswith(changed)}
    return [error for error in dict.fromkeys(errors) if error not in excused]


def _settings_notice(sides: Sides, old: Sequence[Finding], reported: Sequence[Finding]) -> Notice:
    """Says which settings changed, and lists what the change would have been blamed for under the base's."""
    change = sides.change
    present = sides.in_base_scope(sorted((change.base_paths | change.added) - change.deleted))
    strict = lint_files(replace(sides.base, tree=sides.head.tree), present).findings
    seen = {(change.place(each.source.path), each.rule, each.span) for each in reported}
    hidden = [
        f"{display_path(each.source.path)}:{each.source.position(each.span.start).line}: "
        f"[{each.rule}] {each.message.en}"
        for each in new_findings(strict, old, sides)
        if (change.place(each.source.path), each.rule, each.span) not in seen
    ]
    message = Text("the settings changed", "配置有改动")
    if hidden:
        message = Text(
            f"{message.en}, and they hide {len(hidden)} of the findings that this change brings",
            f"{message.zh}，并因此略去了本次修改引入的 {len(hidden)} 个问题",
        )
    file = sides.project.settings_file or sides.base.project.settings_file or sides.project.root
    lines = [f"{name}: {how}" for name, how in sides.changed_settings.items()]
    return Notice(display_path(file), 1, "check-settings-changed", "hint", message, "\n".join(lines + hidden))
