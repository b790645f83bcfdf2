"""What each statement at the top of a Python file binds, uses and alters. Nothing is run."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rfckit.analysis.python import dotted_name, nodes_in

ANY_CODE, ANY_DATA = "<code>", "<data>"  # what a statement uses if it looks code up by name, or may open files
_IMPORTING = frozenset({"__import__", "import_module", "resolve_name", "run_module", "run_path"})
_LOCATING = frozenset(
    {"__file__", "__path__", "__spec__", "resources", "get_data", "resource_filename", "resource_string", "getfile"}
)  # a worker runs in an empty folder, so code finds the repository only through these
_DOTTED = re.compile(r"\w+(?:[.:]\w+)+")
_MUTATORS = frozenset({"add", "append", "extend", "insert", "update", "setdefault", "register", "pop", "remove"})
_EXAMPLE_LINE = re.compile(r"^[ \t]*(?:>>>|\.\.\.) .*", re.MULTILINE)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)


class Import(NamedTuple):
    alias: str  # `*` for all names
    module: str  # absolute; empty if `name` is a module at the top
    name: str  # empty for the module itself


class Statement(NamedTuple):
    """Names are as the code spells them, such as `helpers.scale`."""

    module: str
    node: ast.stmt
    binds: set[str]
    uses: set[str]
    runs: set[str]  # those of `uses` that are called when the module is imported
    alters: set[str]
    imports: list[Import]  # also those inside a function
    has_effect: bool  # on import, it calls something for its effect, or stores into something

    @property
    def lines(self) -> range:
        return range(self.node.lineno, (self.node.end_lineno or 0) + 1)

    @property
    def bases(self) -> set[str]:
        bases = self.node.bases if isinstance(self.node, ast.ClassDef) else []
        return {dotted_name(base.value if isinstance(base, ast.Subscript) else base) for base in bases} - {""}

    @property
    def example_words(self) -> set[str]:
        """The names in the examples of its docstrings."""
        strings = (node.value for node in nodes_in(self.node) if isinstance(node, ast.Constant))
        lines = _EXAMPLE_LINE.findall("\n".join(text for text in strings if isinstance(text, str)))
        words = set(re.findall(r"\w+", " ".join(lines)))
        return words | ({ANY_DATA} if words & _LOCATING else set())


def statements_of(tree: ast.Module, module: str, *, is_package: bool) -> Iterator[Statement]:
    """An import of several names counts as one statement for each."""
    package = module.split(".")[: None if is_package else -1]
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for found in _imports(node, package):
                yield Statement(module, node, {found.alias}, set(), set(), set(), [found], has_effect=False)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"):
            yield _statement(node, module, package)


def subclass_hook(statement: Statement) -> Statement:
    """What of a class runs when another derives from it. It alters the class if it keeps the new one anywhere."""
    cls = statement.node
    if not isinstance(cls, ast.ClassDef):
        return statement
    body = [node for node in cls.body if getattr(node, "name", "") == "__init_subclass__"]
    hook = _statement(ast.If(ast.Constant(value=True), [*body], []), statement.module, [])
    nodes = nodes_in(hook.node)
    kept = [node.value for node in nodes if isinstance(node, ast.Assign)]
    calls = (node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute))
    kept += [argument for call in calls for argument in call.args]
    keeps = any(isinstance(node, ast.Name) and node.id == "cls" for node in kept)
    metaclasses = {dotted_name(keyword.value) for keyword in cls.keywords} - {""}
    return hook._replace(uses=hook.uses | metaclasses, alters=hook.alters | ({cls.name} if keeps else set()))


def docstring_in(nodes: Iterable[ast.stmt], name: str) -> str:
    """That of the function or class `name`."""
    found = (ast.get_docstring(node) for node in nodes if isinstance(node, DEFINITIONS) and node.name == name)
    return next(filter(None, found), "")


def _statement(top: ast.stmt, module: str, package: list[str]) -> Statement:
    nodes, on_import = nodes_in(top), list(_on_import(top))
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    chains = (node for node in nodes if isinstance(node, ast.Name | ast.Attribute) and node not in owners)
    uses = set(map(dotted_name, chains)) - {""}
    imports = [found for node in nodes for found in _imports(node, package)]
    uses |= set(_hidden_uses(nodes, uses, module.partition(".")[0]))
    called = [callee for node in on_import for callee in _callees(node)]
    methods = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr in _MUTATORS]
    alters = {dotted_name(node.value) for node in (*methods, *called) if isinstance(node, ast.Attribute)}
    alters |= {dotted_name(node.value) for node in nodes if _stores_into(node)}  # type: ignore[attr-defined]
    alters |= {dotted_name(node) for node in nodes if isinstance(node, ast.Attribute) and _stores_into(node)}
    alters |= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    if isinstance(top, DEFINITIONS):
        binds, has_effect = {top.name}, False
    else:
        binds = {name for node in on_import for name in _bound(node, package)}
        calls = (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) for node in on_import)
        has_effect = any(calls) or any(map(_stores_into, on_import))
    return Statement(module, top, binds, uses, set(map(dotted_name, called)) - {""}, alters - {""}, imports, has_effect)


def _hidden_uses(nodes: list[ast.AST], uses: set[str], package: str) -> Iterator[str]:
    """What it may reach other than by a name in its code. A name that starts with a dot starts from the top."""
    parts = {part for name in uses for part in name.split(".")}
    strings = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    own = {text for text in strings if re.fullmatch(rf"(?:{package})?(?:[.:]\w*)+|{package}", text)}
    yield from (f".{text.replace(':', '.')}" for text in own if _DOTTED.fullmatch(text))
    keys = [*_module_keys(nodes)] if parts & {*_IMPORTING, "modules"} else []
    looks_up = not all(re.fullmatch(f"'{_DOTTED.pattern}'|__name__", key) for key in keys)
    may_import_own = looks_up and (uses & {"__name__", "__package__"} or not all(map(_DOTTED.fullmatch, own)))
    if may_import_own or uses & {"eval", "exec"} or "__subclasses__" in parts:
        yield ANY_CODE
    if "globals" in uses or "__name__" in keys:
        yield ""  # all of its own module
    if parts & _LOCATING:
        yield ANY_DATA


def _module_keys(nodes: list[ast.AST]) -> Iterator[str]:
    """The source of each name by which a module is looked up at run time. Empty where it cannot be seen."""
    calls = {node.func: node.args[0] for node in nodes if isinstance(node, ast.Call) and node.args}
    keys = calls | {node.value: node.slice for node in nodes if isinstance(node, ast.Subscript)}
    for node in (node for node in nodes if isinstance(node, ast.Name | ast.Attribute)):
        name = node.id if isinstance(node, ast.Name) else node.attr
        if name in _IMPORTING or (name == "modules" and dotted_name(node) == "sys.modules"):
            yield ast.unparse(keys[node]) if node in keys else ""


def _on_import(node: ast.AST) -> Iterator[ast.AST]:
    """`node` and what lies below it, but for the bodies of functions."""
    yield node
    for child in [*node.decorator_list, node.args] if isinstance(node, FUNCTIONS) else ast.iter_child_nodes(node):
        yield from _on_import(child)


def _callees(node: ast.AST) -> list[ast.expr]:
    """A decorator is called, and so is a metaclass."""
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *(keyword.value for keyword in node.keywords)]
    return node.decorator_list if isinstance(node, FUNCTIONS) else [node.func] if isinstance(node, ast.Call) else []


def _stores_into(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)


def _bound(node: ast.AST, package: list[str]) -> list[str]:
    if isinstance(node, ast.Name):
        return [] if isinstance(node.ctx, ast.Load) else [node.id]
    return [node.name] if isinstance(node, DEFINITIONS) else [found.alias for found in _imports(node, package)]


def _imports(node: ast.AST, package: list[str]) -> Iterator[Import]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield Import(alias.asname, alias.name, "") if alias.asname else Import(top, "", alias.name)
    elif isinstance(node, ast.ImportFrom):
        above = package[: len(package) - node.level + 1] if node.level else []
        module = ".".join([*above, *filter(None, [node.module])])
        yield from (Import(alias.asname or alias.name, module, alias.name) for alias in node.names)
