"""Chooses the documents to check: those that a change edits, and those whose record of dependencies it touches."""

import contextlib
import html
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from msgspec.structs import replace

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.metadata.facts import number_in_name
from rfckit.analysis.subjects import subject_names
from rfckit.dependencies import RecordingTree
from rfckit.documents.source import MAX_BYTES
from rfckit.errors import RfckitError
from rfckit.gate.installed import is_prose
from rfckit.gate.sides import Sides
from rfckit.linting.files import lint_files

_ESCAPE = re.compile(r"\\([^\w\n]|_)|&#?\w{1,32};")  # with its `;`, or `and&not.png` would hold one


class Selection(NamedTuple):
    touched: list[Path]  # the documents whose findings may differ from the base's
    implementations: set[Path]  # the files that the changed documents name as theirs, on either side


def select(sides: Sides) -> Selection:
    change, documents = sides.change, sides.documents()
    located = _locate_all(sides, documents)
    changed = {document for document in documents if located[document] in change.files}
    analyses = [] if sides.lints_all else list(_analyses(sides, changed))
    files = {change.locate(file.source.path) for each in analyses if (file := each.implementation.file)}
    if _is_only_prose(sides):
        mention = _mention([*change.files, *changed, *files], analyses)  # a document may be a link to a changed file
        documents = [each for each in documents if each in changed or mention(_plain_text(each))]
    followed = sides.followed(documents)
    return Selection([path for path in followed if path in changed or _depends_on_change(sides, path, files)], files)


def _is_only_prose(sides: Sides) -> bool:
    """Whether the change leaves alone the settings, the folders and every file that is neither prose nor a picture.

    A document's findings can depend on such a change only by naming a changed file, its number or an API that it
    proposes, so a search of the text rules out the rest. That keeps the check of one RFC among hundreds quick. A README
    is no such file: a link reaches it by its folder's name.
    """
    files = sides.change.files
    has_readme = any(file.stem.lower() == "readme" for file in files)
    return not (sides.settings_changed or sides.change.folders or has_readme) and all(map(is_prose, files))


def _depends_on_change(sides: Sides, document: Path, implementations: Collection[Path]) -> bool:
    """Lint the document to record what it reads. Two RFCs that share an implementation are checked together."""
    if sides.lints_all:
        return True
    if sides.is_in_modules(document):  # its docstrings are held to the file itself, and to the index
        return False
    root = sides.project.root
    tree = RecordingTree(sides.head.tree, root, stamps=True)
    lint_files(replace(sides.head, tree=tree), [document])
    record = tree.record()
    shared = any(sides.change.locate(path) in implementations for path in record.read(root))
    return shared or sides.change.touches(record, root)


def _analyses(sides: Sides, changed: Collection[Path]) -> Iterator[Analysis]:
    """Each changed document as it is and as it was, if it can be read."""
    for linter, paths in ((sides.head, changed), (sides.base, sides.base_documents([]))):
        for path in paths:
            with contextlib.suppress(RfckitError):
                analysis = linter.read(linter.tree.read(path)).analysis
                if analysis.proposal:
                    yield analysis


def _mention(files: Collection[Path], analyses: Collection[Analysis]) -> Callable[[str], bool]:
    """A test of whether a text in lower case names one of the `files`, or a number or an API of the `analyses`."""
    numbers = {*map(number_in_name, files), *(each.facts.number for each in analyses)}
    apis = {name.rpartition(".")[2].lower() for each in analyses for name in each.proposal.names}
    patterns = {file.name.lower(): "" for file in files}  # each is tried only where its plain text was found
    patterns |= {api: rf"(?<![a-z\d]){re.escape(api)}(?![a-z\d])" for api in apis}
    patterns |= {str(int(number)): rf"(?<!\d)0*{int(number)}(?!\d)" for number in numbers if number}
    subjects = {name for analysis in analyses for name in subject_names(analysis)}  # as a copied sentence has them

    def mentions(text: str) -> bool:
        joined = text.replace("_", "")
        is_named = any(plain in text and re.search(pattern, text) for plain, pattern in patterns.items())
        return is_named or any(name in joined for name in subjects)

    return mentions


def _plain_text(document: Path) -> str:
    """Its name and its text in lower case, as it is written and with the escapes of links undone."""
    try:
        with document.open("rb") as stream:
            written = stream.read(MAX_BYTES).decode(errors="replace")
    except OSError:
        written = ""
    plain = unquote(_ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), written))
    return f"{document.name}\n{written}\n{plain}".lower()


def _locate_all(sides: Sides, documents: Collection[Path]) -> dict[Path, Path]:
    """As `Change.locate` would, but resolving each folder once: for hundreds of files, that is much of the time."""
    folders = {folder: sides.change.locate(folder) for folder in {document.parent for document in documents}}
    return {
        document: sides.change.locate(document) if document.is_symlink() else folders[document.parent] / document.name
        for document in documents
    }
