"""The role of each code block. Lint, doctest, bench and the site all go by it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from rfckit.analysis.code.languages import PYTHON_LANGUAGES
from rfckit.analysis.code.markers import marked_blocks
from rfckit.analysis.code.traits import is_session, other_framework, uses_package, why_sketch
from rfckit.analysis.model import Proposal
from rfckit.analysis.python import ParsedCode, parse_block
from rfckit.documents.model import Code, Document
from rfckit.profiles import Profile

# session: typed at `>>>` prompts; script: runs by itself; sketch: Python that does not; quotation: another framework's
# Python; implementation: part of the reference implementation; other: not Python.
BlockRole = Literal["session", "script", "sketch", "quotation", "implementation", "other"]

_MARKS_OWN_CODE = frozenset({"run", "continue", "reference"})
_OPENING_FENCE = re.compile(r"^ {0,3}(`{3,}|~{3,}) ?[A-Za-z][\w+#-]*[ \t]*$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class CodeBlock:
    """A code block and what it is. Each trait is worked out when it is first asked for, since some cost a parse."""

    code: Code
    markers: dict[str, str]  # `<!-- rfckit: skip needs a GPU -->` above it gives {"skip": "needs a GPU"}
    in_quotation: bool  # the prose or the heading above it speaks of another framework
    profile: Profile

    @cached_property
    def role(self) -> BlockRole:
        if not self.is_python:
            return "other"
        if "reference" in self.markers:
            return "implementation"
        if self.why_quotation:
            return "quotation"
        if is_session(self.code.body.text):
            return "session"
        return "sketch" if self.why_sketch else "script"

    @cached_property
    def is_python(self) -> bool:
        """By its language, a marker or a prompt, or because it has no language and is a script for the package."""
        text = self.code.body.text
        if not text.strip():
            return False
        if self.code.language in PYTHON_LANGUAGES or self._marked_as_own or text.lstrip().startswith(">>> "):
            return True
        return not self.code.language and uses_package(text, self.profile) and not self.why_sketch

    @cached_property
    def why_quotation(self) -> str:
        """Why it counts as another framework's code, or "" if it is the author's own."""
        text = self.code.body.text
        if self._marked_as_own:
            return ""
        if framework := other_framework(text, self.profile):
            return f"quotes another framework: {framework}"
        return "quotes another framework" if self.in_quotation and not uses_package(text, self.profile) else ""

    @cached_property
    def why_sketch(self) -> str:
        """Why it cannot run by itself as a script, or "" if it can or a marker says that it must."""
        return "" if self._marked_as_own else why_sketch(self.code.body.text, self.profile)

    @property
    def is_own_python(self) -> bool:
        """Whether the author says that it is Python, and answers for it.

        Code that merely imports another library, outside a passage about that library, is the author's.
        """
        declared = self.code.language in PYTHON_LANGUAGES or self._marked_as_own
        return declared and not (self.in_quotation and self.why_quotation)

    @cached_property
    def parsed(self) -> ParsedCode:
        return parse_block(self.code)

    @property
    def _marked_as_own(self) -> bool:
        return not _MARKS_OWN_CODE.isdisjoint(self.markers)


def read_code_blocks(document: Document, proposal: Proposal, profile: Profile) -> tuple[CodeBlock, ...]:
    return tuple(
        CodeBlock(code, markers, proposal.quotes(code.body.span.start), profile)
        for code, markers in marked_blocks(document)
    )


def holds_opening_fence(code: Code) -> bool:
    """Whether another block opens inside this one, which shows that this one's closing fence is missing.

    A shorter fence, or one of the other kind, does not count: that is how Markdown is quoted.
    """
    fence, text = code.fence, code.body.text
    return bool(fence) and fence in text and any(inner[1].startswith(fence) for inner in _OPENING_FENCE.finditer(text))
