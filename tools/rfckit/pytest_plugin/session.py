"""The hooks of a pytest run that has asked for examples."""

from collections.abc import Generator
from pathlib import Path

import msgspec
import pytest

from rfckit.documents.discovery import document_kind, matches_any
from rfckit.errors import RfckitError
from rfckit.examples.files import KINDS
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options
from rfckit.examples.results import ExampleReport
from rfckit.examples.run import Runner
from rfckit.examples.saved import REPORT, merge_reports, save_report
from rfckit.project import Project
from rfckit.pytest_plugin.nodes import PAGE_RESULTS, RUNNER, ExampleFile, ExampleItem, ExampleModule
from rfckit.workers.devices import choose_devices
from rfckit.workers.pool import Pool


class ExamplesPlugin:
    def __init__(self, config: pytest.Config, project: Project) -> None:
        self.config, self.project = config, project
        self.save_to: str | None = config.getoption("rfckit_save")
        if self.save_to:
            REPORT.check_target(Path(self.save_to))
        self.reports: list[ExampleReport] = []
        pool, language = Pool(), project.settings.language or "en"
        options = Options(config.getoption("rfckit_against"), self.save_to is not None, language)
        config.add_cleanup(pool.close)
        config.stash[PAGE_RESULTS] = {}
        devices = choose_devices(config.getoption("rfckit_device"), project)
        self.runner = config.stash[RUNNER] = Runner(pool, devices, project, options, jobs=1)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> ExampleFile | None:
        excluded = matches_any(file_path, self.project.root, self.project.settings.exclude)
        if self.config.getoption("rfckit") and not excluded and document_kind(file_path) in KINDS:
            return ExampleFile.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and (modules := self.config.getoption("rfckit_module")):
            reader = ModuleReader(
                self.runner.pool.workers(self.runner.devices[0], 1)[0], self.project.settings.doctest.style
            )
            report.result += [
                ExampleModule.from_parent(collector, name=name, nodeid=name, reader=reader) for name in modules
            ]
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """A reference implementation's docstrings are collected twice: with its RFC, and alone. The first is kept."""
        ours = [item for item in items if isinstance(item, ExampleItem) and not item.example.name]
        claims: dict[object, ExampleItem] = {}
        for item in sorted(ours, key=lambda item: item.path == item.example.source.path):
            claims.setdefault((item.example.source.path.resolve(), item.example.index, item.device), item)
        repeated = set(ours) - set(claims.values())
        items[:] = [item for item in items if item not in repeated]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, ExampleItem) and item.outcome and report.when == "call" and self.save_to:
            result, device = item.outcome
            one = ExampleReport((result,), (device,), self.runner.options.against)
            vars(report)["rfckit"] = msgspec.json.encode(one)  # xdist carries a report's attributes home
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if encoded := getattr(report, "rfckit", None):
            self.reports.append(msgspec.json.decode(encoded, type=ExampleReport))

    def pytest_sessionfinish(self) -> None:
        if self.save_to and not hasattr(self.config, "workerinput"):
            try:
                save_report(merge_reports(self.reports), Path(self.save_to), self.project.root)
            except RfckitError as error:
                pytest.exit(f"rfckit: {error}", pytest.ExitCode.USAGE_ERROR)
