"""The APIs to verify: those that an RFC proposes, or those of a module."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from rfckit import dependencies
from rfckit.analysis.analysis import Analysis
from rfckit.analysis.implementation import ImplementationPart
from rfckit.analysis.released import released_name
from rfckit.api.store import load_catalogue
from rfckit.documents.model import Kind
from rfckit.documents.source import display_path, read_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError, error_at
from rfckit.language import Text, localized
from rfckit.project import Project
from rfckit.settings.verify import ApiNotes
from rfckit.spelling import last_part, module_of
from rfckit.verify.conventions import load_conventions
from rfckit.verify.drafts import draft_parts
from rfckit.verify.model import Line, Promises
from rfckit.verify.notes import read_notes, with_settings
from rfckit.verify.promises import read_promises
from rfckit.verify.results import LawResult
from rfckit.workers.model import Job, Limits
from rfckit.workers.worker import Worker

if TYPE_CHECKING:
    from rfckit.api.public import Surface

_IS_EMPTY = Text("holds no public function or class", "其中没有公开的函数或类")
_FIRST_PROMISES = ("examples", "dtypes", "choices", "dynamic_only", "defaults")  # that the first release read
KINDS: tuple[Kind, ...] = ("markdown", "rest")
INDEXING = threading.Lock()  # so that the first run builds the index once


@dataclass(frozen=True, eq=False)
class Target:
    """One API, with all that its RFC and the settings say of it. It gets a row of the matrix on each device."""

    api: str
    path: str  # of its RFC, or the name of its module
    line: int  # where the RFC names it; 0 for a module's API
    project: Project
    notes: ApiNotes
    promises: Promises = field(default_factory=Promises)
    proposed: tuple[str, ...] = ()
    parts: tuple[ImplementationPart, ...] = ()  # the RFC's own code for the API
    is_draft: bool = False  # that code is a definition in the design section, and no reference implementation
    analysis: Analysis | None = None  # of its RFC
    docstring: str | None = None  # overrides the API's own; the gate gives the base's
    lines: tuple[Line, ...] | None = None  # of `--cases`
    answers: str = ""  # how the name of the file in `Request.answers` starts

    @property
    def digest(self) -> str:
        """Changes with whatever in the RFC or the settings decides a verdict, and not with the RFC's other prose."""
        texts, conventions = [part.text for part in self.parts], self.project.settings.verify.conventions
        # Saved reports hold digests, so a promise that only later releases read counts only where it is made.
        promises = {key: value for key, value in asdict(self.promises).items() if value or key in _FIRST_PROMISES}
        content = msgspec.json.encode([self.notes, promises, self.proposed, texts, conventions], order="sorted")
        return dependencies.digest(content)

    def released_as(self) -> str | None:
        """The name under which it has shipped, which may be in another module or letter case than proposed."""
        with INDEXING:
            return released_name(self.api, self.analysis, load_catalogue(self.project)) if self.analysis else None

    def outdates(self, result: LawResult) -> bool:
        """Whether `result` is stale: this target, or a file that its run used, has changed."""
        return result.digest != self.digest or bool(result.dependencies.changes(self.project.root))


def targets_in_files(paths: Iterable[Path], project: Project) -> tuple[list[Target], list[str]]:
    """The targets, and what was wrong with each file that could not be read."""
    targets, errors = [], []
    for path in paths:
        try:
            targets += targets_of(Analysis(read_source(path), project, DiskTree()))
        except RfckitError as error:
            errors.append(str(error))
    return targets, errors


