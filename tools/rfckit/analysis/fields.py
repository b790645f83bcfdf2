"""The constructor that `@dataclass` generates from a class's fields."""

import ast

from rfckit.analysis.model import Signature
from rfckit.analysis.python import defined_name, dotted_name, excerpt_of_node, leading_word
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Span
from rfckit.signatures.parameter import NOWHERE, Parameter
from rfckit.spelling import last_part


def dataclass_signature(node: ast.AST, text: Excerpt) -> Signature | None:
    """None unless `node` is a dataclass without its own `__init__`. It is partial if a base may add fields."""
    if not isinstance(node, ast.ClassDef) or any(getattr(member, "name", "") == "__init__" for member in node.body):
        return None
    if not any(_is_or_calls(decorator, "dataclass") and _is_taken(decorator) for decorator in node.decorator_list):
        return None
    fields = (_parameter(member, text) for member in node.body if isinstance(member, ast.AnnAssign))
    params, name = tuple(filter(None, fields)), defined_name(node, text)
    end = params[-1].span.end if params else name.span.end
    return Signature(name, params, Span(name.span.start, end), "definition", node.name, partial=bool(node.bases))


def _parameter(field: ast.AnnAssign, text: Excerpt) -> Parameter | None:
    annotation, value = excerpt_of_node(field.annotation, text).text, field.value
    if not isinstance(field.target, ast.Name) or "ClassVar" in annotation or "KW_ONLY" in annotation:
        return None
    name, span = leading_word(field.target.id, field.target, text)
    if isinstance(value, ast.Call) and _is_or_calls(value, "field"):
        options = {keyword.arg: keyword.value for keyword in value.keywords}
        if not _is_taken(value):
            return None
        if "default_factory" in options:
            return Parameter(name, "...", span=span)
        value = options.get("default")
    default = excerpt_of_node(value, text) if value else None
    return Parameter(
        name, default.text if default else None, span=span, default_span=default.span if default else NOWHERE
    )


def _is_or_calls(node: ast.expr, name: str) -> bool:
    return last_part(dotted_name(node.func if isinstance(node, ast.Call) else node)) == name


def _is_taken(node: ast.expr) -> bool:
    """False for a decorator or a field that is given `init=False`."""
    keywords = node.keywords if isinstance(node, ast.Call) else []
    return not any(keyword.arg == "init" and ast.unparse(keyword.value) == "False" for keyword in keywords)
