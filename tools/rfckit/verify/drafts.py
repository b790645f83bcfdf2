"""Finds the complete definitions in the design of an RFC that names no reference implementation."""

import ast
import re
from collections.abc import Iterator

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.code.blocks import CodeBlock
from rfckit.analysis.implementation import ImplementationPart
from rfckit.documents.excerpt import joined
from rfckit.spelling import last_part

_Definition = ast.FunctionDef | ast.ClassDef


def draft_parts(analysis: Analysis, api: str) -> tuple[ImplementationPart, ...]:
    """The design's last complete definition of `api`, after those of the helpers that it uses; or nothing.

    Whether every name in them is defined is known only in a worker, where the package's own modules can be seen.
    """
    definitions = {
        node.name: (block, node)
        for block in _design_blocks(analysis)
        for node in (block.parsed.tree.body if block.parsed.tree else ())
        if isinstance(node, _Definition) and not _has_gaps(node) and not _is_in_place_form(node)
    }
    if last_part(api) not in definitions or not _does_something(definitions[last_part(api)][1]):
        return ()
    needed = [last_part(api)]
    for name in needed:
        used = (node.id for node in ast.walk(definitions[name][1]) if isinstance(node, ast.Name))
        needed += [helper for helper in dict.fromkeys(used) if helper in definitions and helper not in needed]
    blocks = sorted({definitions[name][0] for name in needed}, key=lambda block: block.code.span.start)
    nodes = [definitions[name][1] for name in needed]
    return tuple(_part(analysis, block, nodes) for block in blocks)


def _design_blocks(analysis: Analysis) -> Iterator[CodeBlock]:
    design = [section.span for section in analysis.proposal.sections if section.role in ("naming", "design")]
    for block in analysis.code_blocks:
        is_own = block.role in ("sketch", "script") and "skip" not in block.markers
        if is_own and any(span.holds(block.code.span.start) for span in design):
            yield block


def _is_in_place_form(definition: _Definition) -> bool:
    """Authors copy a function for its in-place form, and forget the `_` in the name, but not in what it calls."""
    marks = [*map(ast.unparse, definition.decorator_list), (ast.get_docstring(definition) or "").partition("\n")[0]]
    is_marked = any(re.search(r"(?i)\bin-?place(?:_| version)", mark) for mark in marks)
    calls_it = any(getattr(node, "attr", "") == f"{definition.name}_" for node in ast.walk(definition))
    returns = [node.value for node in ast.walk(definition) if isinstance(node, ast.Return) and node.value]
    only_in_place = calls_it and not any(getattr(node, "attr", "") == definition.name for node in ast.walk(definition))
    return not definition.name.endswith("_") and bool(returns) and (is_marked or only_in_place)


def _has_gaps(definition: _Definition) -> bool:
    """Whether it has a `...` in place of statements, or a function whose body is left out."""
    for node in ast.walk(definition):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and node.value.value is ...:
            return True
        if isinstance(node, ast.FunctionDef) and all(map(_is_filler, node.body)):
            return True
    return False


def _is_filler(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Pass) or (
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    )


def _does_something(definition: _Definition) -> bool:
    """Whether a function returns a value, or a class has a method besides its constructor."""
    if isinstance(definition, ast.ClassDef):
        return any(isinstance(node, ast.FunctionDef) and node.name != "__init__" for node in definition.body)
    return any(isinstance(node, ast.Return) and node.value for node in ast.walk(definition))


def _part(analysis: Analysis, block: CodeBlock, definitions: list[_Definition]) -> ImplementationPart:
    """The block with only its imports, its constants and those `definitions`. Other lines become blank."""
    assert block.parsed.tree
    kept: set[int] = set()
    for node in block.parsed.tree.body:
        is_constant = isinstance(node, ast.Assign) and not any(isinstance(part, ast.Call) for part in ast.walk(node))
        if is_constant or isinstance(node, ast.Import | ast.ImportFrom) or node in definitions:
            first = min([node.lineno, *(mark.lineno for mark in getattr(node, "decorator_list", ()))])
            kept.update(range(first, (node.end_lineno or first) + 1))
    lines = enumerate(block.parsed.text.lines(), 1)
    return ImplementationPart(analysis.source, joined((line.text * (at in kept), line.offset(0)) for at, line in lines))
