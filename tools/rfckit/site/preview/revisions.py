"""Finds the RFCs that a change concerns, and says what it does to each."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from rfckit.documents.discovery import document_kind
from rfckit.findings import Finding, Language
from rfckit.gate.comparison import new_findings
from rfckit.gate.selection import select
from rfckit.gate.sides import Sides
from rfckit.site.evidence.findings import Note, notes_of
from rfckit.site.preview.elements import Element
from rfckit.site.preview.files import PAGE, Hunk, are_all_marked, hunks_of
from rfckit.site.preview.redline import RedlinePart, redline
from rfckit.site.preview.signatures import SignatureEdit, signature_edits
from rfckit.site.preview.verdicts import NewVerdict, new_verdicts
from rfckit.site.preview.versions import Version, read_version
from rfckit.site.state import Site

How = Literal["new", "changed", "renamed", "deleted", "affected", "unreadable"]


class Revision(NamedTuple):
    """What a change does to one RFC. It is "affected" if only the files that it uses have changed."""

    how: How
    title: str
    path: str  # in the folder of RFCs
    address: str  # of its page; empty if it was deleted
    old_path: str  # empty unless it was renamed
    language: Language
    files: list[str]  # the changed pictures and code that it uses
    statuses: tuple[str | None, str | None]  # before and after
    signatures: list[SignatureEdit]
    notes: list[tuple[int, Note]]  # the new findings, each with its number on the RFC's page
    mended: int
    verdicts: list[NewVerdict]
    passages: list[RedlinePart]
    hunks: list[Hunk]

    @property
    def marks_everything(self) -> bool:
        """Whether the rendered text shows all that changed in the source."""
        return self.how in ("new", "deleted") or are_all_marked(self.hunks, self.passages)


class _Versions(NamedTuple):
    path: Path
    old: Version | None
    new: Version | None


def revisions(site: Site, sides: Sides) -> list[Revision]:
    """The RFCs that were edited, and after them those that have new findings or verdicts for another reason."""
    pairs = list(_versions(site, sides))
    head = [finding for pair in pairs if pair.new for finding in pair.new.findings]
    base = [finding for pair in pairs if pair.old for finding in pair.old.findings]
    brought = set(map(id, new_findings(head, base, sides)))
    found = [_revision(site, sides, pair, brought) for pair in pairs]
    shown = (each for each in found if each.how != "affected" or each.files or each.notes or each.verdicts)
    return sorted(shown, key=lambda each: (each.how == "affected", each.path))


def _versions(site: Site, sides: Sides) -> Iterator[_Versions]:
    change, root = sides.change, sides.change.locate(site.folder.root)
    touched = set(map(change.place, select(sides).touched))
    was_there = set(sides.base_documents(touched))

    def old(origin: Path) -> Version | None:
        inside = origin.is_relative_to(root) and origin in change.base_paths
        return read_version(site, sides, site.folder.root / origin.relative_to(root), old=True) if inside else None

    for docname, path in site.documents.rfcs.items():
        if change.place(path) in touched or _changed_files(site, sides, docname):
            yield _Versions(path, old(sides.origin(path)), read_version(site, sides, path))
    for gone in sorted((was_there & change.deleted) - {*sides.renames.values()}):
        if document_kind(gone) != "yaml" and (version := old(gone)):
            yield _Versions(version.analysis.source.path, version, None)


def _revision(site: Site, sides: Sides, pair: _Versions, brought: Collection[int]) -> Revision:
    path, old, new = pair
    name, docname, shown = site.folder.name_of(path), site.documents.docname_of(path), new or old
    address, how = site.addresses(PAGE).page(docname) if docname else "", _how(sides, pair, bool(docname))
    findings = [finding for finding in new.findings if id(finding) in brought] if new else []
    before, after = (each.content(address) if each else Element() for each in (old, new))
    signatures = (each.analysis.proposal.proposes if each else () for each in (old, new))
    return Revision(
        how,
        shown.entry.title if shown else path.name,
        name,
        address,
        old.entry.path if old and old.entry.path != name else "",
        shown.page.language if shown else "en",
        _changed_files(site, sides, docname) if docname else [],
        (old and old.entry.label, new and new.entry.label),
        list(signature_edits(*signatures)) if how != "unreadable" else [],
        _numbered(findings, new) if new else [],
        max(0, len(old.findings) - len(new.findings) + len(findings)) if old and new else 0,
        new_verdicts(sides, old and old.analysis, new.analysis, site.reader.reports_for(path)) if new else [],
        redline(before, after) if how != "unreadable" else [],
        hunks_of(old and old.analysis.source, new and new.analysis.source),
    )


def _how(sides: Sides, pair: _Versions, is_there: bool) -> How:
    if pair.new is None:
        return "unreadable" if is_there else "deleted"
    if pair.old is None:
        return "new"
    if pair.old.entry.path != pair.new.entry.path:
        return "renamed"
    return "changed" if sides.change.locate(pair.path) in sides.change.files else "affected"


def _changed_files(site: Site, sides: Sides, docname: str) -> list[str]:
    """The changed files that the RFC's page was made from, other than RFCs, by their path in the repository."""
    change, record = sides.change, site.kept.records[docname].dependencies
    others = (path for path in record.read(site.project.root) if document_kind(path) not in ("markdown", "rest"))
    return sorted(file.relative_to(change.root).as_posix() for file in change.files & {*map(change.locate, others)})


def _numbered(findings: list[Finding], version: Version) -> list[tuple[int, Note]]:
    places = {(note.line, note.rule, note.snippet) for note in notes_of(findings, (), "en")}
    notes = enumerate(version.page.notes, 1)
    return [(number, note) for number, note in notes if (note.line, note.rule, note.snippet) in places]
