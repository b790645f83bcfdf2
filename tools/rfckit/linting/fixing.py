"""Applies fixes to a source, in memory, until none is left."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rfckit.documents.source import Edit, Source, display_path
from rfckit.errors import RfckitError
from rfckit.findings import Finding, Fix

MAX_PASSES = 20


class Fixed(NamedTuple):
    source: Source
    findings: list[Finding]  # what is left, in `source`
    applied: int


def fix_source(
    source: Source, findings: list[Finding], lint: Callable[[Source], list[Finding]], *, unsafe: bool
) -> Fixed:
    """A fix that overlaps another waits for the next pass, where its rule sees the text as it then is."""
    count = 0
    for _ in range(MAX_PASSES):
        fixable = [(found.rule, found.fix) for found in findings if found.fix and (found.fix.safe or unsafe)]
        # Slips first: a rename then finds every spelling of the name.
        edits, applied = compatible_edits(sorted((fix for _, fix in fixable), key=lambda fix: not fix.safe))
        changed = source.edited(edits) if edits else source
        if changed.saved == source.saved:
            return Fixed(source, findings, count)
        source, findings, count = changed, lint(changed), count + applied
    rules = ", ".join(sorted({rule for rule, _ in fixable}))
    raise RfckitError(f"{display_path(source.path)}: the fixes of {rules} never settle, so it was left as it is")


def compatible_edits(fixes: Iterable[Fix]) -> tuple[list[Edit], int]:
    """The edits of each fix that can be applied whole beside the earlier ones, and the number of those fixes."""
    taken: list[Edit] = []
    count = 0
    # Many findings may share one fix of many edits. It is weighed once, and known again without being compared.
    fixes = list(fixes)
    uses = Counter(id(fix.edits) for fix in fixes)
    for shared, fix in {id(fix.edits): fix for fix in fixes}.items():
        edits = sorted(set(fix.edits))
        if any(_collide(*pair) for pair in pairwise(edits)) or any(_blocked(edit, taken) for edit in edits):
            continue
        count += uses[shared]
        for edit in edits:
            if edit not in _neighbours(edit, taken):
                insort(taken, edit)
    return taken, count


def _neighbours(edit: Edit, taken: Sequence[Edit]) -> Sequence[Edit]:
    index = bisect_left(taken, edit)
    return taken[max(index - 1, 0) : index + 1]


def _blocked(edit: Edit, taken: Sequence[Edit]) -> bool:
    return any(other != edit and _collide(*sorted((edit, other))) for other in _neighbours(edit, taken))


def _collide(first: Edit, second: Edit) -> bool:
    """Two insertions at one place collide too, since neither knows which comes first."""
    return second.span.start < first.span.end or first.span.start == second.span.start
