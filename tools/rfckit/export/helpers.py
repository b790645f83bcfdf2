"""The project's own files that a reference implementation imports, which are exported with it."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

from rfckit.documents.source import Source
from rfckit.documents.tree import Tree


def helpers_of(module: Source, folders: Sequence[Path], tree: Tree) -> Iterator[tuple[Path, str]]:
    """Each file in one of `folders` that `module` imports, directly or not: its path from there, and its text."""
    pending, seen = [(Path(module.path.name), module.text)], {Path(module.path.name)}
    while pending:
        for path in _imported_paths(*pending.pop()):
            root = next((folder for folder in folders if tree.exists(folder / path)), None)
            if root and path not in seen:
                seen.add(path)
                pending.append(helper := (path, tree.read(root / path).text))
                yield helper


def _imported_paths(importer: Path, code: str) -> Iterator[Path]:
    """Each file that an import may stand for: `from a import b` gives a.py, a/__init__.py, a/b.py and so on."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:
        return
    for node in (each for each in nodes if isinstance(each, ast.Import | ast.ImportFrom)):
        start: list[str] = []
        if isinstance(node, ast.ImportFrom):
            start = [*importer.parts[: -node.level], *filter(None, (node.module or "").split("."))]
        for alias in node.names:
            parts = [*start, *alias.name.split(".")]
            for stem in (Path(*parts[: count + 1]) for count in range(len(parts))):
                yield from (stem.with_suffix(".py"), stem / "__init__.py")
