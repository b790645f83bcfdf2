"""From a Python file to the RFCs whose reference implementation it is."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from rfckit.analysis.analysis import Analysis
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.project import Project


def rfcs_implemented_by(path: Path, project: Project, tree: Tree, first: Iterable[Path] = ()) -> Iterator[Analysis]:
    """Each RFC that names the absolute `path` as its implementation: among `first`, beside it, or one folder up."""
    near = (folder / name for folder in path.parents[:2] for name in sorted(tree.names_in(folder)))
    for rfc in dict.fromkeys(each for each in (*first, *near) if each.suffix.lower() == ".md"):
        try:
            source = tree.read(rfc)
            if path.name not in source.text:
                continue
            file = (analysis := Analysis(source, project, tree)).implementation.file
        except RfckitError:
            continue  # nobody asked about this file
        if file and os.path.realpath(file.source.path) == os.path.realpath(path):
            yield analysis
