"""One item of a parameter list: `- **axis** (int, 可选) - 要索引的维度。默认值为 0。`"""

import re

from rfckit.analysis.model import Entry, Word
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Source, Span
from rfckit.profiles.vocabulary import Vocabulary

_NAME = re.compile(r"[ \t]*+(?:[*`]|\\\*)*+([A-Za-z_](?:\w|\\_)*+)(?:\*|`)*+[ \t]*+", re.ASCII)
# What may stand before the name: the word "parameter", a field's `:param int `, a role, or a type as in `int axis：`.
_LEAD = (
    r"<parameters.parameter>\s*(?=[`*])|\s*+:param +(?:[^:\n]*[^,] (?=\S+:))?|:attr:"
    r"|[`*]*+(?:const )?<parameters.types>(?:[\[<(][^\n]{1,30}?[\]>)])?[`*&]*+ ++"
    r"(?=[`*]*[A-Za-z_]\w*+[`*]*+ ?[:：(（=-])"
)
_SEPARATOR = re.compile(r"[(（:：–—－]|-(?!>)|$|(?<=\s)[^\x00-\x7f]")
_DESCRIBED = re.compile(r"[\s`*]*+[(（:：–—－|=-]")
_LITERAL = re.compile(
    r"""[`*]*+(['"‘“][\w.-]*+['"’”]|[-+]?(?:\d++(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d++)?|[A-Za-z_]\w*+(?:\.\w++)*+)[`*]*+"""
    r"""[ \t]*+(?:$|[,，。;；)）\n]|\.(?!\w))""",
    re.ASCII,
)


def read_entry(item: Excerpt, vocabulary: Vocabulary) -> list[Entry]:
    """An entry for each name that `item` describes (`x、y：…` has two); none if it is not such an item."""
    lead = vocabulary.regex(_LEAD).match(item.text)
    position, names = lead.end() if lead else 0, []
    while name := _NAME.match(item.text, position):
        names.append(name)
        position = name.end()
        if not (conjunction := vocabulary.regex("[、,，/]|<parameters.and>").match(item.text, position)):
            break
        position = conjunction.end()
    if not names:
        return []
    if vocabulary.regex("<parameters.types>").fullmatch(names[0][1]) and item.text[names[0].end() :][:1].isalpha():
        return []  # `Tensor 返回结果` gives the type of the result
    marked = names[-1][0].rstrip().endswith(("`", "*"))
    if not (marked or _SEPARATOR.match(item.text, names[-1].end())):
        return []
    description = item.cut(names[-1].end())
    default = stated_default(description, vocabulary) if len(names) == 1 else None
    return [Entry(Word(name[1].replace("\\", ""), item.span_of(*name.span(1))), description, default) for name in names]


def is_described(name: Span, source: Source) -> bool:
    """Whether a type, a colon or a dash follows the name of an item. Otherwise the item may be any remark."""
    return bool(_DESCRIBED.match(source.text, name.end))


def stated_default(description: Excerpt, vocabulary: Vocabulary) -> Word | None:
    """The default, where the description speaks of one just once and gives one value."""
    markers = list(vocabulary.regex(r"<parameters.default>\s*+").finditer(description.text))
    value = _LITERAL.match(description.text, markers[0].end()) if len(markers) == 1 else None
    if value is None:
        return None
    # In "the default is the last axis" or "default is space" a bare word describes the value.
    is_word = value[0][0].isalpha() and value[1].isalpha() and value[1].lower() not in ("none", "true", "false")
    is_prose = is_word and markers[0][0].isascii() and not markers[0][0].rstrip().endswith((":", "="))
    return None if is_prose else Word(value[1], description.span_of(*value.span(1)))
