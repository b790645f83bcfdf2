"""Comments in an example that steer it: `# doctest: +REQUIRES(env:GPU)`."""

import difflib
import importlib.util
import io
import math
import re
import tokenize
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

OPENING = re.compile(r"#\s*x?doc(?:test)?:", re.IGNORECASE)
# A reason may hold commas, brackets and apostrophes, so it ends only where the next directive or the comment does.
_DIRECTIVE = re.compile(r"([+-]?)\s*([A-Za-z_]+)\s*(?:\((.*?)\)(?=\s*(?:$|#|,?\s*[+-][A-Z]))|\(([^)]*)\)?)?[\s,]*")
_FLAGS = frozenset({"ELLIPSIS", "EXACT", "IGNORE_EXCEPTION_DETAIL", "IGNORE_WANT"})
# Other runners' names for what is done anyway.
_ACCEPTED = frozenset(
    {"NORMALIZE_WHITESPACE", "IGNORE_WHITESPACE", "NORMALIZE_REPR", "FLOAT_CMP", "NUMBER", "DONT_ACCEPT_BLANKLINE"}
    | {"DONT_ACCEPT_TRUE_FOR_1", "REPORT_CDIFF", "REPORT_NDIFF", "REPORT_UDIFF", "REPORT_ONLY_FIRST_FAILURE"}
)
_KNOWN = _FLAGS | _ACCEPTED | {"SKIP", "REQUIRES", "TIMEOUT", "SOLO"}


class Malformed(Exception):
    """The example cannot be read."""

    def __init__(self, reason: str, line: int) -> None:
        super().__init__(reason)
        self.line = line


class DoctestDirective(NamedTuple):
    name: str
    on: bool
    argument: str


class State(NamedTuple):
    """What the directives so far have asked for."""

    skip: str = ""
    requirements: tuple[str, ...] = ()
    flags: frozenset[str] = frozenset({"ELLIPSIS"})

    def after(self, directives: Iterable[DoctestDirective]) -> "State":
        skip, requirements, flags = self
        for name, on, argument in directives:
            if name == "SKIP":
                skip = (f"+SKIP: {argument}" if argument else "+SKIP") if on else ""
            elif name == "REQUIRES":
                named = tuple(filter(None, argument.replace(" ", "").split(",")))
                kept = tuple(each for each in requirements if named and each not in named)
                requirements = requirements + named if on else kept
            elif name in _FLAGS:
                flags = flags | {name} if on else flags - {name}
        return State(skip, requirements, flags)

    def why_skipped(self, capabilities: Collection[str]) -> str:
        unmet = [each for each in self.requirements if not _is_met(each, capabilities)]
        return self.skip or (f"requires {', '.join(unmet)}" if unmet else "")


def read_directives(code: str, line: int) -> list[DoctestDirective]:
    """Those in the comments of `code`, which stands at `line`."""
    found = []
    for comment in _comments(code) if OPENING.search(code) else ():
        opening = OPENING.search(comment)
        position = len(comment) - len(comment[opening.end() :].lstrip()) if opening else len(comment)
        first = position
        while (match := _DIRECTIVE.match(comment, position)) and (match[1] or position == first):
            directive = DoctestDirective(match[2].upper(), match[1] != "-", (match[3] or match[4] or "").strip(" '\""))
            if match[1] or directive.name in _KNOWN:  # without a sign, it may be only prose
                found.append(_checked(directive, line))
            position = match.end()
    return found


def _comments(code: str) -> Iterator[str]:
    try:
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            if token.type == tokenize.COMMENT:
                yield token.string
    except (tokenize.TokenError, SyntaxError):
        return  # running the code reports it


def _checked(directive: DoctestDirective, line: int) -> DoctestDirective:
    if directive.name not in _KNOWN:
        close = difflib.get_close_matches(directive.name, _KNOWN, n=1)
        raise Malformed(f"unknown directive {directive.name}" + (f"; did you mean {close[0]}?" if close else ""), line)
    if directive.name == "TIMEOUT" and directive.on:
        try:
            seconds = float(directive.argument)
        except ValueError:
            seconds = 0
        if not 0 < seconds < math.inf:
            raise Malformed("+TIMEOUT needs a number of seconds, as in +TIMEOUT(60)", line)
    return directive


def _is_met(requirement: str, capabilities: Collection[str]) -> bool:
    kind, _, name = requirement.partition(":")
    if kind.lower() == "module":
        return name.isidentifier() and importlib.util.find_spec(name) is not None
    return kind.lower() == "env" and name.upper() in capabilities
