"""The one analysis of a document."""

from dataclasses import dataclass
from functools import cached_property

from rfckit.analysis.code.blocks import CodeBlock, read_code_blocks
from rfckit.analysis.genre import Genre, genre_of
from rfckit.analysis.implementation import Implementation, read_implementation
from rfckit.analysis.model import Proposal
from rfckit.analysis.read import read_proposal
from rfckit.analysis.templates.fit import TemplateFit, fit_template
from rfckit.documents.model import Document
from rfckit.documents.read import read_document
from rfckit.documents.source import Source
from rfckit.documents.tree import Tree
from rfckit.project import Project


@dataclass(frozen=True, eq=False)
class Analysis:
    """All that rfckit understands of one document. Each part is worked out when it is first asked for, and kept."""

    source: Source
    project: Project
    tree: Tree  # the only way to other files

    @cached_property
    def document(self) -> Document:
        return read_document(self.source)

    @cached_property
    def genre(self) -> Genre:
        return genre_of(self.document, self.project)

    @cached_property
    def proposal(self) -> Proposal:
        return read_proposal(self.document, self.project.profile, self.tree, self.genre)

    @cached_property
    def template(self) -> TemplateFit | None:
        """The template that the document follows, if any."""
        return fit_template(self.document, self.proposal, self.project, self.tree)

    @cached_property
    def code_blocks(self) -> tuple[CodeBlock, ...]:
        return read_code_blocks(self.document, self.proposal, self.project.profile)

    @cached_property
    def implementation(self) -> Implementation:
        return read_implementation(self.document, self.proposal, self.tree)
