"""Finds the author's text that the pages and docstrings lack, so that a mistake in placing it cannot lose it."""

import re
from collections.abc import Iterable
from itertools import filterfalse

from rfckit.export.statements import is_filler
from rfckit.profiles.vocabulary import Vocabulary

# Where the export may take a line apart, as between a parameter's name, its type and its description.
_BREAK = re.compile(r"[(（)）:：,，、。|–—…]|[.-] |``")
_NAME = re.compile(r"^[ *-]*[A-Za-z_][\w.]*", re.ASCII)  # that opens a label, as in "foo parameters"
_MARKUP = re.compile(r"^[-*\s]*\.\. (?:code-block::.*|[\w-]+::)|^\s*:(?:header-rows:.*|param |returns?:)|:math:")
_TABLE_LABEL = (  # a cell with only the header of a column of parameters, or a word for nothing
    r"(?i)(?:\* )?- (?:\W|<parameters.name-column>|<parameters.type-column>|<parameters.default-column>"
    r"|<parameters.description-column>|<parameters.required-column>|<parameters.empty-cell>|<parameters.yes-no>)++"
)


def unplaced_lines(sources: Iterable[str], exported: str, vocabulary: Vocabulary) -> list[str]:
    """Each line of `sources` with a phrase that `exported` lacks. All are reST."""
    present = _letters(exported)

    def is_lacking(phrase: str) -> bool:
        unknown = _NAME.sub(lambda name: "" if _letters(name[0]) in present else name[0], phrase.replace("`", ""))
        return _letters(phrase) not in present and not is_filler(unknown, vocabulary)

    lines = dict.fromkeys(line.strip() for source in sources for line in source.split("\n"))
    telling = filterfalse(vocabulary.regex(_TABLE_LABEL).fullmatch, lines)
    return [line for line in telling if any(map(is_lacking, _BREAK.split(_MARKUP.sub("", line))))]


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.replace(":math:", ""))