def targets_of(analysis: Analysis) -> list[Target]:
    """Nothing is run. Raises `RfckitError` if a verify block is wrong, or the reference implementation unreadable."""
    if analysis.genre != "rfc":
        return []
    project, implementation, path = analysis.project, analysis.implementation, display_path(analysis.source.path)
    if implementation.problem:
        raise RfckitError(
            f"{path}: cannot read the reference implementation: {implementation.problem}",
            f"{path}: 无法读取参考实现：{implementation.problem}",
        )
    targets = []
    for api, notes in read_notes(analysis, _row_names(implementation.names, project)).items():
        drafts = () if implementation.parts else draft_parts(analysis, api)
        named_at = next((naming.name.span.start for naming in analysis.proposal.namings if naming.dotted == api), 0)
        line, promises = analysis.source.position(named_at).line, read_promises(analysis, api)
        proposed = tuple(name for name in implementation.names if not drafts or last_part(name) == last_part(api))
        parts = implementation.parts or drafts
        targets.append(Target(api, path, line, project, notes, promises, proposed, parts, bool(drafts), analysis))
    return targets


def targets_in_module(module: str, worker: Worker, project: Project) -> list[Target]:
    """Its public functions and classes, without those of its submodules. `module` may also name one of them."""
    targets, errors = _targets_in_modules([module], worker, project)
    if not targets:
        raise RfckitError(errors[0], errors[0]) if errors else error_at(module, _IS_EMPTY)
    return targets


def targets_in_package(
    package: str, worker: Worker, project: Project, surface: "Surface | None" = None
) -> tuple[list[Target], list[str]]:
    """With those of the submodules in its source, each under its shortest name; and what could not be imported.

    `surface` saves reading that source again.
    """
    from rfckit.api.public import read_surface  # griffe is slow to import

    apis = (surface or read_surface(package, project.root)).apis
    shortest = {apis[name].definition: name for name in sorted(apis, key=len, reverse=True)}
    submodules = sorted({*map(module_of, shortest.values())} - {package, *apis})
    targets, errors = _targets_in_modules([package, *submodules], worker, project)
    by_definition = {
        apis[target.api].definition if target.api in apis else target.api: target
        for target in sorted(targets, key=lambda target: len(target.api), reverse=True)
    }
    chosen = set(by_definition.values())
    if not targets and not errors:
        return [], [str(error_at(package, _IS_EMPTY))]
    return [target for target in targets if target in chosen], errors


def list_modules(modules: list[str], worker: Worker) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The APIs of each module that can be imported, and the error of each other one."""
    names, errors = dict[str, list[str]](), dict[str, str]()
    while modules:  # a failing import ends the job, and the next job goes on after that module
        outcome = worker.run(Job("rfckit.verify.remote.listing:list_apis", modules, Limits(seconds=300)))
        names |= zip(modules, outcome.values, strict=False)
        unlisted = modules[len(outcome.values) :]
        cause = localized(f"cannot import it: its import {outcome.fault}", f"无法导入：导入时{outcome.fault}")
        errors |= {module: f"{module}: {cause}" for module in unlisted[:1]}
        modules = unlisted[1:]
    return names, errors


def _targets_in_modules(modules: list[str], worker: Worker, project: Project) -> tuple[list[Target], list[str]]:
    listed, errors = list_modules(modules, worker)
    rows = ((api, module) for module in listed for api in dict.fromkeys(_row_names(listed[module], project).values()))
    targets = [Target(api, module, 0, project, with_settings(ApiNotes(), api, project)) for api, module in rows]
    return targets, [*errors.values()]


def _row_names(names: Sequence[str], project: Project) -> dict[str, str]:
    """For each name, the API in whose row it is verified: `paddle.f` for `paddle.Tensor.f` and for `paddle.f_`.

    The law `forms` holds those to the function, and rows of their own would report each fault again.
    """
    conventions = load_conventions(project)
    receiver, suffix = conventions.receiver, conventions.in_place_suffix
    functions = {last_part(name): name for name in reversed(names) if module_of(name) != receiver}
    rows, listed = {}, set(names)
    for name in names:
        function = functions.get(last_part(name), name) if module_of(name) == receiver else name
        rows[name] = plain if (plain := function.removesuffix(suffix)) in listed else function
    return rows
