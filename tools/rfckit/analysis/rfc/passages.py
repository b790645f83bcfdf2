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
    aside: bool  # it is announced as what the package has today, or as a design that is not the one proposed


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
    aside = False  # it announced what is not proposed
    aside_level = 0  # of the heading, such as `### Rejected`, that we are under
    item_depth = 0  # of the list's item, such as `- NumPy:`, that we are under
    for block, following in zip_longest(document.blocks, document.blocks[1:]):
        while not section.span.holds(block.span.start):
            section = next(later)
        if isinstance(block, Heading):
            introduced = aside = False
            if not aside_level or block.level <= aside_level:
                is_aside = block is section.heading and _sets_aside(block.inline.text.text, profile)
                aside_level = block.level if is_aside else 0
            if not foreign_level or block.level <= foreign_level:
                foreign = block is section.heading and speaks_of_other(block.inline.text.text, profile)
                foreign_level = block.level if foreign else 0
        surveyed = section.role == "survey" or foreign_level > 0
        if not isinstance(block, Code) and not (isinstance(block, Paragraph) and block.list_depth > item_depth):
            item_depth = 0
        if _is_prose(block):
            yield Passage(block, section.role, surveyed, aside_level > 0)
            announces = not (surveyed or _is_prose(following) or isinstance(following, Heading))
            last_line = block.inline.text.text.rpartition("\n")[2]
            introduced = announces and speaks_of_other(last_line, profile)
            aside = announces and (announces_existing(last_line, profile) or _sets_aside(last_line, profile))
        else:
            is_quoted = _is_quoted(block, surveyed, introduced or item_depth > 0, profile)
            is_aside = aside or aside_level > 0 or _is_disowned(block, following, document, profile)
            yield Passage(block, section.role, is_quoted, is_aside)
            if isinstance(block, Code):
                aside, item_depth = False, 0
            elif isinstance(block, Paragraph) and not item_depth and _is_item_on_other(block, profile):
                item_depth = block.list_depth


def _sets_aside(text: str, profile: Profile) -> bool:
    """Whether its last sentence announces a design that is not the one proposed."""
    cue = profile.vocabulary.regex("(?i)(?:<statements.not-proposed>|<statements.given-up>)[^。.]{0,30}$")
    return bool(cue.search(text[-80:]))


def _is_disowned(block: Block, following: Block | None, document: Document, profile: Profile) -> bool:
    """Whether it is code in a block quotation, or code that the next sentence gives up."""
    if not isinstance(block, Code):
        return False
    verdict = profile.vocabulary.regex("(?i)<statements.above>[^。.，,]{0,30}<statements.given-up>")
    is_cited = bool(block.fence) and document.source[block.span].lstrip().startswith(">")
    return is_cited or (_is_prose(following) and bool(verdict.match(following.inline.text.text)))


def _is_item_on_other(block: Paragraph, profile: Profile) -> bool:
    """Whether a list's item opens with another framework's name, and so introduces that one's code or items."""
    text = block.inline.text.text.lstrip("*` ")
    return bool(voices_of(profile).other_prose.match(text)) and speaks_of_other(text, profile)


def _is_prose(block: Block | None) -> TypeGuard[Paragraph]:
    return isinstance(block, Paragraph) and not block.list_depth


def announces_existing(text: str, profile: Profile) -> bool:
    return bool(profile.vocabulary.regex(r"(?i)<statements.existing-api>[:：*\s]*$").search(text[-30:]))


def _is_quoted(block: Block, surveyed: bool, introduced: bool, profile: Profile) -> bool:
    voices = voices_of(profile)
    if not isinstance(block, Code):
        return surveyed or (introduced and isinstance(block, Paragraph | Table))
    if voices.own_code.search(block.body.text):
        return surveyed and _uses(block.body.text, voices.other_code)
    return surveyed or introduced or _uses(block.body.text, voices.other_code)


def _uses(code: str, pattern: re.Pattern[str]) -> bool:
    """Outside comments, where authors credit what they took after."""
    return any("#" not in code[code.rfind("\n", 0, use.start()) + 1 : use.start()] for use in pattern.finditer(code))


def speaks_of_other(text: str, profile: Profile) -> bool:
    voices, regex = voices_of(profile), profile.vocabulary.regex
    other = voices.other_prose.search(text)
    if other is None or voices.own_prose.search(text):
        return False
    is_its_source = regex(r" ?<statements.its-source>[:：]\s*$").match(text, other.end())
    return bool(is_its_source) or not regex("(?i)<statements.modelled-on>").search(text)
