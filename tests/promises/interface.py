"""Prints the interface, one fact a line. To promise what is new: `python interface.py > released.txt`."""

import importlib
import inspect
import re
from pathlib import Path
from types import SimpleNamespace

import msgspec
import yaml

from rfckit.cli.main import COMMANDS, build_parser
from rfckit.pytest_plugin import pytest_addoption
from rfckit.rules.registry import all_rules
from rfckit.settings import Settings

ROOT = Path(__file__).parents[2]


def commands():
    for command in COMMANDS:
        (subcommands,) = (action for action in build_parser(command)._actions if isinstance(action.choices, dict))
        actions = subcommands.choices[command]._actions
        for place, action in enumerate(action for action in actions if not action.option_strings):
            yield f"command {command} argument {place} takes {action.nargs or 1}"
        for action in actions:
            for flag in action.option_strings:
                yield f"command {command} {flag} takes {1 if action.nargs is None else action.nargs}"
                yield from (f"command {command} {flag} {choice}" for choice in action.choices or ())
                if action.choices and action.default:
                    yield f"command {command} {flag} is {action.default} by default"


def settings(kind=None, path=""):
    kind = kind or msgspec.inspect.type_info(Settings)
    for field in getattr(kind, "fields", ()):
        name = f"{path}.{field.encode_name}".lstrip(".")
        yield f"setting {name}"
        if field.default not in (msgspec.NODEFAULT, None):
            yield f"setting {name} is {field.default!r} by default"
        yield from settings(field.type, name)
    inner = [getattr(kind, name, None) for name in ("item_type", "value_type")]
    for each in filter(None, [*inner, *getattr(kind, "types", ())]):
        yield from settings(each, path)


def python_api():
    for name in re.findall(r"^\.\. auto(?:function|class):: (\S+)", (ROOT / "docs/api.rst").read_text("utf-8"), re.M):
        module, _, member = name.rpartition(".")
        parameters = inspect.signature(getattr(importlib.import_module(module), member)).parameters.values()
        yield f"python {name} requires {[each.name for each in parameters if each.default is each.empty]}"
        for place, each in enumerate(parameters):
            yield f"python {name} takes {each.name}" + ("" if each.kind is each.KEYWORD_ONLY else f" at {place}")


def pytest_options():
    flags = []
    group = SimpleNamespace(addoption=lambda flag, **_: flags.append(flag))
    pytest_addoption(SimpleNamespace(getgroup=lambda *_: group, addini=lambda *_, **__: None))
    return [f"pytest {flag}" for flag in flags]


def ci_services():
    action, hooks = (yaml.safe_load((ROOT / name).read_bytes()) for name in ("action.yml", ".pre-commit-hooks.yaml"))
    defaults = {name: each["default"] for name, each in action["inputs"].items()}
    defaults["lang"] = defaults["lang"] or Settings().language or "en"  # an empty input leaves it to the setting
    yield from (f"action {name} is {default!r} by default" for name, default in defaults.items())
    yield from (f"pre-commit {hook['id']}" for hook in hooks)


def facts():
    rules = (f"rule {name}" for name in all_rules())
    return {*commands(), *settings(), *rules, *python_api(), *pytest_options(), *ci_services()}


if __name__ == "__main__":
    print(*sorted(facts()), sep="\n")
