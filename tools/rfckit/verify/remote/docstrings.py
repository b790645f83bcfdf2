"""Reads a docstring in Google's or NumPy's style, once, into the facts that laws ask for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rfckit.verify.remote.conventions import Conventions, Patterns

_DTYPE = re.compile(r"\b(?:bool|u?int(?:8|16|32|64)|b?float(?:16|32|64)|complex(?:64|128))\b")
_QUOTED = re.compile(r"""['"`]([A-Za-z][\w-]{0,24})['"`]""")
_RESTRICTS = re.compile(r"(?i)\b(?:not|cannot|if|when|except)\b")
_RANK = r"\b(?:\d|one|two)[- ]?D(?:im\w*)?\b|[\[(]\w+, ?(?!optional)\w+(?:, ?\w+)*[\])]|\(\w+,\)|\bvector\b|\bmatrix\b"
_ANY_RANK = r"\bN-?D\b|\.\.\.|\*|at least"
COUNTS_FROM_ZERO = r"non-?negative|be positive|\[0,|(?:>=|greater than or equal to) ?0"


class Facts(NamedTuple):
    """What the docstring says of the API as a whole."""

    is_dynamic_only: bool
    leaves_memory_unset: bool
    depends_on_layout: bool  # by design, the result differs for a view and a copy
    has_no_gradient: bool
    has_own_gradient: bool  # on purpose it is not the slope, or a tensor is cut off from it
    is_about_nan: bool  # so nan is a valid input
    mentions_scalars: bool
    needs_one_shape: bool  # its tensors are not broadcast
    keeps_dtype: bool  # the result has the input's
    result_dtypes: tuple[str, ...]  # that the result is said to have whatever the input's is


class Stated(NamedTuple):
    """What the docstring and the annotation say of one parameter."""

    types: str = ""  # as in "int|list, optional"
    words: tuple[str, ...] = ()  # those in quotes, which may be its choices
    dtypes: tuple[str, ...] = ()
    is_array_like: bool = False
    is_ordered: bool = False  # its elements must be sorted
    is_non_negative: bool = False  # its elements must be
    fixes_rank: bool = False  # it is said to have some number of axes
    counts_from_zero: bool = False  # it is an axis that may not be negative
    takes_inf: bool = False
    changes_gradient: bool = False  # it scales the gradient, and leaves the result as it is
    modifies: bool = False  # with it, the call writes to an input
    is_overwritten: bool = False  # the call writes to this tensor
    errors: tuple[str, ...] = ()  # the classes of exception that "Raises" lists for it
    aliases: tuple[str, ...] = ()  # other keywords for it
    refuses_dtypes: bool = False  # "Raises" lists a TypeError for its dtype
    alias_changes_default: bool = False  # a call that uses any alias gives it another default


def read_facts(api: str, docstring: str, conventions: Conventions) -> Facts:
    returns = docstring.partition("Return")[2]
    fixed = re.findall(r"(?i)(?:otherwise[^.]*|will be |always )\b\w+", returns)
    return Facts(
        is_dynamic_only=says(docstring, *conventions.dynamic_only),
        leaves_memory_unset=says(docstring, *conventions.uninitialised),
        depends_on_layout=says(docstring, *conventions.about_memory),
        has_no_gradient=says(docstring, *conventions.no_backward),
        has_own_gradient=says(
            docstring, r"straight.through|\bdetached\b|\bno gradients?\b|(?:surrogate|reversed) gradient"
        ),
        is_about_nan="nan" in api.lower() or says(docstring, r"\bnans?\b"),
        mentions_scalars=says(docstring, r"\b0-?d\b|scalar|ndim ?>= ?1|at least (?:1|one)[ -]d"),
        needs_one_shape=says(docstring, r"same (?:shape|size)") and not says(docstring, "broadcast"),
        keeps_dtype=says(returns, r"same[^.]{0,30}\b(?:d?type)", r"type[^.]{0,20}\b(?:same|equal|consistent)"),
        result_dtypes=tuple(_DTYPE.findall(" ".join(fixed))),
    )


