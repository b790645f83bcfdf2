"""Tells the cases that a change touches."""

from collections.abc import Sequence
from pathlib import Path

from rfckit.analysis.analysis import Analysis
from rfckit.bench.cases import Case, find_cases
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError


def changed_cases(cases: Sequence[Case], base: Tree, old_path: Path) -> list[Case]:
    """Those of one RFC's `cases` that it did not have, exactly so, when it lay at `old_path` in `base`."""
    try:
        before = {case.digest for case in find_cases(Analysis(base.read(old_path), cases[0].analysis.project, base))}
    except RfckitError:  # the RFC is new, or was broken
        before = set()
    return [case for case in cases if case.digest not in before]
