"""Writes text into GitHub's Markdown so that it stays text."""

import re

from rfckit.reports.terminal import harmless

# An underscore within a word, as in most names, is no markup.
_SPECIAL = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_MARKER = re.compile(r"\A\s*(?:\d+[.)]\B|[-+=])")
# GitHub finds mentions, issue numbers, emoji and addresses in the rendered text, where no backslash stops it.
_TRIGGER = re.compile(r"[@#](?=\S)|\S(?=@)|:(?=[A-Za-z0-9+/_-])|(?i:www(?=\.)|gh(?=-\d))")
_CODE = re.compile(r"`([^`]+)`")
_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """One line, also fit for a table's cell."""
    escaped = _SPECIAL.sub(r"\\\g<0>", _TRIGGER.sub(rf"\g<0>{_WORD_JOINER}", harmless(text)))
    return _BLOCK_MARKER.sub(lambda marker: f"{marker[0][:-1]}\\{marker[0][-1]}", escaped)


def prose(text: str) -> str:
    """One line of a message, whose names stand between backticks. Nothing else in it is markup."""
    pieces = _CODE.split(text)
    # The joiner keeps the backticks of two names apart.
    return "".join(
        harmless(f"`{piece}`") if index % 2 else plain(piece) or _WORD_JOINER * (0 < index < len(pieces) - 1)
        for index, piece in enumerate(pieces)
    )


def fenced(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([f"{fence}{language}", *(harmless(line) for line in text.split("\n")), fence])
