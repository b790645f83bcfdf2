"""Makes each row of the acceptance matrix, one API on one device, a pytest item."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import read_source
from rfckit.documents.tree import DiskTree
from rfckit.examples.run import describe_device
from rfckit.language import current_language
from rfckit.project import Project
from rfckit.pytest_plugin.base import DeviceItem, Plugin, errors_as_failures
from rfckit.reports.laws import reason_of
from rfckit.reports.terminal import harmless
from rfckit.reports.verify import failure_lines
from rfckit.reports.words import said
from rfckit.verify.libraries import Libraries
from rfckit.verify.results import VERIFY_REPORT, VerifyReport
from rfckit.verify.row import VerifyOptions, verify_api
from rfckit.verify.saved import save_report
from rfckit.verify.targets import KINDS, Target, targets_in_module, targets_of


class VerifyPlugin(Plugin[VerifyReport]):
    option, kinds, format = "rfckit_verify", KINDS, VERIFY_REPORT

    def __init__(self, config: pytest.Config, project: Project) -> None:
        super().__init__(config, project)
        self.libraries = Libraries()
        config.add_cleanup(self.libraries.__exit__)
        self.options = VerifyOptions(config.getoption("rfckit_against"), finds_all=bool(self.save_to))

    def items_of(self, parent: pytest.Collector) -> Iterator["RowItem"]:
        if isinstance(parent, pytest.File):
            targets = targets_of(Analysis(read_source(parent.path), self.project, DiskTree()))
        else:
            targets = targets_in_module(parent.name, self.pool.ready(self.devices[0]), self.project)
        for target in targets:
            for device in self.devices:
                yield RowItem.from_parent(parent, name=f"verify-{target.api}", target=target, device=device)

    def save(self, file: Path) -> None:
        rows = [row for _, row in sorted(self.reports.items())]
        results = tuple(result for row in rows for result in row.results)
        devices = tuple({row.devices[0].name: row.devices[0] for row in rows}.values())
        report = VerifyReport(results, devices, self.options.against, date=datetime.date.today())
        save_report(report, file, self.project.root)


class RowItem(DeviceItem):
    """Fails if a law fails or has an error. A known failure is an expected one. Skipped if no law could run."""

    plugin: VerifyPlugin

    def __init__(self, *, target: Target, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.target = target

    def runtest(self) -> None:
        worker, language = self.plugin.pool.ready(self.device), current_language()
        with errors_as_failures():
            cells = verify_api(self.target, worker, self.plugin.options, self.plugin.libraries)
        self.report = VerifyReport(tuple(cells), (describe_device(worker),))
        lines = [line for cell in cells if cell.status == "failed" for line in (*failure_lines(cell, language), "")]
        if lines := lines + [f"{cell.law}: {said(cell.error, language)}" for cell in cells if cell.error]:
            pytest.fail("\n".join(map(harmless, lines)), pytrace=False)
        if known := [f"{cell.law}: {cell.known}" for cell in cells if cell.known]:
            pytest.xfail(harmless("; ".join(known)))
        if all(cell.status == "skipped" for cell in cells):
            pytest.skip(harmless(reason_of(cells[0], language)))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.target.line - 1, 0), self.name