@lru_cache(256)
def read_parameter(
    name: str, annotation: str, docstring: str, ordered: Patterns, modifies: Patterns, alias: str
) -> Stated:
    entry, raised = _entry(docstring, name), list(_raised_for(docstring, name))
    return Stated(
        types=f"{annotation} {entry.partition(':')[0]}",
        words=tuple(dict.fromkeys(_QUOTED.findall(f"{annotation} {entry}"))),
        dtypes=listed_dtypes(entry),
        is_array_like="array_like" in entry[:40],
        is_ordered=says(entry, *ordered),
        is_non_negative=says(entry, r"(?:non-?negative|positive) (?:\w+ )?(?:tensor|values|numbers)"),
        fixes_rank=says(entry, _RANK) and not says(entry, _ANY_RANK),
        counts_from_zero=says(entry, COUNTS_FROM_ZERO),
        changes_gradient=says(entry, r"(?:normali[sz]e|scale)\w* (?:the )?gradient"),
        takes_inf=says(entry, r"\binf\b"),
        modifies=says(entry, *modifies),
        is_overwritten=_is_overwritten(docstring, name),
        errors=tuple(error for error, _ in raised),
        aliases=listed_aliases(name, entry, alias, docstring),
        alias_changes_default=says(entry, r"\b(?:when|if|with)\b[^.]*\balias[^.]*\bdefault"),
        refuses_dtypes=any(error == "TypeError" and says(text, "float|dtype") for error, text in raised),
    )


def example_source(docstring: str) -> str:
    """The code of all its `>>>` sessions, as one script. A `...` in printed output is no part of it."""
    lines, in_statement = [], False
    for line in map(str.lstrip, docstring.splitlines()):
        in_statement = line.startswith(">>>") or (in_statement and line.startswith("..."))
        if in_statement and line[3:4] in ("", " "):
            lines.append(line[4:])
    return "\n".join(lines)


def listed_dtypes(entry: str) -> tuple[str, ...]:
    """The dtypes that a parameter's entry names, outside any sentence that denies or restricts something."""
    sentences = [sentence for sentence in re.split(r"\.\s", entry) if not _RESTRICTS.search(sentence)]
    return tuple(dict.fromkeys(_DTYPE.findall(" ".join(sentences))))


def listed_aliases(name: str, entry: str, marker: str, docstring: str = "") -> tuple[str, ...]:
    """Those after `marker` in its entry, as in "Alias: ``input``", and those of a sentence elsewhere."""
    own = re.findall(rf"(?:{marker})\s*`+(\w+)`", entry) if marker else []
    elsewhere = re.findall(rf"`(\w+)`+ can be used as an alias for `+{re.escape(name)}`", docstring)
    return tuple(alias for alias in dict.fromkeys(own + elsewhere) if alias != name)


def says(text: str, *patterns: str) -> bool:
    """Whether any of the patterns occurs, in any case and across line ends. An empty one never does."""
    flat = " ".join(text.split())
    return any(pattern and re.search(pattern, flat, re.IGNORECASE) for pattern in patterns)


def _entry(docstring: str, parameter: str) -> str:
    """The parameter's entry on one line, from its name up to the next entry."""
    entry = rf"(?m)^([ \t]*)(?:\w+, )*\**{re.escape(parameter)}(?:, \w+)*[ \t]*[(:（：].*(?:\n+\1[ \t]+\S.*)*"
    return " ".join(found[0].split()) if (found := re.search(entry, docstring)) else ""


def _is_overwritten(docstring: str, parameter: str) -> bool:
    """Whether a sentence says so, without a condition or a denial."""
    name = rf"(?::\w+:)?`*{re.escape(parameter)}\b`*"
    writes = rf"\b(?:(?:in|de)crement|overwrite|update|modif(?:y|ie))s? (?:the data of {name}|{name} in.place)"
    doubts = (_RESTRICTS.pattern, r"\b(?:never|no|nor|unless|without|copy|new)\b|n't")
    return any(says(sentence, writes) and not says(sentence, *doubts) for sentence in re.split(r"\.\s", docstring))


def _raised_for(docstring: str, parameter: str) -> Iterable[tuple[str, str]]:
    """The class and the text of each entry under "Raises" that names the parameter, or is about any argument."""
    section = re.search(r"(?m)^([ \t]*)Raises:[ \t]*((?:\n+\1[ \t]+\S.*)+)", docstring)
    named = rf"(?s)\s*(\w+Error)\b(.*\b(?:{re.escape(parameter)}|an(?:y)? (?:argument|parameter))\b.*)"
    found = (re.match(named, entry) for entry in re.split(r"\n\s*(?=\w+Error\b)", section[2] if section else ""))
    return ((match[1], match[2]) for match in found if match)
