"""The one analysis of a document."""

from functools import cached_property

import msgspec

from rfckit.analysis.api_page import read_api_page
from rfckit.analysis.code.blocks import CodeBlock, holds_opening_fence, read_code_blocks
from rfckit.analysis.genre import Genre, genre_of
from rfckit.analysis.implementation import Implementation, read_implementation
from rfckit.analysis.metadata import read_metadata
from rfckit.analysis.metadata.facts import RfcFacts, read_facts
from rfckit.analysis.model import Proposal
from rfckit.analysis.python import ParsedCode
from rfckit.analysis.rfc.read import read_rfc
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
        document, profile = self.document, self.project.profile
        if self.genre == "docstrings":
            from rfckit.analysis.docstrings import read_docstrings  # griffe is slow to import

            return read_docstrings(document, profile.vocabulary)
        if self.genre == "api_page":
            return read_api_page(document, profile.vocabulary)
        is_read = document.kind == "markdown" or self.genre in ("rfc", "template")
        return read_rfc(document, profile, self.tree) if is_read else Proposal()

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
    def own_python(self) -> list[ParsedCode]:
        """The Python that the author answers for, parsed: no quotation, and no block that lacks its closing fence."""
        own = (block for block in self.code_blocks if block.is_own_python and block.code.closed)
        return [block.parsed for block in own if not holds_opening_fence(block.code)]

    @cached_property
    def implementation(self) -> Implementation:
        return read_implementation(self.document, self.proposal, self.tree)
