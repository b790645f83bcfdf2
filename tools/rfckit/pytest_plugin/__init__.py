"""Makes each example on each device a pytest item. pytest loads this in every run, so it does nothing until asked."""

import os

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
    wants_examples = config.getoption("rfckit") or config.getoption("rfckit_module")
    wants_laws = config.getoption("rfckit_verify") or config.getoption("rfckit_verify_module")
    if not (wants_examples or wants_laws):
        return
    from rfckit.errors import RfckitError
    from rfckit.language import set_language
    from rfckit.project import load_project
    from rfckit.pytest_plugin.distributed import FOLDER, DistributedPlugin

    start = config.invocation_params.dir
    if folder := getattr(config, "workerinput", {}).get(FOLDER):
        os.chdir(start := start / folder)
    try:
        project = load_project(start=start)
        set_language(project.settings.language or "en")
        config.pluginmanager.register(DistributedPlugin(config, project), "rfckit-distributed")
        if wants_examples:
            from rfckit.pytest_plugin.examples import ExamplesPlugin

            config.pluginmanager.register(ExamplesPlugin(config, project), "rfckit-examples")
        if wants_laws:
            from rfckit.pytest_plugin.verify import VerifyPlugin

            config.pluginmanager.register(VerifyPlugin(config, project), "rfckit-verify")
    except RfckitError as error:
        raise pytest.UsageError(f"rfckit: {error}") from None
