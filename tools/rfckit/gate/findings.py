"""Lints the touched documents on both sides of a change."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from rfckit.documents.source import display_path
from rfckit.findings import Finding, Text
from rfckit.gate.comparison import new_findings
from rfckit.gate.sides import Sides
from rfckit.linting.files import lint_files
from rfckit.reports.findings.report import SEVERITIES, FindingsReport, Notice


def lint_change(sides: Sides, documents: Sequence[Path]) -> FindingsReport:
    """The findings in `documents` that the base does not have."""
    head = lint_files(sides.head, documents)
    compare = head.findings or head.errors or sides.changed_settings
    old = sides.base_documents(documents) if compare else []
    base = lint_files(sides.base, old)
    # A changed file that cannot be read has not been checked, even if it could not be read before.
    excused = lint_files(sides.base, [path for path in old if base.errors and path not in sides.change.files]).errors
    findings = new_findings(head.findings, base.findings, sides)
    return FindingsReport(
        findings,
        head.checked,
        sides.head.catalogue,
        [error for error in dict.fromkeys(head.errors) if error not in excused],
        old=len(head.findings) - len(findings),
        changed_settings=tuple(sides.changed_settings),
        remarks=[_settings_notice(sides, base.findings, findings)] if sides.changed_settings else [],
    )


def _settings_notice(sides: Sides, old: Sequence[Finding], reported: Sequence[Finding]) -> Notice:
    """Says which settings changed, and lists what the change would have been blamed for under the base's."""
    change = sides.change
    present = sides.in_base_scope(sorted((change.base_paths | change.added) - change.deleted))
    strict = lint_files(replace(sides.base, tree=sides.head.tree), present).findings
    seen = {(change.place(each.source.path), each.rule, each.span, each.severity) for each in reported}
    found = new_findings(strict, old, sides)
    found = [
        each for each in found if (change.place(each.source.path), each.rule, each.span, each.severity) not in seen
    ]
    hidden = [
        f"{display_path(each.source.path)}:{each.source.position(each.span.start).line}: "
        f"[{each.rule}] {each.message.en}"
        for each in found
    ]
    severities = {"hint", *(finding.severity for finding in found)}
    severity = next(level for level in SEVERITIES if level in severities)
    message = Text("the settings changed", "配置有改动")
    if hidden:
        message = Text(
            f"{message.en}, and they hide {len(hidden)} of the findings that this change brings",
            f"{message.zh}，并因此略去了本次修改引入的 {len(hidden)} 个问题",
        )
    file = sides.project.settings_file or sides.base.project.settings_file or sides.project.root
    lines = [f"{name}: {how}" for name, how in sides.changed_settings.items()]
    return Notice(display_path(file), 1, "check-settings-changed", severity, message, "\n".join(lines + hidden))
