"""The role of each code block. Lint, doctest, bench and the site all go by it."""

import re
from functools import cached_property
from typing import Literal

import msgspec

from rfckit.analysis.code.directives import SPHINX_TESTS, CodeDirective
from rfckit.analysis.code.languages import PLAIN_LANGUAGES, PYTHON_LANGUAGES
from rfckit.analysis.code.snippets import Placement, find_snippets
from rfckit.analysis.code.traits import (
    OTHER_PROMPT,
    PROMPT,
    is_session,
    looks_like_python,
    other_framework,
    uses_package,
    why_sketch,
)
from rfckit.analysis.model import Proposal
from rfckit.analysis.python import ParsedCode, parse_block
from rfckit.documents.model import Code, Document
from rfckit.patterns import lazy_pattern
from rfckit.profiles import Profile
from rfckit.reasons import Reason, because

# session: typed at `>>>` prompts; script: runs by itself; sketch: Python that does not, or is not labelled so;
# quotation: another framework's Python; implementation: part of the reference implementation; other: not Python.
BlockRole = Literal["session", "script", "sketch", "quotation", "implementation", "other"]

_MARKS_OWN_CODE = frozenset({"run", "continue", "reference"})
_MAY_HOLD_SESSION = PLAIN_LANGUAGES | {"console", "shell", "sh", "bash"}
_QUOTED_FENCE = lazy_pattern(r"^[ \t>]*(?:```|~~~[~ ]*[{\w])", re.MULTILINE)  # then the block shows Markdown
_OPENING_FENCE = lazy_pattern(r"^ {0,3}(`{3,}|~{3,}) ?[A-Za-z][\w+#-]*[ \t]*$", re.MULTILINE)


class CodeBlock(msgspec.Struct, frozen=True, eq=False, dict=True):
    """A code block and what it is. Each trait is worked out when it is first asked for, since some cost a parse."""

    code: Code
    markers: dict[str, str]  # `<!-- rfckit: skip needs a GPU -->` above it gives {"skip": "needs a GPU"}
    directive: CodeDirective
    placement: Placement
    in_quotation: bool  # the prose or the heading above it speaks of another framework
    profile: Profile

    @cached_property
    def role(self) -> BlockRole:
        if not self.is_python:
            return "sketch" if self.why_sketch else "other"
        if "reference" in self.markers:
            return "implementation"
        if self.why_quotation:
            return "quotation"
        if is_session(self.code.body.text):
            return "session"
        return "sketch" if self.why_sketch else "script"

    @cached_property
    def is_python(self) -> bool:
        """By its label, a marker or its prompts, or because it has no label and is a script for the package."""
        text, language = self.code.body.text, self.code.language
        if not text.strip() or self.directive.name == "testoutput":
            return False
        if language in PYTHON_LANGUAGES or self.is_marked_to_run or PROMPT.match(text.lstrip()):
            return True
        if language in _MAY_HOLD_SESSION and is_session(text) and not _QUOTED_FENCE.search(text.partition(">>>")[0]):
            return True
        return not language and uses_package(text, self.profile) and not why_sketch(text, self.profile)

    @cached_property
    def why_quotation(self) -> Reason | None:
        """Why it counts as another framework's code, or None if it is the author's own."""
        text = self.code.body.text
        if self.is_marked_to_run or not self.profile.package or self.directive.name in SPHINX_TESTS:
            return None
        if framework := other_framework(text, self.profile):
            return because("quotes-this-framework", framework=framework)
        return because("quotes-a-framework") if self.in_quotation and not uses_package(text, self.profile) else None

    @cached_property
    def why_sketch(self) -> Reason | None:
        """Why it cannot run as a script, though it is or looks like Python; otherwise None."""
        text, language = self.code.body.text, self.code.language
        if self.is_python:
            return None if self.is_marked_to_run else why_sketch(text, self.profile)
        if self.directive.name == "testoutput":
            return None
        has_prompt = PROMPT.search(text) or OTHER_PROMPT.search(text)
        if has_prompt or looks_like_python(text, unlabelled=language in PLAIN_LANGUAGES):
            return because("labelled-otherwise", language=language) if language else because("not-labelled")
        return None

    @property
    def is_own_python(self) -> bool:
        """Whether the author says that it is Python, and answers for it.

        Code that merely imports another library, outside a passage about that library, is the author's.
        """
        declared = self.code.language in PYTHON_LANGUAGES or self.is_marked_to_run
        return declared and self.placement == "block" and not (self.in_quotation and self.why_quotation)

    @cached_property
    def parsed(self) -> ParsedCode:
        return parse_block(self.code)

    @property
    def is_marked_to_run(self) -> bool:
        return not _MARKS_OWN_CODE.isdisjoint(self.markers)


def read_code_blocks(document: Document, proposal: Proposal, profile: Profile) -> tuple[CodeBlock, ...]:
    return tuple(
        CodeBlock(*snippet, proposal.quotes(snippet.code.body.span.start), profile)
        for snippet in find_snippets(document)
    )


def holds_opening_fence(code: Code) -> bool:
    """Whether another block opens inside this one, which shows that this one's closing fence is missing.

    A shorter fence, or one of the other kind, does not count: that is how Markdown is quoted.
    """
    fence, text = code.fence, code.body.text
    return bool(fence) and fence in text and any(inner[1].startswith(fence) for inner in _OPENING_FENCE.finditer(text))
