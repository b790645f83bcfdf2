"""Chooses the reader for a file."""

from pathlib import Path

from rfckit.documents.markdown import read_markdown
from rfckit.documents.model import Document, Kind
from rfckit.documents.source import Source

KINDS: dict[str, Kind] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".rst": "rest",
    ".py": "python",
    ".yaml": "yaml",
    ".yml": "yaml",
}


def kind_of(path: Path) -> Kind:
    """RFCs have been merged without an extension, so a file of no known kind is Markdown."""
    return KINDS.get(path.suffix.lower(), "markdown")


def read_document(source: Source) -> Document:
    kind = kind_of(source.path)
    return read_markdown(source) if kind == "markdown" else Document(source, kind, ())
