"""The rule on Python that does not compile. Most of it tells a program from a sketch."""

import keyword
import re
from collections.abc import Iterator
from typing import NamedTuple

from rfckit.analysis.code.traits import STRING_OR_COMMENT
from rfckit.analysis.python import parse_python
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Edit, Span
from rfckit.findings import Fix, Problem, Text
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context, rule

_STATEMENT = lazy_pattern(
    r"(?:import|from|def|async|class|for|while|with|if|try|assert)\b|@\w|[\w.]+\(|[\w.]+(?:, *[\w.]+)* *= *\S", re.ASCII
)
_SIGNATURE = lazy_pattern(r"(?:class +[\w.]+\.\w+|[\w.]+) *[(（]")
_PROGRAM = lazy_pattern(r"^(?:import |from \S+ import |\w+ = )", re.MULTILINE)
_HEADER = lazy_pattern(r"\s*(?:(?:async +)?def |class |@)")
# An elision, a placeholder, printed numbers, a line for IPython or a shell, C, and syntax newer than Python 3.11.
_NOT_PYTHON = lazy_pattern(
    r"\.\.\.|[…⁞⋮⋯]|^\s*[-=]{4,}|<\w[\w ]*>|\[ *-?[\d.]+ +-?\d"
    r"|^\s*(?:[%!$]|//|/\*|(?:pip|python)3? |cdef |(?:In|Out) ?\[)|[;{]\s*\Z"
    r"|^\s*(?:type \w+|(?:def|class) \w+\[)|^\s*(?:\w*Error\b|Traceback|(?:Tensor|tensor|array)\()"
)
# A definition under its dotted name, and a value for which a comment stands.
_STAND_IN = lazy_pattern(r"\A\s*(?:def|class) +\w+\.|=[ \t]*#+\s*\Z")
_NAME = rf"\b(?!(?i:{'|'.join(keyword.kwlist)})\b)[A-Za-z_]\w*"
# Three words in a row, a type before a name as in C, and a string with a prefix that Python does not have.
_PSEUDOCODE = lazy_pattern(
    rf'{_NAME} {_NAME} {_NAME}|(?:^|[(,])\s*(?=[A-Z]\w*[a-z]){_NAME} {_NAME}|= *(?![bfruBFRU]")[a-z]"'
)
_WITHOUT_PROMPT = lazy_pattern(r".*[,(\[{][ \t]*\n[ \t]+(?!\.\.\.|>>>)\S")
_HALF_WIDTH = {"，": ",", "（": "(", "）": ")", "：": ":", "＝": "=", "\u3000": " ", "\u200b": ""}
_MOST_SLIPS = 40  # each costs a parse


class _Statement(NamedTuple):
    """The logical line that holds an error, with strings and comments blanked out."""

    before: str
    text: str
    after: str


@rule("warning")
def code_syntax_error(context: Context) -> Iterator[Problem]:
    """Python that is meant to be complete does not compile.

    Nobody can have run it. Sketches are left alone: a signature, a function without its body, `...` for a part left
    out, pseudocode, an item of a dictionary or a call, pasted output, and code quoted from another framework.
    Full-width punctuation has a fix.

    ~~~markdown bad
    ```python
    def clamp(x，low):
        return max(x, low)
    ```
    ~~~

    ~~~markdown good
    ```python
    def clamp(x, low):
        return max(x, low)
    ```
    ~~~
    """
    for _, error, code in context.analysis.own_python:
        if error is None:
            continue
        statement = _statement_at(code.text, error.lineno or 1)
        if _is_sketch(statement, error.msg) or _is_fragment(statement, code, error.msg):
            continue
        if error.msg.endswith("never closed") and _lacks_second_prompt(code, error, context):
            continue
        if _HEADER.match(statement.text) and code.text[_index(code.text, error) :].startswith("["):
            continue  # a parameter that is given by its type, as in `def f(List[int])`
        cause = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        message = Text(f"this Python does not compile: {cause}", f"Python 代码无法编译：{cause}")
        yield Problem(_span(code, error), message, fix=_half_width_fix(code, error))


