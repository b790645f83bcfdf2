"""Lints the touched documents on both sides of a change."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from rfckit.documents.read import read_document
from rfckit.documents.source import display_path
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.findings import Finding, Text
from rfckit.gate.comparison import new_findings, pair_up
from rfckit.gate.sides import Sides
from rfckit.linting.files import lint_files
from rfckit.reports.findings.report import SEVERITIES, FindingsReport, Notice
from rfckit.rules.markup.suppressions import Suppression, read_suppressions


def lint_change(sides: Sides, documents: Sequence[Path]) -> FindingsReport:
    """The findings in `documents` that the base does not have."""
    head = lint_files(sides.head, documents)
    compare = head.findings or head.errors or sides.changed_settings
    old = sides.base_documents(documents) if compare else []
    base = lint_files(sides.base, old)
    # A changed file that cannot be read has not been checked, even if it could not be read before.
    excused = lint_files(sides.base, [path for path in old if base.errors and path not in sides.change.files]).errors
    findings = new_findings(head.findings, base.findings, sides)
    settings = [_settings_notice(sides, base.findings, findings)] if sides.changed_settings else []
    return FindingsReport(
        findings,
        head.checked,
        sides.head.catalogue,
        [error for error in dict.fromkeys(head.errors) if error not in excused],
        old=len(head.findings) - len(findings),
        changed_settings=tuple(sides.changed_settings),
        remarks=[*_silenced(sides, documents), *settings],
    )


def _silenced(sides: Sides, documents: Sequence[Path]) -> Iterator[Notice]:
    """A comment that silences a rule states its own reason. The summary shows each new one."""

    def comments(tree: Tree, path: Path) -> list[tuple[str, str, int]]:
        with contextlib.suppress(RfckitError):
            source = tree.read(path)
            found = read_suppressions(read_document(source)) if "rfckit" in source.text else []
            return [(_rules(comment), comment.reason, source.position(comment.span.start).line) for comment in found]
        return []

    for path in (path for path in documents if sides.change.locate(path) in sides.change.files):
        new = comments(sides.head.tree, path)
        old = comments(sides.base.tree, sides.origin(path)) if new else []
        kept = pair_up(old, new, [lambda comment: comment[:2]]).values()
        for rules, reason, line in (comment for index, comment in enumerate(new) if index not in kept and comment[1]):
            message = Text(f"a new comment silences {rules}: {reason}", f"新增的注释忽略了 {rules}：{reason}")
            yield Notice(display_path(path), line, "check-rule-silenced", "hint", message, "", rules, reason)


def _rules(comment: Suppression) -> str:
    return ", ".join(name.text for name in comment.names)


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
