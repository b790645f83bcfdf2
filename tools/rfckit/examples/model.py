"""An example, as it stands in a document."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from rfckit.analysis.implementation import Implementation
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Source, Span

ExampleKind = Literal["session", "script", "implementation"]


class ExampleContext(NamedTuple):
    """What is set up before an example runs."""

    implementation: Implementation = Implementation()  # mounted at the proposed names
    module: str = ""  # whose globals it sees, for an example in a docstring
    module_root: Path | None = None  # the folder from which `module` is imported, unless it is installed


@dataclass(frozen=True, slots=True)
class Example:
    source: Source
    span: Span  # of its `Code` block
    code: Excerpt
    kind: ExampleKind
    index: int = 0  # among the examples of its document or docstring, from 0
    skip: str = ""  # why it is not run
    name: str = ""  # of the object, for an example in a docstring
    context: ExampleContext = ExampleContext()  # noqa: RUF009 - immutable
    continues: "Example | None" = None
    editable: bool = True  # whether `code` is, to the letter, what the file holds

    @property
    def line(self) -> int:
        """The line of its first character that is not white space."""
        return self.source.position(self.code.offset(len(self.code.text) - len(self.code.text.lstrip()))).line

    @property
    def top_line(self) -> int:
        """The line on which `code` starts, blank or not."""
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
        texts += [each.text for each in self.context.implementation.parts]
        return hashlib.sha256("\0".join(texts).encode(errors="backslashreplace")).hexdigest()[:16]
