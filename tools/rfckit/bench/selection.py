"""Tells the cases that a change touches."""

from collections.abc import Sequence
from pathlib import Path

from rfckit.bench.cases import Case, read_cases
from rfckit.documents.read import read_document
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError


def changed_cases(cases: Sequence[Case], base: Tree, old_path: Path) -> list[Case]:
    """Those of one RFC's `cases` that it did not have, exactly so, when it lay at `old_path` in `base`."""
    try:
        before = {case.digest for case in read_cases(read_document(base.read(old_path)), base)}
    except RfckitError:  # the RFC is new, or was broken
        before = set()
    return [case for case in cases if case.digest not in before]
