"""Makes each example on each device a pytest item. pytest loads this in every run, so it does nothing until asked."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rfckit", "examples in RFCs and docstrings")
    group.addoption("--rfckit", action="store_true", help="run the examples in Markdown, reST and Python files")
    group.addoption("--rfckit-module", action="append", default=[], metavar="M", help="run a module's examples")
    group.addoption("--rfckit-device", action="append", default=[], metavar="D", help="as `rfckit doctest --device`")
    group.addoption(
        "--rfckit-against", choices=("reference", "shipped"), default="reference", help="as `rfckit doctest --against`"
    )
    group.addoption("--rfckit-save", metavar="FILE", help="as `rfckit doctest --save`")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("rfckit") or config.getoption("rfckit_module"):
        from rfckit.errors import RfckitError
        from rfckit.project import load_project
        from rfckit.pytest_plugin.session import ExamplesPlugin

        try:
            plugin = ExamplesPlugin(config, load_project(start=Path(config.invocation_params.dir)))
        except RfckitError as error:
            raise pytest.UsageError(f"rfckit: {error}") from None
        config.pluginmanager.register(plugin, "rfckit-examples")
