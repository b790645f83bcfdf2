"""The PATH arguments that most commands share."""

import argparse
import glob
import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from rfckit.documents.discovery import find_documents
from rfckit.documents.model import Kind
from rfckit.project import Project


class ExpandGlobs(argparse.Action):
    """Stores the paths that the arguments match, since the shells of Windows pass `*.md` on as it is."""

    def __call__(self, parser: object, options: argparse.Namespace, patterns: Any, flag: str | None = None) -> None:
        setattr(options, self.dest, [path for pattern in patterns for path in _matches(pattern)])


def _matches(pattern: Path) -> list[Path]:
    """A file of that very name comes first. A pattern that matches nothing is kept, to be reported as missing."""
    if os.path.lexists(pattern):
        return [pattern]
    # Path.glob takes no absolute pattern, and matches hidden files.
    return [Path(name) for name in sorted(glob.glob(str(pattern), recursive=True))] or [pattern]  # noqa: PTH207


def add_paths(parser: argparse.ArgumentParser) -> None:
    summary = "files, folders and globs (default: `paths`)"
    parser.add_argument("paths", nargs="*", type=Path, action=ExpandGlobs, metavar="PATH", help=summary)


def chosen_documents(
    paths: Sequence[Path], project: Project, kinds: Collection[Kind], errors: list[str] | None = None
) -> list[Path]:
    """The documents under `paths`, or under the setting `paths`. Folders that cannot be listed go to `errors`."""
    paths = paths or [project.root / path for path in project.settings.paths]
    return find_documents(paths, kinds, project.root, project.settings.exclude, errors)
