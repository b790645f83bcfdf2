"""Chooses the reader for a file."""

from pathlib import Path

from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.model import Code, Document, Kind
from rfckit.documents.source import Source, Span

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
    """A YAML file is one block of code, so that it reads as a fence does."""
    kind = kind_of(source.path)
    if kind == "markdown":
        from rfckit.documents.markdown import read_markdown  # not needed where all findings are cached

        return read_markdown(source)
    if kind == "rest":
        from rfckit.documents.rest import read_rest  # docutils is slow to import

        return read_rest(source)
    whole = Span(0, len(source.text))
    return Document(source, kind, (Code(whole, excerpt_of(source, whole), kind),) if kind == "yaml" else ())
