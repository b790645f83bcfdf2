"""The files that differ between a merge base and the working tree, and the base's version of each."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rfckit.dependencies import Dependencies
from rfckit.documents.source import Source, absolute_path, decode_source, display_path
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.gate import git
from rfckit.gate.hook import hook_base


@dataclass(frozen=True)
class Change:
    """Paths are absolute. A renamed file is a deleted one and an added one."""

    root: Path
    base: str  # a commit or a tree
    added: frozenset[Path]
    modified: frozenset[Path]
    deleted: frozenset[Path]

    @cached_property
    def files(self) -> frozenset[Path]:
        return self.added | self.modified | self.deleted

    @cached_property
    def base_paths(self) -> frozenset[Path]:
        """Every file and folder that git has in the base."""
        names = _fields(git.ask(self.root, "ls-tree", "-rtz", "--name-only", self.base))
        return frozenset(self.root / name for name in names)

    @cached_property
    def folders(self) -> frozenset[Path]:
        """The folders that the change makes or removes."""
        above = {folder for path in self.added | self.deleted for folder in path.parents} - {*self.root.parents}
        return frozenset(folder for folder in above - {self.root} if (folder in self.base_paths) != folder.exists())

    def touches(self, record: Dependencies, root: Path) -> bool:
        """Whether a result with this record, whose paths start from `root`, could be different in the base."""
        come_or_gone = self.added | self.deleted | self.folders
        rewritten = self.files | {path.parent for path in come_or_gone} | self.folders
        come_or_gone |= {path for path in self.modified if path.is_symlink()}  # it may now lead nowhere
        read, probed = map(self.locate, record.read(root)), map(self.locate, record.probed(root))
        return not (rewritten.isdisjoint(read) and come_or_gone.isdisjoint(probed))

    def locate(self, path: Path) -> Path:
        """`path` as this change would spell it: absolute, and not by way of a symbolic link."""
        absolute = absolute_path(path)
        return absolute if absolute in self.files or "\0" in str(path) else Path(os.path.realpath(path))

    def place(self, path: Path) -> Path:
        """As `locate`, but a file that is itself a link keeps its own name, which its relative links start from."""
        return self.locate(path.parent) / path.name

    def base_content(self, path: Path) -> bytes | None:
        return git.try_asking(self.root, "cat-file", "blob", f"{self.base}:{path.relative_to(self.root).as_posix()}")

    @contextlib.contextmanager
    def base_file(self, path: Path) -> Iterator[Path]:
        """A file with the base's content, for a reader that needs a path. It is empty if the base has none."""
        with tempfile.TemporaryDirectory() as scratch:
            (copy := Path(scratch, path.name)).write_bytes(self.base_content(path) or b"")
            yield copy


def read_change(ref: str | None, *, untracked: bool = True, folder: Path | None = None) -> Change:
    """What has changed, committed or not, since the repository of `folder` or the working directory left `ref`.

    Without a `ref`, the base is the one that fits the way in which pre-commit was run.
    """
    root = git.repository_root(folder or Path.cwd())
    base = hook_base(root) if ref is None else git.merge_base(root, ref)
    listing = _fields(git.ask(root, "diff", "--name-status", "--no-renames", "--ignore-submodules", "-z", base, "--"))
    statuses = {root / name: status for status, name in zip(listing[::2], listing[1::2], strict=True)}
    for name in _fields(git.ask(root, "ls-files", "--others", "--exclude-standard", "-z")) if untracked else ():
        statuses[root / name] = "M" if root / name in statuses else "A"  # `git rm --cached` leaves a file in both lists
    added, deleted = (frozenset(path for path in statuses if statuses[path] == status) for status in "AD")
    return Change(root, base, added, frozenset(statuses) - added - deleted, deleted)


def _fields(output: bytes) -> list[str]:
    return [os.fsdecode(field) for field in output.split(b"\0")[:-1]]


class BaseTree(DiskTree):
    """The disk, with the change undone.

    What git does not follow, such as an ignored file or a submodule, looks the same on both sides and gets no blame.
    """

    def __init__(self, change: Change) -> None:
        self._change = change
        self._contents: dict[Path, bytes | None] = {}

    def exists(self, path: Path) -> bool:
        located = self._change.locate(path)
        changed = located in self._change.files or located in self._change.folders
        return located in self._change.base_paths if changed else super().exists(path)

    def read(self, path: Path) -> Source:
        located = self._change.locate(path)
        if located not in self._change.files:
            return super().read(path)
        if located not in self._contents:
            self._contents[located] = self._change.base_content(located)
        if (content := self._contents[located]) is None:
            raise RfckitError(
                f"{display_path(path)}: no such file in the base", f"{display_path(path)}: 基准版本中没有这个文件"
            )
        return decode_source(path, content)

    def names_in(self, folder: Path) -> list[str]:
        change, located = self._change, self._change.locate(folder)
        changed = [path for path in change.files | change.folders if path.parent == located]
        then = {path.name + "/" * (path in change.folders) for path in changed if path in change.base_paths}
        now = {path.name + slash for path in changed for slash in ("", "/")}
        return sorted(set(super().names_in(folder)) - now | then)
