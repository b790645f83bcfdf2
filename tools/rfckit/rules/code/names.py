"""Rules on slips in the names that code uses."""

import ast
import builtins
import re
from collections.abc import Iterator
from functools import cache

from rfckit.analysis.python import excerpt_of_node, expects_error, leading_word, nodes_in
from rfckit.analysis.rfc.calls import bound_by
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text, replace_with
from rfckit.patterns import lazy_pattern
from rfckit.rules.code.unbound import unbound_in_design, unset_attributes
from rfckit.rules.registry import Context, rule
from rfckit.spelling import slips

_MOST_CANDIDATES = 100  # keeps the time linear in a generated block
_WIDTH = re.compile(r"(?:8|16|32|64|128)(?![A-Za-z\d_])")
_STEM = lazy_pattern(r"(?<![A-Za-z\d_%+-])[a-z]{3,8}\Z")
_ADDRESS = lazy_pattern(r"(?:://|\]\()[!-(*-~]*\Z")
_FILE_SUFFIX = lazy_pattern(r"\.[a-z]{1,4}\b")
_TYPES = {
    "int": ("8", "16", "32", "64"),
    "uint": ("8", "16", "32", "64"),
    "float": ("16", "32", "64"),
    "bfloat": ("16",),
    "complex": ("64", "128"),
}


@rule("warning")
def code_name_undefined(context: Context) -> Iterator[Problem]:
    """Code reads a name that nothing defines.

    Many examples are excerpts, so an example is reported only if it assigns a like name and never reads that one. The
    proposed API's own code is reported for any such variable, unless `...` shows that a part is left out.

    ~~~markdown bad
    ```python
    vaules = [1, 2, 3]
    print(sum(values))
    ```
    ~~~

    ~~~markdown good
    ```python
    values = [1, 2, 3]
    print(sum(values))
    ```
    ~~~
    """
    for name, span in (*context.once(unbound_in_design), *unset_attributes(context)):
        if name not in context.names.declared:  # which param-undefined reports
            yield Problem(span, Text(f"nothing gives `{name}` a value", f"`{name}` 既不是参数，也没有赋值"), name)
    defined = set(vars(builtins))  # an example may go on from an earlier one
    for tree, _, code in context.analysis.own_python:
        if tree is None or any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in tree.body):
            continue
        nodes = nodes_in(tree)
        defined.update(filter(None, map(bound_by, nodes)))
        variables = [node for node in reversed(nodes) if isinstance(node, ast.Name)]
        read = {node.id: node for node in variables if isinstance(node.ctx, ast.Load)}
        assigned = {node.id: node for node in variables if not isinstance(node.ctx, ast.Load)}
        unused = [name for name in assigned if name not in read]
        for name, node in read.items():
            if name not in defined and (meant := _slip_of(name, unused[:_MOST_CANDIDATES])):
                message = Text(
                    f"`{name}` is not defined, and `{meant}` is assigned but never used",
                    f"`{name}` 没有定义，而 `{meant}` 赋值后从未使用",
                )
                word = leading_word(name, node, code)
                if assigned[meant].lineno < node.lineno:
                    yield Problem(word.span, message, name, meant)


def _slip_of(name: str, candidates: list[str]) -> str | None:
    """Names that differ only in a digit, a plural or a one-letter tag, such as `x_grad` and `y_grad`, are siblings."""
    for other in candidates:
        if min(len(name), len(other)) >= 3 and slips(name, other) == 1:
            words = set(re.findall(r"[a-z]+", name.lower())) ^ set(re.findall(r"[a-z]+", other.lower()))
            if words and min(map(len, words)) >= 3 and not name.startswith(other) and not other.startswith(name):
                return other
    return None


@rule("warning")
def code_def_missing(context: Context) -> Iterator[Problem]:
    """A method in a class lacks `def`.

    Python reads it as a call, so the class compiles and then fails to run.

    ~~~markdown bad
    ```python
    class Counter:
        reset(self, value=0)
    ```
    ~~~

    ~~~markdown good
    ```python
    class Counter:
        def reset(self, value=0): ...
    ```
    ~~~
    """
    for tree, _, code in context.analysis.own_python:
        classes = [node for node in tree.body if isinstance(node, ast.ClassDef)] if tree else []
        for statement in (statement for node in classes for statement in node.body):
            match statement:
                case ast.Expr(ast.Call(ast.Name(name) as method, [ast.Name("self"), *_])):
                    message = Text(f"the method `{name}` lacks `def`", f"方法 `{name}` 缺少 `def`")
                    yield Problem(leading_word(name, method, code).span, message, name)


@rule("warning")
def code_dtype_misspelt(context: Context) -> Iterator[Problem]:
    """The name of a data type is misspelt, in code or in prose.

    Lists of supported types go from the RFC into the documentation as they are.

    ~~~markdown bad
    `x` may be unit8 or flaot32.
    ~~~

    ~~~markdown good
    `x` may be uint8 or float32.
    ~~~
    """
    text = context.document.source.text
    on_purpose = cache(lambda: list(_spans_that_expect_errors(context)))
    is_variable = cache(lambda name: f"{name} = " in text)
    for width in _WIDTH.finditer(text):
        end = width.start()
        stem = _STEM.search(text, max(end - 8, 0), end) if text[end - 1 : end].islower() else None
        if stem and (meant := _meant_type(stem[0], width[0])) and not context.proposal.quotes(end):
            span, found, right = Span(stem.start(), width.end()), stem[0] + width[0], meant + width[0]
            is_address = _ADDRESS.search(text, max(end - 200, 0), end) or _FILE_SUFFIX.match(text, span.end)
            if is_address or is_variable(found) or any(start <= end < stop for start, stop in on_purpose()):
                continue
            message = Text(f"there is no data type `{found}`", f"不存在数据类型 `{found}`")
            yield Problem(span, message, found, right, fix=replace_with(span, right))


def _spans_that_expect_errors(context: Context) -> Iterator[Span]:
    for tree, _, code in context.analysis.own_python:
        for node in nodes_in(tree) if tree else ():
            if isinstance(node, ast.stmt) and expects_error(node):
                yield excerpt_of_node(node, code).span


def _meant_type(stem: str, width: str) -> str | None:
    """A letter added in front makes another real type, such as `cfloat64`; a short name has many real neighbours."""
    if stem.endswith(tuple(_TYPES)) or stem.startswith(tuple(_TYPES)):
        return None
    for name, widths in _TYPES.items():
        if width in widths and (sorted(stem) == sorted(name) or (len(name) > 4 and slips(stem, name) == 1)):
            return name
    return None
