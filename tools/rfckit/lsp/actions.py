"""Fixes and suppressions, as code actions."""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from rfckit.documents.source import Edit
from rfckit.findings import Finding, Fix, Text
from rfckit.linting.fixing import harmless_edits
from rfckit.lsp.diagnostics import diagnostic_of
from rfckit.lsp.suppressing import suppress_here, suppress_in_file
from rfckit.lsp.view import View

FIX_ALL = "source.fixAll.rfckit"
KINDS = [types.CodeActionKind.QuickFix.value, FIX_ALL]
_REASON = Text("intended", "有意如此")  # a suppression must give one; the author may say more
_MOST_FINDINGS = 5  # of a selection; placing each suppression costs a run of the linter
_LONGEST_QUOTED = 40


def code_actions(view: View, params: types.CodeActionParams) -> list[types.CodeAction]:
    def is_wanted(kind: str) -> bool:
        return any(f"{kind}.".startswith(f"{each}.") for each in only) if only else kind != FIX_ALL

    only = [getattr(kind, "value", kind) for kind in params.context.only or ()]
    start, end = view.ranges.span_of(params.range)
    touched = [found for found in view.findings if found.span.start <= end and start <= found.span.end]
    actions = list(_quick_fixes(touched[:_MOST_FINDINGS], view)) if is_wanted(KINDS[0]) else []
    if is_wanted(FIX_ALL):
        edits, _ = harmless_edits(view.source, [found.fix for found in view.findings if found.fix and found.fix.safe])
        title = view.say(Text("Apply every safe fix", "应用所有安全的修复"))
        actions += [types.CodeAction(title, FIX_ALL, edit=view.workspace_edit({view.source: edits}))] if edits else []
    return actions


def _quick_fixes(findings: list[Finding], view: View) -> Iterator[types.CodeAction]:
    def action(title: Text, finding: Finding, edits: Iterable[Edit], preferred: bool = False) -> types.CodeAction:
        kind, diagnostics = types.CodeActionKind.QuickFix, [diagnostic_of(finding, view)]
        return types.CodeAction(
            view.say(title), kind, diagnostics, preferred, edit=view.workspace_edit({view.source: edits})
        )

    for finding in findings:
        if finding.fix and harmless_edits(view.source, [finding.fix])[0]:
            yield action(_title(finding, finding.fix), finding, finding.fix.edits, finding.fix.safe)
    document, reason = view.context.document, view.say(_REASON)
    # A faulty suppression is mended, not suppressed.
    first_of_rule = {found.rule: found for found in reversed(findings) if "-suppression-" not in found.rule}
    for rule, finding in sorted(first_of_rule.items()):
        if edit := suppress_here(finding, view.findings, reason, view.session.linter(view.source.path)):
            yield action(Text(f"Ignore {rule} here", f"在此处忽略 {rule}"), finding, [edit])
        edit = suppress_in_file(document, rule, reason)
        yield action(Text(f"Ignore {rule} in this file", f"在本文件中忽略 {rule}"), finding, [edit])


def _title(finding: Finding, fix: Fix) -> Text:
    """What the fix does, where that is one short replacement; otherwise the rule's name."""
    changes = {(finding.source[span].strip(), text.strip()) for span, text in fix.edits}
    (old, new), *others = changes or {("", "")}
    if others or not old or not new or old == new or "\n" in old + new or len(old + new) > 2 * _LONGEST_QUOTED:
        return Text(f"Fix {finding.rule}", f"修复 {finding.rule}")
    if (count := len(set(fix.edits))) > 1:
        return Text(f"Change `{old}` to `{new}` in {count} places", f"将 {count} 处 `{old}` 改为 `{new}`")
    return Text(f"Change `{old}` to `{new}`", f"将 `{old}` 改为 `{new}`")
