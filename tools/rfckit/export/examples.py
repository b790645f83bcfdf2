"""An RFC's examples, in the form in which Paddle's checker accepts them in a docstring."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent

from rfckit.analysis.analysis import Analysis
from rfckit.examples.collect import examples_of
from rfckit.export.rest import unwrapped
from rfckit.profiles.templates import GAP

BLANK = "rfckit-output-"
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
_BLOCK = re.compile(
    r"^\.\. code-block:: *(?:py|ipy)\w*\n(?P<options>(?:\s*\n)?(?: +:.*\n)*)(?P<code>(?: +.*\n|\n)+)"
    r"|^(?P<bare> *>>>.*\n(?:.+\n|\n+(?= *>>>))*)",
    re.MULTILINE,
)


@dataclass
class DocExample:
    session: str  # empty where there is only text
    introduction: str = ""
    name: str = ""  # its block's `:name:`


def examples_in_rfc(name: str, analysis: Analysis) -> Iterator[DocExample]:
    """One for each example that calls `name`, a bare name. Each stands alone, as Paddle runs them so."""
    package = analysis.project.profile.package
    examples = [example for example in examples_of(analysis) if example.kind != "implementation"]
    continued = {id(example.continues) for example in examples}
    own = {block.code.span for block in analysis.code_blocks if block.role in ("session", "script")}
    for example in (example for example in examples if id(example) not in continued):
        session = _session([link.code.text for link in example.chain], package)
        if not re.search(rf"\b{name}\(", session) or (example.skip and example.span not in own):
            continue
        lacking = ", ".join(sorted(set(_IMPORT.findall(session)) - {package, "numpy", *sys.stdlib_module_names}))
        why = f"imports {lacking}, which Paddle's checker lacks" if lacking else "is not run" if example.skip else ""
        left_out = f"{GAP}: the example at line {example.line} of the RFC {why}. Add it or delete this line."
        yield DocExample("", left_out) if why else DocExample(session)


def examples_in_docstring(section: str, package: str) -> list[DocExample]:
    examples, done, section = [], 0, f"{section}\n"
    for block in _BLOCK.finditer(section):
        name = re.search(r":name: *(\S+)", block["options"] or "")
        session = _session([block["code"] or block["bare"]], package)
        examples.append(DocExample(session, unwrapped(section[done : block.start()]), name[1] if name else ""))
        done = block.end()
    return examples + [DocExample("", text) for text in [unwrapped(section[done:])] if text]


def with_blanks(session: str) -> str:
    """With a numbered `BLANK` under each statement that prints and has no output under it."""
    lines = session.split("\n")
    try:
        statements = ast.parse("\n".join(line[4:] if line.startswith((">>> ", "... ")) else "" for line in lines)).body
    except SyntaxError:
        return session
    for statement in reversed(statements):
        end = statement.end_lineno or 0
        if "print(" in ast.unparse(statement) and all(line.startswith(">>>") for line in lines[end : end + 1]):
            lines.insert(end, f"{BLANK}{end}")
    return "\n".join(lines)


def _session(blocks: list[str], package: str) -> str:
    session = "\n".join(line for block in blocks for line in _session_lines(dedent(block).strip("\n")))
    return session if package in _IMPORT.findall(session) else f">>> import {package}\n{session}"


def _session_lines(text: str) -> Iterator[str]:
    """Without blank lines in an output, where the checker would take one for the output's end."""
    for line in text.split("\n") if re.search(r"(?m)^>>>", text) else _prompted(text):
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
