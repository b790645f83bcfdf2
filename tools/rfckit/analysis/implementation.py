"""An RFC's reference implementation: the file that its `Reference` row names, and its blocks marked `reference`."""

from pathlib import Path
from typing import NamedTuple

from rfckit.analysis.code.markers import marked_blocks
from rfckit.analysis.metadata import reference_path
from rfckit.analysis.model import Metadata, Proposal
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Document
from rfckit.documents.source import Source
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError


class ImplementationPart(NamedTuple):
    """A Python file, or a marked block of the RFC."""

    source: Source  # that file, or the RFC
    block: Excerpt | None = None
    names: tuple[str, ...] = ()  # what a block's marker says that it implements
    problem: str = ""  # why the file could not be read; `source` is then empty

    @property
    def text(self) -> str:
        return self.block.text if self.block else self.source.text


class Implementation(NamedTuple):
    """The code that stands in for the proposed APIs. It has no `parts` if the RFC gives none."""

    names: tuple[str, ...] = ()  # the proposed APIs, and those that a marker adds
    parts: tuple[ImplementationPart, ...] = ()  # in the order in which they run: the file, then the blocks
    folder: Path | None = None  # the RFC's, from which the parts may import

    @property
    def file(self) -> ImplementationPart | None:
        return next((part for part in self.parts if part.block is None), None)

    @property
    def problem(self) -> str:
        """Why it cannot be read, or ""."""
        return next((part.problem for part in self.parts if part.problem), "")


def read_implementation(document: Document, proposal: Proposal, tree: Tree) -> Implementation:
    file = read_implementation_file(document, proposal.metadata, tree)
    parts = [file] if file else []
    parts += (
        ImplementationPart(document.source, code.body, _dotted_names(markers["reference"]))
        for code, markers in marked_blocks(document)
        if "reference" in markers and "skip" not in markers
    )
    names = dict.fromkeys([*proposal.names, *(name for part in parts for name in part.names)])
    return Implementation(tuple(names), tuple(parts), document.source.path.parent if parts else None)


def read_implementation_file(document: Document, metadata: Metadata, tree: Tree) -> ImplementationPart | None:
    """The file that the `Reference` row names, or None if it names none."""
    path = reference_path(document, metadata)
    if path is None:
        return None
    try:
        return ImplementationPart(tree.read(path))
    except RfckitError as error:
        return ImplementationPart(Source(path, ""), problem=str(error))


def _dotted_names(argument: str) -> tuple[str, ...]:
    words = argument.replace(",", " ").replace("，", " ").replace("`", " ").split()
    return tuple(word for word in words if "." in word and all(part.isidentifier() for part in word.split(".")))
