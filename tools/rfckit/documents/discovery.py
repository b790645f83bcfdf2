"""Finds the documents under the paths that a command was given."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from rfckit.documents.model import Kind
from rfckit.documents.read import KINDS
from rfckit.documents.source import display_path, relative_path
from rfckit.errors import error_at, system_message
from rfckit.language import Text
from rfckit.patterns import lazy_pattern

_GENERATED = frozenset({"node_modules", "_build", "__pycache__", "site-packages"})
_DATED_NAME = lazy_pattern(r"\d{8}[_-]")
_HEADING_THEN_TABLE = re.compile(rb"# .*\|[ :]*-{3}", re.DOTALL)
_HEADING_OR_TABLE = re.compile(rb"#{1,3} |\|")
# Files whose first line may well be a `#` comment, and copies of an RFC that an editor or a merge leaves behind.
_OTHER_TEXT = frozenset(".sh .txt .log .csv .tsv .toml .cfg .ini .cmake .patch .diff .bak .orig .rej .tmp".split())  # noqa: SIM905


def find_documents(
    paths: Iterable[Path],
    kinds: Collection[Kind],
    root: Path,
    exclude: Collection[str] = (),
    errors: list[str] | None = None,
    *,
    may_be_empty: bool = False,
) -> list[Path]:
    """Each named file, and the documents of `kinds` in each named folder. A path that yields nothing is an error.

    A folder that cannot be listed is named in `errors`, if that is given, unless it is excluded.
    """
    found: dict[str, Path] = {}
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on some errors
            raise error_at(display_path(path), Text("no such file or folder", "没有这个文件或文件夹"))
        unlisted: list[str] | None = None if errors is None else []
        walk = walk_files(path, unlisted, lambda folder: matches_any(folder, root, exclude))
        files = [file for file in walk if document_kind(file) in kinds] if path.is_dir() else [path]
        if errors is not None and unlisted:
            errors += unlisted
        elif not (files or may_be_empty):
            raise error_at(display_path(path), Text("no documents in this folder", "这个文件夹中没有文档"))
        for file in files:
            if not matches_any(file, root, exclude):
                found.setdefault(os.path.abspath(file), file)  # noqa: PTH100 - also folds `..`, without a system call
    return list(found.values())


def would_find(path: Path, folder: Path, kinds: Collection[Kind]) -> bool:
    """Whether a search of `folder` for `kinds` would give `path`, which need not exist."""
    if not path.is_relative_to(folder) or path.name.startswith("."):
        return False
    return all(map(is_entered, path.relative_to(folder).parts[:-1])) and document_kind(path) in kinds


def is_entered(folder_name: str) -> bool:
    """Whether a search goes into a folder of this name: not if it is hidden or generated."""
    return not folder_name.startswith(".") and folder_name not in _GENERATED


def matches_any(path: Path, root: Path, patterns: Collection[str]) -> bool:
    """Whether a glob matches the file's name, its path from `root` or a folder above it. `*` crosses `/`."""
    if not patterns:
        return False
    relative = Path(relative_path(path, root))
    names = [path.name, relative.as_posix(), *(folder.as_posix() for folder in relative.parents)]
    return any(fnmatchcase(name, pattern.rstrip("/")) for pattern in patterns for name in names)


def document_kind(path: Path) -> Kind | None:
    """What a file met in a folder is, if it is a document at all."""
    if kind := KINDS.get(path.suffix.lower()):
        return kind
    is_dated = bool(_DATED_NAME.match(path.name))
    if not path.suffix:
        return "markdown" if is_dated or _opens_like_an_rfc(path) else None
    # `20260101_api_design_for_paddle.wave` only looks as if it had an extension, so its text decides.
    return (
        "markdown" if is_dated and path.suffix.lower() not in _OTHER_TEXT and _opens_like_an_rfc(path, True) else None
    )


def _opens_like_an_rfc(path: Path, is_dated: bool = False) -> bool:
    """Whether it starts with a heading and a table. With a date in its name, either will do in the first lines."""
    try:
        with path.open("rb") as file:
            head = file.read(600).lstrip(b"\xef\xbb\xbf \r\n")
    except OSError:
        return False
    return b"\0" not in head and bool((_HEADING_OR_TABLE if is_dated else _HEADING_THEN_TABLE).match(head))


def walk_files(
    folder: Path, errors: list[str] | None = None, is_excluded: Callable[[Path], bool] = lambda folder: False
) -> Iterator[Path]:
    """Every file below `folder` that is neither hidden nor generated. Links to folders are not followed.

    A folder that cannot be listed is named in `errors`, and the walk goes on. Without that list, it raises.
    """

    def refuse(error: OSError) -> None:
        refusal = error_at(display_path(Path(error.filename)), system_message(error))
        if is_excluded(Path(error.filename)):
            return
        if errors is None:
            raise refusal
        errors.append(str(refusal))

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(filter(is_entered, folders))
        for name in sorted(files):
            path = Path(parent, name)
            if not name.startswith(".") and (path.is_file() or not path.exists()):  # a pipe would never end
                yield path
