"""Lints the touched documents on both sides of a change."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rfckit.documents.read import KINDS
from rfckit.documents.source import display_path
from rfckit.findings import Finding
from rfckit.gate.change import Change
from rfckit.gate.comparison import new_findings
from rfckit.gate.renames import find_renames
from rfckit.gate.settings import base_linter
from rfckit.linting.files import lint_files
from rfckit.linting.linter import Linter
from rfckit.reports.findings.report import FindingsReport


def lint_change(linter: Linter, change: Change, documents: Sequence[Path]) -> FindingsReport:
    """The findings in `documents` that the base does not have."""
    head = lint_files(linter, documents)
    findings = _not_in_base(head.findings, base_linter(linter, change), change) if head.findings else []
    errors = new_errors(head.errors, change, documents)
    return FindingsReport(findings, head.checked, linter.catalogue, errors, old=len(head.findings) - len(findings))


def new_errors(errors: Iterable[str], change: Change, documents: Sequence[Path]) -> list[str]:
    """An untouched file that cannot be read is an old fault like any other."""
    untouched = tuple(f"{display_path(path)}:" for path in documents if change.locate(path) not in change.files)
    return [error for error in dict.fromkeys(errors) if not error.startswith(untouched)]


def _not_in_base(findings: Sequence[Finding], linter: Linter, change: Change) -> list[Finding]:
    renames = find_renames(change, linter.tree)

    def origin(path: Path) -> Path:
        return renames.get(located := change.locate(path), located)

    origins = {path: origin(path) for path in {finding.source.path for finding in findings}}
    # A faulty passage may have moved in from any document that the change edits or deletes.
    edited = {path for path in change.modified | change.deleted if KINDS.get(path.suffix.lower()) == "markdown"}
    old = lint_files(linter, sorted({*origins.values(), *edited} - change.added)).findings
    origins |= {path: change.locate(path) for path in {finding.source.path for finding in old} - origins.keys()}
    return new_findings(findings, old, origins, renames)
