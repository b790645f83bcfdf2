"""A copy of the base on the disk, for code that has to run there: it may import or open any file."""

import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from rfckit.gate import git
from rfckit.gate.sides import Sides
from rfckit.project import Project


class Checkout(NamedTuple):
    root: Path  # of the copy
    original: Path  # the repository's root
    project: Project  # with the base's settings, rooted in the copy

    def inside(self, path: Path) -> Path:
        return _moved(path, self.original, self.root)

    def outside(self, path: Path) -> Path:
        return _moved(path, self.root, self.original)


@contextlib.contextmanager
def base_checkout(sides: Sides, from_head: Iterable[Path] = ()) -> Iterator[Checkout]:
    """The copy links to what git does not follow, such as data or an interpreter: that is the same on both sides.

    The changed files in `from_head` are as the head has them.
    """
    change, project = sides.change, sides.base.project
    with tempfile.TemporaryDirectory(prefix="rfckit-base-") as scratch:
        root = git.export(change.root, change.base, Path(scratch).resolve())
        for file in sorted(from_head):  # a link that became a folder goes before what lies in it
            with contextlib.suppress(OSError):  # it is deleted
                (copy := _moved(file, change.root, root)).unlink(missing_ok=True)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy, follow_symlinks=False)
        for name in git.unfollowed(change.root):
            if "__pycache__" not in name.parts and change.root / name not in change.files | change.folders:
                with contextlib.suppress(OSError):  # such as where its folder is new
                    if (root / name).is_dir():
                        (root / name).rmdir()  # a submodule is exported as an empty folder
                    (root / name).symlink_to(change.root / name)
        home = _moved(change.locate(project.root), change.root, root)
        path = tuple(_moved(folder, change.root, root) for folder in sides.installed.folders)
        yield Checkout(root, change.root, replace(project, root=home, import_path=path))


def without_places(text: str | None, root: Path) -> str:
    """`text` without what differs between two runs of the same code: addresses, and the folders that it ran in."""
    temporary = re.escape(os.path.realpath(tempfile.gettempdir()))
    folders = rf"{re.escape(str(root))}|{temporary}[/\\]rfckit-(?:base-\w+[/\\]files|\w+)"
    return re.sub(rf"{folders}|\b0x[0-9a-f]{{6,}}", "", text or "")


def _moved(path: Path, old: Path, new: Path) -> Path:
    return new / path.relative_to(old) if path.is_relative_to(old) else path
