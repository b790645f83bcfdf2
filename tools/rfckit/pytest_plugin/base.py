"""What the plug-in for examples and the one for laws share: collecting items, and saving their results as a report."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Generator, Iterator
from pathlib import Path
from typing import Any, Generic

import msgspec
import pytest

from rfckit.documents.discovery import document_kind, matches_any
from rfckit.documents.model import Kind
from rfckit.errors import RfckitError
from rfckit.project import Project
from rfckit.reports.terminal import harmless
from rfckit.saved.formats import Model, SavedFormat
from rfckit.workers.devices import choose_devices
from rfckit.workers.model import Device
from rfckit.workers.pool import Pool


class Plugin(ABC, Generic[Model]):
    option: str  # turns it on for files. With `_module` it names modules, and with `_save` the report's file
    kinds: Collection[Kind]
    format: SavedFormat[Model]

    def __init__(self, config: pytest.Config, project: Project) -> None:
        self.config, self.project, self.pool = config, project, Pool()
        config.add_cleanup(self.pool.close)
        self.save_to: str | None = config.getoption(f"{self.option}_save")
        if self.save_to:
            self.format.check_target(Path(self.save_to))
        self.devices = choose_devices(config.getoption("rfckit_device"), project)
        self.reports: dict[str, Model] = {}  # by the id of the item

    @abstractmethod
    def items_of(self, parent: pytest.Collector) -> Iterator["DeviceItem"]:
        """Those of a file, or else of the module that `parent` is named after."""

    @abstractmethod
    def save(self, file: Path) -> None:
        """Join `reports`, and write the result."""

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "FileCollector | None":
        excluded = matches_any(file_path, self.project.root, self.project.settings.exclude)
        if self.config.getoption(self.option) and not excluded and document_kind(file_path) in self.kinds:
            return FileCollector.from_parent(parent, path=file_path, plugin=self)
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        for name in self.config.getoption(f"{self.option}_module") if isinstance(collector, pytest.Session) else ():
            report.result.append(NamedCollector.from_parent(collector, name=name, nodeid=name, plugin=self))
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self.save_to and report.when == "call" and isinstance(item, DeviceItem) and item.plugin is self:
            vars(report)[self.option] = item.report and msgspec.json.encode(
                item.report
            )  # xdist sends a report's attributes back
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if encoded := getattr(report, self.option, None):
            self.reports[report.nodeid] = msgspec.json.decode(encoded, type=self.format.model)

    def pytest_sessionfinish(self) -> None:
        if self.save_to and not hasattr(self.config, "workerinput"):
            try:
                self.save(Path(self.save_to))
            except RfckitError as error:
                pytest.exit(f"rfckit: {error}", pytest.ExitCode.USAGE_ERROR)


class NamedCollector(pytest.Collector):
    """Collects from the installed module that has its name."""

    def __init__(self, *, plugin: Plugin[Any], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.plugin = plugin

    def collect(self) -> list["DeviceItem"]:
        try:
            return list(self.plugin.items_of(self))
        except RfckitError as error:
            raise self.CollectError(f"rfckit: {error}") from None


class FileCollector(NamedCollector, pytest.File):
    """Collects from the document at its path."""


class DeviceItem(pytest.Item):
    """One example or API on one device."""

    def __init__(self, *, device: Device, name: str, parent: NamedCollector, **arguments: Any) -> None:
        name = f"{name}[{device.name}]"
        # Left to make the id itself, pytest would not know the brackets again when `--lf` reads it back.
        super().__init__(name=name, parent=parent, nodeid=f"{parent.nodeid}::{name}", **arguments)
        self.plugin, self.device = parent.plugin, device
        self.report: msgspec.Struct | None = None  # once it has run
        self.funcargs: dict[str, object] = {}  # some plug-ins fail on an item that lacks it

    def setup(self) -> None:
        """An absent device is an error, also for an item that would be skipped."""
        with errors_as_failures():
            self.plugin.pool.ready(self.device)


@contextlib.contextmanager
def errors_as_failures() -> Iterator[None]:
    try:
        yield
    except RfckitError as error:
        raise pytest.fail.Exception(f"rfckit: {harmless(str(error))}", pytrace=False) from None
