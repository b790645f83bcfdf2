"""An example, as it stands in a document."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Source, Span


class Implementation(NamedTuple):
    """Code that stands in for the proposed APIs while examples run: a file, or a marked block of the RFC."""

    source: Source
    block: Excerpt | None = None
    names: tuple[str, ...] = ()  # what a block's marker says that it implements
    problem: str = ""  # why the file could not be read

    @property
    def text(self) -> str:
        return self.block.text if self.block else self.source.text


class Context(NamedTuple):
    """What is set up before an example runs."""

    proposed: tuple[str, ...] = ()
    implementations: tuple[Implementation, ...] = ()
    import_from: tuple[Path, ...] = ()  # folders
    module: str = ""  # whose globals it sees, for an example in a docstring


@dataclass(frozen=True, slots=True)
class Example:
    source: Source
    span: Span  # of its `Code` block
    code: Excerpt
    kind: Literal["session", "script", "reference"]
    index: int = 0  # among the examples of its document or docstring, from 0
    skip: str = ""  # why it is not run
    name: str = ""  # of the object, for an example in a docstring
    context: Context = Context()  # noqa: RUF009 - immutable
    continues: "Example | None" = None
    editable: bool = True  # whether `code` is, to the letter, what the file holds

    @property
    def line(self) -> int:
        """That of its first character."""
        return self.source.position(self.code.offset(len(self.code.text) - len(self.code.text.lstrip()))).line

    @property
    def top_line(self) -> int:
        """That of the first row of `code`, which may be blank."""
        return self.line - self.code.text.count("\n", 0, len(self.code.text) - len(self.code.text.lstrip()))

    @property
    def chain(self) -> list["Example"]:
        """The examples whose state this one continues, in order, and then itself."""
        chain = [self]
        while chain[-1].continues:
            chain.append(chain[-1].continues)
        return chain[::-1]

    @property
    def digest(self) -> str:
        """Changes with whatever in the project decides the verdict, and not when the example only moves."""
        texts = [self.skip, *(each.code.text for each in self.chain)]
        texts += [each.text for each in self.context.implementations]
        return hashlib.sha256("\0".join(texts).encode(errors="backslashreplace")).hexdigest()[:16]
