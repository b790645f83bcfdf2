"""The PATH arguments that most commands share."""

import argparse
import glob
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from rfckit.documents.discovery import find_documents, is_entered
from rfckit.documents.model import Kind
from rfckit.project import Project


class ExpandGlobs(argparse.Action):
    """Stores the paths that the arguments match, since the shells of Windows pass `*.md` on as it is."""

    def __call__(self, parser: object, options: argparse.Namespace, patterns: Any, flag: str | None = None) -> None:
        setattr(options, self.dest, [path for pattern in patterns for path in _matches(pattern)])


def _matches(pattern: Path) -> list[Path]:
    """A pattern that matches nothing is kept, to be reported as missing."""
    found, parts = [Path()], pattern.parts
    if parts[1:] and parts[-1] == "**":  # a folder is searched anyway
        parts = parts[:-1]
    for part in parts:
        found = [path for folder in found for path in _matches_in(folder, part)]
    return sorted(set(found), key=str) or [pattern]


def _matches_in(folder: Path, part: str) -> Iterator[Path]:
    """What one part of a pattern stands for. A file or folder of that very name comes first, as `[old]` may be one.

    `**` enters the folders that a search does, so `--fix` reaches no installed package, and a loop of links ends.
    """
    if os.path.lexists(folder / part):
        yield folder / part
    elif part == "**":
        for parent, folders, _ in os.walk(folder):
            folders[:] = filter(is_entered, folders)
            yield Path(parent)
    else:  # Path.glob would match hidden files
        yield from (folder / name for name in glob.glob(part, root_dir=folder))  # noqa: PTH207


def add_paths(parser: argparse.ArgumentParser) -> None:
    summary = "files, folders and globs (default: `paths`)"
    parser.add_argument("paths", nargs="*", type=Path, action=ExpandGlobs, metavar="PATH", help=summary)


def chosen_documents(
    paths: Sequence[Path], project: Project, kinds: Collection[Kind], errors: list[str] | None = None
) -> list[Path]:
    """The documents under `paths`, or under the setting `paths`. Folders that cannot be listed go to `errors`."""
    paths = paths or [project.root / path for path in project.settings.paths]
    return find_documents(paths, kinds, project.root, project.settings.exclude, errors)


def documents_and_modules(
    paths: Sequence[Path], project: Project, kinds: Collection[Kind], errors: list[str] | None = None
) -> list[Path]:
    """Without `paths`, the files of the setting `modules` come too. A library needs no documents besides."""
    settings = project.settings
    if paths or not settings.modules:
        return chosen_documents(paths, project, kinds, errors)
    from rfckit.documents.modules import module_files, own_files

    files = [file for name in settings.modules for file in own_files(name, project.root) or module_files(name)]
    paths = [project.root / path for path in settings.paths]
    return find_documents([*paths, *files], kinds, project.root, settings.exclude, errors, may_be_empty=True)
