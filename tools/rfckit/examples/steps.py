"""Reads an example as steps: statements, each with the output that it expects and the directives that hold for it."""

import doctest
import re
import textwrap
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import NamedTuple

from rfckit.analysis.code.directives import SPHINX_TESTS, CodeDirective
from rfckit.documents.source import Span
from rfckit.examples.directives import DoctestDirective, Malformed, State, read_directives, read_options
from rfckit.examples.model import Example, OutputBlock
from rfckit.examples.notebooks import is_cell, may_raise, without_magics
from rfckit.examples.sessions import TypedStatement, next_prompt, read_statements
from rfckit.reasons import Reason, because
from rfckit.settings.doctest import Style

_DEFAULT_FLAGS: dict[Style, set[str]] = {
    "default": {"ELLIPSIS"},
    "sphinx": {"ELLIPSIS", "IGNORE_EXCEPTION_DETAIL", "DONT_ACCEPT_TRUE_FOR_1"},
    "scipy": {"ELLIPSIS", "IGNORE_EXCEPTION_DETAIL", "NORMALIZE_WHITESPACE"},
}
# What may stand above the first prompt: the start of an interpreter, or the head of a docstring's example.
_INTRODUCTION = re.compile(
    r"\s*(?:$|#|[$%] *i?python[\d.]*\s*$|Python \d|\[\w+ .*\] on |Type \"help\""
    r"|(?!(?:try|else|except|finally)\b)\w+[:：]\s*$|-+\s*$|\.\. [\w-]+::|:\w+:)"
)
_OUTPUT_START = re.compile(
    r"""\s*(?:[-+]?[\d.]+(?![\d.]*\.? +[^\W\d])|[\[({<'"][^A-Za-z]|[\w.]+\(|(?:True|False)$|Traceback )"""
)
_DIRECTIVE = re.compile(r"#(?=\s*doctest:)")


class Step(NamedTuple):
    line: int  # of the file
    code: str
    state: State
    want: str | None = None  # None if its output is not compared
    place: Span | None = None  # of `want`, from the end of the line above it; None if there is nowhere to write it
    margin: int = 0  # the offset of its prompt or `testoutput`; `--update` indents new output to match
    prose: str = ""  # what follows a blank line in a docstring. It may turn out to be output
    is_script: bool = False
    follows_blank_line: bool = False
    may_raise: bool = False
    problem: Reason | None = None  # why it cannot run


_StepsAndDirectives = tuple[list[Step], list[DoctestDirective]]


class Program(NamedTuple):
    steps: list[Step]
    timeout: float | None


def conditions_of(directive: CodeDirective) -> list[str]:
    """The conditions on which a directive is skipped, as `skipif: EXPRESSION` or `pyversion: SPECIFIER`."""
    return [f"{name}: {directive.options[name]}" for name in ("skipif", "pyversion") if name in directive.options]


def read_program(example: Example, style: Style = "default", skipping: Collection[str] = ()) -> Program:
    """`skipping` holds the conditions that skip their directives here. Raises `Malformed`."""
    if example.kind == "implementation":
        return Program([], None)
    options = read_options(example.directive.options.get("options", ""), example.line)
    state = State(flags=frozenset(_DEFAULT_FLAGS[style])).after(options)
    steps, directives = (
        _read_script(example, state, style, skipping)
        if example.kind == "script"
        else _read_session(example, state, style)
    )
    limits = [float(seconds) for name, on, seconds in (*options, *directives) if name == "TIMEOUT" and on]
    return Program(steps, max(limits, default=None))


def _read_script(example: Example, state: State, style: Style, skipping: Collection[str]) -> _StepsAndDirectives:
    line, code = example.source.position(example.code.offset(0)).line, textwrap.dedent(example.code.text)
    is_sphinx_test = style == "sphinx" and example.directive.name in SPHINX_TESTS
    ignored = doctest.OPTIONFLAGS_BY_NAME if is_sphinx_test else {}  # Sphinx reads no comment in a script
    directives = [found for found in read_directives(code, line) if found.on and found.name not in ignored]
    step = Step(line, code, state.after(directives), "" if is_sphinx_test else None, is_script=True)
    if is_cell(example.directive):
        step = step._replace(code=without_magics(code), may_raise=may_raise(example))
    outputs = [output for output in example.outputs if set(conditions_of(output.directive)).isdisjoint(skipping)]
    return [_with_output(step, outputs[-1], example) if outputs else step], directives


