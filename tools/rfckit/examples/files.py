"""The examples of the files that a command was given."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.existing.changes import announced_changes
from rfckit.analysis.implemented import rfcs_implemented_by
from rfckit.documents.model import Kind
from rfckit.documents.modules import import_folder
from rfckit.documents.read import kind_of
from rfckit.documents.source import Source, display_path, read_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.examples.collect import examples_of
from rfckit.examples.docstrings import examples_inside, file_examples
from rfckit.examples.model import Example, ExampleContext
from rfckit.examples.modules import ModuleReader
from rfckit.examples.pages import on_one_page
from rfckit.project import Project

KINDS: tuple[Kind, ...] = ("markdown", "rest", "python")


def examples_in_files(
    paths: Iterable[Path], project: Project, reader: ModuleReader | None = None
) -> tuple[list[Example], list[str]]:
    """The examples, and what was wrong with each file that could not be read."""
    found: dict[tuple[Path, str, int], Example] = {}
    errors = []
    for path in sorted(paths, key=lambda path: kind_of(path) == "python"):  # a reference's examples belong to its RFC
        try:
            for example in examples_in(read_source(path), project, reader):
                found.setdefault((example.source.path.resolve(), example.name, example.index), example)
        except RfckitError as error:
            errors.append(str(error))
    return list(found.values()), errors


def examples_in(source: Source, project: Project, reader: ModuleReader | None = None) -> list[Example]:
    """An RFC's examples include those in the docstrings of its reference implementation.

    With a `reader`, they also include those of each existing API that it changes, which must keep working.
    """
    kind = kind_of(source.path)
    if kind not in KINDS:
        raise RfckitError(
            f"{display_path(source.path)}: examples are read from Markdown, reST and Python files",
            f"{display_path(source.path)}: 只能从 Markdown、reST 和 Python 文件中读取示例",
        )
    if kind == "python":
        return _examples_in_python_file(source, project)
    analysis = Analysis(source, project, DiskTree())
    examples = examples_of(analysis)
    if project.settings.doctest.style == "default":  # Sphinx and SciPy ignore docstrings inside a block
        inside = [inner for example in examples for inner in examples_inside(example)]
        examples += [replace(inner, index=index) for index, inner in enumerate(inside, len(examples))]
    if file := analysis.implementation.file:
        context = ExampleContext(analysis.implementation)
        try:
            examples += _with_context(file_examples(file.source, project.settings.doctest.style), context, project)
        except RfckitError:
            if not examples:  # otherwise the examples fail, and report this error
                raise
    if reader and analysis.implementation.parts:
        examples += _examples_of_changed_apis(analysis, reader)
    return examples


def _examples_of_changed_apis(analysis: Analysis, reader: ModuleReader) -> Iterator[Example]:
    context, seen = ExampleContext(analysis.implementation), set()
    for api in announced_changes(analysis):
        for example in reader.examples_of_api(api):
            if example.code.text not in seen:  # a function and its method share a docstring
                seen.add(example.code.text)
                yield replace(
                    example, name=f"{example.name} as changed by {analysis.source.path.name}", context=context
                )


def _examples_in_python_file(source: Source, project: Project) -> list[Example]:
    docstrings = file_examples(source, project.settings.doctest.style)
    if not docstrings:
        return []
    rfc = next(rfcs_implemented_by(source.path.resolve(), project, DiskTree()), None)
    context = ExampleContext(rfc.implementation) if rfc else as_module(source.path, project)
    return _with_context(docstrings, context, project)


def _with_context(docstrings: list[list[Example]], context: ExampleContext, project: Project) -> list[Example]:
    placed = ([replace(example, context=context) for example in examples] for examples in docstrings)
    return [example for examples in placed for example in on_one_page(examples, project.settings.doctest.style)]


def as_module(path: Path, project: Project) -> ExampleContext:
    """The module's name, and the folder to import it from.

    A module of the setting `modules` needs no folder. The worker imports its source, or its build if it needs one.
    """
    path = path.absolute()
    parts, folder = [] if path.stem == "__init__" else [path.stem], path.parent
    while (folder / "__init__.py").is_file() and folder.name:
        parts, folder = [folder.name, *parts], folder.parent
    for name in project.settings.modules:
        if (home := import_folder(name, project.root)) and folder.is_relative_to(home):
            dotted = ".".join(path.relative_to(home).with_suffix("").parts).removesuffix(".__init__")
            if f"{dotted}.".startswith(f"{name}."):
                return ExampleContext(module=dotted)
    return ExampleContext(module=".".join(parts), module_root=folder)
