"""From a source to its findings."""

from collections.abc import Iterable

import msgspec

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.templates.own import check_own_templates
from rfckit.api.catalogue import Catalogue
from rfckit.documents.source import Source, Span
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.findings import Finding, Problem, Severity, Text
from rfckit.linting.selection import check_settings, chosen_rules
from rfckit.linting.suppressing import unsuppressed
from rfckit.project import Project
from rfckit.rules.registry import Context, Rule, all_rules


class Linter(msgspec.Struct, frozen=True):
    project: Project
    catalogue: Catalogue
    tree: Tree

    def __post_init__(self) -> None:
        check_settings(self.project)
        check_own_templates(self.project)

    def read(self, source: Source) -> Context:
        return Context(Analysis(source, self.project, self.tree), self.catalogue)

    def check(self, context: Context, rules: Iterable[Rule] | None = None) -> list[Finding]:
        """The findings that the settings ask for and no comment suppresses, in the order of the file.

        `rules` stand in for the rules on this document.
        """
        document = context.document
        if rules is None:
            rules = (rule for rule in all_rules().values() if rule.reads(context.analysis))
        enabled = chosen_rules(self.project, document.source.path, rules)
        findings = [finding for rule in enabled for finding in _findings_of(rule, context)]
        findings.sort(key=lambda finding: (finding.span, finding.rule))
        findings = unsuppressed(findings, context.analysis, enabled)
        if any(finding.fix for finding in findings):
            from rfckit.linting.fixing import with_whole_fixes  # most documents need none of it

            return with_whole_fixes(findings, context)
        return findings

    def lint(self, source: Source) -> list[Finding]:
        return self.check(self.read(source))


def _findings_of(rule: Rule, context: Context) -> list[Finding]:
    """A plug-in's rule that fails gives one error that says so, and the other rules still run."""
    source = context.document.source
    try:
        problems = map(_well_formed, rule.check(context)) if rule.plugin else rule.check(context)
        return [Finding(source, rule.name, _severity(problem, rule), *problem[:-1]) for problem in problems]
    except (Exception, SystemExit) as error:
        if not rule.plugin or isinstance(error, RfckitError):
            raise
        cause = f"{type(error).__name__}: {error}"
        message = Text(f"the plug-in `{rule.plugin}` failed: {cause}", f"插件 `{rule.plugin}` 出错：{cause}")
        return [Finding(source, rule.name, "error", Span(0, 0), message)]


def _severity(problem: Problem, rule: Rule) -> Severity:
    return "warning" if problem.doubtful and rule.severity == "error" else rule.severity


def _well_formed(problem: Problem) -> Problem:
    """Refuses here what would otherwise break a report, where nothing would name the plug-in."""
    if not (isinstance(problem, Problem) and isinstance(problem.span, Span) and isinstance(problem.message, Text)):
        raise TypeError("a rule must yield Problem(Span, Text)")
    return problem
