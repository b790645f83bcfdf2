"""The other documents that a rule may ask about, each read and analysed once."""

import os
from collections.abc import Iterator
from pathlib import Path

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.metadata.facts import number_in_name
from rfckit.documents.discovery import is_entered, matches_any
from rfckit.documents.read import KINDS
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.project import Project


class Library:
    """It reads through `tree`, so what it reads is recorded. It does not see later edits: make a new one for those."""

    def __init__(self, project: Project, tree: Tree) -> None:
        self._project, self._tree = project, tree
        self._analyses: dict[Path, Analysis | None] = {}
        self._listings: dict[Path, list[Path]] = {}
        self._numbers: dict[Path, dict[str | None, list[Path]]] = {}

    def analysis(self, path: Path) -> Analysis | None:
        """None if the file cannot be read. It is parsed only when a part is asked for, which may raise an error."""
        if path not in self._analyses:
            try:
                self._analyses[path] = Analysis(self._tree.read(path), self._project, self._tree)
            except RfckitError:
                self._analyses[path] = None
        return self._analyses[path]

    def prose_in(self, folder: Path) -> list[Path]:
        """The absolute paths of the Markdown and reST files straight in `folder`, less those that are excluded."""
        folder, project = Path(os.path.abspath(folder)), self._project  # noqa: PTH100 - also folds `..`
        if folder not in self._listings:
            paths = (folder / name for name in self._tree.names_in(folder) if name[0] != "." and name[-1] != "/")
            prose = (path for path in paths if KINDS.get(path.suffix.lower()) in ("markdown", "rest"))
            self._listings[folder] = [
                path for path in prose if not matches_any(path, project.root, project.settings.exclude)
            ]
        return self._listings[folder]

    def prose_below(self, folder: Path) -> Iterator[Path]:
        """As `prose_in`, with every folder below."""
        yield from self.prose_in(folder)
        for name in self._tree.names_in(folder):
            if name.endswith("/") and is_entered(name[:-1]):
                yield from self.prose_below(folder / name)

    def by_number_in_name(self, folder: Path) -> dict[str | None, list[Path]]:
        """The files of `prose_in`, by the RFC number in their names. Those without one are under None."""
        if folder not in self._numbers:
            self._numbers[folder] = {}
            for path in self.prose_in(folder):
                self._numbers[folder].setdefault(number_in_name(path), []).append(path)
        return self._numbers[folder]

    def forget(self, path: Path) -> None:
        """After `path` has been changed."""
        self._analyses.pop(Path(os.path.abspath(path)), None)  # noqa: PTH100
