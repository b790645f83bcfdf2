"""The one analysis of a document."""

from functools import cached_property

import msgspec

from rfckit.analysis.code.blocks import CodeBlock, read_code_blocks
from rfckit.analysis.genre import Genre, genre_of
from rfckit.analysis.implementation import Implementation, read_implementation
from rfckit.analysis.metadata import read_metadata
from rfckit.analysis.metadata.facts import RfcFacts, read_facts
from rfckit.analysis.model import Proposal
from rfckit.analysis.read import read_proposal
from rfckit.analysis.templates.fit import TemplateFit, fit_template
from rfckit.documents.model import Document
from rfckit.documents.read import read_document
from rfckit.documents.source import Source
from rfckit.documents.tree import Tree
from rfckit.project import Project


class Analysis(msgspec.Struct, frozen=True, eq=False, dict=True):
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
    def anchors(self) -> dict[str, None]:
        """What a link to this Markdown page may have after its `#`, in the order of the page."""
        from rfckit.documents.markdown_anchors import anchors_of  # few documents need it

        return dict.fromkeys(anchors_of(self.source))

    @cached_property
    def facts(self) -> RfcFacts:
        """Its title, number, authors, date and status. They are read without the rest of the proposal."""
        vocabulary = self.project.profile.vocabulary
        return read_facts(self.document, read_metadata(self.document, vocabulary), vocabulary)

    @cached_property
    def proposal(self) -> Proposal:
        return read_proposal(self.document, self.project.profile, self.tree, self.genre)

    @cached_property
    def template(self) -> TemplateFit | None:
        """The template that the document follows, if any. A template follows none."""
        if self.genre == "template":
            return None
        return fit_template(self.document, self.proposal, self.project, self.tree)

    @cached_property
    def code_blocks(self) -> tuple[CodeBlock, ...]:
        return read_code_blocks(self.document, self.proposal, self.project.profile)

    @cached_property
    def implementation(self) -> Implementation:
        return read_implementation(self.document, self.proposal, self.tree)
