"""Paths and line ends as the services that read a report expect them."""

import os
from pathlib import Path

from rfckit.documents.source import Source
from rfckit.project import repository_top


def repository_path(path: Path) -> str:
    """From the top of the checkout, where GitHub looks for it, whichever folder the command ran in."""
    here = Path.cwd()
    top = repository_top(here) or here
    return Path(os.path.relpath(path, top)).as_posix() if path.absolute().drive == top.drive else path.as_posix()


def with_line_ends_of(source: Source, text: str) -> str:
    return text.replace("\n", "\r\n") if "\r\n" in source.saved else text
