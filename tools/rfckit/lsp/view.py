"""What every feature is given: one checked document, and how its client counts and speaks."""

from pathlib import Path
from typing import NamedTuple

from pygls.uris import from_fs_path

from rfckit.documents.source import Source
from rfckit.findings import Finding, Language, Text
from rfckit.lsp.ranges import Ranges
from rfckit.lsp.session import Session, normal
from rfckit.rules.registry import Context


class View(NamedTuple):
    session: Session
    context: Context
    findings: list[Finding]
    language: Language
    encoding: str
    uris: dict[Path, str]  # as the client spelt those of its open documents

    @property
    def source(self) -> Source:
        return self.context.analysis.source

    @property
    def ranges(self) -> Ranges:
        return Ranges(self.source, self.encoding)

    def ranges_in(self, source: Source) -> Ranges:
        """For any file. An editor drops the byte order mark of one that it has yet to open."""
        is_open = normal(source.path) in self.uris
        return Ranges(source if is_open else Source(source.path, source.saved.removeprefix("\ufeff")), self.encoding)

    def uri_of(self, source: Source) -> str:
        path = normal(source.path)
        return self.uris.get(path) or from_fs_path(str(path)) or ""

    def say(self, text: Text) -> str:
        return text.in_language(self.language)

    def rfc(self) -> Context | None:
        """The document itself or, for a reference implementation, its RFC."""
        if self.context.document.kind != "python":
            return self.context
        return self.session.rfc_implemented_by(self.source.path, self.session.linter(self.source.path))
