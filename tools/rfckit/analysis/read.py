"""Chooses how to read a document's claims."""

from dataclasses import replace

from rfckit.analysis.api_page import read_api_page
from rfckit.analysis.configs import read_configs
from rfckit.analysis.genre import Genre
from rfckit.analysis.model import Proposal
from rfckit.analysis.rfc.read import read_rfc
from rfckit.documents.model import Document
from rfckit.documents.tree import Tree
from rfckit.profiles import Profile


def read_proposal(document: Document, profile: Profile, tree: Tree, genre: Genre = "rfc") -> Proposal:
    if genre == "docstrings":
        from rfckit.analysis.docstrings import read_docstrings  # griffe is slow to import

        return read_docstrings(document, profile.vocabulary)
    if document.kind == "markdown" or genre in ("rfc", "template"):
        proposal = read_rfc(document, profile, tree)
    else:
        proposal = read_api_page(document, profile.vocabulary) if genre == "api_page" else Proposal()
    return replace(proposal, configs=tuple(read_configs(document)))
