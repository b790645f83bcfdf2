"""An example, with its place in a document and what it needs to run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from rfckit import dependencies
from rfckit.analysis.code.directives import CodeDirective
from rfckit.analysis.implementation import Implementation
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Source, Span
from rfckit.reasons import Reason
from rfckit.reports.words import said

ExampleKind = Literal["session", "script", "implementation"]


class ExampleContext(NamedTuple):
    """What is set up before an example runs."""

    implementation: Implementation = Implementation()  # mounted at the proposed names
    module: str = ""  # whose globals it sees, for an example in a docstring
    module_root: Path | None = None  # the folder from which `module` is imported, unless it is installed


class OutputBlock(NamedTuple):
    """A `testoutput`: what the script above it must print."""

    text: Excerpt
    directive: CodeDirective


@dataclass(frozen=True, eq=False)
class SharedPage:
    """The examples of a page or a docstring that run in one process. Each group has a namespace of its own."""

    groups: Mapping[str, tuple["Example", ...]]  # in the order in which they run


@dataclass(frozen=True, slots=True)
class Example:
    source: Source
    span: Span  # of its `Code` block
    code: Excerpt
    kind: ExampleKind
    index: int = 0  # among the examples of its document or docstring, from 0
    skip: Reason | None = None  # why it is not run
    name: str = ""  # of the object, for an example in a docstring
    context: ExampleContext = ExampleContext()  # noqa: RUF009 - immutable
    continues: "Example | None" = None
    editable: bool = True  # whether `--update` may write to its file
    has_escapes: bool = False  # it is in a string that is not raw, so `--update` must double backslashes
    problem: Reason | None = None  # why it fails without being run
    directive: CodeDirective = field(default_factory=CodeDirective)  # the Sphinx directive around it
    outputs: tuple[OutputBlock, ...] = ()  # the last one that is not skipped is compared
    prose_margin: int = 0  # in a docstring, text after a blank line is prose if it is indented less than this
    page: SharedPage | None = None
    preceding: str = ""  # a digest of what runs before it on its page

    @property
    def line(self) -> int:
        """The line of its first character that is not white space."""
        return self.source.position(self.code.offset(len(self.code.text) - len(self.code.text.lstrip()))).line

    @property
    def chain(self) -> list["Example"]:
        """The examples whose state this one continues, in order, and then itself."""
        chain = [self]
        while chain[-1].continues:
            chain.append(chain[-1].continues)
        return chain[::-1]

    @property
    def digest(self) -> str:
        """Changes with the texts that decide the verdict, and not when the example only moves. Reports store it."""
        skip, problem = (said(reason or "", "en") for reason in (self.skip, self.problem))
        texts = [skip, *(example.code.text for example in self.chain)]
        texts += [part.text for part in self.context.implementation.parts]
        texts += [output.text.text for output in self.outputs]
        directives = (self.directive, *(output.directive for output in self.outputs))
        texts += [options[name] for _, _, options in directives for name in _DECIDING_OPTIONS if name in options]
        return digest_of([*texts, *filter(None, (self.preceding, problem))])


_DECIDING_OPTIONS = ("options", "skipif", "pyversion")


def digest_of(texts: Iterable[str]) -> str:
    return dependencies.digest("\0".join(texts).encode(errors="backslashreplace"))
