"""Where the body of a definition uses one of its parameters."""

import ast
from collections.abc import Iterator, Sequence

from rfckit.documents.model import Code, Document
from rfckit.documents.source import Span
from rfckit.proposal.model import Signature
from rfckit.proposal.python import defined_name, leading_word, parse_block


def uses_in_code(document: Document, signatures: Sequence[Signature], name: str) -> Iterator[Span]:
    """Variables only: `other(dim=dim)` passes our `dim` under a keyword that is not ours to rename."""
    starts = {each.name.span.start for each in signatures if each.form == "definition" and name in each.param_names}
    for block in document.blocks:
        if isinstance(block, Code) and any(map(block.span.holds, starts)):
            tree, _, text = parse_block(block)
            for function in ast.walk(tree) if tree else ():
                if isinstance(function, ast.FunctionDef) and defined_name(function, text).span.start in starts:
                    variables = (node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name)
                    yield from (leading_word(name, node, text).span for node in variables)
