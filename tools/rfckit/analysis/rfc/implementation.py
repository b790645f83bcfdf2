"""The signatures in the reference implementation that an RFC names."""

import ast
from collections.abc import Iterator, Sequence

from rfckit.analysis.metadata import reference_path
from rfckit.analysis.model import Metadata, Param, Signature, Word
from rfckit.analysis.python import parse_python, signature_of
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.model import Document
from rfckit.documents.source import Span
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.spelling import last_part


def read_implementation(
    document: Document, metadata: Metadata, names: Sequence[str], tree: Tree
) -> Iterator[Signature]:
    path, row = reference_path(document, metadata), metadata.value("reference")
    if path is None or row is None or not tree.exists(path):
        return
    try:
        source = tree.read(path)
    except RfckitError:
        return  # reported when that file is linted in its turn
    module, _, text = parse_python(excerpt_of(source, Span(0, len(source.text))))
    for node in module.body if module else ():
        body = node.body if isinstance(node, ast.ClassDef) else []
        function = next((each for each in body if isinstance(each, ast.FunctionDef) and each.name == "__init__"), node)
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and isinstance(function, ast.FunctionDef):
            name = next(
                (name for name in names if last_part(name) == node.name and name.split(".")[-2][0].islower()), None
            )
            if name:
                params = tuple(_placed(param, row.span) for param in signature_of(function, text).params)
                yield Signature(Word(node.name, row.span), params, row.span, "definition", name)


def _placed(param: Param, span: Span) -> Param:
    return Param(Word(param.name.text, span), param.default and Word(param.default.text, span), param.stars)
