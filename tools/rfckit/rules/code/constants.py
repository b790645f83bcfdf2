"""The rule on constants that are spelt as in C++ or JSON."""

import ast
import re
from collections.abc import Iterator

from rfckit.analysis.python import leading_word, nodes_in
from rfckit.analysis.rfc.calls import bound_by
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text, replace_with
from rfckit.rules.registry import Context, rule

_MEANT = {"true": "True", "false": "False", "none": "None", "null": "None", "TRUE": "True", "FALSE": "False"}
_ANY = re.compile(rf"\b(?:{'|'.join(_MEANT)})\b")


@rule("warning")
def code_constant_misspelt(context: Context) -> Iterator[Problem]:
    """Python code or a signature spells `True`, `False` or `None` as another language does.

    Python reads `true` as a name, so the code compiles and then fails to run. JSON and names that the code defines are
    left alone.

    ~~~markdown bad
    ```python
    print(sorted([2, 1], reverse=true))
    ```
    ~~~

    ~~~markdown good
    ```python
    print(sorted([2, 1], reverse=True))
    ```
    ~~~
    """
    found: dict[Span, str] = {}
    defined: set[str | None] = set()
    for tree, _, code in context.analysis.own_python:
        for node in _nodes_outside_json(tree) if tree and _ANY.search(code.text) else ():
            if isinstance(node, ast.Name) and node.id in _MEANT and isinstance(node.ctx, ast.Load):
                found[leading_word(node.id, node, code).span] = node.id
            else:
                defined.add(bound_by(node))
    for signature in (each for each in context.proposal.signatures if each.form != "operator"):
        for each in signature.params:
            if each.default in ("true", "false"):  # `param-misspelt-value` reports these
                found.pop(each.default_span, None)
            elif each.default and each.default in _MEANT:
                found[each.default_span] = each.default
    for span, word in found.items():
        if word not in defined and context.document.source[span] == word:
            meant = _MEANT[word]
            message = Text(f"Python spells `{word}` as `{meant}`", f"Python 中 `{word}` 应写作 `{meant}`")
            # `reduction=none` may be meant as the string.
            yield Problem(span, message, word, meant, fix=replace_with(span, meant, safe=meant != "None"))


def _nodes_outside_json(tree: ast.Module) -> Iterator[ast.AST]:
    for statement in tree.body:
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Dict | ast.List)):
            yield from nodes_in(statement)
