"""Chooses how to read a document's claims."""

from rfckit.analysis.api_page import read_api_page
from rfckit.analysis.genre import Genre
from rfckit.analysis.metadata import read_metadata
from rfckit.analysis.model import Proposal
from rfckit.analysis.rfc.read import read_rfc
from rfckit.analysis.rfc.sections import read_sections
from rfckit.documents.model import Document
from rfckit.documents.tree import Tree
from rfckit.profiles import Profile


def read_proposal(document: Document, profile: Profile, tree: Tree, genre: Genre = "rfc") -> Proposal:
    if genre == "docstrings":
        from rfckit.analysis.docstrings import read_docstrings  # griffe is slow to import

        return read_docstrings(document, profile.vocabulary)
    if genre == "api_page":
        return read_api_page(document, profile.vocabulary)
    if document.kind != "markdown" and genre not in ("rfc", "template"):
        return Proposal()
    if profile.package:
        return read_rfc(document, profile, tree)
    metadata = read_metadata(document, profile.vocabulary)  # with no package, there is no API to propose
    return Proposal(metadata, tuple(read_sections(document, metadata.title, profile.vocabulary)))
