"""What the text of some code shows: whether it is a session, which framework it uses, and whether it can run."""

import ast
import builtins
import re
import symtable
import sys
import textwrap
import warnings
from collections.abc import Iterator

from rfckit.patterns import lazy_pattern
from rfckit.profiles import Profile
from rfckit.reasons import Reason, because

# A prompt that lacks its space counts too, so that its session fails and is not passed over.
PROMPT = lazy_pattern(r"^[ \t]*>>>(?!>)", re.MULTILINE)
OTHER_PROMPT = lazy_pattern(r"^[ \t]*(?:In \[\d+\]: |[>|] +>>> )", re.MULTILINE)  # IPython's, or one that is quoted
_DOCSTRING_OPENING = lazy_pattern(r"^[ \t]*(?:def|class) \w|\"\"\"|'''", re.MULTILINE)
STRING_OR_COMMENT = lazy_pattern(
    r'''""".*?"""|\'\'\'.*?\'\'\'|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|#[^\n]*''', re.DOTALL
)
_TYPED = lazy_pattern(r"^[ \t]*(?:>>>|\.\.\.)(.*)", re.MULTILINE)
_ONLY_PYTHON = lazy_pattern(r"^[ \t]*(?:import \w[\w., ]*$|from [\w.]+ import |def \w+\(|class \w+.*:$)", re.MULTILINE)
_STATEMENT = lazy_pattern(r"^(?:assert |print\(|(?:for|while|with|if) .*:$|\w+ = [\w.]+\()", re.MULTILINE)
# Packages that examples use beside any framework.
COMPANIONS = frozenset({"numpy", "np", "matplotlib", "scipy", "pandas", "sklearn"})
_ALWAYS_DEFINED = frozenset(dir(builtins)) | {"__file__", "exit", "quit"}


def is_session(text: str) -> bool:
    """Whether `text` is typed at `>>>` prompts. Prompts in the docstring of a function do not make it so."""
    prompt = PROMPT.search(text)
    if prompt is None:
        return False
    above = text[: prompt.start()]
    is_outermost = prompt[0] == ">>>" and not (above.count('"""') % 2 or above.count("'''") % 2)
    return is_outermost or not _DOCSTRING_OPENING.search(above)


def looks_like_python(text: str, *, unlabelled: bool) -> bool:
    """Whether a block that is not labelled Python parses, and has a line that would be written in little else."""
    telling = _ONLY_PYTHON.search(text) or (unlabelled and _STATEMENT.search(text))
    return bool(telling) and _parsed(text) is not None


def uses(text: str, name: str) -> bool:
    """Whether code, which need not parse, imports `name` or takes an attribute of it, outside strings and comments."""
    if not name or name not in text:
        return False
    word, code = re.escape(name), STRING_OR_COMMENT.sub("", text)
    return bool(re.search(rf"(?<![\w.]){word}\.\w|\b(?:import (?:[\w. ]++,)*+ *|from ){word}\b", code))


def uses_package(text: str, profile: Profile) -> bool:
    return any(uses(text, name) for name in (profile.package, *profile.import_names))


def other_framework(text: str, profile: Profile) -> str | None:
    """The name of another framework that the code uses, such as "torch", or None.

    Beside the package, a companion such as SciPy is no other framework, and nor is a name in a session's output.
    """

    def is_ours(name: str) -> bool:
        """Whether the code binds `name` itself: as a variable, or as the package under another name."""
        word, package = re.escape(name), re.escape(profile.package)
        return bool(re.search(rf"(?<![\w.]){word} *=[^=]|import {package}[\w.]* as {word}\b", text))

    named = [name for name in profile.frameworks if name in text and name not in ("numpy", "np")]
    if named and uses_package(text, profile):
        named = [name for name in named if name not in COMPANIONS]
        text = "\n".join(_TYPED.findall(text)) if is_session(text) else text
    return next((name for name in named if uses(text, name) and not is_ours(name)), None)


def why_sketch(text: str, profile: Profile, setup: str = "") -> Reason | None:
    """Why a script cannot run by itself, or None if it can. The code `setup` runs before it."""
    if (parsed := _parsed(text)) is None:
        return because("sketch-invalid")
    tree, table = parsed
    if not _calls_something(tree):
        return because("sketch-calls-nothing")
    known = sys.stdlib_module_names | COMPANIONS | {profile.package, profile.framework}
    if foreign := sorted(set(_imported(tree)) - known):
        return because("not-self-contained", module=foreign[0])
    star = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree))
    if not star and (undefined := _undefined(table, setup)):
        return because("sketch-undefined", name=undefined[0])
    return None


def undefined_names(text: str) -> list[str]:
    """The global names that Python code uses, in annotations too, and never binds."""
    parsed = _parsed(text.replace("from __future__ import annotations", ""))
    return _undefined(parsed[1], "") if parsed else []


def _parsed(text: str) -> tuple[ast.Module, symtable.SymbolTable] | None:
    code = textwrap.dedent(text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code), symtable.symtable(code, "<example>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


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


def _undefined(module: symtable.SymbolTable, setup: str) -> list[str]:
    given = parsed[1].get_identifiers() if setup and (parsed := _parsed(setup)) else ()
    used, bound, scopes = [], {*_ALWAYS_DEFINED, *given}, [module]
    for scope in scopes:
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if scope is module or symbol.is_global():
                if symbol.is_assigned() or symbol.is_imported():
                    bound.add(symbol.get_name())
                elif symbol.is_referenced():
                    used.append(symbol.get_name())
    return [name for name in used if name not in bound]
