"""From a source to its findings."""

from dataclasses import dataclass

from rfckit.api.catalogue import Catalogue
from rfckit.documents.read import read_document
from rfckit.documents.source import Source
from rfckit.documents.tree import Tree
from rfckit.findings import Finding
from rfckit.project import Project
from rfckit.proposal.read import read_proposal
from rfckit.rules.registry import Context, all_rules


@dataclass(frozen=True, slots=True)
class Linter:
    project: Project
    catalogue: Catalogue
    tree: Tree

    def read(self, source: Source) -> Context:
        document = read_document(source)
        proposal = read_proposal(document, self.project.profile, self.tree)
        return Context(document, proposal, self.catalogue, self.project, self.tree)

    def check(self, context: Context) -> list[Finding]:
        findings = [
            Finding(context.document.source, rule.name, rule.severity, *problem)
            for rule in all_rules().values()
            if context.document.kind in rule.kinds
            for problem in rule.check(context)
        ]
        return sorted(findings, key=lambda finding: (finding.span, finding.rule))

    def lint(self, source: Source) -> list[Finding]:
        return self.check(self.read(source))
