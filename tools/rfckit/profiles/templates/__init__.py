"""RFC templates as data: the rows and sections that each asks for, and phrases that betray its instructions."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

import msgspec

_NUMBERING = re.compile(r"[\W_]*(?:[\d\W_]+|[一二三四五六七八九十]+[\W_]+|[ivx]+[.)] )?")
_NOT_A_LETTER = re.compile(r"[\W_]+")


class Label(msgspec.Struct, frozen=True):
    en: str
    zh: str


class Part(Label, frozen=True, forbid_unknown_fields=True):
    """A section of a template."""

    words: tuple[str, ...] = ()  # a heading that holds one of these is this section, reworded
    parent: str | None = None
    optional: bool = False


class Leftovers(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    instructions: tuple[str, ...] = ()  # phrases that only the template's own text holds
    placeholders: tuple[str, ...] = ()  # a whole title or cell
    pointers: tuple[str, ...] = ()  # the text of links that may stay, but do not fill a section


class Template(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: Label
    rows: tuple[str, ...]  # fields of the table
    parts: tuple[str, ...]  # keys of `Templates.parts`, in order
    dated: bool = False  # the file's name starts with the date


class Templates(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    templates: dict[str, Template]
    rows: dict[str, Label]
    parts: dict[str, Part]
    leftovers: Leftovers


@cache
def packaged_templates() -> Templates:
    text = Path(__file__).with_name("paddle.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), Templates)


@lru_cache(maxsize=4096)  # RFCs share most of their headings
def heading_key(title: str) -> str:
    """What is left to compare without numbering, case, spaces and punctuation."""
    title = title.lower()
    numbering = _NUMBERING.match(title)
    return _NOT_A_LETTER.sub("", title[numbering.end() if numbering else 0 :])
