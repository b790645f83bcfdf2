"""One item of a parameter list: `- **axis** (int, 可选) - 要索引的维度。默认值为 0。`"""

import re

from rfckit.analysis.model import Entry, Word
from rfckit.documents.excerpt import Excerpt

_NAME = re.compile(r"[ \t]*+(?:[*`]|\\\*)*+([A-Za-z_](?:\w|\\_)*+)(?:\*|`)*+[ \t]*+", re.ASCII)
_LEAD = re.compile(r"(?:参数\s*(?=[`*]))?")
_AND = re.compile(r"[、,，/和与及]|and\b")
_SEPARATOR = re.compile(r"[(（:：–—－]|-(?!>)|$")
_DEFAULT = re.compile(
    r"(?:默认|缺省)(?:值|参数)?\s*+(?:为|是|[:：=])*+\s*+|\b[Dd]efaults?(?: value)?(?: is| to|\s*+[:：=])?[:：]?\s*+"
)
_LITERAL = re.compile(
    r"""[`*]*+(['"‘“][\w.-]*+['"’”]|[-+]?(?:\d++(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d++)?|[A-Za-z_]\w*+(?:\.\w++)*+)[`*]*+"""
    r"""[ \t]*+(?:$|[,，。;；)）\n]|\.(?!\w))""",
    re.ASCII,
)


def read_entry(item: Excerpt) -> list[Entry]:
    """An entry for each name that `item` describes (`x、y：…` has two); none if it is not such an item."""
    lead = _LEAD.match(item.text)
    position, names = lead.end() if lead else 0, []
    while name := _NAME.match(item.text, position):
        names.append(name)
        position = name.end()
        if not (conjunction := _AND.match(item.text, position)):
            break
        position = conjunction.end()
    if not names:
        return []
    marked = names[-1][0].rstrip().endswith(("`", "*"))
    if not (marked or _SEPARATOR.match(item.text, names[-1].end())):
        return []
    description = item.cut(names[-1].end())
    default = stated_default(description) if len(names) == 1 else None
    return [Entry(Word(name[1].replace("\\", ""), item.span_of(*name.span(1))), description, default) for name in names]


def stated_default(description: Excerpt) -> Word | None:
    """The default, where the description speaks of one just once and gives a single value."""
    markers = list(_DEFAULT.finditer(description.text))
    value = _LITERAL.match(description.text, markers[0].end()) if len(markers) == 1 else None
    return Word(value[1], description.span_of(*value.span(1))) if value else None
