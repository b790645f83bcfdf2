"""The documents that a change touches: its own, and those that name a file whose change could break them."""

import html
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote

from rfckit.documents.read import kind_of
from rfckit.documents.source import MAX_BYTES
from rfckit.gate.change import Change, base_files
from rfckit.gate.settings import settings_changed
from rfckit.project import Project

_NAME_CHARACTER = r"[A-Za-z0-9_-]"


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
    while waiting:
        module = waiting.pop()
        neighbours = {*module.parent.glob("*.py"), *module.parent.parent.glob("*.py")} - inputs
        importers = [neighbour for neighbour in neighbours if _names_any(neighbour, [module])]
        inputs.update(importers)
        waiting += importers
    return inputs


def _depends_on(document: Path, inputs: set[Path]) -> bool:
    """A config finds its model and its data without naming them in full."""
    if kind_of(document) == "yaml" and any(path.is_relative_to(document.parent) for path in inputs):
        return True
    return _names_any(document, inputs)


def _names_any(file: Path, targets: Iterable[Path]) -> bool:
    try:
        with file.open("rb") as stream:
            written = stream.read(MAX_BYTES).decode(errors="replace")
    except OSError:
        return False
    # However a link escapes a name, and whichever way its slashes lean.
    text = unquote(html.unescape(re.sub(r"\\([_()*& ])", r"\1", written))).replace("\\", "/")
    return any(_names(text, file.parent, target) or _imports(text, file.parent, target) for target in targets)


def _names(text: str, folder: Path, target: Path) -> bool:
    if target.name not in text:
        return False
    beside = rf"|(?<!{_NAME_CHARACTER}|/)" if target.parent == folder else ""
    leads = rf"{re.escape(target.parent.name)}/+|\./|(?<![\w.])/{beside}"
    return re.search(rf"(?:{leads}){re.escape(target.name)}(?!{_NAME_CHARACTER})", text) is not None


def _imports(text: str, folder: Path, target: Path) -> bool:
    if target.suffix != ".py" or not target.is_relative_to(folder):
        return False
    module = os.path.relpath(target.with_suffix(""), folder).partition(os.sep)[0]
    return module in text and bool(re.search(rf"(?m)^[\s>]{{0,40}}(?:from|import) .*\b{re.escape(module)}\b", text))
