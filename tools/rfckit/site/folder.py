"""The folder of RFCs. It comes from strangers, so nothing outside it is read or published on its word."""

import mimetypes
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rfckit.dependencies import RecordingTree
from rfckit.documents.discovery import document_kind, matches_any, walk_files
from rfckit.documents.source import Source, display_path
from rfckit.documents.tree import DiskTree
from rfckit.language import Text
from rfckit.project import Project

_LONGEST_NAME = 230  # leaves room for the suffixes of the files made from it
_PLAINLY_NO_RFC = re.compile(r"[A-Z_-]+|[A-Z][a-z]+file")  # LICENSE, Makefile


class Listing(NamedTuple):
    rfcs: list[Path]
    errors: list[str]  # RFCs that cannot be published
    doubts: list[str]  # files that may be RFCs


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.normpath(root))
        self._real = Path(os.path.realpath(root))

    def holds(self, path: Path) -> bool:
        """Whether `path` is inside, both as written and with links followed, and not hidden, as `.git` is."""
        if "\0" in str(path):
            return False
        pairs = ((Path(os.path.normpath(path)), self.root), (Path(os.path.realpath(path)), self._real))
        return all(
            inner.is_relative_to(root) and not any(part.startswith(".") for part in inner.relative_to(root).parts)
            for inner, root in pairs
        )

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def new_tree(self, project: Project) -> "FolderTree":
        """The folder as one page sees it, with nothing noted yet."""
        templates = [project.root / name for name in project.settings.templates]
        return FolderTree(self, RecordingTree(DiskTree(), project.root, stamps=True), templates)

    def listing(self, project: Project, others: Iterable[Path]) -> Listing:
        """The RFCs to publish. The folders in `others`, such as the site itself, are not searched."""
        found = Listing([], [], [])
        inner = (other.relative_to(self._real) for other in others if self._real in other.parents)
        skipped = tuple(f"{self.root / folder}{os.sep}" for folder in inner)
        for path in walk_files(self.root, found.errors):
            if str(path).startswith(skipped) or matches_any(path, project.root, project.settings.exclude):
                continue
            if (kind := document_kind(path)) in ("markdown", "rest"):
                self._admit(path, found)
            elif kind is None and _may_be_an_rfc(path):
                doubt = Text(
                    "not published; an RFC is a file named *.md or *.rst", "未发布；RFC 的文件名应为 *.md 或 *.rst"
                )
                found.doubts.append(f"{display_path(path)}: {doubt.localized()}")
        return found

    def _admit(self, path: Path, found: Listing) -> None:
        name = display_path(path)
        if re.search("[\0-\x1f\ud800-\udfff]", self.name_of(path)):
            name, why = ascii(name), Text("its name is not plain UTF-8 text", "文件名不是普通的 UTF-8 文本")
        elif len(path.name.encode()) > _LONGEST_NAME:
            why = Text(f"its name is over {_LONGEST_NAME} bytes", f"文件名超过了 {_LONGEST_NAME} 字节")
        elif path.is_symlink() and not (self.holds(path) and path.is_file()):
            why = Text("it links to no file in the folder of RFCs", "它链接的不是 RFC 文件夹中的文件")
        else:
            found.rfcs.append(path)
            return
        found.errors.append(Text(f"{name}: not published, since {why.en}", f"{name}: 未发布，因为{why.zh}").localized())


def _may_be_an_rfc(path: Path) -> bool:
    if path.suffix:  # as in 20240101_design_for_paddle.take
        return path.name[:8].isdigit() and mimetypes.guess_type(path.name)[0] is None
    return not _PLAINLY_NO_RFC.fullmatch(path.name)


@dataclass(frozen=True, slots=True)
class FolderTree:
    """The files as one page sees them. It notes each that is asked for, so that a change to it rebuilds the page."""

    folder: Folder
    files: RecordingTree
    templates: Collection[Path] = ()  # the settings name them, so they may lie outside

    def exists(self, path: Path) -> bool:
        """True also for any path outside the folder, so that no finding reveals which files the machine has."""
        return self.finds(path) or not self.folder.holds(path)

    def finds(self, path: Path) -> bool:
        """Whether `path` exists in the folder. Its content counts as read, since a page may publish it."""
        self.files.note([path])
        return self.folder.holds(path) and self.files.exists(path)

    def names_in(self, folder: Path) -> list[str]:
        return self.files.names_in(folder) if self.folder.holds(folder) else []

    def read(self, path: Path) -> Source:
        """The file's text, or an empty text for a file outside the folder."""
        self.files.note([path])
        return self.files.read(path) if self.folder.holds(path) or path in self.templates else Source(path, "")
