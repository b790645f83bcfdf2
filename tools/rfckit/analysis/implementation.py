"""An RFC's reference implementation: the file that its `Reference` row names, and its blocks marked `reference`."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rfckit.analysis.code.markers import markers_in
from rfckit.analysis.code.snippets import find_snippets
from rfckit.analysis.model import Metadata, Proposal, Signature, Word
from rfckit.analysis.python import parse_source, signature_of
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Document, Html
from rfckit.documents.source import Source
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.patterns import lazy_pattern
from rfckit.reasons import Reason, because, in_own_words
from rfckit.reports.words import words
from rfckit.spelling import last_part, slips

_IN_EVERY_MARKER = re.compile("[Rr](?i:fckit)")  # a plain first letter is much quicker to look for
_FILE = lazy_pattern(r"\.py\b|^[\w./\\-]+\.\w{1,5}$")


class ImplementationPart(NamedTuple):
    """A Python file, or a marked block of the RFC."""

    source: Source  # that file, or the RFC
    block: Excerpt | None = None
    names: tuple[str, ...] = ()  # what a block's marker says that it implements
    problem: Reason | str = ""  # why the file could not be read; `source` is then empty

    @property
    def text(self) -> str:
        return self.block.text if self.block else self.source.text


class Implementation(NamedTuple):
    """The code that stands in for the proposed APIs. It has no `parts` if the RFC gives none."""

    names: tuple[str, ...] = ()  # the proposed APIs, and those that a marker adds
    parts: tuple[ImplementationPart, ...] = ()  # in the order in which they run: the file, then the blocks
    folder: Path | None = None  # the RFC's, from which the parts may import
    unusable: Reason | None = None  # why a row or a marker that is meant to give a part gives none

    @property
    def file(self) -> ImplementationPart | None:
        return next((part for part in self.parts if part.block is None), None)

    @property
    def cause(self) -> Reason | str:
        """Why it cannot be read, or ""."""
        return next((part.problem for part in self.parts if part.problem), self.unusable or "")

    @property
    def problem(self) -> str:
        """`cause` in words, for the message of an error."""
        return words(self.cause).localized()


def read_implementation(document: Document, proposal: Proposal, tree: Tree) -> Implementation:
    file = read_implementation_file(document, proposal.metadata, tree)
    snippets = find_snippets(document) if _IN_EVERY_MARKER.search(document.source.text) else []
    marked = [each for each in snippets if "reference" in each.markers]
    parts = [file] if file else []
    parts += (
        ImplementationPart(document.source, each.code.body, _dotted_names(each.markers["reference"]))
        for each in marked
        if "skip" not in each.markers
    )
    names = dict.fromkeys([*proposal.names, *(name for part in parts for name in part.names)])
    unusable = _stray_marker(document, len(marked)) or (None if parts else _unusable_row(proposal.metadata))
    return Implementation(tuple(names), tuple(parts), document.source.path.parent if parts else None, unusable)


def read_implementation_file(document: Document, metadata: Metadata, tree: Tree) -> ImplementationPart | None:
    """The file that the `Reference` row names, as a link or as plain text, or None if it names none."""
    from urllib.parse import unquote

    row = next((row for row in metadata.rows if row.field == "reference"), None)
    if row is None:
        return None
    links = row.row.cells[1].links
    target = re.split("[#?]", unquote(links[0].target) if links else row.value.text)[0]
    if "://" in target or not target.lower().endswith(".py"):
        return None
    path = document.source.path.parent / target.replace("\\", "/")
    try:
        return ImplementationPart(tree.read(path))
    except RfckitError as error:
        return ImplementationPart(Source(path, ""), problem=in_own_words(*error.text))


def _unusable_row(metadata: Metadata) -> Reason | None:
    """Why a row that is meant to name the implementation does not, or None if there is no such row."""
    for row in metadata.rows:
        if row.field == "reference" and _FILE.search(row.value.text):
            return because("reference-row-not-a-path", label=row.label)
        is_misspelt = row.field is None and slips(next(iter(row.label.split()), ""), "reference") is not None
        if is_misspelt and ".py" in row.value.text and "://" not in row.value.text:
            return because("reference-row-mislabelled", label=row.label)
    return None


def _stray_marker(document: Document, marked: int) -> Reason | None:
    """Why a marker that is meant to say `reference` marks no block, or None."""
    words = [word for block in document.blocks if isinstance(block, Html) for word in markers_in(block, document.kind)]
    if misspelt := [word for word in words if slips(word, "reference")]:
        return because("unknown-marker", marker=misspelt[0], meant="reference")
    return because("reference-marks-nothing") if words.count("reference") > marked else None


def _dotted_names(argument: str) -> tuple[str, ...]:
    words = argument.replace(",", " ").replace("，", " ").replace("`", " ").split()
    return tuple(word for word in words if "." in word and all(part.isidentifier() for part in word.split(".")))


def implementation_signatures(
    document: Document, metadata: Metadata, names: Sequence[str], tree: Tree
) -> Iterator[Signature]:
    file, row = read_implementation_file(document, metadata, tree), metadata.value("reference")
    if file is None or row is None:
        return
    module, _, text = parse_source(file.source)
    for node in module.body if module else ():
        body = node.body if isinstance(node, ast.ClassDef) else []
        function = next((each for each in body if isinstance(each, ast.FunctionDef) and each.name == "__init__"), node)
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and isinstance(function, ast.FunctionDef):
            namesakes = (name for name in names if last_part(name) == node.name and name.split(".")[-2][0].islower())
            if name := next(namesakes, None):
                params = tuple(param.placed_at(row.span) for param in signature_of(function, text).params)
                yield Signature(Word(node.name, row.span), params, row.span, "definition", name)
