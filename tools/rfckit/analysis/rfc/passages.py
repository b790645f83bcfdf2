"""Whose API each block describes: the proposal's, or another framework's."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple, TypeGuard

import msgspec

from rfckit.analysis.code.languages import PYTHON_LANGUAGES
from rfckit.analysis.model import Role, Section
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Block, Code, Document, Heading, Paragraph, Table, inlines_of
from rfckit.profiles import Profile


class Passage(NamedTuple):
    block: Block
    role: Role
    quoted: bool  # it describes another framework
    existing: bool  # it is announced as what the package has today


class Voices(msgspec.Struct, frozen=True):
    """Patterns for text that speaks of the package, or of another framework."""

    own_prose: re.Pattern[str]
    own_code: re.Pattern[str]
    other_prose: re.Pattern[str]
    other_code: re.Pattern[str]


def may_be_python(code: Code) -> bool:
    return code.language in PYTHON_LANGUAGES or code.language in ("", "text", "plain", "plaintext", "txt")


def texts_of(block: Block) -> list[Excerpt]:
    """Where a block may have a name or a signature: its prose, or code that may be Python."""
    if isinstance(block, Code):
        return [block.body] if may_be_python(block) else []
    return [inline.text for inline in inlines_of(block)]


@cache
def voices_of(profile: Profile) -> Voices:
    rivals = tuple(root for root in profile.frameworks if root not in profile.vocabulary.words("statements.tools"))
    others = tuple(name for names in profile.frameworks.values() for name in names)
    return Voices(_prose(profile.names), _code((profile.package, *profile.import_names)), _prose(others), _code(rivals))


def _prose(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"{_any_word(names, '[A-Za-z]', any_case=True)}(?![A-Za-z])")


def _code(roots: tuple[str, ...]) -> re.Pattern[str]:
    words = (*(f"{root}." for root in roots), *(f"{verb} {root}" for verb in ("import", "from") for root in roots))
    return re.compile(_any_word(words, r"\w") + r"\b", re.ASCII)


def _any_word(words: tuple[str, ...], not_after: str, *, any_case: bool = False) -> str:
    """It starts with a plain set of first letters, which lets `re` skip all other text several times as fast."""
    firsts = {case for word in words for case in ((word[0].lower(), word[0].upper()) if any_case else word[0])}
    rests = "|".join(f"(?<={re.escape(word[0])}){re.escape(word[1:])}" for word in words)
    return f"[{re.escape(''.join(sorted(firsts)))}](?<!{not_after}.)(?{'i' * any_case}:{rests})" if words else "(?!)"


def read_passages(document: Document, sections: Sequence[Section], profile: Profile) -> Iterator[Passage]:
    later = iter(sections)
    section = next(later)
    foreign_level = 0  # of the heading, such as `### PyTorch`, that we are under
    introduced = False  # the last prose announced another framework's code or list
    existing = False  # it announced what the package has today
    previous: Block | None = None
    for block, following in zip_longest(document.blocks, document.blocks[1:]):
        while not section.span.holds(block.span.start):
            section = next(later)
        if isinstance(block, Heading):
            introduced = existing = False
            if not foreign_level or block.level <= foreign_level:
                foreign = block is section.heading and _speaks_of_other(block.inline.text.text, profile)
                foreign_level = block.level if foreign else 0
        surveyed = section.role == "survey" or foreign_level > 0
        if _is_prose(block):
            yield Passage(block, section.role, surveyed, existing=False)
            announces = not (surveyed or _is_prose(following) or isinstance(following, Heading))
            last_line = block.inline.text.text.rpartition("\n")[2]
            introduced = announces and _speaks_of_other(last_line, profile)
            existing = announces and announces_existing(last_line, profile)
        else:
            is_foreign = introduced or (isinstance(block, Code) and _is_item_on_other(previous, profile))
            yield Passage(block, section.role, _is_quoted(block, surveyed, is_foreign, profile), existing)
            existing = existing and not isinstance(block, Code)
        previous = block


def _is_item_on_other(block: Block | None, profile: Profile) -> bool:
    """Whether it is a list's item that opens with another framework's name, and so introduces that one's code."""
    text = block.inline.text.text.lstrip("*` ") if isinstance(block, Paragraph) and block.list_depth else ""
    return bool(voices_of(profile).other_prose.match(text)) and _speaks_of_other(text, profile)


def _is_prose(block: Block | None) -> TypeGuard[Paragraph]:
    return isinstance(block, Paragraph) and not block.list_depth


def announces_existing(text: str, profile: Profile) -> bool:
    return bool(profile.vocabulary.regex(r"(?i)<statements.existing-api>[:：*\s]*$").search(text[-30:]))


def _is_quoted(block: Block, surveyed: bool, introduced: bool, profile: Profile) -> bool:
    voices = voices_of(profile)
    if isinstance(block, Table):  # in a table of equivalents, the first column has the names
        return surveyed or introduced or _speaks_of_other(block.rows[0].cells[0].text.text, profile)
    if not isinstance(block, Code):
        return surveyed or (introduced and isinstance(block, Paragraph))
    if voices.own_code.search(block.body.text):
        return surveyed and _uses(block.body.text, voices.other_code)
    return surveyed or introduced or _uses(block.body.text, voices.other_code)


def _uses(code: str, pattern: re.Pattern[str]) -> bool:
    """Outside comments, where authors credit what they took after."""
    return any("#" not in code[code.rfind("\n", 0, use.start()) + 1 : use.start()] for use in pattern.finditer(code))


def _speaks_of_other(text: str, profile: Profile) -> bool:
    voices, regex = voices_of(profile), profile.vocabulary.regex
    other = voices.other_prose.search(text)
    if other is None or voices.own_prose.search(text):
        return False
    is_its_source = regex(r" ?<statements.its-source>[:：]\s*$").match(text, other.end())
    return bool(is_its_source) or not regex("(?i)<statements.modelled-on>").search(text)