def _lacks_second_prompt(code: Excerpt, error: SyntaxError, context: Context) -> bool:
    """Whether a statement at `>>>` goes on in an indented line without `...`, which was taken for its output."""
    text, at = context.document.source.text, code.offset(_index(code.text, error))
    return text[text.rfind("\n", 0, at) + 1 : at].lstrip().startswith(">>>") and bool(_WITHOUT_PROMPT.match(text, at))


def _statement_at(text: str, line: int) -> _Statement:
    bare = STRING_OR_COMMENT.sub(lambda match: re.sub(r"[^\n]", "#" if match[0][0] == "#" else '"', match[0]), text)
    lines = bare.split("\n")
    line = min(line, len(lines))
    first = depth = 0
    for index, written in enumerate(lines):
        depth = max(depth + sum(map(written.count, "([{（")) - sum(map(written.count, ")]}）")), 0)
        if depth == 0:
            if index + 1 >= line:
                break
            first = index + 1
    before = "".join(f"{earlier}\n" for earlier in lines[:first])
    return _Statement(before, "\n".join(lines[first : index + 1]), "\n".join(lines[index + 1 :]))


def _is_sketch(statement: _Statement, cause: str) -> bool:
    before, text, after = statement
    whole = f"{before}{text}\n{after}"
    opening = next(iter(_code_lines(whole)), "")
    if (
        not _STATEMENT.match(opening)
        or _NOT_PYTHON.search(text.replace("#", ""))
        or _STAND_IN.search(text)
        or (_PSEUDOCODE.search(text) and not cause.startswith("unterminated"))
        or cause.startswith(("f-string", "too "))
    ):
        return True
    previous = before.rstrip().rpartition("\n")[2].strip()
    if cause.startswith("expected an indented block"):  # a body left out, or only a comment in its place
        return bool(_HEADER.match(text)) or previous.startswith("#") or not _code_lines(text)
    if "indent" in cause and previous.rstrip("# ").endswith(("...", "…")):
        return True
    if _SIGNATURE.match(text):
        return not _PROGRAM.search(whole) or bool(re.search(r"[(,]\s*\w+ *:|\*\s*,|->|→", text))
    following = next(iter(_code_lines(after)), "")
    return bool(_HEADER.match(text)) and _indent(following) <= _indent(text)


def _is_fragment(statement: _Statement, code: Excerpt, cause: str) -> bool:
    """Whether the statement is cut out of a larger one: `"key": value,` from a dictionary, or `else:` after `...`."""
    previous = statement.before.rstrip().rpartition("\n")[2].strip()
    if re.match(r"\s*(?:elif|else|except|finally)\b", statement.text):
        return cause == "invalid syntax" and previous.startswith(("#", "...", "…"))
    text = code.text[len(statement.before) :][: len(statement.text)]
    wholes = () if "indent" in cause else (f"{{{text}\n}}", f"f({text}\n)")
    return any(parse_python(code._replace(text=whole)).tree for whole in wholes)


def _code_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip("# \t")]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _index(text: str, error: SyntaxError) -> int:
    lines = text.split("\n")[: error.lineno or 1]
    column = min(max((error.offset or 1) - 1, _indent(lines[-1])), max(len(lines[-1].rstrip()) - 1, 0))
    return sum(len(line) + 1 for line in lines[:-1]) + column


def _span(code: Excerpt, error: SyntaxError) -> Span:
    index = _index(code.text, error)
    return code.span_of(index, min(index + 1, len(code.text)))


def _half_width_fix(code: Excerpt, error: SyntaxError | None) -> Fix | None:
    """Only if the block then compiles; a line of Chinese prose has full-width punctuation too."""
    edits: list[Edit] = []
    while error and error.msg.startswith("invalid") and len(edits) < _MOST_SLIPS:
        index = _index(code.text, error)
        plain = _HALF_WIDTH.get(code.text[index : index + 1])
        line = code.text.split("\n")[(error.lineno or 1) - 1]
        if plain is None or re.search(r"[\u4e00-\u9fff]", STRING_OR_COMMENT.sub("", line)):
            return None
        edits.append(Edit(code.span_of(index, index + 1), plain))
        code = code._replace(text=f"{code.text[:index]}{plain or ' '}{code.text[index + 1 :]}")
        error = parse_python(code).error
    return None if error else Fix(tuple(edits))
