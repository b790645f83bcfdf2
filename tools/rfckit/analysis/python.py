"""Python in a document: its syntax tree, and spans for the tree's nodes."""

import ast
import re
import warnings
from functools import lru_cache
from typing import NamedTuple

from rfckit.analysis.model import Signature, Word
from rfckit.documents.excerpt import Excerpt, excerpt_of, joined
from rfckit.documents.model import Code
from rfckit.documents.source import Source, Span
from rfckit.patterns import lazy_pattern
from rfckit.signatures.parameter import NOWHERE, Parameter, declared_in

_PROMPT = lazy_pattern(r"[ \t]*(?:>>>|\.\.\.)(?: |$)")
_REFUSED = lazy_pattern(r"\b(?:Type|Attribute)Error\b|[Rr]aises")
_ELISION = lazy_pattern(r"(?m)(?:^|#)[ \t]*+(?:\.\.\.|…)")
_FIRST_PROMPT = lazy_pattern(r"^[ \t]*>>>", re.MULTILINE)


class ParsedCode(NamedTuple):
    tree: ast.Module | None
    error: SyntaxError | None  # its line and offset count in `text`
    text: Excerpt  # what was parsed: without common indentation, prompts and expected output


@lru_cache(maxsize=512)  # the readers and the rules of one document ask for the same blocks
def parse_block(code: Code) -> ParsedCode:
    return parse_python(dedented(_typed_lines(code.body)))


def parse_source(source: Source) -> ParsedCode:
    return parse_python(excerpt_of(source, Span(0, len(source.text))))


def parse_python(text: Excerpt) -> ParsedCode:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ParsedCode(ast.parse(text.text), None, text)
    except SyntaxError as error:
        return ParsedCode(None, error, text)
    except (ValueError, RecursionError, MemoryError):  # the last two are how the parser refuses deep nesting
        return ParsedCode(None, SyntaxError("too deeply nested", ("", 1, 1, "")), text)


def nodes_in(root: ast.AST) -> list[ast.AST]:
    """What `ast.walk` yields, in the same order, but three times as fast."""
    nodes = [root]
    for node in nodes:
        for field in node._fields:
            if isinstance(value := getattr(node, field, None), list):
                nodes += [each for each in value if isinstance(each, ast.AST)]
            elif isinstance(value, ast.AST):
                nodes.append(value)
    return nodes


def _typed_lines(body: Excerpt) -> Excerpt:
    """In a `>>>` session, only what is typed; any other line becomes empty, so that lines keep their numbers."""
    prompt = _FIRST_PROMPT.search(body.text)
    if prompt is None or '"""' in (before := body.text[: prompt.start()]) or "'''" in before:
        return body
    pieces, typing = [], False
    for line in body.lines():
        match = _PROMPT.match(line.text)
        typing = bool(match) and (typing or line.text.lstrip().startswith(">"))
        typed = line.cut(match.end()) if match and typing else line.cut(0, 0)
        pieces.append((typed.text, typed.offset(0)))
    return joined(pieces)


def dedented(text: Excerpt) -> Excerpt:
    if text.text[:1] not in " \t\n":
        return text
    indents = [line[: len(line) - len(line.lstrip())] for line in text.text.split("\n") if line.strip()]
    if not (width := min(map(len, indents), default=0)):
        return text
    return joined((line.text[width:], line.offset(min(width, len(line.text)))) for line in text.lines())


@lru_cache(maxsize=16)
def _line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text))]


def _index(text: str, line: int, byte_column: int) -> int:
    """`ast` counts columns in bytes."""
    start = _line_starts(text)[line - 1]
    if text.isascii():
        return start + byte_column
    return start + len(text[start : start + byte_column].encode()[:byte_column].decode(errors="ignore"))


def excerpt_of_node(node: ast.expr | ast.stmt | ast.arg | ast.keyword, text: Excerpt) -> Excerpt:
    """The part of `text`, which was parsed, that `node` stands for."""
    start = _index(text.text, node.lineno, node.col_offset)
    return text.cut(start, _index(text.text, node.end_lineno or node.lineno, node.end_col_offset or 0))


def leading_word(name: str, node: ast.expr | ast.arg | ast.keyword, text: Excerpt) -> Word:
    """The name that `node` starts with, such as a parameter without its annotation."""
    start = _index(text.text, node.lineno, node.col_offset)
    return Word(name, text.span_of(start, start + len(name)))


def defined_name(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, text: Excerpt) -> Word:
    start = _index(text.text, node.lineno, node.col_offset)
    keyword = re.compile(r"(?:async\s+)?(?:def|class)[\s\\]+").match(text.text, start)
    start = keyword.end() if keyword else start
    return Word(node.name, text.span_of(start, start + len(node.name)))


def signature_of(node: ast.FunctionDef | ast.AsyncFunctionDef, text: Excerpt) -> Signature:
    """The signature of a `def`, without `self` or `cls`. Its span runs from its name to its last parameter."""
    params = parameters_of(node.args, text)
    if params and params[0].by_position and params[0].name in ("self", "cls"):
        del params[0]
    name = defined_name(node, text)
    end = max(params[-1].span, params[-1].default_span).end if params else name.span.end
    return Signature(name, tuple(params), Span(name.span.start, end), "definition")


def parameters_of(arguments: ast.arguments, text: Excerpt) -> list[Parameter]:
    """All the parameters of a `def` in `text`, which was parsed."""
    params = []
    for argument, given, kind in declared_in(arguments):
        default, annotation = (node and excerpt_of_node(node, text) for node in (given, argument.annotation))
        name, span = leading_word(argument.arg, argument, text)
        value, value_span = (default.text, default.span) if default else (None, NOWHERE)
        params.append(Parameter(name, value, kind, annotation.text if annotation else None, span, value_span))
    return params


def is_excerpt(code: str) -> bool:
    """Whether `...` stands for lines that are left out, which may bind any name."""
    return bool(_ELISION.search(code))


def expects_error(node: ast.AST) -> bool:
    """`with pytest.raises(…):`, `with self.assertRaises(…):`, or a `try` that catches a `TypeError`."""
    guards = [item.context_expr for item in node.items] if isinstance(node, ast.With) else []
    guards += [each.type for each in node.handlers if each.type] if isinstance(node, ast.Try) else []
    return any(_REFUSED.search(dotted_name(each.func if isinstance(each, ast.Call) else each)) for each in guards)


def dotted_name(node: ast.expr) -> str:
    """`a.b.c` as text; empty for any other expression."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""
