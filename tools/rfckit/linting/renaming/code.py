"""Where Python code means one parameter of the functions and classes that it defines for an RFC."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rfckit.analysis.python import ParsedCode, excerpt_of_node, leading_word, parse_block
from rfckit.api.catalogue import Catalogue
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Code
from rfckit.documents.source import Span
from rfckit.findings import Text
from rfckit.linting.renaming.callees import Callees, Function, Instance, Undefined, Value
from rfckit.spelling import last_part

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_LOOK_UP_NAMES = {"locals", "vars", "eval", "exec"}


@dataclass
class Places:
    spans: set[Span] = field(default_factory=set)
    scopes: list[Span] = field(default_factory=list)  # the functions that take it
    neighbours: set[str] = field(default_factory=set)  # other names in its scopes, which a new name must not hide
    problems: list[tuple[int, Text]] = field(default_factory=list)  # where and why a rename might break the code


class ParameterUses:
    """The parameter `name` in all of an RFC's code.

    A helper's parameter of the same name and an attribute such as `self.axis` are other things, and are left out.
    """

    def __init__(self, name: str, callees: Callees, trees: Sequence[ast.Module], catalogue: Catalogue) -> None:
        self.name, self.callees, self._catalogue = name, callees, catalogue
        for tree in trees:
            callees.add(tree)
        self._owners = {
            function: owner
            for tree in trees
            for owner, function in _definitions(tree, callees)
            if isinstance(function, Function) and name in _parameters(function)
        }
        self._is_spelt_out = any(_spells_out(node, name) for tree in trees for node in ast.walk(tree))
        self.is_in_running_code = bool(self._owners) or any(map(self._is_released, callees.apis))

    def in_code(self, code: ParsedCode, places: Places) -> None:
        """Adds the parameter itself, its uses in bodies and docstrings, and the keyword in calls."""
        tree, error, text = code
        if tree is None:
            offset = text.offset(sum(map(len, text.text.splitlines(True)[: ((error and error.lineno) or 1) - 1])))
            places.problems.append(
                (offset, Text("is not valid Python; mend that first", "不是合法的 Python，请先改正"))
            )
            return
        for node in ast.walk(tree):
            if isinstance(node, Function) and node in self._owners:
                self._in_function(node, text, places)
            elif isinstance(node, ast.Call):
                self._in_call(node, text, places)
            if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Module) and ast.get_docstring(node):
                docstring = excerpt_of_node(node.body[0], text).stripped("\"'")
                if node in self._owners or node in self._owners.values():
                    places.spans.update(_in_prose(docstring, self.name))
                if ">>>" in docstring.text and re.search(rf"\b{self.name}\b *[=\"']", docstring.text):
                    examples = parse_block(Code(docstring.span, docstring.cut(docstring.text.index(">>>")), "pycon"))
                    self.callees.add(examples.tree or ast.Module([], []))
                    self.in_code(examples, places)

    def follows(self, call: ast.Call) -> bool | None:
        """Whether the keyword in `call` is renamed with the parameter. None if the code cannot be kept running."""
        answers = set(map(self._takes, self.callees.of_call(call)))
        return answers.pop() if len(answers) == 1 else None

    def unfollowed(self) -> Text:
        return Text(
            f"`{self.name}` is used in a way that a rename cannot follow; change it by hand",
            f"重命名无法跟踪此处 `{self.name}` 的用法，请手动修改",
        )

    def _takes(self, callee: Value) -> bool | None:
        if isinstance(callee, Undefined):
            return None if self._is_released(callee.api) else True
        if isinstance(callee, Function):
            return None if callee.args.kwarg and self.name not in _parameters(callee) else callee in self._owners
        return False if callee == "foreign" else None

    def _is_released(self, api: str) -> bool:
        return bool((released := self._catalogue.find(api)) and self.name in released.param_names)

    def _in_call(self, call: ast.Call, text: Excerpt, places: Places) -> None:
        for keyword in call.keywords:
            if keyword.arg == self.name or (keyword.arg is None and self._is_spelt_out):
                span, follows = leading_word(self.name, keyword, text).span, self.follows(call)
                if follows is None or (follows and keyword.arg is None):
                    places.problems.append((span.start, self.unfollowed()))
                if follows is not False and keyword.arg:
                    places.spans.add(span)

    def _in_function(self, function: Function, text: Excerpt, places: Places) -> None:
        name, scope = self.name, excerpt_of_node(function, text)
        places.scopes.append(scope.span)
        body = function.body if isinstance(function.body, list) else [function.body]
        nodes = [*ast.iter_child_nodes(function.args), *(use for statement in body for use in _uses(statement, name))]
        places.spans |= {span for node in nodes for span in _name_spans(node, name, text)}
        variables = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        used = {node.id for node in variables if isinstance(node.ctx, ast.Store) or self.callees.is_defined(node.id)}
        places.neighbours |= used | {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        decorators = "".join(map(ast.unparse, getattr(function, "decorator_list", ())))
        if used & _LOOK_UP_NAMES or repr(name) in decorators or re.search(rf"\{{{name} *=[}}!:]", scope.text):
            places.problems.append((scope.span.start, self.unfollowed()))


def _definitions(tree: ast.Module, callees: Callees) -> Iterator[tuple[ast.AST, Value]]:
    """Each function that implements an API, with what documents it: itself, or its class."""
    names = set(map(last_part, callees.apis))
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name in names:
            yield node, node
        elif isinstance(node, ast.ClassDef):
            for name in names | ({"__init__", "__call__", "forward"} if node.name in names else set()):
                yield from ((node, method) for method in callees.method(Instance(node), name))


def _spells_out(node: ast.AST, name: str) -> bool:
    """Whether `node` may put `name` into a dictionary, which `**` would then pass as a keyword."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("dict", ".update")):
        return any(keyword.arg == name for keyword in node.keywords)
    return isinstance(node, ast.Constant) and node.value == name


