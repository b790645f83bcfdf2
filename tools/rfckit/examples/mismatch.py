"""Checks what one statement did against what it expects, and explains a mismatch."""

import re
import textwrap
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from rfckit.examples.compare import Difference, Tolerance, first_difference
from rfckit.examples.steps import Step, looks_like_output
from rfckit.examples.tokens import Token, read_tokens
from rfckit.reasons import Reason, because
from rfckit.width import cells

_HEADER = "Traceback (most recent call last):"
# The header, and the stack below it: lines that are indented, or that are an ellipsis.
_TRACEBACK = re.compile(r"^Traceback \((?:most recent call|innermost) last\): *(?:\n(?:[ \t].*|\.\.\. *|$))*", re.M)
_QUALIFIER = re.compile(r"\A(?:[\w<>]+\.)+(?=\w)")
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:float|u?int|complex)\d+\(([^()\n]*)\)")
COMMENT = re.compile(r"(?<!\S)#(?: .*|$)", re.MULTILINE)  # authors explain their output, as they do their code
_MOST_CANDIDATES = 4
_CONTEXT_LINES, _CONTEXT_COLUMNS = 4, 90


class Observed(NamedTuple):
    printed: Sequence[str]  # by each statement since the last one with expected output, this one last
    value: str | None  # the `repr` of an expression, unless it gave None
    exception: str | None  # its type, message and notes


class Mismatch(NamedTuple):
    step: Step
    want: str
    got: str  # what `--update` writes
    difference: Difference

    @property
    def reason(self) -> Reason:
        if expects_exception(self.step) and _HEADER not in self.got:
            return because("output-lacks-exception", want=_shown(exception_of(self.step.want or "")))
        if not any(token.text.strip() for token in self.difference):
            return because("output-spacing-differs")
        want, got = (_shown(token.text) if token.text else because("output-end") for token in self.difference)
        return because("output-differs", want=want, got=got if self.got.strip() else because("output-none"))

    @property
    def note(self) -> Reason:
        """The statement, and both outputs with carets under the first difference."""
        code = ">>> " + self.step.code.rstrip().replace("\n", "\n... ")
        want, got = (
            "\n".join(f"    {line}".rstrip() for line in _with_carets(text, token))
            for text, token in zip((self.want, self.got), self.difference, strict=True)
        )
        comparison = because("output-comparison", code=code, want=want, got=got)
        if not self.difference.got.text and self.want[: self.difference.want.start].rstrip(" ").endswith("\n\n"):
            return because("output-may-be-a-note", comparison=comparison)
        return comparison


def expects_exception(step: Step) -> bool:
    return bool(_TRACEBACK.search(step.want or ""))


def exception_of(want: str) -> str:
    """The type and message below a traceback. Of chained exceptions, it is the last one."""
    return _TRACEBACK.split(want)[-1].strip("\n")


def check_step(step: Step, observed: Observed, tolerance: Tolerance) -> Mismatch | None:
    flags, want = step.state.flags, step.want
    if observed.exception is not None:
        return _check_exception(step, observed, tolerance)
    if want is None:
        if not (_output_of_statement(observed).strip() and looks_like_output(step.prose)):
            return None
        want = step.prose.partition("\n\n")[0]  # in a docstring, output that a blank line has cut off
    wants = dict.fromkeys([want, f"{want}\n{step.prose}".rstrip(), COMMENT.sub("", want)])
    gots = _candidates(observed, len(read_tokens(want)))
    for got in gots:
        if any(first_difference(reading, got, tolerance, flags) is None for reading in wants):
            return None
    uncommented = want if COMMENT.search(gots[0]) else COMMENT.sub("", want)
    difference = first_difference(uncommented, gots[0], tolerance, flags)
    return difference and Mismatch(step, uncommented, gots[0], difference)


def explain(step: Step, observed: Observed, style: str) -> Mismatch:
    """Locates the first difference in output that Sphinx's or SciPy's checker has rejected."""
    want, got = step.want or "", _output_of_statement(observed)
    if observed.exception is not None:
        want, got = f"{_HEADER}\n{exception_of(want)}", f"{_HEADER}\n{observed.exception}"
    tolerance = Tolerance(1e-2, 1e-8) if style == "scipy" else Tolerance(0, 0)
    # SciPy's checker reads `np.float64(1.5)` as 1.5. Spaces replace the rest, so token offsets stay valid.
    bare = [_NUMPY_SCALAR.sub(lambda scalar: f"{scalar[1]} ".rjust(len(scalar[0])), text) for text in (want, got)]
    near = bare if style == "scipy" else [want, got]
    difference = first_difference(near[0], near[1], tolerance, step.state.flags) or first_difference(
        want, got, tolerance, ["EXACT"]
    )
    spacing = Difference(*(Token("word", " ", len(text.rstrip())) for text in (want, got)))
    return Mismatch(step, want, got, difference or spacing)


def _output_of_statement(observed: Observed) -> str:
    return observed.printed[-1] + ("" if observed.value is None else f"{observed.value}\n")


def _candidates(observed: Observed, size: int) -> list[str]:
    """The actual outputs to compare with, ordered by how close their length is to `size` tokens.

    Expected output may include what earlier statements printed, if they have no expected output of their own. Only
    a few starting statements are tried, which keeps the time linear.
    """
    pieces = [*filter(None, observed.printed[:-1]), _output_of_statement(observed)]
    pieces = pieces[:-1] if len(pieces) > 1 and not pieces[-1] else pieces
    sizes = list(accumulate(len(read_tokens(piece)) for piece in reversed(pieces)))
    nearest = sorted(range(len(pieces)), key=lambda count: abs(sizes[count] - size))[:_MOST_CANDIDATES]
    return ["".join(pieces[-count - 1 :]) for count in dict.fromkeys([*nearest, 0, len(pieces) - 1])]


def _check_exception(step: Step, observed: Observed, tolerance: Tolerance) -> Mismatch | None:
    written = step.want or ""
    want, got = exception_of(written), observed.exception or ""
    if not _QUALIFIER.match(want):
        got = _QUALIFIER.sub("", got)
    header = _TRACEBACK.search(written)
    before = written[: header.start()] if header else ""
    printed = observed.printed[-1].rstrip("\n") + "\n" if before.strip() else ""
    if "IGNORE_EXCEPTION_DETAIL" in step.state.flags:
        want, got = map(exception_type, (want, got))
    # The stack is not compared. It is left out here, since its ellipsis would match part of the message.
    want, got = f"{before}{_HEADER}\n{want}", f"{printed}{_HEADER}\n{got}"
    if first_difference(COMMENT.sub("", want), got, tolerance, step.state.flags) is None:
        return None
    difference = first_difference(want, got, tolerance, step.state.flags)
    return difference and Mismatch(step, want, got, difference)


def exception_type(summary: str) -> str:
    """`ValueError`, for `module.ValueError: a message`."""
    return _QUALIFIER.sub("", re.split(r"[:\s]", summary)[0])


def _shown(text: str) -> Reason | str:
    return f"`{textwrap.shorten(text, 80, placeholder='…')}`" if text.strip() else because("output-other-spacing")


def _with_carets(text: str, token: Token) -> list[str]:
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
