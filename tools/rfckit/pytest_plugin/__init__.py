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
    group.addoption("--rfckit-verify", action="store_true", help="hold the APIs that RFCs propose to the laws")
    group.addoption("--rfckit-verify-module", action="append", default=[], metavar="M", help="the same for a module")
    group.addoption("--rfckit-verify-save", metavar="FILE", help="as `rfckit verify --save`")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("rfckit") or config.getoption("rfckit_module"):
        from rfckit.pytest_plugin.session import ExamplesPlugin

        _register(config, ExamplesPlugin, "rfckit-examples")
    if config.getoption("rfckit_verify") or config.getoption("rfckit_verify_module"):
        from rfckit.pytest_plugin.verify import VerifyPlugin

        _register(config, VerifyPlugin, "rfckit-verify")


def _register(config: pytest.Config, plugin: type, name: str) -> None:
    from rfckit.errors import RfckitError
    from rfckit.project import load_project

    try:
        config.pluginmanager.register(plugin(config, load_project(start=Path(config.invocation_params.dir))), name)
    except RfckitError as error:
        raise pytest.UsageError(f"rfckit: {error}") from None
