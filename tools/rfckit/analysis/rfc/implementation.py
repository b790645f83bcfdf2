"""The signatures in the reference implementation that an RFC names."""

import ast
from collections.abc import Iterator, Sequence

from rfckit.analysis.implementation import read_implementation_file
from rfckit.analysis.model import Metadata, Signature, Word
from rfckit.analysis.python import parse_python, signature_of
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.model import Document
from rfckit.documents.source import Span
from rfckit.documents.tree import Tree
from rfckit.spelling import last_part


def implementation_signatures(
    document: Document, metadata: Metadata, names: Sequence[str], tree: Tree
) -> Iterator[Signature]:
    file, row = read_implementation_file(document, metadata, tree), metadata.value("reference")
    if file is None or row is None:
        return
    module, _, text = parse_python(excerpt_of(file.source, Span(0, len(file.text))))
    for node in module.body if module else ():
        body = node.body if isinstance(node, ast.ClassDef) else []
        function = next((each for each in body if isinstance(each, ast.FunctionDef) and each.name == "__init__"), node)
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and isinstance(function, ast.FunctionDef):
            namesakes = (name for name in names if last_part(name) == node.name and name.split(".")[-2][0].islower())
            if name := next(namesakes, None):
                params = tuple(param.placed_at(row.span) for param in signature_of(function, text).params)
                yield Signature(Word(node.name, row.span), params, row.span, "definition", name)
