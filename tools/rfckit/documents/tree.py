"""The files around a document. The gate puts a commit's files in place of the disk's."""

import os
from pathlib import Path
from typing import Protocol

from rfckit.documents.source import Source, read_source


class Tree(Protocol):
    def exists(self, path: Path) -> bool:
        """Whether `path` is a file or a folder."""

    def read(self, path: Path) -> Source:
        """Raises `RfckitError` if it cannot."""

    def names_in(self, folder: Path) -> list[str]:
        """The sorted names of all that is in `folder`, a folder's with `/` at its end. Empty if it is unreadable."""


class DiskTree:
    def exists(self, path: Path) -> bool:
        return os.path.exists(path)  # noqa: PTH110 - Path.exists raises on a name that is too long

    def read(self, path: Path) -> Source:
        return read_source(path)

    def names_in(self, folder: Path) -> list[str]:
        try:
            with os.scandir(folder) as entries:
                return sorted(entry.name + "/" * entry.is_dir(follow_symlinks=False) for entry in entries)
        except (OSError, ValueError):
            return []
