"""Makes pytest-xdist's workers give the verdicts and paths of a local run, wherever they are and if one dies."""

import contextlib
import dataclasses
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from rfckit.documents.source import display_path
from rfckit.language import Text
from rfckit.project import Project
from rfckit.pytest_plugin.base import DeviceItem

FOLDER = "rfckit_folder"  # in a worker's input: its copy of the folder in which pytest was started
_OUR_ITEM = re.compile(r"::[^:\[]*-.*\]$")  # the name of a test function has no hyphen
_TAKES_A_VALUE = re.compile(r"--rsyncdir|--rfckit-(?!verify$).*")


class DistributedPlugin:
    def __init__(self, config: pytest.Config, project: Project) -> None:
        self.config, self.project, self.invocation = config, project, config.invocation_params
        self.retried: set[str] = set()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_newgateway(self, gateway: Any) -> None:
        """xdist next sends this worker the command line. It maps only absolute paths to their copies."""
        self.config.invocation_params = self.invocation
        if self._copy_of(self.invocation.dir, gateway):
            if (file := self.project.settings_file) and not self._copy_of(file, gateway):
                message = Text(
                    f"the workers would lack {file}; give its folder to --rsyncdir",
                    f"工作进程会缺少 {file}；请把它所在的文件夹传给 --rsyncdir",
                )
                raise pytest.UsageError(f"rfckit: {message.localized()}")
            root = self._copy_of(self.config.rootpath, gateway)  # from which the ids of items are made
            arguments = (*self._portable_arguments(), *([f"--rootdir={root}"] if root else []))
            self.config.invocation_params = dataclasses.replace(self.invocation, args=arguments)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[FOLDER] = self._copy_of(self.invocation.dir, node.gateway)
        self.config.invocation_params = self.invocation

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        """A socket worker is its server's own process, so none can be started in its place. A local one takes over."""
        if error and node.gateway.spec.socket:
            node.gateway.spec = type(node.gateway.spec)("execmodel=main_thread_only//popen")

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str, report: pytest.TestReport, sched: Any) -> None:
        """An example or a law runs in another process, so it is not what ended the worker. It gets a second try."""
        if _OUR_ITEM.search(crashitem) and crashitem not in self.retried:
            self.retried.add(crashitem)
            with contextlib.suppress(NotImplementedError):  # by some of xdist's schedulers
                sched.mark_test_pending(crashitem)
                report.outcome = "rerun"  # type: ignore[assignment]

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        return ("rerun", "R", "RERUN") if str(report.outcome) == "rerun" and report.nodeid in self.retried else None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """A skip is reported at the example or the API, by a path that holds on every machine."""
        report = yield
        if isinstance(item, DeviceItem) and isinstance(report.longrepr, tuple):
            path, row, _ = item.reportinfo()
            report.longrepr = (display_path(Path(path)), (row or 0) + 1, report.longrepr[2])
        return report

    def _copy_of(self, path: Path, gateway: Any) -> str:
        """Where `--rsyncdir` puts `path`, from the worker's own folder. Empty if it is not copied."""
        if gateway.spec.chdir:
            for root in map(Path, self.config.pluginmanager.getplugin("dsession").nodemanager.roots):
                if path.resolve().is_relative_to(root):
                    return path.resolve().relative_to(root.parent).as_posix()
        return ""

    def _portable_arguments(self) -> Iterator[str]:
        """The options, each joined to a value that xdist might take for a path, and then the paths to test."""
        arguments = map(str, self.invocation.args)
        for argument in arguments:
            if _TAKES_A_VALUE.fullmatch(argument) and "=" not in argument:
                yield f"{argument}={next(arguments, '')}"
            elif argument not in self.config.args:
                yield argument
        yield from (str(self.invocation.dir.resolve() / argument) for argument in self.config.args)
