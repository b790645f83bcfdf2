"""Gathers an RFC's claims."""

import re

from rfckit.documents.model import Document
from rfckit.documents.tree import Tree
from rfckit.profiles import Profile
from rfckit.proposal.metadata import read_metadata
from rfckit.proposal.model import Proposal


def read_rfc(document: Document, profile: Profile, tree: Tree) -> Proposal:
    metadata = read_metadata(document)
    row = metadata.value("api")
    names = re.findall(rf"{re.escape(profile.package)}(?:\.\w+)+", row.text if row else "", re.ASCII)
    return Proposal(metadata, names=tuple(names))
