"""Whose API each block describes: the proposal's, or another framework's."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rfckit.analysis.code.languages import PYTHON_LANGUAGES
from rfckit.analysis.model import Role, Section
from rfckit.documents.model import Block, Code, Document, Heading, Paragraph, Table
from rfckit.profiles import Profile

# "After PyTorch, the code is:" introduces the author's own code; "PyTorch's code is:" does not.
_MODELLED_ON = re.compile(
    r"参[考照]|仿照|借鉴|对齐|对标|一致|类似|相比|相同|\b(?:after|like|follow\w*|based|against|as in|unlike)\b", re.I
)
_ANNOUNCES_SOURCE = re.compile(r" ?[中的]*(?:实现|源码|代码)(?:如下)?[:：]\s*$")  # right after a framework's name
# What stands after "the existing API:" is not what the RFC proposes.
_ANNOUNCES_EXISTING = re.compile(
    r"(?:[原现已]有|原来|当前|目前|existing|current|old)的? ?(?:API|接口|签名|实现|定义|signature)s?"
    r"(?: ?如下| ?为| is)?[:：*\s]*$|(?:修改|改动|升级)前[:：*\s]*$|^[*\s]*before[:*\s]*$",
    re.I,
)
_TOOLS = frozenset({"numpy", "np", "scipy", "pandas", "sklearn"})  # authors' own code and tests use these too


class Passage(NamedTuple):
    block: Block
    role: Role
    quoted: bool  # it describes another framework
    existing: bool  # it is announced as what the package has today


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
    voices = voices_of(profile)
    later = iter(sections)
    section = next(later)
    foreign_level = 0  # of the heading, such as `### PyTorch`, that we are under
    introduced = False  # the last prose announced another framework's code or list
    existing = False  # it announced what the package has today
    for block in document.blocks:
        while not section.span.holds(block.span.start):
            section = next(later)
        if isinstance(block, Heading):
            introduced = existing = False
            if not foreign_level or block.level <= foreign_level:
                foreign = block is section.heading and _speaks_of_other(block.inline.text.text, voices)
                foreign_level = block.level if foreign else 0
        surveyed = section.role == "survey" or foreign_level > 0
        if isinstance(block, Paragraph) and not block.list_depth:
            yield Passage(block, section.role, surveyed, existing=False)
            last_line = block.inline.text.text.rpartition("\n")[2]
            introduced = not surveyed and _speaks_of_other(last_line, voices)
            existing = not surveyed and announces_existing(last_line)
        else:
            yield Passage(block, section.role, _is_quoted(block, surveyed, introduced, voices), existing)
            existing = existing and not isinstance(block, Code)


def announces_existing(text: str) -> bool:
    return bool(_ANNOUNCES_EXISTING.search(text[-30:]))


def _is_quoted(block: Block, surveyed: bool, introduced: bool, voices: Voices) -> bool:
    if isinstance(block, Table):  # in a table of equivalents, the first column has the names
        return surveyed or introduced or _speaks_of_other(block.rows[0].cells[0].text.text, voices)
    if not isinstance(block, Code):
        return surveyed or (introduced and isinstance(block, Paragraph))
    if voices.own_code.search(block.body.text):
        return surveyed and _uses(block.body.text, voices.other_code)
    return surveyed or introduced or _uses(block.body.text, voices.other_code)


def _uses(code: str, pattern: re.Pattern[str]) -> bool:
    """Outside comments, where authors credit what they took after."""
    return any("#" not in code[code.rfind("\n", 0, use.start()) + 1 : use.start()] for use in pattern.finditer(code))


def _speaks_of_other(text: str, voices: Voices) -> bool:
    other = voices.other_prose.search(text)
    if other is None or voices.own_prose.search(text):
        return False
    return not _MODELLED_ON.search(text) or bool(_ANNOUNCES_SOURCE.match(text, other.end()))
