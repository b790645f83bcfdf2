"""Makes each row of the acceptance matrix, one API on one device, a pytest item."""

import datetime
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.documents.discovery import document_kind, matches_any
from rfckit.documents.source import read_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.examples.run import describe_device
from rfckit.project import Project
from rfckit.reports.laws import reason_of
from rfckit.reports.terminal import harmless
from rfckit.reports.verify import failure_lines
from rfckit.reports.words import said
from rfckit.verify.libraries import Libraries
from rfckit.verify.results import VERIFY_REPORT, VerifyReport
from rfckit.verify.row import VerifyOptions, verify_api
from rfckit.verify.saved import save_report
from rfckit.verify.targets import KINDS, Target, targets_in_module, targets_of
from rfckit.workers.devices import choose_devices
from rfckit.workers.model import Device
from rfckit.workers.pool import Pool


class VerifyPlugin:
    def __init__(self, config: pytest.Config, project: Project) -> None:
        self.config, self.project, self.pool = config, project, Pool()
        self.libraries = Libraries()
        config.add_cleanup(self.pool.close)
        config.add_cleanup(self.libraries.__exit__)
        self.devices = choose_devices(config.getoption("rfckit_device"), project)
        self.rows: dict[str, VerifyReport] = {}
        self.save_to: str | None = config.getoption("rfckit_verify_save")
        self.options = VerifyOptions(config.getoption("rfckit_against"), finds_all=bool(self.save_to))
        if self.save_to:
            VERIFY_REPORT.check_target(Path(self.save_to))

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "VerifiedFile | None":
        excluded = matches_any(file_path, self.project.root, self.project.settings.exclude)
        if self.config.getoption("rfckit_verify") and not excluded and document_kind(file_path) in KINDS:
            return VerifiedFile.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            modules = self.config.getoption("rfckit_verify_module")
            report.result += [VerifiedModule.from_parent(collector, name=name, nodeid=name) for name in modules]
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, RowItem) and item.row and report.when == "call" and self.save_to:
            vars(report)["rfckit_row"] = msgspec.json.encode(item.row)  # xdist carries attributes home from its workers
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if encoded := getattr(report, "rfckit_row", None):
            self.rows[report.nodeid] = msgspec.json.decode(encoded, type=VerifyReport)

    def pytest_sessionfinish(self) -> None:
        if self.save_to and not hasattr(self.config, "workerinput"):
            rows = [row for _, row in sorted(self.rows.items())]
            results = tuple(result for row in rows for result in row.results)
            devices = tuple({row.devices[0].name: row.devices[0] for row in rows}.values())
            report = VerifyReport(results, devices, self.options.against, date=datetime.date.today())
            try:
                save_report(report, Path(self.save_to), self.project.root)
            except RfckitError as error:
                pytest.exit(f"rfckit: {error}", pytest.ExitCode.USAGE_ERROR)


class RowItem(pytest.Item):
    """Fails if a law fails or has an error. A known failure is an expected one. Skipped if no law could run."""

    def __init__(self, *, target: Target, device: Device, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.target, self.device = target, device
        self.row: VerifyReport | None = None
        self.funcargs: dict[str, object] = {}  # some plug-ins fail on an item that lacks it

    def setup(self) -> None:
        try:
            _plugin(self).pool.ready(self.device)
        except RfckitError as error:
            raise pytest.fail.Exception(f"rfckit: {error}", pytrace=False) from None

    def runtest(self) -> None:
        plugin = _plugin(self)
        worker, language = plugin.pool.ready(self.device), plugin.project.settings.language or "en"
        try:
            cells = verify_api(self.target, worker, plugin.options, plugin.libraries)
        except RfckitError as error:
            raise pytest.fail.Exception(f"rfckit: {harmless(str(error))}", pytrace=False) from None
        self.row = VerifyReport(tuple(cells), (describe_device(worker),))
        lines = [line for cell in cells if cell.status == "failed" for line in (*failure_lines(cell, language), "")]
        if lines := lines + [f"{cell.law}: {said(cell.error, language)}" for cell in cells if cell.error]:
            pytest.fail("\n".join(map(harmless, lines)), pytrace=False)
        if known := [f"{cell.law}: {cell.known}" for cell in cells if cell.known]:
            pytest.xfail(harmless("; ".join(known)))
        if all(cell.status == "skipped" for cell in cells):
            pytest.skip(harmless(reason_of(cells[0], language)))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.target.line - 1, 0), self.name


class VerifiedFile(pytest.File):
    def collect(self) -> Iterator[RowItem]:
        try:
            return _items(self, targets_of(Analysis(read_source(self.path), _plugin(self).project, DiskTree())))
        except RfckitError as error:
            raise self.CollectError(f"rfckit: {error}") from None


class VerifiedModule(pytest.Collector):
    def collect(self) -> Iterator[RowItem]:
        plugin = _plugin(self)
        try:
            return _items(self, targets_in_module(self.name, plugin.pool.ready(plugin.devices[0]), plugin.project))
        except RfckitError as error:
            raise self.CollectError(f"rfckit: {error}") from None


def _items(parent: pytest.Collector, targets: Iterable[Target]) -> Iterator[RowItem]:
    for target in targets:
        for device in _plugin(parent).devices:
            name = f"verify-{target.api}[{device.name}]"
            yield RowItem.from_parent(
                parent, name=name, nodeid=f"{parent.nodeid}::{name}", target=target, device=device
            )


def _plugin(node: pytest.Item | pytest.Collector) -> VerifyPlugin:
    plugin = node.config.pluginmanager.get_plugin("rfckit-verify")
    assert isinstance(plugin, VerifyPlugin)
    return plugin
