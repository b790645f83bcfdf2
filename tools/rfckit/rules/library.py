"""The other documents that a rule may ask about, each read and analysed once."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from rfckit.analysis.analysis import Analysis
from rfckit.dependencies import AskedTree, Dependencies, Snapshot
from rfckit.documents.discovery import is_entered, matches_any
from rfckit.documents.read import KINDS
from rfckit.documents.source import Source, absolute_path
from rfckit.errors import RfckitError
from rfckit.project import Project

_Key = TypeVar("_Key")
_MOST_LATELY = 30  # analyses that are kept in case a later document asks for them


class Library:
    """A run shares one between its documents. It does not see later edits: make a new one for those."""

    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self._project, self._snapshot = project, snapshot
        self._tree = AskedTree(snapshot)  # of the document that is being linted
        self._analyses: dict[Source, tuple[Analysis, AskedTree]] = {}
        self._consulted: set[AskedTree] = set()  # the trees of the analyses that this document has asked for
        self._lately: dict[Source, None] = {}  # the files that were linted and that no other has asked for yet
        self._listings: dict[Path, list[Path]] = {}
        self._by_name: dict[tuple[Path, object], dict[Any, list[Path]]] = {}

    def begin(self, path: Path) -> Analysis:
        """The analysis of the next document to lint. Raises `RfckitError` if it cannot be read."""
        self._tree, self._consulted = AskedTree(self._snapshot), set()
        if (source := self._tree.read(path)) not in self._analyses:
            self._lately[source] = None
        if len(self._lately) > _MOST_LATELY:
            oldest = next(iter(self._lately))
            del self._lately[oldest], self._analyses[oldest]
        return self._analysis_of(source)

    def record(self) -> Dependencies:
        """All that the document has depended on since `begin`, even where an earlier document had it read."""
        return self._snapshot.record(self._tree.questions.union(*(tree.questions for tree in self._consulted)))

    def analysis(self, path: Path) -> Analysis | None:
        """None if the file cannot be read. It is parsed only when a part is asked for, which may raise an error."""
        try:
            source = self._tree.read(path)
        except RfckitError:
            return None
        self._lately.pop(source, None)
        return self._analysis_of(source)

    def _analysis_of(self, source: Source) -> Analysis:
        if source not in self._analyses:
            self._analyses[source] = Analysis(source, self._project, tree := AskedTree(self._snapshot)), tree
        analysis, tree = self._analyses[source]
        self._consulted.add(tree)
        return analysis

    def prose_in(self, folder: Path) -> list[Path]:
        """The absolute paths of the Markdown and reST files straight in `folder`, less those that are excluded."""
        folder, project = absolute_path(folder), self._project
        names = self._tree.names_in(folder)  # each document asks, so that its record has the folder
        if folder not in self._listings:
            paths = (folder / name for name in names if name[0] != "." and name[-1] != "/")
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

    def by_name(self, folder: Path, keys_of: Callable[[Path], Iterable[_Key]]) -> dict[_Key, list[Path]]:
        """The files of `prose_in`, under each of their keys. No file is opened, and a run does this once."""
        paths = self.prose_in(folder)
        if (folder, keys_of) not in self._by_name:
            found = self._by_name[folder, keys_of] = {}
            for path in paths:
                for key in keys_of(path):
                    found.setdefault(key, []).append(path)
        return self._by_name[folder, keys_of]
