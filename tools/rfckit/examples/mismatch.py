"""Checks what one statement did against what it expects, and explains a mismatch."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfckit.examples.compare import Difference, Tolerance, first_difference
from rfckit.examples.steps import Step
from rfckit.examples.tokens import Token, read_tokens
from rfckit.width import cells

_HEADER = "Traceback (most recent call last):"
# The header, and the stack below it: lines that are indented, or that are an ellipsis.
_TRACEBACK = re.compile(r"^Traceback \((?:most recent call|innermost) last\): *(?:\n(?:[ \t].*|\.\.\. *|$))*", re.M)
_QUALIFIER = re.compile(r"\A(?:[\w<>]+\.)+(?=\w)")
_COMMENT = re.compile(r"(?<=\s)# .*")  # authors explain their output, as they do their code
_CONTEXT_LINES, _CONTEXT_COLUMNS = 4, 90


class Observed(NamedTuple):
    printed: Sequence[str]  # by each statement since the last one with expected output, this one last
    value: str | None  # the `repr` of an expression
    exception: str | None  # its type, message and notes


class Mismatch(NamedTuple):
    step: Step
    want: str
    got: str  # what `--update` writes
    difference: Difference

    @property
    def reason(self) -> str:
        if expects_exception(self.step) and _HEADER not in self.got:
            return f"expected {_shown(_exception_of(self.step.want))}, but nothing was raised"
        want, got = (_shown(token.text) if token.text else "" for token in self.difference)
        return f"expected {want or 'nothing more'}, got {got or ('nothing more' if self.got.strip() else 'no output')}"

    @property
    def detail(self) -> str:
        first, *others = self.step.code.rstrip().split("\n")
        lines = [f">>> {first}", *(f"... {line}" for line in others)]
        for title, text, token in zip(("Expected:", "Got:"), (self.want, self.got), self.difference, strict=True):
            lines += [title, *(f"    {line}".rstrip() for line in _pointed(text, token))]
        return "\n".join(lines)


def expects_exception(step: Step) -> bool:
    return bool(_TRACEBACK.search(step.want))


def check_step(step: Step, observed: Observed, tolerance: Tolerance) -> Mismatch | None:
    flags = step.state.flags
    if observed.exception is not None:
        return _check_exception(step, observed, tolerance)
    shown = list(_as_a_prompt_shows(observed))
    wants = dict.fromkeys([step.want, f"{step.want}\n{step.after_blank}".rstrip(), _COMMENT.sub("", step.want)])
    for got in (*shown, *_as_xdoctest_allows(observed)):
        if any(first_difference(want, got, tolerance, flags) is None for want in wants):
            return None
    size = len(read_tokens(step.want))
    got = min(shown, key=lambda text: abs(len(read_tokens(text)) - size))
    difference = first_difference(step.want, got, tolerance, flags)
    return difference and Mismatch(step, step.want, got, difference)


def _as_a_prompt_shows(observed: Observed) -> Iterator[str]:
    """Expected output may also hold what earlier statements printed, if none was written under them."""
    *earlier, text = observed.printed
    text += "" if observed.value in (None, "None") else str(observed.value)
    earlier = [printed for printed in earlier if printed]
    if text or not earlier:
        yield text
    for printed in reversed(earlier):
        yield (text := printed + text)


def _as_xdoctest_allows(observed: Observed) -> Iterator[str]:
    """Only the value, only what was printed, or a string without its quotes."""
    if observed.value is not None:
        yield observed.value
        if observed.value != "None" and observed.printed[-1]:
            yield observed.printed[-1]
        if observed.value[:1] in ("'", '"'):
            yield observed.value[1:-1]


def _check_exception(step: Step, observed: Observed, tolerance: Tolerance) -> Mismatch | None:
    want, got = _exception_of(step.want), observed.exception or ""
    if not _QUALIFIER.match(want):
        got = _QUALIFIER.sub("", got)
    header = _TRACEBACK.search(step.want)
    before = step.want[: header.start()] if header else ""
    printed = observed.printed[-1].rstrip("\n") + "\n" if before else ""
    if "IGNORE_EXCEPTION_DETAIL" in step.state.flags:
        want, got = (_QUALIFIER.sub("", re.split(r"[:\n]", text)[0]) for text in (want, got))
    # The stack is not compared. It is left out here, since its ellipsis would match part of the message.
    want, got = f"{before}{_HEADER}\n{want}", f"{printed}{_HEADER}\n{got}"
    difference = first_difference(want, got, tolerance, step.state.flags)
    return difference and Mismatch(step, want, got, difference)


def _exception_of(want: str) -> str:
    """The last one, where tracebacks are chained."""
    return _TRACEBACK.split(want)[-1].strip("\n")


def _shown(text: str) -> str:
    return f"`{textwrap.shorten(text, 80, placeholder='…')}`" if text.strip() else "other spacing"


def _pointed(text: str, token: Token) -> list[str]:
    """The lines around `token`, with carets under it."""
    lines = text.rstrip().split("\n")
    row = min(text.count("\n", 0, token.start), len(lines) - 1)
    column = token.start - text.rfind("\n", 0, token.start) - 1
    left = max(0, column - _CONTEXT_COLUMNS // 2) if column > _CONTEXT_COLUMNS else 0
    first, last = max(0, row - _CONTEXT_LINES), row + _CONTEXT_LINES + 1

    def cut(line: str) -> str:
        end = left + 2 * _CONTEXT_COLUMNS
        return "…" * bool(left) + line[left:end].replace("\t", " ") + "…" * (len(line) > end)

    lead = cut(lines[row][:column])
    carets = " " * cells(lead) + "^" * max(cells(token.text[:_CONTEXT_COLUMNS]), 1)
    above, below = map(cut, lines[first : row + 1]), map(cut, lines[row + 1 : last])
    return [*["…"] * bool(first), *above, carets, *below, *["…"] * (last < len(lines))]
