"""Findings, as an editor underlines them."""

from lsprotocol import types

from rfckit.findings import Finding, Related, Text
from rfckit.lsp.view import View

# Not the protocol's own `Hint`, which VS Code leaves out of its list of problems.
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Information,
}


def diagnostic_of(finding: Finding, view: View) -> types.Diagnostic:
    lines = [finding.message]
    if finding.suggestion:
        lines.append(Text(f"suggestion: `{finding.suggestion}`", f"建议：`{finding.suggestion}`"))
    if finding.evidence:
        lines.append(Text(f"evidence: {finding.evidence.en}", f"依据：{finding.evidence.zh}"))
    return types.Diagnostic(
        view.ranges.range_of(finding.span),
        "\n".join(map(view.say, lines)),
        _SEVERITIES[finding.severity],
        code=finding.rule,
        source="rfckit",
        related_information=[_related(place, view) for place in finding.related] or None,
    )


def failure_diagnostic(message: str, line: int = 1) -> types.Diagnostic:
    """For what went wrong in checking a document, or in running it. It covers the whole of `line`."""
    whole_line = types.Range(types.Position(line - 1, 0), types.Position(line, 0))
    return types.Diagnostic(whole_line, message, types.DiagnosticSeverity.Error, source="rfckit")


def _related(place: Related, view: View) -> types.DiagnosticRelatedInformation:
    source = place.source or view.source
    location = types.Location(view.uri_of(source), view.ranges_in(source).range_of(place.span))
    return types.DiagnosticRelatedInformation(location, view.say(place.note))
