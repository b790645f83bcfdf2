"""From an RFC to the files of Paddle's pull requests."""

import ast
import keyword
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.api.catalogue import Catalogue
from rfckit.api.store import load_catalogue
from rfckit.documents.source import Source, display_path
from rfckit.errors import RfckitError
from rfckit.export.differences import FOLDER, differences_page
from rfckit.export.helpers import helpers_of
from rfckit.export.module import formatted, paddle_module
from rfckit.export.page import page_path, reference_pages
from rfckit.export.places import home_of, pull_request_text
from rfckit.export.running import run_examples, run_tests, tried_tables, write_all
from rfckit.export.subjects import ExportedApi, exported_apis, implementation_code
from rfckit.export.tables import tables_of
from rfckit.export.tests import unittest_file
from rfckit.language import current_language, localized
from rfckit.profiles.templates import GAP
from rfckit.project import Project
from rfckit.reports.laws import reason_of
from rfckit.spelling import is_class_name, last_part, module_of
from rfckit.verify.results import LawResult
from rfckit.verify.row import VerifyOptions
from rfckit.verify.run import verify_targets
from rfckit.verify.targets import Target, targets_of
from rfckit.workers.devices import named_device
from rfckit.workers.worker import Worker

_CASES_OF_A_LAW = 48  # from which a table is chosen
_CASES_OF_A_CLASS = 160  # whose members share them
_Modules = Mapping[Path, Sequence[ExportedApi]]


class Export(NamedTuple):
    files: dict[Path, str]
    notes: list[str]  # what the author still has to see to
    failures: list[str]  # what was run, and failed


def plan_export(analysis: Analysis, folder: Path) -> Export:
    """Runs `verify` on the reference implementation, and then what it made of that. It writes nothing to `folder`."""
    rfc, project = display_path(analysis.source.path), analysis.project
    if project.profile.package != "paddle":
        raise RfckitError(
            "export writes in Paddle's conventions, so it needs the setting `package` to be `paddle`",
            "export 按飞桨的规范生成文件，因此设置 `package` 必须是 `paddle`",
        )
    if analysis.genre != "rfc":
        raise RfckitError(f"{rfc}: is no RFC", f"{rfc}: 不是 RFC")
    module, lacking = implementation_code(analysis)
    if not (apis := exported_apis(analysis, module)):
        raise RfckitError(
            f"{rfc}: proposes no API with a signature; `rfckit show` prints what is read from it",
            f"{rfc}: 没有提出带签名的 API；`rfckit show` 可显示从中读到的内容",
        )
    helpers = dict(helpers_of(module, [module.path.parent, analysis.source.path.parent, project.root], analysis.tree))
    name, catalogue = _name_of(module, apis), load_catalogue(project)
    modules, tests, guide = _modules(name, apis, helpers), Path(f"test_{name}.py"), Path(f"{name}_pull_request.txt")
    paths = [*map(page_path, apis), *modules, *helpers, tests, guide]
    in_the_way = [folder] if folder.is_file() else (folder / path for path in paths)
    if taken := next(filter(Path.exists, in_the_way), None):  # before the long run
        raise RfckitError(
            f"{display_path(taken)}: exists already; nothing was written",
            f"{display_path(taken)}: 已存在；没有写入任何文件",
        )

    def code() -> dict[Path, str]:
        """Of each module, with the examples as they then are."""
        return {
            path: paddle_module(module, own, [api for api in apis if api not in own], catalogue)
            for path, own in modules.items()
        }

    runs = len(lacking) < len(apis)
    targets = {target.api: target for target in targets_of(analysis)} if runs else {}
    results = _verified(list(targets.values()), project) if runs else []
    failures = [
        localized(
            f"`{result.api}` breaks the law `{result.law}`: {reason_of(result, current_language())}; "
            "see `rfckit verify`",
            f"`{result.api}` 不满足法则 `{result.law}`：{reason_of(result, current_language())}；详见 `rfckit verify`",
        )
        for result in results
        if result.status == "failed"
    ]
    tables = [table for api in apis if api.name in targets for table in tables_of(api, targets, results, catalogue)]
    files = helpers | {tests: unittest_file(modules, tables, results, catalogue)}
    with (
        tempfile.TemporaryDirectory() as scratch,
        Worker(named_device("cpu", project)._replace(root=Path(scratch))) as worker,
    ):
        write_all(files | code(), Path(scratch))
        files[tests] = unittest_file(
            modules, list(tried_tables(tables, Path(scratch, tests), worker)), results, catalogue
        )
        failures += run_examples(apis, [Path(scratch, path) for path in modules], worker, project) if runs else ()
        for path, text in (code() | {tests: files[tests]}).items():
            files[path], faults = formatted(text)
            failures += (f"{path}: {fault}" for fault in faults)
        write_all(files, Path(scratch))
        failures += run_tests(Path(scratch, tests), worker, project) if runs else ()
    files |= reference_pages(apis)
    files |= (differences := dict(_differences(apis, results)))
    copies = {tests: f"test/legacy_test/{tests}"} | {path: f"{FOLDER}/{path.as_posix()}" for path in differences}
    files[guide] = pull_request_text(modules, copies, name, catalogue)
    notes = [
        localized(
            f"the RFC has no reference implementation of `{api}`, so it is a stub",
            f"RFC 没有给出 `{api}` 的参考实现，因此只生成了空壳",
        )
        for api in lacking
    ]
    notes += _notes(module, apis, helpers, catalogue)
    if gaps := [
        localized(f"{text.count(GAP)} in {path.as_posix()}", f"{path.as_posix()} 中 {text.count(GAP)} 处")
        for path, text in files.items()
        if GAP in text
    ]:
        notes.append(
            localized(
                f"gaps left to fill, each marked `{GAP}`: {', '.join(gaps)}",
                f"还有待填写的内容，均标有 `{GAP}`：{'、'.join(gaps)}",
            )
        )
    return Export({folder / path: files[path] for path in (*paths, *differences)}, notes, failures)


