"""What every feature is given: one checked document, and how its client counts and speaks."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path

from rfckit.documents.source import Edit, Source, absolute_path
from rfckit.findings import Finding, Language, Text
from rfckit.lsp.ranges import Ranges
from rfckit.lsp.session import Session
from rfckit.rules.registry import Context


class View(NamedTuple):
    session: Session
    context: Context
    findings: list[Finding]
    language: Language
    encoding: str
    uris: dict[Path, str]  # as the client spelt those of its open documents
    versions: dict[str, int | None] | None  # of those, by URI; None if the client takes no edit with a version

    @property
    def source(self) -> Source:
        return self.context.analysis.source

    @property
    def ranges(self) -> Ranges:
        return Ranges(self.source, self.encoding)

    def ranges_in(self, source: Source) -> Ranges:
        """For any file. An editor drops the byte order mark of one that it has yet to open."""
        is_open = absolute_path(source.path) in self.uris
        return Ranges(source if is_open else Source(source.path, source.saved.removeprefix("\ufeff")), self.encoding)

    def uri_of(self, source: Source) -> str:
        path = absolute_path(source.path)
        return self.uris.get(path) or from_fs_path(str(path)) or ""

    def workspace_edit(self, edits: Mapping[Source, Iterable[Edit]]) -> types.WorkspaceEdit:
        """With each document's version, so that the editor refuses it once the text has changed."""
        changes = {
            self.uri_of(source): text_edits
            for source in edits
            if (text_edits := self.ranges_in(source).text_edits(edits[source]))
        }
        if self.versions is None:
            return types.WorkspaceEdit(changes=changes)
        documents = (types.OptionalVersionedTextDocumentIdentifier(uri, self.versions.get(uri)) for uri in changes)
        return types.WorkspaceEdit(
            document_changes=[types.TextDocumentEdit(one, changes[one.uri]) for one in documents]
        )

    def say(self, text: Text) -> str:
        return text.in_language(self.language)

    def rfc(self) -> Context | None:
        """The document itself or, for a reference implementation, its RFC."""
        if self.context.document.kind != "python":
            return self.context
        return self.session.rfc_implemented_by(self.source.path, self.session.linter(self.source.path))
