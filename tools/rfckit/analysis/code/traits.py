"""What the text of some code shows: whether it is a session, which framework it uses, and whether it can run."""

import ast
import builtins
import re
import symtable
import sys
import textwrap
import warnings
from collections.abc import Iterator

from rfckit.profiles import Profile

PROMPT = re.compile(r"^[ \t]*>>>(?: |$)", re.MULTILINE)
_DOCSTRING_OPENING = re.compile(r"^[ \t]*(?:def|class) \w|\"\"\"|'''", re.MULTILINE)
_COMMENT = re.compile(r"#.*")
# Examples use these beside any framework.
_COMPANIONS = frozenset({"numpy", "np", "matplotlib"})
_ALWAYS_DEFINED = frozenset(dir(builtins)) | {"__file__", "exit", "quit"}


def is_session(text: str) -> bool:
    """Whether `text` is typed at `>>>` prompts. Prompts in the docstring of a function do not make it so."""
    prompt = PROMPT.search(text)
    return prompt is not None and not _DOCSTRING_OPENING.search(text, 0, prompt.start())


def uses(text: str, name: str) -> bool:
    """Whether code, which need not parse, imports `name` or takes an attribute of it."""
    word = re.escape(name)
    return name in text and bool(re.search(rf"(?<![\w.]){word}\.\w|\b(?:import|from) {word}\b", _COMMENT.sub("", text)))


def uses_package(text: str, profile: Profile) -> bool:
    return any(uses(text, name) for name in (profile.package, *profile.import_names))


def other_framework(text: str, profile: Profile) -> str | None:
    """The name of another framework that the code uses, such as "torch", or None."""

    def is_ours(name: str) -> bool:
        """Whether the code binds `name` itself: as a variable, or as the package under another name."""
        word, package = re.escape(name), re.escape(profile.package)
        return bool(re.search(rf"(?<![\w.]){word} *=[^=]|import {package}[\w.]* as {word}\b", text))

    rivals = (name for name in profile.frameworks if name not in _COMPANIONS)
    return next((name for name in rivals if uses(text, name) and not is_ours(name)), None)


def why_sketch(text: str, profile: Profile) -> str:
    """Why a script cannot run by itself, or "" if it can."""
    code = textwrap.dedent(text)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree, table = ast.parse(code), symtable.symtable(code, "<example>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return "a sketch: not valid Python"
    if not _calls_something(tree):
        return "a sketch: it calls nothing"
    known = sys.stdlib_module_names | _COMPANIONS | {profile.package}
    if foreign := sorted(set(_imported(tree)) - known):
        return f"not self-contained: it imports {foreign[0]}"
    star = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree))
    if not star and (undefined := _undefined(table)):
        return f"a sketch: `{undefined[0]}` is not defined"
    return ""


def _imported(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "").partition(".")[0]


def _calls_something(tree: ast.Module) -> bool:
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Call | ast.Assert):
            return True
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda | ast.Raise):
            pending += ast.iter_child_nodes(node)
    return False


def _undefined(module: symtable.SymbolTable) -> list[str]:
    used, bound, scopes = [], set(_ALWAYS_DEFINED), [module]
    for scope in scopes:
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if scope is module or symbol.is_global():
                if symbol.is_assigned() or symbol.is_imported():
                    bound.add(symbol.get_name())
                elif symbol.is_referenced():
                    used.append(symbol.get_name())
    return [name for name in used if name not in bound]
