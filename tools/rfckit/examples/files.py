"""The examples of the files that a command was given."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from rfckit.analysis.read import read_proposal
from rfckit.documents.model import Kind
from rfckit.documents.read import kind_of, read_document
from rfckit.documents.source import Source, display_path, read_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.examples.collect import context_of, find_examples
from rfckit.examples.docstrings import file_examples
from rfckit.examples.model import Context, Example
from rfckit.project import Project

KINDS: tuple[Kind, ...] = ("markdown", "rest", "python")


def examples_in_files(paths: Iterable[Path], project: Project) -> tuple[list[Example], list[str]]:
    """The examples, and what was wrong with each file that could not be read."""
    found: dict[tuple[Path, int], Example] = {}
    errors = []
    for path in sorted(paths, key=lambda path: kind_of(path) == "python"):  # an RFC has first claim to its reference
        try:
            for example in examples_in(read_source(path), project):
                found.setdefault((example.source.path.resolve(), example.index), example)
        except RfckitError as error:
            errors.append(str(error))
    return list(found.values()), errors


def examples_in(source: Source, project: Project) -> list[Example]:
    """An RFC's examples include those in the docstrings of its reference implementation."""
    kind = kind_of(source.path)
    if kind not in KINDS:
        raise RfckitError(f"{display_path(source.path)}: examples are read from Markdown, reST and Python files")
    if kind == "python":
        return _in_python(source, project)
    examples, context = _in_document(source, project)
    for implementation in context.implementations:
        if implementation.block is None and ">>>" in implementation.text:
            try:
                examples += [replace(example, context=context) for example in file_examples(implementation.source)]
            except RfckitError:
                if not examples:  # otherwise each of them fails with the cause
                    raise
    return examples


def _in_document(source: Source, project: Project) -> tuple[list[Example], Context]:
    document, tree = read_document(source), DiskTree()
    proposal = read_proposal(document, project.profile, tree)
    return find_examples(document, proposal, project.profile, tree), context_of(document, proposal, tree)


def _in_python(source: Source, project: Project) -> list[Example]:
    examples = file_examples(source)
    context = next(_rfcs_implemented_by(source.path, project), None) if examples else None
    return [replace(example, context=context or _as_module(source.path)) for example in examples]


def _rfcs_implemented_by(path: Path, project: Project) -> Iterator[Context]:
    """An RFC lies beside its reference implementation, or one folder above."""
    path = path.resolve()
    for rfc in (rfc for folder in path.parents[:2] for rfc in sorted(folder.glob("*.[mM][dD]"))):
        try:
            source = read_source(rfc)
            context = _in_document(source, project)[1] if path.name in source.text else Context()
        except RfckitError:
            continue  # nobody asked about this file
        if any(each.source.path.resolve() == path for each in context.implementations):
            yield context


def _as_module(path: Path) -> Context:
    path = path.absolute()
    parts, folder = [] if path.stem == "__init__" else [path.stem], path.parent
    while (folder / "__init__.py").is_file() and folder.name:
        parts, folder = [folder.name, *parts], folder.parent
    return Context(module=".".join(parts), import_from=(folder,))
