"""Chooses the documents to check: those that a change edits, and those whose record of dependencies it touches."""

import dataclasses
import html
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from rfckit.dependencies import RecordingTree
from rfckit.documents.discovery import find_documents
from rfckit.documents.source import MAX_BYTES
from rfckit.errors import RfckitError
from rfckit.gate.change import Change
from rfckit.gate.settings import settings_changed
from rfckit.linting.files import FOLDER_KINDS, lint_files
from rfckit.linting.linter import Linter
from rfckit.project import Project

# A document reaches a file of these kinds only by writing its name. Code and data are also reached through other code.
_REACHED_BY_NAME = frozenset({".md", ".markdown", ".rst", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"})
_ESCAPE = re.compile(r"\\([^\w\n]|_)|&#?\w{1,32};")  # with its `;`, or `and&not.png` would hold one


def documents_in_scope(change: Change, project: Project, paths: Sequence[Path]) -> list[Path]:
    """Those that `rfckit lint` would read. A path that yields none is an error, unless the change has emptied it."""
    found: dict[Path, None] = {}
    for path in paths or [project.root / path for path in project.settings.paths]:
        try:
            found |= dict.fromkeys(find_documents([path], FOLDER_KINDS, project.root, project.settings.exclude))
        except RfckitError:
            if not any(file.is_relative_to(change.locate(path)) for file in change.deleted):
                raise
    return list(found)


def candidates(change: Change, project: Project, documents: Sequence[Path]) -> list[Path]:
    """Those of `documents` that could depend on the change, found without parsing any: usually all of them.

    A change to prose and pictures alone keeps only the documents that hold the name of a changed file. That is what
    makes the check of one RFC among hundreds quick.
    """
    located = _locate_all(change, documents)
    changed = {document for document in documents if located[document] in change.files}
    by_name = not change.folders and all(file.suffix.lower() in _REACHED_BY_NAME for file in change.files)
    if by_name and not settings_changed(change, project):
        names = {file.name.casefold() for file in (*change.files, *changed)}  # a document may be a link to the file
        documents = [each for each in documents if each in changed or holds_any(each, names)]
    return [each for each in documents if each in changed or located[each] in change.base_paths]


def touched_documents(linter: Linter, change: Change, documents: Sequence[Path]) -> list[Path]:
    """Those of the candidate `documents` whose findings may differ from the base's."""

    def depends_on_change(document: Path) -> bool:
        tree = RecordingTree(linter.tree, linter.project.root, stamps=True)
        lint_files(dataclasses.replace(linter, tree=tree), [document])
        return change.touches(tree.record(), linter.project.root)

    if settings_changed(change, linter.project):
        return list(documents)
    return [each for each in documents if change.locate(each) in change.files or depends_on_change(each)]


def holds_any(document: Path, names: set[str]) -> bool:
    """Whether the text holds one of the case-folded `names`, however a link escapes it."""
    try:
        with document.open("rb") as stream:
            written = stream.read(MAX_BYTES).decode(errors="replace")
    except OSError:
        return False
    plain = unquote(_ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), written))
    return any(name in text for text in (written.casefold(), plain.casefold()) for name in names)


def _locate_all(change: Change, documents: Sequence[Path]) -> dict[Path, Path]:
    """Each folder is resolved once, which for hundreds of files is much of the gate's own time."""
    folders = {folder: change.locate(folder) for folder in {document.parent for document in documents}}
    return {
        document: change.locate(document) if document.is_symlink() else folders[document.parent] / document.name
        for document in documents
    }
