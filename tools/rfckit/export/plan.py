"""From an RFC to the files of Paddle's pull requests."""

import ast
import keyword
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.api.store import load_catalogue
from rfckit.documents.source import Source, display_path
from rfckit.errors import RfckitError
from rfckit.export.docstrings import documented
from rfckit.export.helpers import helpers_of
from rfckit.export.page import page_path, reference_page
from rfckit.export.subjects import exported_apis, implementation_code
from rfckit.export.tests import unittest_file
from rfckit.profiles.templates import GAP
from rfckit.verify.results import LawResult
from rfckit.verify.row import VerifyOptions
from rfckit.verify.run import verify_targets
from rfckit.verify.targets import targets_of

_CASES_OF_A_LAW = 8  # Paddle allows a test file 15 seconds


class Export(NamedTuple):
    files: dict[Path, str]
    notes: list[str]  # what the author still has to see to


def plan_export(analysis: Analysis, folder: Path) -> Export:
    """Runs `verify` on the reference implementation, for the tests, and writes nothing."""
    rfc = display_path(analysis.source.path)
    if analysis.project.profile.package != "paddle":
        raise RfckitError("export writes in Paddle's conventions, so it needs the setting `package` to be `paddle`")
    if analysis.genre != "rfc":
        raise RfckitError(f"{rfc}: is no RFC")
    module, lacking = implementation_code(analysis)
    if not (apis := exported_apis(analysis, module)):
        raise RfckitError(f"{rfc}: proposes no API with a signature; `rfckit show` prints what is read from it")
    name = module.path.stem.removesuffix("_reference").lower()
    if module.path.suffix != ".py" or not name.isidentifier() or name == "reference":
        name = apis[0].definition.name.lower().strip("_")
    helpers = dict(helpers_of(module, analysis.tree))
    # Not a name that would hide a module that the tests or the implementation import.
    hidden = {*sys.stdlib_module_names, *keyword.kwlist, "numpy", "paddle", *(Path(p.parts[0]).stem for p in helpers)}
    stem = f"{name}_api" if name in hidden else name
    files = {folder / page_path(api): reference_page(api) for api in apis}
    files[folder / f"{stem}.py"] = documented(module, apis)
    files |= {folder / path: text for path, text in helpers.items()}
    tests = folder / f"test_{name}.py"
    if taken := next((path for path in (*files, tests) if path.exists()), None):  # before the long run
        raise RfckitError(f"{display_path(taken)}: exists already; nothing was written")
    notes = [f"the RFC has no reference implementation of `{each}`, so it is a stub" for each in lacking]
    results = _verified(analysis) if len(lacking) < len(apis) else []
    files[tests] = unittest_file(stem, apis, results, catalogue := load_catalogue(analysis.project))
    notes += [
        f"{stem}.py builds on the shipped `{api.name}`, so it cannot replace it; move your changes into Paddle's source"
        for api in apis
        if catalogue.exists(api.name) and _mentions(module, api.name)
    ]
    notes += [
        f"`{each.api}` breaks the law `{each.law}`, so a test fails; see `rfckit verify`"
        for each in results
        if each.status == "failed"
    ]
    if gaps := sum(text.count(GAP) for text in files.values()):
        notes.append(f"gaps left to fill: {gaps}; each is marked `{GAP}`, and `rfckit lint` on these files lists them")
    return Export(files, notes)


def _verified(analysis: Analysis) -> Sequence[LawResult]:
    """Without the laws whose cases need a second device or a second implementation."""
    laws = tuple(law for law in VerifyOptions().laws if law not in ("device", "shipped", "crash"))
    options = VerifyOptions(laws=laws, keep=_CASES_OF_A_LAW)
    return verify_targets(targets_of(analysis), analysis.project, ["cpu"], options).results


def _mentions(module: Source, dotted: str) -> bool:
    nodes = ast.walk(ast.parse(module.text))
    return any(isinstance(node, ast.Attribute) and ast.unparse(node) == dotted for node in nodes)
