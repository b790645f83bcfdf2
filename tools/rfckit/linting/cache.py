"""Keeps each file's findings between runs, for as long as all that they depended on is unchanged.

What holds for a whole run decides the name of one file in the cache. That file has the record of the modules that were
imported, and for each document an entry with the record of what its rules read.
"""

import contextlib
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from rfckit.api.catalogue import Catalogue
from rfckit.cache import read_entry, write_entry
from rfckit.dependencies import Dependencies, Snapshot, digest, rfckit_files, stamped
from rfckit.documents.source import Edit, Source, Span
from rfckit.errors import RfckitError
from rfckit.findings import Finding, Fix, Related, Severity, Text
from rfckit.linting.files import Linted
from rfckit.plugins import entry_points
from rfckit.project import Project

MOST_BYTES = 16 * 2**20  # of the entries in one file, before they are compressed
_FOLDER = "findings"


class _Finding(msgspec.Struct, array_like=True, gc=False):
    """A `Finding` without the text of its files."""

    rule: str
    severity: Severity
    span: Span
    message: Text
    found: str | None
    suggestion: str | None
    evidence: Text | None
    fix: tuple[int, bool] | None  # the index of its edits, and whether it is safe
    related: list[tuple[Span, Text, str | None]]  # with the other file's path


class _Entry(msgspec.Struct, array_like=True):
    dependencies: Dependencies
    implementation: str | None
    findings: list[_Finding]
    edits: list[tuple[Edit, ...]]  # many findings may share one fix of many edits


class _Stored(msgspec.Struct):
    code: Dependencies = Dependencies()
    entries: dict[str, msgspec.Raw] = {}  # by the path as it was given, the oldest first


class FindingsCache:
    """Messages are kept in both languages and no rule reads the date, so neither is part of a key."""

    def __init__(self, project: Project, catalogue: Catalogue, snapshot: Snapshot) -> None:
        self._snapshot, self._name = snapshot, f"{_FOLDER}/{_key(project, catalogue)}"
        self._stored = self._read()

    def find(self, path: Path) -> Linted | None:
        if (raw := self._stored.entries.get(str(path))) is None:
            return None
        with contextlib.suppress(msgspec.DecodeError, RfckitError):
            entry = msgspec.msgpack.decode(raw, type=_Entry)
            if self._snapshot.holds(entry.dependencies):
                findings = [self._restored(each, self._source(path), entry) for each in entry.findings]
                return Linted(findings, Path(entry.implementation) if entry.implementation else None)
        return None

    def keep(self, results: Mapping[str, Linted], code: Iterable[Dependencies]) -> None:
        """Adds `results`, by path. `code` has the modules that were imported to make them."""
        stored = self._read()  # again, since another run may have added to it
        for name, linted in results.items():
            stored.entries.pop(name, None)
            with contextlib.suppress(UnicodeEncodeError):  # a file's name that is no text
                if linted.dependencies:
                    stored.entries[name] = msgspec.Raw(msgspec.msgpack.encode(_entry(linted, linted.dependencies)))
        files = {name: state for record in (*code, stored.code) for name, state in record.files.items()}
        with contextlib.suppress(UnicodeEncodeError):
            write_entry(self._name, msgspec.msgpack.encode(_Stored(Dependencies(files), _newest(stored.entries))))

    def _read(self) -> _Stored:
        with contextlib.suppress(msgspec.DecodeError):
            stored = msgspec.msgpack.decode(read_entry(self._name), type=_Stored)
            if stamped(stored.code.files) == stored.code:
                return stored
        return _Stored()

    def _source(self, path: Path) -> Source:
        source: Source = self._snapshot.answer("read", path)
        return source

    def _restored(self, kept: _Finding, source: Source, entry: _Entry) -> Finding:
        fix = Fix(entry.edits[kept.fix[0]], kept.fix[1]) if kept.fix else None
        related = tuple(Related(span, note, self._source(Path(at)) if at else None) for span, note, at in kept.related)
        said = (kept.message, kept.found, kept.suggestion, kept.evidence)
        return Finding(source, kept.rule, kept.severity, kept.span, *said, fix, related)


def imported_code(known: set[str]) -> Dependencies:
    """The record of the files of the modules that are imported and not yet `known`, to which it adds them."""
    names = sys.modules.keys() - known
    known |= names
    files = (getattr(sys.modules.get(name), "__dict__", {}).get("__file__") for name in names)
    return stamped(file for file in files if isinstance(file, str))


def _key(project: Project, catalogue: Catalogue) -> str:
    here = os.getcwd()  # noqa: PTH109
    # An installer changes the time of the folder that it installs in, even for a package that nothing imported yet.
    folders = [folder for folder in sys.path if folder not in ("", here)]
    code = (sys.version, stamped([*folders, *rfckit_files()]), entry_points("rfckit.rules"))
    return digest(ascii((here, project, code)).encode() + msgspec.msgpack.encode(catalogue.index))


def _entry(linted: Linted, dependencies: Dependencies) -> _Entry:
    edits = {id(each.fix.edits): each.fix.edits for each in linted.findings if each.fix}
    places = {key: index for index, key in enumerate(edits)}

    def kept(each: Finding) -> _Finding:
        fix = (places[id(each.fix.edits)], each.fix.safe) if each.fix else None
        related = [(span, note, str(source.path) if source else None) for span, note, source in each.related]
        said = (each.message, each.found, each.suggestion, each.evidence)
        return _Finding(each.rule, each.severity, each.span, *said, fix, related)

    implementation = str(linted.implementation) if linted.implementation else None
    return _Entry(dependencies, implementation, [*map(kept, linted.findings)], [*edits.values()])


def _newest(entries: dict[str, msgspec.Raw]) -> dict[str, msgspec.Raw]:
    """As many of the last as fit in a file."""
    excess = sum(map(len, entries.values())) - MOST_BYTES
    for name in list(entries):
        if excess > 0:
            excess -= len(entries.pop(name))
    return entries
