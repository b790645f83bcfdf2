"""Chooses how to read a document's claims."""

from dataclasses import replace

from rfckit.documents.model import Document
from rfckit.documents.tree import Tree
from rfckit.profiles import Profile
from rfckit.proposal.configs import read_configs
from rfckit.proposal.model import Proposal
from rfckit.proposal.rfc.read import read_rfc


def read_proposal(document: Document, profile: Profile, tree: Tree) -> Proposal:
    proposal = read_rfc(document, profile, tree) if document.kind == "markdown" else Proposal()
    return replace(proposal, configs=tuple(read_configs(document)))
