"""What each section is for. Numbering slips and heading levels are erratic, so the words of a heading decide."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rfckit.analysis.model import Role, Section
from rfckit.documents.model import Document, Heading
from rfckit.documents.source import Span
from rfckit.profiles.vocabulary import Vocabulary

_ROLES: tuple[Role, ...] = ("naming", "survey", "status", "overview", "tests", "design", "other")
_NUMBERING = re.compile(r"[\s*\d.、．]*")
_CHAPTER = r"[\s*]*<numbering.numeral>+\s*[、.．,，]"


def read_sections(document: Document, title: Heading | None, vocabulary: Vocabulary) -> Iterator[Section]:
    headings = [block for block in document.blocks if isinstance(block, Heading) and block is not title]
    ends = [*(heading.span.start for heading in headings), len(document.source.text) + 1]
    yield Section(Span(0, ends[0]), None, "front")
    is_own_naming = vocabulary.regex("<sections.own-naming>").search
    chapter: Heading | None = None
    role: Role = "front"
    naming_level = 0  # of the naming subsection that we are in, if any
    for heading, end in zip(headings, ends[1:], strict=True):
        named = _named_role(heading.inline.text.text, vocabulary)
        if _opens_chapter(heading, named, chapter, vocabulary):
            chapter, role = heading, "design" if named == "naming" else named or "other"
        if named == "naming" and (role != "survey" or is_own_naming(heading.inline.text.text)):
            is_nested = 0 < naming_level < heading.level
            role, naming_level = "design", naming_level if is_nested else heading.level
        elif heading.level <= naming_level or chapter is heading:
            naming_level = 0
        yield Section(Span(heading.span.start, end), heading, "naming" if naming_level else role)


@lru_cache(maxsize=4096)  # RFCs share most of their headings
def _named_role(text: str, vocabulary: Vocabulary) -> Role | None:
    numbering = vocabulary.regex(_CHAPTER).match(text) or _NUMBERING.match(text)
    words = text[numbering.end() if numbering else 0 :].strip(" *:：").lower()
    return next((role for role in _ROLES if vocabulary.regex(f"<sections.{role}>").search(words)), None)


def _opens_chapter(heading: Heading, named: Role | None, chapter: Heading | None, vocabulary: Vocabulary) -> bool:
    if vocabulary.regex(_CHAPTER).match(heading.inline.text.text):
        return named is not None or chapter is None or heading.level <= chapter.level
    if named is None or chapter is None:
        return named is not None
    # `# PyTorch的实现方案` under `# 三、业内方案调研` is no chapter, although `# 名词解释` is.
    if vocabulary.regex(_CHAPTER).match(chapter.inline.text.text) and named in ("design", "overview"):
        return False
    return heading.level <= chapter.level
