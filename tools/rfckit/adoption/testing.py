"""How a project already tests its examples, read from its configuration without running it."""

import ast
import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfckit.documents.source import Source, display_path

CONFIGURATION = re.compile(r"conf\.py|conftest\.py|pyproject\.toml|(tox|pytest)\.ini|setup\.cfg|.*requirements.*\.txt")
# The first that is found counts. Examples that pytest runs need no style of their own.
_STYLES = {"scipy": "scipy[_-]doctest", "default": r"--doctest-|doctest_optionflags", "sphinx": r"sphinx\.ext\.doctest"}


class Testing(NamedTuple):
    style: str | None
    setup: str  # the code that its examples take for granted
    lost: list[str]  # each setting that has no equal here, with its place


def read_testing(files: Sequence[Source]) -> Testing:
    style = next((name for name, sign in _STYLES.items() if any(re.search(sign, file.text) for file in files)), None)
    setup, lost = [], []
    for file in (file for file in files if file.path.suffix == ".py" and "doctest_" in file.text):
        with contextlib.suppress(SyntaxError, ValueError):  # the project's own tests then fail too
            for statement, code in _settings(ast.parse(file.text)):
                setup += [code] if code else []
                lost += [f"{display_path(file.path)}:{statement.lineno}"] if code is None else []
    return Testing(style, "\n".join(dict.fromkeys(setup)), lost)


def _settings(tree: ast.Module) -> Iterator[tuple[ast.stmt, str | None]]:
    """Each statement that sets examples up, with code that does the same, or None if running it is the only way."""
    imports = {
        alias.asname or alias.name: ast.unparse(type(node)(**{**vars(node), "names": [alias]}))
        for node in ast.walk(tree)
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level)
        for alias in node.names
    }
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name("doctest_global_setup")], ast.Constant(str(code))):
                yield node, code.strip("\n")
            case ast.Assign([ast.Subscript(ast.Name("doctest_namespace"), ast.Constant(str(name)))], value):
                root = (written := ast.unparse(value)).partition(".")[0]
                naming = "" if name == written else f"\n{name} = {written}"
                yield node, imports[root] + naming if root in imports else None
            case ast.Assign([ast.Name("doctest_global_setup" | "doctest_global_cleanup" | "doctest_default_flags")]):
                yield node, None
            case ast.FunctionDef() if any(argument.arg == "doctest_namespace" for argument in node.args.args):
                yield from (
                    (call, None)
                    for call in node.body
                    if isinstance(call, ast.Expr) and isinstance(call.value, ast.Call)
                )
