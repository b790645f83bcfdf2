"""Runs the touched documents' examples, and excuses those that fail in the base too."""

import dataclasses
import importlib.util
import tempfile
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from rfckit.documents.read import kind_of
from rfckit.documents.source import display_path
from rfckit.examples.files import KINDS, examples_in_files
from rfckit.examples.results import ExampleReport, Result
from rfckit.examples.run import run_files
from rfckit.gate import git
from rfckit.gate.change import BaseTree, Change
from rfckit.gate.renames import find_renames
from rfckit.project import Project
from rfckit.workers.devices import named_device


def run_change(
    project: Project, change: Change, documents: Sequence[Path], touched: Sequence[Path], devices: Sequence[str]
) -> ExampleReport:
    """The results in the `touched` documents, and the failures in all. An old failure counts as a skip."""
    paths = [path for path in documents if kind_of(path) in KINDS]
    report = run_files(paths, project, devices) if paths else ExampleReport()
    quiet = {*map(display_path, documents)} - {*map(display_path, touched)}
    shown = (result for result in report.results if result.status == "failed" or result.path not in quiet)
    report = replace(report, results=tuple(shown))
    if not report.failed or _changes_the_package(change, project):
        return report
    renames = find_renames(change, BaseTree(change))
    origins = [renames.get(path, path) for path in map(change.locate, paths)]
    old = _base_failures(project, change, [path for path in origins if path not in change.added], devices)
    code = _code_of(paths, project)

    def judged(result: Result) -> Result:
        file = change.locate(Path(result.path))
        if result.status != "failed" or (renames.get(file, file), _failure(result, code)) not in old:
            return result
        return replace(result, status="skipped", reason=f"fails in the base too: {result.reason}")

    return replace(report, results=tuple(map(judged, report.results)))


def _changes_the_package(change: Change, project: Project) -> bool:
    """Installed from this checkout, it would break the base's examples just as it breaks ours."""
    spec = importlib.util.find_spec(project.profile.package) if project.profile.package.isidentifier() else None
    homes = [*(spec.submodule_search_locations or filter(None, [spec.origin]))] if spec else []
    return any(file.is_relative_to(Path(home).resolve()) for home in homes for file in change.files)


def _base_failures(
    project: Project, change: Change, paths: Sequence[Path], devices: Sequence[str]
) -> set[tuple[Path, Hashable]]:
    """From a copy of the whole base, since an example may import or open any file in it."""
    names = [path.relative_to(change.root) for path in paths if path.is_relative_to(change.root)]
    if not names:
        return set()
    with tempfile.TemporaryDirectory() as scratch:
        root = git.export(change.root, change.base, Path(scratch).resolve())
        copies = [root / name for name in names]
        project = _moved(project, change, root)
        code, report = _code_of(copies, project), run_files(copies, project, devices)
        failed = [(Path(result.path).resolve(), result) for result in report.results if result.status == "failed"]
    return {
        (change.root / file.relative_to(root), _failure(result, code))
        for file, result in failed
        if file.is_relative_to(root)
    }


def _moved(project: Project, change: Change, copy: Path) -> Project:
    """Examples import from the project's root, which has to be the copy's. Interpreters stay where they are."""
    root, doctest = change.locate(project.root), project.settings.doctest
    if not root.is_relative_to(change.root):
        return project
    devices = {
        name: replace(own, python=named_device(name, project).python) if own.python else own
        for name, own in doctest.device.items()
    }
    settings = replace(project.settings, doctest=replace(doctest, device=devices))
    return dataclasses.replace(project, root=copy / root.relative_to(change.root), settings=settings)


def _code_of(paths: Sequence[Path], project: Project) -> dict[tuple[str, int], str]:
    examples, _ = examples_in_files(paths, project)
    return {(display_path(example.source.path), example.line): example.code.text for example in examples}


def _failure(result: Result, code: Mapping[tuple[str, int], str]) -> Hashable:
    """The same code, failing at the same statement in the same way. A reason's details may hold paths and addresses."""
    statement = result.failure_line and result.failure_line - result.line
    return code.get((result.path, result.line)), result.device, statement, (result.reason or "").partition(":")[0]