def _name_of(module: Source, apis: Sequence[ExportedApi]) -> str:
    name = module.path.stem.removesuffix("_reference").lower()
    is_telling = module.path.suffix == ".py" and name.isidentifier() and name not in ("reference", "ref", "impl")
    return name if is_telling else apis[0].definition.name.lower().strip("_")


def _modules(name: str, apis: Sequence[ExportedApi], helpers: Mapping[Path, str]) -> _Modules:
    """One for each of Paddle's packages that gets an API: a function's first, and then its layer's."""
    # Not a name that would hide a module that the tests or the implementation import.
    hidden = {*sys.stdlib_module_names, *keyword.kwlist, "numpy", "paddle", *(Path(p.parts[0]).stem for p in helpers)}
    homes: dict[str, list[ExportedApi]] = {}
    for api in sorted(apis, key=lambda api: api.is_class):
        homes.setdefault(home_of(api), []).append(api)
    stems = [f"{name}_api" if name in hidden else name, *(f"{name}_{last_part(home)}" for home in list(homes)[1:])]
    return {Path(f"{stem}.py"): group for stem, group in zip(stems, homes.values(), strict=True)}


def _verified(targets: Sequence[Target], project: Project) -> Sequence[LawResult]:
    """Without the laws that need a second device or a released version, and without that on invalid inputs."""
    laws = tuple(law for law in VerifyOptions().laws if law not in ("device", "shipped", "crash"))
    keep = _CASES_OF_A_CLASS if any(is_class_name(target.api) for target in targets) else _CASES_OF_A_LAW
    return verify_targets(targets, project, ["cpu"], VerifyOptions(laws=laws, keep=keep)).results


def _differences(apis: Sequence[ExportedApi], results: Sequence[LawResult]) -> Iterator[tuple[Path, str]]:
    for api, cell in ((api, cell) for api in apis for cell in results if cell.api == api.name):
        if cell.comparison and (pairing := cell.comparison.pairing).library == "torch":
            group = last_part(module_of(pairing.counterpart))
            yield Path(group, f"{pairing.counterpart}.md"), differences_page(api, cell, pairing)


def _notes(
    module: Source, apis: Sequence[ExportedApi], helpers: Mapping[Path, str], catalogue: Catalogue
) -> Iterator[str]:
    used = {ast.unparse(node) for node in ast.walk(ast.parse(module.text)) if isinstance(node, ast.Attribute)}
    for api in (api for api in apis if api.name in used and catalogue.exists(api.name)):
        yield localized(
            f"the code builds on the shipped `{api.name}` and cannot replace it; move your changes into Paddle",
            f"代码调用了已发布的 `{api.name}`，不能直接替换它；请把你的修改移入飞桨",
        )
    if helpers:
        yield localized(
            f"the code imports {', '.join(map(Path.as_posix, helpers))}; in Paddle, move what it needs into it",
            f"代码导入了 {'、'.join(map(Path.as_posix, helpers))}；放入飞桨时，请把所需的部分并入代码",
        )
