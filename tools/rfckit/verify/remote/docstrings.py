"""Reads what a docstring in Google's or NumPy's style says: its examples, and each parameter's choices and dtypes."""

from __future__ import annotations

import re
from functools import cache

_DTYPE = re.compile(r"\b(?:bool|u?int(?:8|16|32|64)|b?float(?:16|32|64)|complex(?:64|128))\b")
_QUOTED = re.compile(r"""['"`]([A-Za-z][\w-]{0,24})['"`]""")


def example_source(docstring: str) -> str:
    """The code of all its `>>>` sessions, as one script."""
    return "\n".join(re.findall(r"(?m)^[ \t]*(?:>>>|\.\.\.)(?: |$)(.*)", _without_ellipses(docstring)))


def _without_ellipses(docstring: str) -> str:
    """Without the `...` lines in printed output, which look like the continuation of a statement."""
    kept, in_statement = [], False
    for line in docstring.splitlines():
        in_statement = line.lstrip().startswith(">>>") or (in_statement and line.lstrip().startswith("..."))
        kept.append(line if in_statement else "")
    return "\n".join(kept)


def description(docstring: str, parameter: str) -> str:
    """The parameter's entry on one line, from its name up to the next entry."""
    entry = rf"(?m)^([ \t]*)(?:\w+, )*\**{re.escape(parameter)}(?:, \w+)*[ \t]*[(:（：].*(?:\n+\1[ \t]+\S.*)*"
    return " ".join(found[0].split()) if (found := re.search(entry, docstring)) else ""


def listed_words(entry: str) -> list[str]:
    """The words in quotes: `["mean", "sum"]` for "Either 'mean' or 'sum'"."""
    return list(dict.fromkeys(_QUOTED.findall(entry)))


def listed_dtypes(entry: str) -> list[str]:
    """The dtypes that it names, outside any sentence that denies or restricts something."""
    sentences = [
        each for each in re.split(r"\.\s", entry) if not re.search(r"(?i)\b(?:not|cannot|if|when|except)\b", each)
    ]
    return list(dict.fromkeys(_DTYPE.findall(" ".join(sentences))))


def says_it_refuses(docstring: str, parameter: str, error: str = r"\w+Error") -> bool:
    """Whether its section "Raises" has an entry for `error` that names the parameter, or is about any argument."""
    section = re.search(r"(?m)^([ \t]*)Raises:[ \t]*((?:\n+\1[ \t]+\S.*)+)", docstring)
    entries = re.split(r"\n\s*(?=\w+Error\b)", section[2]) if section else []
    named = rf"{re.escape(parameter)}|an(?:y)? (?:argument|parameter)"
    return any(re.match(rf"(?s)\s*{error}\b.*\b(?:{named})\b", entry) for entry in entries)


@cache
def says(text: str, patterns: tuple[str, ...]) -> bool:
    """Whether any of the profile's patterns occurs, in any case and across line ends."""
    flat = " ".join(text.split())
    return any(re.search(pattern, flat, re.IGNORECASE) for pattern in patterns)