def _read_session(example: Example, state: State, style: Style) -> _StepsAndDirectives:
    steps: list[Step] = []
    directives: list[DoctestDirective] = []
    for step in _session_steps(example, style):
        own = read_directives(step.code, step.line)
        directives += own
        if style == "scipy" and step.follows_blank_line:  # where a block ends for scipy_doctest
            state = state._replace(flags=state.flags - {"SKIPBLOCK"})
        if has_code(step.code):  # a directive beside code holds for that statement alone
            steps.append(step._replace(state=state.after(own)))
            state = state.after(directive for directive in own if directive.name == "SKIPBLOCK")
            continue
        state = state.after(own)
        if step.want and steps and not steps[-1].want and not (state.skip or state.requirements):
            above = steps[-1]  # the output below a comment is that of the statement above it
            steps[-1] = step._replace(line=above.line, code=above.code, state=above.state.after(own))
        elif step.want and style == "default":
            steps.append(step._replace(state=state))
    return steps, directives


def has_code(code: str) -> bool:
    return any(line.strip() and not line.lstrip().startswith("#") for line in code.split("\n"))


def _with_output(step: Step, output: OutputBlock, example: Example) -> Step:
    text, source = output.text, example.source
    line = source.position(text.offset(0)).line
    state = step.state.after(
        read_options(f"{output.directive.options.get('options', '')} +DONT_ACCEPT_BLANKLINE".strip(), line)
    )
    want = text.text.rstrip()
    place = Span(source.line_span(line - 1).end, text.offset(len(want))) if want else None
    return step._replace(state=state, want=want, place=place, margin=text.offset(0))


def _session_steps(example: Example, style: Style) -> Iterator[Step]:
    code, rows = example.code, example.code.text.split("\n")
    starts = list(accumulate((len(row) + 1 for row in rows), initial=0))

    def start_of(row: int) -> int:
        return code.offset(starts[row] + len(rows[row]) - len(rows[row].lstrip()))

    def line_of(row: int) -> int:
        return example.source.position(start_of(row)).line

    statements = list(read_statements(rows) if style == "default" else _parsed_by_doctest(example))
    lead = [row for row in range(next_prompt(rows, 0)) if style == "default" and not _INTRODUCTION.match(rows[row])]
    if lead:
        above = textwrap.dedent("\n".join(rows[lead[0] : lead[-1] + 1]))
        yield Step(line_of(lead[0]), above, State(), is_script=True)
    end = 0
    for row, typed, below in statements:
        follows_blank_line = not all(map(str.strip, rows[end:row]))
        end = _end_of_output(rows, below, example.prose_margin) if style == "default" else below.stop
        margin = len(rows[row]) - len(rows[row].lstrip())
        want = "\n".join(text[min(margin, len(text) - len(text.lstrip())) :] for text in rows[below.start : end])
        is_compared = style != "default" or (want and (rows[below.start].strip() or has_code(want)))
        place = Span(*(code.offset(starts[edge] - 1) for edge in (below.start, end))) if below.start else None
        prose = textwrap.dedent("\n".join(rows[end : below.stop])).strip("\n")
        problem = because("prompt-lacks-space") if typed.startswith(">>>") else None
        step = Step(line_of(row), typed, State(), want if is_compared else None, place, start_of(row), prose)
        yield step._replace(follows_blank_line=follows_blank_line, problem=problem)


def _end_of_output(rows: list[str], below: range, prose_margin: int) -> int:
    """The row at which the output ends. A tensor of three dimensions is printed with blank lines in it."""
    end, brackets = below.start, 0
    for row in (row for row in below if rows[row].strip()):
        if row > end and brackets <= 0 and len(rows[row]) - len(rows[row].lstrip()) < prose_margin:
            break
        end, brackets = row + 1, brackets + rows[row].count("[") - rows[row].count("]")
    return end


def looks_like_output(prose: str) -> bool:
    """Whether text starts as a printed value does, and as a sentence does not."""
    return bool(_OUTPUT_START.match(prose.partition("\n")[0]))


def _parsed_by_doctest(example: Example) -> Iterator[TypedStatement]:
    """Parses with the standard library. Directives are hidden from it, since it would reject some of ours."""
    try:
        parsed = doctest.DocTestParser().get_examples(_DIRECTIVE.sub("\0", example.code.text), "the block")
    except ValueError as error:
        raise Malformed(because("doctest-refuses", message=error), example.line) from None
    rows = example.code.text.split("\n")
    for statement in parsed:
        end = statement.lineno + statement.source.count("\n")
        end += end < len(rows) and rows[end].lstrip().startswith("...")  # a bare `...` adds no line to the source
        code = statement.source.removesuffix("\n").replace("\0", "#")
        yield TypedStatement(statement.lineno, code, range(end, end + statement.want.count("\n")))
