"""An RFC's examples, in the form in which Paddle's checker accepts them in a docstring."""

import ast
import re
import sys
from collections.abc import Iterator
from textwrap import dedent

from rfckit.analysis.analysis import Analysis
from rfckit.examples.collect import examples_of
from rfckit.examples.model import Example
from rfckit.profiles.templates import GAP

# Those of xdoctest, which Paddle's checker runs, and the checker's own two.
_KNOWN_DIRECTIVES = (
    {"SKIP", "REQUIRES", "ELLIPSIS", "IGNORE_WANT", "IGNORE_WHITESPACE", "IGNORE_EXCEPTION_DETAIL"}
    | {"NORMALIZE_WHITESPACE", "NORMALIZE_REPR", "DONT_ACCEPT_BLANKLINE"}
    | {"TIMEOUT", "SOLO"}
)
_DIRECTIVES = re.compile(r"(?P<opening>[ \t]*#\s*x?doctest\s*:)(?P<list>.*)", re.IGNORECASE)
_DIRECTIVE = re.compile(r"([+-])\s*(\w+)(\((?:'[^']*'|\"[^\"]*\"|[^)])*\))?")
_OLD_REQUIREMENT = re.compile(r"#\s*required\s*:\s*(.+)", re.IGNORECASE)
_IMPORT = re.compile(r"^(?:>>> |\.\.\. )\s*(?:import|from) (\w+)", re.MULTILINE)


def examples_for(name: str, analysis: Analysis) -> list[str]:
    """A session for each example that runs and calls `name`, a bare name. Each stands alone, as Paddle runs them so.

    One that imports another library than Paddle, NumPy or Python's own is left out: Paddle's checker lacks it.
    """
    package = analysis.project.profile.package
    examples = [each for each in examples_of(analysis) if not each.skip and each.kind != "implementation"]
    continued = {id(each.continues) for each in examples}
    sessions = []
    for example in (each for each in examples if id(each) not in continued):
        session = "\n".join(line for each in example.chain for line in _session_lines(each))
        imported = set(_IMPORT.findall(session))
        if re.search(rf"\b{name}\(", session) and imported <= {package, "numpy", *sys.stdlib_module_names}:
            sessions.append(session if package in imported else f">>> import {package}\n{session}")
    return sessions


def _session_lines(example: Example) -> Iterator[str]:
    """Without blank lines in an output, where the checker would take one for the output's end."""
    text = dedent(example.code.text).strip("\n")
    for line in text.split("\n") if example.kind == "session" else _prompted(text):
        if line.startswith((">>>", "...")):
            line = _DIRECTIVES.sub(_accepted_directives, _OLD_REQUIREMENT.sub(_new_requirement, line))
            yield from [line.rstrip()] if line.strip() != ">>>" else []
        elif line.strip() not in ("", "<BLANKLINE>"):
            yield line.rstrip()


def _prompted(script: str) -> Iterator[str]:
    """`>>>` before each statement and each comment between them, and `...` before a statement's later lines."""
    try:
        statements = ast.parse(script).body
    except SyntaxError:  # it was marked to be run all the same, and fails wherever it stands
        statements = []
    later: set[int] = set()
    for each in statements:
        first = min(node.lineno for node in (each, *getattr(each, "decorator_list", ())))
        later.update(range(first + 1, (each.end_lineno or first) + 1))
    return (f"{'...' if number in later else '>>>'} {line}" for number, line in enumerate(script.split("\n"), 1))


def _new_requirement(old: re.Match[str]) -> str:
    return f"# doctest: +REQUIRES({', '.join(f'env:{name.upper()}' for name in re.findall('[A-Za-z_]+', old[1]))})"


def _accepted_directives(comment: re.Match[str]) -> str:
    """Without those that only rfckit knows, and with a gap for the reason that Paddle asks of a skip."""
    kept = [
        f"{sign}{name.upper()}{argument}"
        + (f"('{GAP}: say why')" if (sign, name.upper(), argument) == ("+", "SKIP", "") else "")
        for sign, name, argument in _DIRECTIVE.findall(comment["list"])
        if name.upper() in _KNOWN_DIRECTIVES
    ]
    return f"{comment['opening']} {', '.join(kept)}" if kept else ""
