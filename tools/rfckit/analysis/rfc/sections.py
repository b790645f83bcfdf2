"""What each section is for. Numbering slips and heading levels are erratic, so the words of a heading decide."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rfckit.analysis.model import Role, Section
from rfckit.documents.model import Document, Heading
from rfckit.documents.source import Span

# The first role with a pattern, Chinese or English, that occurs in the heading.
_ROLES: dict[Role, tuple[str, str]] = {
    "naming": (
        r"命名[与和及、]参数|参数设计|^(?:api|接口) ?(?:设计|定义)",
        r"naming|^(?:proposed )?(?:api|interface|signature)s?(?: design)?$",
    ),
    "survey": (
        r"调研|对比分析",
        r"survey|related work|prior art|other (?:framework|librar)|compar(?:ison|ative)|industry|alternatives",
    ),
    "status": (r"现状", r"current (?:stat|situation|support)|status quo|state of|status (?:in|of)|\btoday\b"),
    "overview": (r"概述|^背景", r"overview|abstract|summary|motivation|introduction|background"),
    "tests": (r"测试[和与及]|^测试|验收", r"^test|acceptance"),
    "design": (
        r"设计思路|方案设计|设计方案|实现方案|详细设计",
        r"design|proposal|specification|implementation|detailed description",
    ),
    "other": (
        r"可行性|排期|影响|名词解释|附件|参考(?:资料|文献)",
        r"feasib|schedul|impact|glossary|references|compatib|append|attach",
    ),
}
_PATTERNS = {role: re.compile("|".join(patterns)) for role, patterns in _ROLES.items()}
_NUMBERING = re.compile(r"[\s*\d.、．]*")
_CHAPTER = re.compile(r"[\s*]*[一二三四五六七八九十]+\s*[、.．,，]")


def read_sections(document: Document, title: Heading | None) -> Iterator[Section]:
    headings = [block for block in document.blocks if isinstance(block, Heading) and block is not title]
    ends = [*(heading.span.start for heading in headings), len(document.source.text) + 1]
    yield Section(Span(0, ends[0]), None, "front")
    chapter: Heading | None = None
    role: Role = "front"
    naming_level = 0  # of the naming subsection that we are in, if any
    for heading, end in zip(headings, ends[1:], strict=True):
        named = _named_role(heading.inline.text.text)
        if _opens_chapter(heading, named, chapter):
            chapter, role = heading, "design" if named == "naming" else named or "other"
        if named == "naming" and (role != "survey" or "命名" in heading.inline.text.text):
            is_nested = 0 < naming_level < heading.level
            role, naming_level = "design", naming_level if is_nested else heading.level
        elif heading.level <= naming_level or chapter is heading:
            naming_level = 0
        yield Section(Span(heading.span.start, end), heading, "naming" if naming_level else role)


@lru_cache(maxsize=4096)  # RFCs share most of their headings
def _named_role(text: str) -> Role | None:
    numbering = _CHAPTER.match(text) or _NUMBERING.match(text)
    words = text[numbering.end() if numbering else 0 :].strip(" *:：").lower()
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(words)), None)


def _opens_chapter(heading: Heading, named: Role | None, chapter: Heading | None) -> bool:
    if _CHAPTER.match(heading.inline.text.text):
        return named is not None or chapter is None or heading.level <= chapter.level
    if named is None or chapter is None:
        return named is not None
    # `# PyTorch的实现方案` under `# 三、业内方案调研` is no chapter, although `# 名词解释` is.
    if _CHAPTER.match(chapter.inline.text.text) and named in ("design", "overview"):
        return False
    return heading.level <= chapter.level
