"""The variables in the bodies of an RFC's definitions."""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfckit.analysis.model import Signature, Word
from rfckit.analysis.python import defined_name, leading_word, parse_block
from rfckit.documents.model import Code, Document


class Body(NamedTuple):
    signature: Signature
    variables: list[Word]  # each use of one; not keywords or attributes, which belong to other APIs
    bound: set[str]  # every name that its code block assigns, imports, defines or takes as a parameter


def read_bodies(document: Document, signatures: Sequence[Signature]) -> Iterator[Body]:
    defined = {each.name.span.start: each for each in signatures if each.form == "definition"}
    for block in document.blocks if defined else ():
        if not isinstance(block, Code) or "def " not in block.body.text or not any(map(block.span.holds, defined)):
            continue
        tree, _, text = parse_block(block)
        nodes = list(ast.walk(tree)) if tree else []
        bound = {name for node in nodes for name in _bound_by(node)}
        for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
            if signature := defined.get(defined_name(function, text).span.start):
                names = (
                    node for statement in function.body for node in ast.walk(statement) if isinstance(node, ast.Name)
                )
                yield Body(signature, [leading_word(node.id, node, text) for node in names], bound)


def _bound_by(node: ast.AST) -> Iterator[str]:
    match node:
        case (
            ast.Name(id=name, ctx=ast.Store())
            | ast.arg(arg=name)
            | ast.FunctionDef(name=name)
            | ast.ClassDef(name=name)
        ):
            yield name
        case ast.alias(name=name, asname=alias):
            yield alias or name.partition(".")[0]
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            yield name
