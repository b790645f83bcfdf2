"""Paths and line ends as the services that read a report expect them."""

from pathlib import Path

from rfckit.documents.source import Source, relative_path
from rfckit.project import repository_top


def repository_path(path: Path) -> str:
    """From the top of the checkout, where GitHub looks for it, whichever folder the command ran in."""
    here = Path.cwd()
    return relative_path(path, repository_top(here) or here)


def with_line_ends_of(source: Source, text: str) -> str:
    return text.replace("\n", "\r\n") if "\r\n" in source.saved else text
