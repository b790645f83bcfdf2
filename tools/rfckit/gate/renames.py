"""Pairs added files with the deleted ones that they were. Git cannot while one of a pair is untracked."""

from pathlib import Path

from rfckit.documents.discovery import document_kind
from rfckit.documents.tree import DiskTree, Tree
from rfckit.errors import RfckitError
from rfckit.gate.change import Change

_LEAST_LIKENESS = 0.5  # as for git


def find_renames(change: Change, base: Tree) -> dict[Path, Path]:
    """The old path of each renamed document, by its new path."""
    deleted = _lines_of(change.deleted, base)
    added = _lines_of(change.added, DiskTree()) if deleted else {}
    pairs = [
        (likeness, old.name == new.name, new, old)
        for new, new_lines in added.items()
        for old, old_lines in deleted.items()
        if (likeness := _likeness(old_lines, new_lines)) >= _LEAST_LIKENESS
    ]
    renames: dict[Path, Path] = {}
    for _, _, new, old in sorted(pairs, reverse=True):
        if new not in renames and old in deleted:
            renames[new] = old
            del deleted[old]
    return renames


def _likeness(old: set[str], new: set[str]) -> float:
    """The share of the shorter text that the other has too: a draft may double as it gets its name."""
    return len(old & new) / min(len(old), len(new)) if old and new else 0


def _lines_of(paths: frozenset[Path], tree: Tree) -> dict[Path, set[str]]:
    lines = {}
    for path in paths:
        if document_kind(path) or not path.suffix or path.name[:8].isdigit():  # a deleted file shows only its name
            try:
                lines[path] = {line.strip() for line in tree.read(path).text.split("\n")} - {""}
            except RfckitError:
                continue  # the linter says what is wrong with it, if it is a document
    return lines
