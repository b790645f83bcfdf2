"""What a rule reports, and the edits that would mend it."""

from typing import Literal, NamedTuple

import msgspec

from rfckit.documents.source import Edit, Source, Span
from rfckit.language import Language as Language
from rfckit.language import Text as Text

Severity = Literal["error", "warning", "hint"]


class Fix(NamedTuple):
    """A safe fix corrects a slip. An unsafe one changes what the document proposes."""

    edits: tuple[Edit, ...]
    safe: bool = True


class Related(NamedTuple):
    """Another place that a finding concerns."""

    span: Span
    note: Text  # what stands there, such as "the signature has `axis`"
    source: Source | None = None  # the file, if it is not the finding's own


class Problem(NamedTuple):
    """What a rule yields. The linter adds the file, the rule's name and the severity."""

    span: Span
    message: Text  # without line numbers: the gate matches old and new findings by their message
    found: str | None = None
    suggestion: str | None = None
    evidence: Text | None = None
    fix: Fix | None = None
    related: tuple[Related, ...] = ()
    doubtful: bool = False  # the evidence is split, so it is at most a warning


class Finding(msgspec.Struct, frozen=True):
    source: Source
    rule: str
    severity: Severity
    span: Span
    message: Text
    found: str | None = None
    suggestion: str | None = None
    evidence: Text | None = None
    fix: Fix | None = None
    related: tuple[Related, ...] = ()


def replace_with(span: Span, text: str, *, safe: bool = True) -> Fix:
    return Fix((Edit(span, text),), safe)