def _parameters(function: Function) -> set[str]:
    return {node.arg for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg)}


def _uses(node: ast.AST, name: str) -> Iterator[ast.AST]:
    """The nodes in which `name` may be the outer variable: not those of an inner scope that has its own."""
    children: list[ast.AST] = list(ast.iter_child_nodes(node))
    if isinstance(node, Function) and _has_own(node, name):
        children = [*node.args.defaults, *filter(None, node.args.kw_defaults), *getattr(node, "decorator_list", ())]
    elif isinstance(node, _Comprehension) and any(_binds(loop.target, name) for loop in node.generators):
        children = [node.generators[0].iter]
    if isinstance(node, ast.Name | ast.Nonlocal):
        yield node
    for child in children:
        yield from _uses(child, name)


def _has_own(function: Function, name: str) -> bool:
    shared = any(isinstance(node, ast.Nonlocal) and name in node.names for node in ast.walk(function))
    return name in _parameters(function) or (_binds(function, name) and not shared)


def _binds(node: ast.AST, name: str) -> bool:
    """Whether `node` assigns to `name` in its own scope."""
    if isinstance(node, ast.Name):
        return node.id == name and isinstance(node.ctx, ast.Store)
    inner = (child for child in ast.iter_child_nodes(node) if not isinstance(child, Function | _Comprehension))
    return any(_binds(child, name) for child in inner)


def _name_spans(node: ast.AST, name: str, text: Excerpt) -> Iterator[Span]:
    if isinstance(node, ast.Nonlocal):
        written = excerpt_of_node(node, text)
        yield from (written.span_of(*match.span()) for match in re.finditer(rf"\b{name}\b", written.text))
    elif (isinstance(node, ast.Name) and node.id == name) or (isinstance(node, ast.arg) and node.arg == name):
        yield leading_word(name, node, text).span


def _in_prose(docstring: Excerpt, name: str) -> Iterator[Span]:
    """An item of the parameter list, and the name between backticks."""
    item = rf"^[ \t]*(?:- |:param (?:\S+ )?)?\**(?P<item>{name})\**(?=[ \t]*[(:（：])"
    for match in re.finditer(rf"{item}|(?<!:math:)`(?P<quoted>{name})`", docstring.text, re.M):
        yield docstring.span_of(*match.span(match.lastgroup or 0))
