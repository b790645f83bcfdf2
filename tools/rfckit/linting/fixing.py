"""Makes fixes whole, and applies them to a source, in memory, until none is left."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from rfckit.documents.editing import breaks_markup, with_markup
from rfckit.documents.read import kind_of, read_document
from rfckit.documents.source import Edit, Source, display_path
from rfckit.errors import RfckitError
from rfckit.findings import Finding, Fix
from rfckit.linting.renaming.headings import link_to_heading
from rfckit.linting.renaming.plan import completed_rename
from rfckit.rules.registry import Context

MAX_PASSES = 20


class Fixed(NamedTuple):
    source: Source
    findings: list[Finding]  # what is left, in `source`
    applied: int


def with_whole_fixes(findings: list[Finding], context: Context) -> list[Finding]:
    """Each fix gains the edits that keep the document's code and markup working. One that cannot is withdrawn."""

    def whole(edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
        renamed = completed_rename(context, edits) if context.analysis.genre == "rfc" else edits
        return (
            tuple(with_markup(context.document, renamed)) if renamed and not link_to_heading(context, renamed) else ()
        )

    shared = {id(found.fix.edits): found.fix.edits for found in findings if found.fix}
    made = {key: whole(edits) for key, edits in shared.items()}
    return [
        replace(found, fix=Fix(edits, found.fix.safe) if (edits := made[id(found.fix.edits)]) else None)
        if found.fix
        else found
        for found in findings
    ]


def fix_source(
    source: Source, findings: list[Finding], lint: Callable[[Source], list[Finding]], *, unsafe: bool
) -> Fixed:
    """A fix that overlaps another waits for the next pass, where its rule sees the text as it then is."""
    count = 0
    for _ in range(MAX_PASSES):
        fixable = [(found.rule, found.fix) for found in findings if found.fix and (found.fix.safe or unsafe)]
        # Slips first: a rename then finds every spelling of the name.
        edits, applied = harmless_edits(source, sorted((fix for _, fix in fixable), key=lambda fix: not fix.safe))
        changed = source.edited(edits) if edits else source
        if changed.saved == source.saved:
            return Fixed(source, findings, count)
        source, findings, count = changed, lint(changed), count + applied
    rules = ", ".join(sorted({rule for rule, _ in fixable}))
    raise RfckitError(
        f"{display_path(source.path)}: the fixes of {rules} never settle, so it was left as it is",
        f"{display_path(source.path)}: {rules} 的修复无法收敛，因此未作改动",
    )


def harmless_edits(source: Source, fixes: Sequence[Fix]) -> tuple[list[Edit], int]:
    """As `compatible_edits`, but without the fixes after which docutils would find a new fault."""
    edits, count = compatible_edits(fixes)
    if not edits or kind_of(source.path) != "rest":
        return edits, count
    before = read_document(source)

    def kept(taken: list[Fix], more: Sequence[Fix]) -> list[Fix]:
        if not breaks_markup(before, read_document(source.edited(compatible_edits([*taken, *more])[0]))):
            return [*taken, *more]
        return taken if len(more) == 1 else kept(kept(taken, more[: len(more) // 2]), more[len(more) // 2 :])

    return compatible_edits(kept([], fixes))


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
