"""Whether an example itself checks how a child process or a unit test ended, and so may intend a failure."""

import ast
import re
import threading
import warnings
from collections.abc import Sequence

from rfckit.examples.steps import Step

# For each kind of failure, the attributes and functions that give its status.
_STATUS_NAMES = {
    "child": {"returncode", "exitcode", "system", "call", "wait", "waitpid", "poll", "getstatusoutput", "close", "run"},
    "unittest": {"wasSuccessful", "failures", "errors", "run"},
    "pytest": {"main"},
    "doctest": {"testmod", "testfile", "failed", "run"},
}
_MAY_START_PROCESS_OR_TEST = re.compile(
    r"subprocess|multiprocessing|unittest|pytest|\b(?:system|popen|fork|doctest(?!:))\b"
)
_PARSING = threading.Lock()  # neither `warnings` nor, before Python 3.12, `ast` is safe in threads


def checked_statuses(steps: Sequence[Step]) -> list[str]:
    """The kinds of failure whose status the example tests: in an `assert`, an `if` or its expected output."""
    code = "\n".join(step.code for step in steps)
    if not _MAY_START_PROCESS_OR_TEST.search(code):
        return []
    trees = [(tree, bool(step.want)) for step in steps if (tree := _parsed(step.code))]
    checked = [kind for kind, status_names in _STATUS_NAMES.items() if _is_checked(trees, status_names)]
    return [*checked, "child"] if "check_returncode" in code else checked


def _is_checked(trees: list[tuple[ast.Module, bool]], status_names: set[str]) -> bool:
    variables: set[str] = set()  # that were assigned a status

    def gives_status(node: ast.AST) -> bool:
        """True for `run(...)` and `run(...).returncode`, and false for `run(...).stdout`."""
        if isinstance(node, ast.Attribute):
            return node.attr in status_names
        if isinstance(node, ast.Name):
            return node.id in variables or node.id in status_names
        return any(map(gives_status, ast.iter_child_nodes(node)))

    for tree, is_compared in trees:
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign) and gives_status(node.value):
                parts = (part for target in node.targets for part in ast.walk(target))
                variables |= {part.id for part in parts if isinstance(part, ast.Name)}
            elif (isinstance(node, ast.Assert | ast.If) and gives_status(node.test)) or (
                is_compared and isinstance(node, ast.Expr) and gives_status(node.value)
            ):
                return True
    return False


def _parsed(code: str) -> ast.Module | None:
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None  # running it reports that
