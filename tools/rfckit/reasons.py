"""Why a result is what it is, as a value. `reports.words` turns it into a sentence in either language.

Workers import this module too, so it uses only the standard library.
"""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Reason:
    """Code may branch on `code`, and never on words. Reports save both fields, so a code keeps its details."""

    code: str  # a key in one of the files of reports/words/
    details: dict[str, str | Reason] = field(default_factory=dict)  # what fills the gaps in its words

    def __hash__(self) -> int:
        return hash((self.code, *self.details.items()))


def because(code: str, /, **details: object) -> Reason:
    """A detail is another reason, or is shown as it prints."""
    return Reason(code, {name: value if isinstance(value, Reason) else str(value) for name, value in details.items()})


def in_own_words(english: str, chinese: str = "") -> Reason:
    """For a plug-in, whose reasons have no words in reports/words/."""
    return because("own-words", english=english, chinese=chinese or english)
