"""Makes RFCs documents of a Sphinx project without letting Sphinx open them.

Each stands for an empty file, which `reading` then fills. So no front matter, directive or link in an RFC ever
reaches Sphinx, while toctrees, references and incremental builds still work.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from docutils import nodes
from sphinx.parsers import Parser
from sphinx.project import Project

from rfckit.documents.read import KINDS
from rfckit.site.addresses import page_name
from rfckit.site.indexes import FAILURES, INDEXES

_BLANK = Path(__file__).with_name("blank.unparsed")
_BLANK_MARKDOWN = _BLANK.with_suffix(".md")  # for an API page, which is given its text later
_RESERVED = frozenset({"index", "search", "genindex", "py-modindex", FAILURES, *INDEXES})
_OUR_FOLDERS = ("_files/", "_rules/", "_changes/")


class BlankParser(Parser):
    """Parses the empty file. MyST would take longer to set itself up for each RFC than Sphinx needs for the rest."""

    suffix, supported = _BLANK.suffix, ("rfckit-blank",)

    def parse(self, inputstring: str, document: nodes.document) -> None:
        """There is nothing to add to `document`."""


class Documents(Project):
    def __init__(self, stock: Project, off_limits: list[str]) -> None:
        super().__init__(stock.srcdir, stock.source_suffix)
        self.rfcs: dict[str, Path] = {}
        self.api_pages: dict[str, str] = {}  # the docname of each API page, and of its RFC
        self.blanks: set[str] = set()
        self._by_path: dict[Path, str] = {}
        self._off_limits = off_limits

    def discover(self, exclude_paths: Iterable[str] = (), include_paths: Iterable[str] = ("**",)) -> set[str]:
        super().discover([*exclude_paths, *self._off_limits], include_paths).update(self.blanks)
        return self.docnames

    def add_rfcs(self, paths: Iterable[Path], top: Path) -> None:
        """Names each RFC by its path from `top`: `a/b.md` is `a/b`. It keeps its suffix if that name is taken."""
        for path in sorted(paths, key=lambda path: path.suffix != ".md"):
            whole = page_name(path.relative_to(top).as_posix())
            short = whole.removesuffix(path.suffix) if path.suffix.lower() in KINDS else whole
            docname = self.add_blank(short if self._is_free(short) else whole)
            self.rfcs[docname], self._by_path[path] = path, docname

    def add_blank(self, wanted: str) -> str:
        wanted = f"_{wanted}" if wanted.startswith(_OUR_FOLDERS) else wanted
        while not self._is_free(wanted):
            wanted += "_"
        self.blanks.add(wanted)
        return wanted

    def docname_of(self, path: Path) -> str | None:
        """The name of the page that `path` becomes, if it is an RFC or a page of the manual."""
        docname = self.path2doc(path)
        return docname if docname in self.docnames and (path in self._by_path or docname not in self.blanks) else None

    def path2doc(self, filename: str | os.PathLike[str]) -> str | None:
        return self._by_path.get(Path(os.path.normpath(self.srcdir / filename))) or super().path2doc(filename)

    def doc2path(self, docname: str, absolute: bool) -> Path:  # type: ignore[override]  # Sphinx names a private Path
        if docname not in self.blanks:
            return super().doc2path(docname, absolute)
        return _BLANK_MARKDOWN if docname in self.api_pages else _BLANK

    def _is_free(self, docname: str) -> bool:
        return docname not in _RESERVED and docname not in self.blanks and docname not in self.docnames
