"""Calls of the package in an RFC's own Python."""

import ast
import re
from collections.abc import Iterator, Sequence

from rfckit.analysis.model import Call
from rfckit.analysis.python import excerpt_of_node, leading_word, parse_block
from rfckit.analysis.rfc.naming import in_package
from rfckit.analysis.rfc.passages import Passage, may_be_python, voices_of
from rfckit.documents.model import Code
from rfckit.profiles import Profile

_KEYWORD = re.compile(r"[(,]\s*+(?:\.\.\.|>>>|#.*)?+\s*+\w++ ?=")


def read_calls(passages: Sequence[Passage], profile: Profile) -> Iterator[Call]:
    """Only those with keywords: nothing else about a call can be checked without running it."""
    for block, _, quoted, _ in passages:
        if quoted or not isinstance(block, Code) or not may_be_python(block):
            continue
        if not voices_of(profile).own_code.search(block.body.text) or not _KEYWORD.search(block.body.text):
            continue
        tree, _, text = parse_block(block)
        nodes = [node for node in ast.walk(tree) if isinstance(node, (ast.stmt, ast.Call))] if tree else []
        bound = dict.fromkeys((profile.package, *profile.import_names), profile.package) | dict(_imports(nodes))
        meant_to_fail = {inner for node in nodes if _expects_error(node) for inner in ast.walk(node)}
        for node in nodes:
            if isinstance(node, ast.Call) and node.keywords and node not in meant_to_fail:
                root, dot, rest = _dotted(node.func).partition(".")
                name = bound.get(root, "") + dot + rest
                if in_package(name, profile):
                    keywords = tuple(leading_word(each.arg, each, text) for each in node.keywords if each.arg)
                    yield Call(name, excerpt_of_node(node, text).span, keywords)


def _expects_error(node: ast.AST) -> bool:
    """`with pytest.raises(…):` or `with self.assertRaises(…):`."""
    managers = [item.context_expr for item in node.items] if isinstance(node, ast.With) else []
    return any(isinstance(each, ast.Call) and "raises" in _dotted(each.func).lower() for each in managers)


def _imports(nodes: Sequence[ast.AST]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.asname, alias.name) for alias in node.names if alias.asname)
        elif isinstance(node, ast.ImportFrom):
            yield from ((alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, ""


def _dotted(node: ast.expr) -> str:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""
