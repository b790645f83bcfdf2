"""Files and modules as pytest's collectors, and their examples as its items."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pytest

from rfckit.documents.source import read_source
from rfckit.errors import RfckitError
from rfckit.examples.files import examples_in
from rfckit.examples.judge import ExampleJudge
from rfckit.examples.model import Example, SharedPage
from rfckit.examples.modules import ModuleReader
from rfckit.examples.results import DeviceInfo, Result
from rfckit.examples.run import Runner, describe_device
from rfckit.reports.examples import failure_text, reason_text
from rfckit.workers.model import Device
from rfckit.workers.worker import Worker

RUNNER = pytest.StashKey[Runner]()
PAGE_RESULTS = pytest.StashKey[dict[tuple[SharedPage, Device], dict[int, Result]]]()


class ExampleItem(pytest.Item):
    def __init__(self, *, example: Example, device: Device, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.example, self.device = example, device
        self.outcome: tuple[Result, DeviceInfo] | None = None
        self.funcargs: dict[str, object] = {}  # some plug-ins fail on an item that lacks it

    def setup(self) -> None:
        """An absent device is an error, also for an example that would be skipped."""
        try:
            self._worker().greeting()
        except RfckitError as error:
            raise pytest.fail.Exception(f"rfckit: {error}", pytrace=False) from None

    def runtest(self) -> None:
        try:
            result = self._result()
        except RfckitError as error:
            raise pytest.fail.Exception(f"rfckit: {error}", pytrace=False) from None
        self.outcome = result, describe_device(self._worker())
        language = self.config.stash[RUNNER].options.language
        if result.status == "skipped":
            pytest.skip(reason_text(result).in_language(language))
        if result.status == "failed":
            pytest.fail(failure_text(result, language), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.example.source.path.absolute(), self.example.line - 1, self.name

    def _result(self) -> Result:
        """A page that shares its state runs once, for the first of its items."""
        runner, page, known = self.config.stash[RUNNER], self.example.page, self.config.stash[PAGE_RESULTS]
        judge = ExampleJudge(self._worker(), runner.project, runner.options)
        if page is None:
            return judge.verdicts([self.example])[0].result
        if (page, self.device) not in known:
            items = (item for item in self.session.items if isinstance(item, ExampleItem))
            examples = {item.example.index: item.example for item in items if item.example.page is page}
            verdicts = judge.verdicts(list(examples.values()))
            known[page, self.device] = {verdict.result.index: verdict.result for verdict in verdicts}
        return known[page, self.device][self.example.index]

    def _worker(self) -> Worker:
        return self.config.stash[RUNNER].pool.workers(self.device, 1)[0]


class ExampleFile(pytest.File):
    def collect(self) -> Iterator[ExampleItem]:
        runner = self.config.stash[RUNNER]
        reader = ModuleReader(runner.pool.workers(runner.devices[0], 1)[0], runner.project.settings.doctest.style)
        try:
            mounts = runner.options.against == "reference"
            return _items(self, examples_in(read_source(self.path), runner.project, reader if mounts else None))
        except RfckitError as error:
            raise self.CollectError(f"rfckit: {error}") from None


class ExampleModule(pytest.Collector):
    def __init__(self, *, reader: ModuleReader, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.reader = reader

    def collect(self) -> Iterator[ExampleItem]:
        try:
            return _items(self, self.reader.examples(self.name))
        except RfckitError as error:
            raise self.CollectError(f"rfckit: {error}") from None


def _items(parent: pytest.Collector, examples: Iterable[Example]) -> Iterator[ExampleItem]:
    """An item is named by its example's number, so that `--lf` finds it again after lines have moved."""
    for example in examples:
        owner = example.name or ("example" if example.source.path == parent.path else example.source.path.name)
        for device in parent.config.stash[RUNNER].devices:
            name = f"{owner}-{example.index}[{device.name}]"
            # Left to make the id itself, pytest would not know the brackets again when `--lf` reads it back.
            nodeid = f"{parent.nodeid}::{name}"
            yield ExampleItem.from_parent(parent, name=name, nodeid=nodeid, example=example, device=device)
