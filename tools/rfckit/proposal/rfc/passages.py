"""Whose API each block describes: the proposal's, or another framework's."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rfckit.documents.model import Block, Code, Document, Heading, Paragraph, Table
from rfckit.profiles import Profile
from rfckit.proposal.model import Role, Section
from rfckit.proposal.python import PYTHON_LANGUAGES

# "After PyTorch, the code is:" introduces the author's own code; "PyTorch's code is:" does not.
_MODELLED_ON = re.compile(
    r"参[考照]|仿照|借鉴|对齐|对标|一致|类似|相比|相同|\b(?:after|like|follow\w*|based|against|as in|unlike)\b", re.I
)
_TOOLS = frozenset({"numpy", "np", "scipy", "pandas", "sklearn"})  # authors' own code and tests use these too


class Passage(NamedTuple):
    block: Block
    role: Role
    quoted: bool  # it describes another framework


class Voices(NamedTuple):
    """Patterns for text that speaks of the package, or of another framework."""

    own_prose: re.Pattern[str]
    own_code: re.Pattern[str]
    other_prose: re.Pattern[str]
    other_code: re.Pattern[str]


def may_be_python(code: Code) -> bool:
    return code.language in PYTHON_LANGUAGES or code.language in ("", "text", "plain", "plaintext", "txt")


@cache
def voices_of(profile: Profile) -> Voices:
    rivals = tuple(root for root in profile.frameworks if root not in _TOOLS)
    others = tuple(name for names in profile.frameworks.values() for name in names)
    return Voices(_prose(profile.names), _code((profile.package, *profile.import_names)), _prose(others), _code(rivals))


def _prose(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?![a-z])", re.IGNORECASE)


def _code(roots: tuple[str, ...]) -> re.Pattern[str]:
    either = "|".join(map(re.escape, roots)) or "(?!)"
    return re.compile(rf"\b(?:(?:{either})\.\w|(?:import|from) (?:{either})\b)", re.ASCII)


def read_passages(document: Document, sections: Sequence[Section], profile: Profile) -> Iterator[Passage]:
    voices = voices_of(profile)
    later = iter(sections)
    section = next(later)
    foreign_level = 0  # of the heading, such as `### PyTorch`, that we are under
    introduced = False  # the last prose announced another framework's code or list
    for block in document.blocks:
        while not section.span.holds(block.span.start):
            section = next(later)
        if isinstance(block, Heading):
            introduced = False
            if not foreign_level or block.level <= foreign_level:
                foreign = block is section.heading and _speaks_of_other(block.inline.text.text, voices)
                foreign_level = block.level if foreign else 0
        surveyed = section.role == "survey" or foreign_level > 0
        if isinstance(block, Code):
            code = block.body.text
            quoted = (surveyed or introduced) and not voices.own_code.search(code)
            quoted = quoted or (_uses(code, voices.other_code) and (surveyed or not voices.own_code.search(code)))
        elif isinstance(block, Paragraph) and not block.list_depth:
            last_line = block.inline.text.text.rpartition("\n")[2]
            introduced, quoted = not surveyed and _speaks_of_other(last_line, voices), surveyed
        else:
            quoted = surveyed or (introduced and isinstance(block, Paragraph | Table))
        yield Passage(block, section.role, quoted)


def _uses(code: str, pattern: re.Pattern[str]) -> bool:
    """Outside comments, where authors credit what they took after."""
    return any("#" not in code[code.rfind("\n", 0, use.start()) + 1 : use.start()] for use in pattern.finditer(code))


def _speaks_of_other(text: str, voices: Voices) -> bool:
    return bool(voices.other_prose.search(text) and not voices.own_prose.search(text) and not _MODELLED_ON.search(text))
