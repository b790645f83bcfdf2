"""What one source, an RFC or a docstring, says of an API. All of it is reST, in whichever language it was written."""

import re
from dataclasses import dataclass, field

from rfckit.export.rest import on_one_line
from rfckit.profiles.vocabulary import Vocabulary

SENTENCE = re.compile(r".+?(?:。|\.(?=\s)|\Z)\s*", re.DOTALL)
# The type in brackets, which may hold brackets itself, and then the separator.
_ENTRY = re.compile(
    r"\s*(?:[:：-]?\s*[(（](?P<type>(?:[^()（）]|\([^()]*\))*)[)）](?:`(?=\s*[:：–—－-]))?)?(?:[\s*]*[:：–—－-]+)?\s*",
    re.DOTALL,
)


@dataclass
class Statements:
    """A text is paragraphs, lists and directives, with a blank line between them."""

    description: list[str] = field(default_factory=list)
    goals: list[str] = field(default_factory=list)  # what stands in for a description that no source has
    remarks: list[str] = field(default_factory=list)  # what may follow a description, but cannot open one
    params: dict[str, str] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    keywords: set[str] = field(default_factory=set)  # the parameters that it lists as keyword-only
    returns: str = ""
    shape: str = ""
    members: dict[str, str] = field(default_factory=dict)  # a class's methods and properties
    sections: list[tuple[str, str]] = field(default_factory=list)  # a docstring's others, such as Raises
    examples: str = ""  # a docstring's section
    whole: str = ""  # all of its text but the code, whether it has a place above or not

    def take_type(self, name: str, description: str, vocabulary: Vocabulary) -> str:
        """Notes the type that opens a parameter's description, and returns the rest."""
        head = _ENTRY.match(description)
        assert head  # every part of it is optional
        optional = vocabulary.regex(r"(?:^|[,，、])\s*<export.optional>\s*(?=$|[,，、])")
        if kind := optional.sub("", on_one_line(head["type"] or "")).strip(" ,，`").replace("\\", ""):
            self.types[name] = kind
        return description[head.end() :]


def is_filler(text: str, vocabulary: Vocabulary) -> bool:
    """Whether it has only names and words that frame a signature or a list, such as "The parameters of `f` are"."""
    return bool(vocabulary.regex(r"(?:`+[\w.]+`+|\W|<export.filler>)*+").fullmatch(text))


def joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
