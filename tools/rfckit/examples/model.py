"""An example, as it stands in a document."""

import hashlib
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Example:
    source: Source
    span: Span  # of its `Code` block
    code: Excerpt
    kind: Literal["session", "script", "reference"]
    index: int = 0  # among the examples of its document or docstring, from 0
    skip: str = ""  # why it is not run
    name: str = ""  # of the object, for an example in a docstring
    module: str = ""  # whose globals it sees, for an example in a docstring
    proposed: tuple[str, ...] = ()
    implementations: tuple[Implementation, ...] = ()
    continues: "Example | None" = None

    @property
    def line(self) -> int:
        return self.line_of(len(self.code.text) - len(self.code.text.lstrip()))

    def line_of(self, index: int) -> int:
        """The line of the file that holds `code.text[index]`."""
        return self.source.position(self.code.offset(index)).line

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
        texts = [self.skip, *(each.code.text for each in self.chain), *(each.text for each in self.implementations)]
        return hashlib.sha256("\0".join(texts).encode(errors="backslashreplace")).hexdigest()[:16]
