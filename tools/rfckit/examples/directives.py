"""Reads the directives in an example's comments, such as `# doctest: +REQUIRES(env:GPU)`."""

import difflib
import io
import math
import re
import tokenize
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from rfckit.examples.requirements import is_met, why_malformed
from rfckit.reasons import Reason, because
from rfckit.spelling import slips

_OPENING = re.compile(r"#\s*(?:x?doctest\s*:|x?doc:(?=\s*[+-](?-i:[A-Z]{2})))\s*", re.IGNORECASE)
_NEAR_OPENING = re.compile(r"#\s*([A-Za-z_-]{5,10})\s*[:：;]?\s*[+-]([A-Z_]{4,})")
# A reason may hold commas, brackets and apostrophes, so it ends only where the next directive or the comment does.
_DIRECTIVE = re.compile(r"([+-]?)\s*([A-Za-z_]\w*)\s*(?:\((.*?)\)(?=\s*(?:$|#|,?\s*[+-][A-Z]))|\(([^)]*)\)?)?[\s,]*")
_FLAGS = frozenset(
    {"ELLIPSIS", "EXACT", "IGNORE_EXCEPTION_DETAIL", "IGNORE_WANT", "SKIPBLOCK", "FAIL_FAST"}
    # The default style accepts these and ignores them, since it already behaves that way.
    | {"NORMALIZE_WHITESPACE", "IGNORE_WHITESPACE", "NORMALIZE_REPR", "FLOAT_CMP", "NUMBER", "DONT_ACCEPT_BLANKLINE"}
    | {"DONT_ACCEPT_TRUE_FOR_1", "REPORT_CDIFF", "REPORT_NDIFF", "REPORT_UDIFF", "REPORT_ONLY_FIRST_FAILURE"}
)
_KNOWN = _FLAGS | {"SKIP", "REQUIRES", "TIMEOUT", "SOLO"}


class Malformed(Exception):
    """The example cannot be read."""

    def __init__(self, reason: Reason, line: int) -> None:
        super().__init__(reason)
        self.reason, self.line = reason, line


class DoctestDirective(NamedTuple):
    name: str
    on: bool
    argument: str


class State(NamedTuple):
    """The combined effect of the directives that have been read so far."""

    skip: str = ""  # the directive, with its argument
    requirements: tuple[str, ...] = ()
    flags: frozenset[str] = frozenset({"ELLIPSIS"})

    def after(self, directives: Iterable[DoctestDirective]) -> "State":
        skip, requirements, flags = self
        for name, on, argument in directives:
            if name == "SKIP":
                skip = (f"+SKIP: {argument}" if argument else "+SKIP") if on else ""
            elif name == "REQUIRES":
                named = tuple(filter(None, re.sub(r"""[\s'"]""", "", argument).split(",")))
                kept = tuple(earlier for earlier in requirements if named and earlier not in named)
                requirements = requirements + named if on else kept
            elif name in _FLAGS:
                flags = flags | {name} if on else flags - {name}
        return State(skip, requirements, flags)

    def why_skipped(self, capabilities: Collection[str], line: int) -> Reason | None:
        """Why a statement at `line` is not run. A requirement that looks misspelt raises `Malformed`."""
        if self.skip or "SKIPBLOCK" in self.flags:
            return because("directive-skips", directive=self.skip or "+SKIPBLOCK")
        unmet = [requirement for requirement in self.requirements if not is_met(requirement, capabilities)]
        for requirement in unmet:
            if fault := why_malformed(requirement, capabilities):
                raise Malformed(fault, line)
        return because("requires", requirements=", ".join(unmet)) if unmet else None


def read_directives(code: str, line: int) -> list[DoctestDirective]:
    """The directives in the comments of `code`, which starts at `line`. Raises `Malformed`."""
    found = []
    for row, comment in comments_of(code) if "#" in code else ():
        openings = list(_OPENING.finditer(comment))
        for opening in openings:
            found += read_options(comment[opening.end() :], line + row, in_comment=True)
        near = None if openings else _NEAR_OPENING.search(comment)
        if near and slips(near[1].lower().removeprefix("x"), "doctest") is not None:
            raise Malformed(because("misspelt-directive", name=near[2]), line + row)
    return found


def read_options(text: str, line: int, *, in_comment: bool = False) -> list[DoctestDirective]:
    """The directives in `+SKIP, -ELLIPSIS`. In a comment, words without a sign are prose, as in `skip this if slow`."""
    found: list[DoctestDirective] = []
    position = 0
    while (match := _DIRECTIVE.match(text, position)) and (match[1] or not found):
        stands_alone = not text[match.end() :].partition("#")[0]
        is_meant = match[1] or match[2].isupper() or (stands_alone and match[2].upper() in _KNOWN)
        if in_comment and not is_meant:
            return []
        argument = (match[3] or match[4] or "").strip(" '\"")
        found.append(_checked(DoctestDirective(match[2].upper(), match[1] != "-", argument), line))
        position = match.end()
    rest = text[position:].partition("#")[0].strip()
    # Words may explain a directive, but one in capitals, or one after a sign, was meant as another directive.
    if re.match(r"[A-Z_]{4,}\b|[^\w\s]*[+＋]|-\w" if found else r"[^\w\s]*[+＋-]", rest):
        raise Malformed(because("unreadable-directive", text=rest), line)
    return found


def comments_of(code: str) -> Iterator[tuple[int, str]]:
    """Each comment, with its row from 0."""
    try:
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            if token.type == tokenize.COMMENT:
                yield token.start[0] - 1, token.string
    except (tokenize.TokenError, SyntaxError, ValueError):
        return  # running the code reports it


def _checked(directive: DoctestDirective, line: int) -> DoctestDirective:
    if directive.name not in _KNOWN:
        if close := difflib.get_close_matches(directive.name, _KNOWN, n=1):
            raise Malformed(because("nearly-a-directive", name=directive.name, meant=close[0]), line)
        raise Malformed(because("unknown-directive", name=directive.name), line)
    if directive.name == "REQUIRES" and directive.on and not directive.argument:
        raise Malformed(because("requirement-missing"), line)
    if directive.name == "TIMEOUT" and directive.on:
        try:
            seconds = float(directive.argument)
        except ValueError:
            seconds = 0
        if not 0 < seconds < math.inf:
            raise Malformed(because("seconds-missing"), line)
    return directive
