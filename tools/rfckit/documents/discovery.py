"""Finds the documents under the paths that a command was given."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from rfckit.documents.model import Kind
from rfckit.documents.read import KINDS
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError

_GENERATED = frozenset({"node_modules", "_build", "__pycache__", "site-packages"})
_DATED_NAME = re.compile(r"\d{8}[_-]")
_HEADING_THEN_TABLE = re.compile(rb"# .*\|[ :]*-{3}", re.DOTALL)


def find_documents(
    paths: Iterable[Path], kinds: Collection[Kind], root: Path, exclude: Collection[str] = ()
) -> list[Path]:
    """Each named file, and the documents of `kinds` in each named folder. A path that yields nothing is an error."""
    found: dict[str, Path] = {}
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on some errors
            raise RfckitError(f"{display_path(path)}: no such file or folder")
        files = [file for file in walk_files(path) if document_kind(file) in kinds] if path.is_dir() else [path]
        if not files:
            raise RfckitError(f"{display_path(path)}: no documents in this folder")
        for file in files:
            if not matches_any(file, root, exclude):
                found.setdefault(os.path.abspath(file), file)  # noqa: PTH100 - also folds `..`, without a system call
    return list(found.values())


def would_find(path: Path, folder: Path, kinds: Collection[Kind]) -> bool:
    """Whether a search of `folder` for `kinds` would give `path`, which need not exist."""
    if not path.is_relative_to(folder) or path.name.startswith("."):
        return False
    return all(map(_is_entered, path.relative_to(folder).parts[:-1])) and document_kind(path) in kinds


def _is_entered(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name not in _GENERATED


def matches_any(path: Path, root: Path, patterns: Collection[str]) -> bool:
    """Whether a glob matches the file's name, its path from `root` or a folder above it. `*` crosses `/`."""
    if not patterns:
        return False
    relative = Path(os.path.relpath(path, root))
    names = [path.name, relative.as_posix(), *(folder.as_posix() for folder in relative.parents)]
    return any(fnmatchcase(name, pattern.rstrip("/")) for pattern in patterns for name in names)


def document_kind(path: Path) -> Kind | None:
    """What a file met in a folder is, if it is a document at all."""
    if path.suffix:
        return KINDS.get(path.suffix.lower())
    return "markdown" if _DATED_NAME.match(path.name) or _opens_like_an_rfc(path) else None


def _opens_like_an_rfc(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_HEADING_THEN_TABLE.match(file.read(600).lstrip(b"\xef\xbb\xbf \r\n")))
    except OSError:
        return False


def walk_files(folder: Path, errors: list[str] | None = None) -> Iterator[Path]:
    """Every file below `folder` that is neither hidden nor generated. Links to folders are not followed.

    A folder that cannot be listed is named in `errors`, and the walk goes on. Without that list, it raises.
    """

    def refuse(error: OSError) -> None:
        message = f"{display_path(Path(error.filename))}: {error.strerror}"
        if errors is None:
            raise RfckitError(message)
        errors.append(message)

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(filter(_is_entered, folders))
        for name in sorted(files):
            path = Path(parent, name)
            if not name.startswith(".") and (path.is_file() or not path.exists()):  # a pipe would never end
                yield path
