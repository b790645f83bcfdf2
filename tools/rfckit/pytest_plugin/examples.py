"""Makes each example on each device a pytest item."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from rfckit.documents.source import read_source
from rfckit.examples.files import KINDS, examples_in
from rfckit.examples.judge import ExampleJudge
from rfckit.examples.model import Example, SharedPage
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options
from rfckit.examples.results import ExampleReport, Result
from rfckit.examples.run import describe_device
from rfckit.examples.saved import REPORT, merge_reports, save_report
from rfckit.language import current_language
from rfckit.project import Project
from rfckit.pytest_plugin.base import DeviceItem, Plugin, errors_as_failures
from rfckit.reports.examples import failure_text, reason_text
from rfckit.workers.model import Device


class ExamplesPlugin(Plugin[ExampleReport]):
    option, kinds, format = "rfckit", KINDS, REPORT

    def __init__(self, config: pytest.Config, project: Project) -> None:
        super().__init__(config, project)
        self.options = Options(config.getoption("rfckit_against"), plots=self.save_to is not None)
        self.page_results: dict[tuple[SharedPage, Device], dict[int, Result]] = {}

    @cached_property
    def reader(self) -> ModuleReader:
        return ModuleReader(self.pool.workers(self.devices[0], 1)[0], self.project.settings.doctest.style)

    def items_of(self, parent: pytest.Collector) -> Iterator["ExampleItem"]:
        """An item is named by its example's number, so that `--lf` finds it again after lines have moved."""
        if isinstance(parent, pytest.File):
            reader = self.reader if self.options.against == "reference" else None
            examples = examples_in(read_source(parent.path), self.project, reader)
        else:
            examples = self.reader.examples(parent.name)
        for example in examples:
            owner = example.name or ("example" if example.source.path == parent.path else example.source.path.name)
            for device in self.devices:
                yield ExampleItem.from_parent(parent, name=f"{owner}-{example.index}", example=example, device=device)

    def save(self, file: Path) -> None:
        save_report(merge_reports(list(self.reports.values())), file, self.project.root)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """A reference implementation's docstrings are collected twice: with its RFC, and alone. The first is kept."""
        ours = [item for item in items if isinstance(item, ExampleItem) and not item.example.name]
        kept: dict[object, ExampleItem] = {}
        for item in sorted(ours, key=lambda item: item.path == item.example.source.path):
            kept.setdefault((item.example.source.path.resolve(), item.example.index, item.device), item)
        repeated = set(ours) - set(kept.values())
        items[:] = [item for item in items if item not in repeated]


class ExampleItem(DeviceItem):
    plugin: ExamplesPlugin

    def __init__(self, *, example: Example, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.example = example

    def runtest(self) -> None:
        plugin = self.plugin
        with errors_as_failures():
            judge = ExampleJudge(plugin.pool.ready(self.device), plugin.project, plugin.options)
            result = self._result(judge)
        self.report = ExampleReport((result,), (describe_device(judge.worker),), plugin.options.against)
        if result.status == "skipped":
            pytest.skip(reason_text(result).localized())
        if result.status == "failed":
            pytest.fail(failure_text(result, current_language()), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.example.source.path.absolute(), self.example.line - 1, self.name

    def _result(self, judge: ExampleJudge) -> Result:
        """A page that shares its state runs once, for the first of its items."""
        page, known = self.example.page, self.plugin.page_results
        if page is None:
            return judge.verdicts([self.example])[0].result
        if (page, self.device) not in known:
            items = (item for item in self.session.items if isinstance(item, ExampleItem))
            examples = {item.example.index: item.example for item in items if item.example.page is page}
            verdicts = judge.verdicts(list(examples.values()))
            known[page, self.device] = {verdict.result.index: verdict.result for verdict in verdicts}
        return known[page, self.device][self.example.index]
