"""RFC templates as data: the rows and sections that each asks for, and the phrases of its instructions."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from rfckit.profiles.vocabulary import Vocabulary

GAP = "TODO(rfckit)"  # marks what rfckit leaves to the author in a docstring or a reference page
_NUMBERING = r"[\W_]*(?:[\d\W_]+|<numbering.numeral>+[\W_]+|[ivx]+[.)] )?"
_NOT_A_LETTER = re.compile(r"[\W_]+")


class Label(msgspec.Struct, frozen=True):
    en: str
    zh: str


class Part(Label, frozen=True, forbid_unknown_fields=True):
    """A section of a template."""

    parent: str | None = None
    optional: bool = False
    spellings: tuple[str, ...] = ()  # the `heading_key` of its title, in each language
    words: tuple[str, ...] = ()  # a `heading_key` that holds one of these is this section, reworded


class Leftovers(NamedTuple):
    """Text of the template that an author should have replaced."""

    instructions: tuple[str, ...]  # phrases that only the template's own text holds, `without_spaces`
    placeholders: tuple[str, ...]  # a whole title or cell, `without_spaces`
    pointers: tuple[str, ...]  # the text of links that may stay, but do not fill a section

    def is_placeholder(self, text: str) -> bool:
        return without_spaces(text) in self.placeholders

    def instructions_in(self, text: str) -> list[str]:
        text = without_spaces(text)
        return [phrase for phrase in self.instructions if phrase in text]


class Template(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: Label
    rows: tuple[str, ...]  # fields of the table
    parts: tuple[str, ...]  # keys of `TemplateSet.parts`, in order
    dated: bool = False  # the file's name starts with the date


class TemplateSet(NamedTuple):
    """Templates that share their rows and sections: all the packaged ones, or one of a project's own."""

    templates: dict[str, Template]
    rows: dict[str, Label]
    parts: dict[str, Part]
    leftovers: Leftovers


def read_packaged_templates(vocabulary: Vocabulary) -> TemplateSet:
    table = tomllib.loads(Path(__file__).with_name("paddle.toml").read_text("utf-8"))
    for key, part in table["parts"].items():
        part["spellings"] = [heading_key(part[language], vocabulary) for language in ("en", "zh")]
        part["words"] = [heading_key(word, vocabulary) or word for word in vocabulary.words(f"template-sections.{key}")]
    instructions, placeholders, pointers = (table["leftovers"][field] for field in Leftovers._fields)
    table["leftovers"] = [[*map(without_spaces, instructions)], [*map(without_spaces, placeholders)], pointers]
    return msgspec.convert([table[field] for field in TemplateSet._fields], TemplateSet)


@lru_cache(maxsize=4096)  # RFCs share most of their headings
def heading_key(title: str, vocabulary: Vocabulary) -> str:
    """`title` without numbering, case, spaces and punctuation: "2. API Design" gives "apidesign"."""
    title = title.lower()
    numbering = vocabulary.regex(_NUMBERING).match(title)
    return _NOT_A_LETTER.sub("", title[numbering.end() if numbering else 0 :])


def without_spaces(text: str) -> str:
    """The form in which leftovers are compared, since formatters put spaces between Chinese and Latin letters."""
    return text.replace(" ", "")
