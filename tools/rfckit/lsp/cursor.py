"""What stands at the cursor. It is read from the text, since the code around a cursor is seldom complete."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rfckit.analysis.model import Word
from rfckit.documents.source import Span
from rfckit.profiles import Profile
from rfckit.rules.registry import Context

_REACH = 1000  # characters before the cursor in which a name or a call may start
_DOTTED_END = re.compile(r"(?<![\w.])(?:[A-Za-z_]\w*+\.)*+\w*+\Z", re.ASCII)
_REST_OF_WORD = re.compile(r"\w*", re.ASCII)
_IMPORT = re.compile(r"\b(?:from ([\w.]+) )?import ([\w.]+(?: as \w+)?(?:, *[\w.]+(?: as \w+)?)*)", re.ASCII)
_ARGUMENT_NAME = re.compile(r"[\s.>*]*(\w*)", re.ASCII)


class OpenCall(NamedTuple):
    """The brackets that the cursor is in, of a call or a signature."""

    name: str  # as it is written before them
    earlier: list[str]  # the first word of each argument before the cursor's


def dotted_before(text: str, offset: int) -> str:
    """The name, dotted or not, that ends at `offset`: `paddle.nn.Lin` or `paddle.`."""
    match = _DOTTED_END.search(text, max(offset - 200, 0), offset)
    return match[0] if match else ""


def word_at(text: str, offset: int) -> tuple[Word, str]:
    """The identifier at `offset`, and the dotted name that ends with it. Both are empty if there is none."""
    end = match.end() if (match := _REST_OF_WORD.match(text, offset)) else offset
    dotted = dotted_before(text, end)
    word = dotted.rpartition(".")[2]
    return Word(word, Span(end - len(word), end)), dotted


def open_call(text: str, offset: int) -> OpenCall | None:
    """The call of which an argument starts at `offset`; None elsewhere, as in a value or a nested list."""
    start = max(offset - _REACH, text.rfind("\n\n", 0, offset), 0)
    depth, commas = 0, [offset]
    for index in range(offset - 1, start - 1, -1):
        character = text[index]
        depth += (character in ")]}）") - (character in "([{（")
        if character in ",，" and depth == 0:
            commas.append(index)
        elif depth < 0:
            *earlier, current = (text[a + 1 : b] for a, b in zip([index, *commas[:0:-1]], commas[::-1], strict=True))
            name = dotted_before(text, index)
            if character not in "(（" or not name or current.strip(" \t\n.>*"):
                return None
            return OpenCall(name, [match[1] for each in earlier if (match := _ARGUMENT_NAME.match(each))])
    return None


def full_name(dotted: str, context: Context) -> str:
    """The full name of `F.relu`, by the document's imports, of `Tensor.abs`, or of a proposed API's bare name."""
    profile = context.project.profile
    root, dot, rest = dotted.partition(".")
    proposed = {name.rpartition(".")[2]: name for name in reversed(context.proposal.names)}
    return (proposed | _aliases(context.analysis.source.text, profile)).get(root, root) + dot + rest


def _aliases(text: str, profile: Profile) -> dict[str, str]:
    aliases = dict.fromkeys(profile.import_names, profile.package)
    if profile.receiver:
        aliases[profile.receiver.rpartition(".")[2]] = profile.receiver
    own = {name: full for name, full in _imports(text) if full.partition(".")[0] == profile.package}
    return aliases | own


def _imports(text: str) -> Iterator[tuple[str, str]]:
    for module, names in _IMPORT.findall(text):
        for name, _, alias in (each.strip().partition(" as ") for each in names.split(",")):
            name = name if alias else name.partition(".")[0]
            yield alias or name, f"{module}.{name}" if module else name
