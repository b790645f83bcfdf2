"""Where Python code means one parameter of the functions and classes that it defines for an RFC."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from rfckit.analysis.python import ParsedCode, excerpt_of_node, leading_word
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Source, Span
from rfckit.findings import Text
from rfckit.lsp.cursor import open_call
from rfckit.lsp.own_apis import OwnApis

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass
class PythonPlaces:
    spans: set[Span] = field(default_factory=set)
    scopes: list[Span] = field(default_factory=list)  # the functions that take it
    neighbours: set[str] = field(default_factory=set)  # other names in its scopes, which a new name must not hide
    problem: Text | None = None  # why `spans` may be incomplete


def places_in_python(code: ParsedCode, source: Source, name: str, apis: OwnApis) -> PythonPlaces:
    """The parameter itself, its uses in the body and the docstring, and the keyword in calls of `apis`.

    A helper's parameter of the same name and an attribute such as `self.axis` are other things, and are left out.
    """
    tree, _, text = code
    if tree is None:
        return PythonPlaces(problem=Text("is not valid Python; mend that first", "不是合法的 Python，请先改正"))
    places, methods = PythonPlaces(), set()
    for owner, function in _definitions(tree, apis.bare_names):
        if name in _parameters(function):
            methods.add(f"self.{function.name}")
            places.scopes.append(excerpt_of_node(function, text).span)
            nodes = [
                *ast.iter_child_nodes(function.args),
                *(use for each in function.body for use in _uses(each, name)),
            ]
            places.spans |= {span for node in nodes for span in _name_spans(node, name, text)}
            places.neighbours |= _parameters(function) | {n.id for n in ast.walk(function) if isinstance(n, ast.Name)}
            places.spans |= {span for each in (owner, function) for span in _in_docstring(each, name, apis, text)}
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if (callee := ast.unparse(call.func)) in methods or apis.is_called_as(callee):
            places.spans |= {leading_word(name, each, text).span for each in call.keywords if each.arg == name}
    if any(source[span] != name for span in places.spans):  # before Python 3.12, in some f-strings
        places.problem = Text(f"a use of `{name}` cannot be located", f"无法定位 `{name}` 的某处用法")
    return places


def _definitions(tree: ast.Module, apis: Collection[str]) -> Iterator[tuple[_Function | ast.ClassDef, _Function]]:
    """Each function that implements an API, with what documents it: itself, or its class."""
    for node in tree.body:
        if isinstance(node, _Function) and node.name in apis:
            yield node, node
        elif isinstance(node, ast.ClassDef):
            for method in (each for each in node.body if isinstance(each, _Function)):
                if method.name in apis or (node.name in apis and method.name in ("__init__", "forward")):
                    yield node, method


def _parameters(function: _Function | ast.Lambda) -> set[str]:
    return {node.arg for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg)}


def _uses(node: ast.AST, name: str) -> Iterator[ast.AST]:
    """The nodes in which `name` may be the outer variable: not those of an inner scope that has its own."""
    children: list[ast.AST] = list(ast.iter_child_nodes(node))
    if isinstance(node, _Function | ast.Lambda) and _has_own(node, name):
        children = [*node.args.defaults, *filter(None, node.args.kw_defaults), *getattr(node, "decorator_list", ())]
    elif isinstance(node, _Comprehension) and any(_binds(each.target, name) for each in node.generators):
        children = [node.generators[0].iter]
    if isinstance(node, ast.Name | ast.Nonlocal):
        yield node
    for child in children:
        yield from _uses(child, name)


def _has_own(function: _Function | ast.Lambda, name: str) -> bool:
    shared = any(isinstance(node, ast.Nonlocal) and name in node.names for node in ast.walk(function))
    return name in _parameters(function) or (_binds(function, name) and not shared)


def _binds(node: ast.AST, name: str) -> bool:
    """Whether `node` assigns to `name` in its own scope."""
    if isinstance(node, ast.Name):
        return node.id == name and isinstance(node.ctx, ast.Store)
    inner = (child for child in ast.iter_child_nodes(node) if not isinstance(child, _Function | _Comprehension))
    return any(_binds(child, name) for child in inner)


def _name_spans(node: ast.AST, name: str, text: Excerpt) -> Iterator[Span]:
    if isinstance(node, ast.Nonlocal):
        written = excerpt_of_node(node, text)
        yield from (written.span_of(*match.span()) for match in re.finditer(rf"\b{name}\b", written.text))
    elif (isinstance(node, ast.Name) and node.id == name) or (isinstance(node, ast.arg) and node.arg == name):
        yield leading_word(name, node, text).span


def _in_docstring(node: _Function | ast.ClassDef, name: str, apis: OwnApis, text: Excerpt) -> Iterator[Span]:
    """An item of the parameter list, the name between backticks, and a keyword in an example's call."""
    if ast.get_docstring(node) is None:
        return
    docstring = excerpt_of_node(node.body[0], text)
    item = rf"^[ \t]*(?:- |:param (?:\S+ )?)?\**(?P<item>{name})\**(?=[ \t]*[(:（：])"
    for match in re.finditer(rf"{item}|(?<!:math:)`(?P<quoted>{name})`|\b(?P<keyword>{name})=", docstring.text, re.M):
        start, end = match.span(match.lastgroup or 0)
        call = open_call(docstring.text, start) if match["keyword"] else None
        if not match["keyword"] or (call and apis.is_called_as(call.name)):
            yield docstring.span_of(start, end)
