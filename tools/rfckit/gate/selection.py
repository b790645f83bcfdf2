"""The documents that a change touches: its own, and those that name a file whose change could break them."""

import html
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from rfckit.documents.discovery import find_documents
from rfckit.documents.read import kind_of
from rfckit.documents.source import MAX_BYTES
from rfckit.errors import RfckitError
from rfckit.gate.change import Change, base_files
from rfckit.gate.settings import settings_changed
from rfckit.linting.files import FOLDER_KINDS
from rfckit.project import Project

_NAME_CHARACTER = r"[A-Za-z0-9_-]"
_ESCAPE = re.compile(r"\\([_()*& ])|&#?\w{1,12};")  # with its `;`, or `and&not.png` would hold one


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


def touched_documents(change: Change, project: Project, documents: Sequence[Path]) -> list[Path]:
    """Those of `documents` that have to be checked again.

    One too many costs only time, so a search of the text is enough, and no unchanged document has to be parsed.
    """
    located = _locate_all(change, documents)
    if settings_changed(change, project):
        followed = base_files(change) | change.files
        return [document for document in documents if located[document] in followed]
    inputs = _inputs(change)
    return [
        document
        for document in documents
        if located[document] in change.files or (inputs and _depends_on(located[document], inputs))
    ]


def _locate_all(change: Change, documents: Sequence[Path]) -> dict[Path, Path]:
    """Each folder is resolved once, which for hundreds of files is much of the gate's own time."""
    folders = {folder: change.locate(folder) for folder in {document.parent for document in documents}}
    return {
        document: change.locate(document) if document.is_symlink() else folders[document.parent] / document.name
        for document in documents
    }


def _inputs(change: Change) -> set[Path]:
    """What is gone, and the code and configs that have changed or that import changed code."""
    inputs = {path for path in change.files if kind_of(path) in ("python", "yaml")} | change.deleted
    inputs |= {folder for folder in change.folders if not folder.exists()}
    waiting = [path for path in inputs if kind_of(path) == "python"]
    text_of = cache(_unescaped_text)
    while waiting:
        module = waiting.pop()
        neighbours = {*module.parent.glob("*.py"), *module.parent.parent.glob("*.py")} - inputs
        importers = [file for file in neighbours if _imports(text_of(file), file.parent, module)]
        inputs.update(importers)
        waiting += importers
    return inputs


def _depends_on(document: Path, inputs: set[Path]) -> bool:
    """A config finds its model and its data without naming them in full."""
    if kind_of(document) == "yaml" and any(path.is_relative_to(document.parent) for path in inputs):
        return True
    text, folder = _unescaped_text(document), document.parent
    return any(_names(text, folder, path) or _imports(text, folder, path) for path in inputs)


def _unescaped_text(file: Path) -> str:
    """However a link escapes a name, and whichever way its slashes lean."""
    try:
        with file.open("rb") as stream:
            written = stream.read(MAX_BYTES).decode(errors="replace")
    except OSError:
        return ""
    return unquote(_ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), written)).replace("\\", "/")


def _names(text: str, folder: Path, target: Path) -> bool:
    if target.name not in text:
        return False
    beside = rf"|(?<!{_NAME_CHARACTER}|/)" if target.parent == folder else ""
    leads = rf"{re.escape(target.parent.name)}/+|\./|(?<![\w.])/{beside}"
    return re.search(rf"(?:{leads}){re.escape(target.name)}(?!{_NAME_CHARACTER})", text) is not None


def _imports(text: str, folder: Path, target: Path) -> bool:
    if target.suffix != ".py" or not target.is_relative_to(folder):
        return False
    module = target.with_suffix("").parts[len(folder.parts)]
    return module in text and bool(re.search(rf"(?m)^[\s>]{{0,40}}(?:from|import) .*\b{re.escape(module)}\b", text))
