"""The PATH arguments that most commands share."""

import argparse
from collections.abc import Collection, Sequence
from pathlib import Path

from rfckit.documents.discovery import find_documents
from rfckit.documents.model import Kind
from rfckit.project import Project


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files and folders (default: `paths`)")


def chosen_documents(
    paths: Sequence[Path], project: Project, kinds: Collection[Kind], errors: list[str] | None = None
) -> list[Path]:
    """The documents under `paths`, or under the setting `paths`. Folders that cannot be listed go to `errors`."""
    paths = paths or [project.root / path for path in project.settings.paths]
    return find_documents(paths, kinds, project.root, project.settings.exclude, errors)
