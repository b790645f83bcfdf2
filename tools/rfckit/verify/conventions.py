"""Loads what is a framework's convention and no law: from profiles/verify/ or a plug-in, under the settings."""

import pkgutil
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from rfckit import profiles
from rfckit.errors import RfckitError
from rfckit.language import localized
from rfckit.plugins import entry_points
from rfckit.project import Project
from rfckit.verify.remote.conventions import Conventions, Driver

_REGEX_KEYS = ("dynamic-only", "uninitialised", "about-memory", "ordered", "no-backward", "modifies")
_INTERNAL = ("drivers", "members", "alias")  # which the settings cannot replace


def load_conventions(project: Project) -> Conventions:
    own = project.settings.verify.conventions
    defaults = {
        name.replace("_", "-"): value for name, value in Conventions()._asdict().items() if name not in _INTERNAL
    }
    for key, value in own.items():
        where = f"{project.settings_file}: verify.conventions.{key}"
        if key not in defaults:
            raise RfckitError(
                f"{where}: unknown setting; there are {', '.join(defaults)}",
                f"{where}: 未知的设置；可用的有 {'、'.join(defaults)}",
            )
        if _form(value) != _form(defaults[key]):
            raise RfckitError(f"{where}: must be {_form(defaults[key])}", f"{where}: 必须是{_form(defaults[key])}")
        for pattern in value if key in _REGEX_KEYS else ():
            try:
                re.compile(pattern)
            except re.error as error:
                raise RfckitError(
                    f"{where}: `{pattern}` is no regular expression: {error}",
                    f"{where}: `{pattern}` 不是正则表达式：{error}",
                ) from None
    alias = project.profile.vocabulary.regex("<promises.alias>").pattern
    return conventions_of(project.profile.framework)._replace(alias=alias, **_fields(own))


@cache
def conventions_of(framework: str) -> Conventions:
    """Plain Python has NumPy's. The entry point group `rfckit.conventions` has those of a plug-in's framework."""
    file = Path(profiles.__file__).with_name("verify") / f"{'numpy' if framework == 'python' else framework}.toml"
    try:
        if target := dict(entry_points("rfckit.conventions")).get(framework):
            table = dict(pkgutil.resolve_name(target))
        else:
            table = tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
        drivers = {kind: Driver(**_fields(driver)) for kind, driver in table.get("drivers", {}).items()}
        return Conventions(**_fields(table | {"drivers": drivers}))
    except Exception as error:
        raise RfckitError(
            f"the conventions of {framework} cannot be loaded: {type(error).__name__}: {error}",
            f"无法加载 {framework} 的约定：{type(error).__name__}: {error}",
        ) from None


def _fields(table: dict[str, Any]) -> dict[str, Any]:
    return {key.replace("-", "_"): tuple(value) if isinstance(value, list) else value for key, value in table.items()}


def _form(value: object) -> str:
    if isinstance(value, str):
        return localized("a string", "字符串")
    if isinstance(value, dict):
        return localized("a table", "表")
    return localized("a list of strings", "字符串列表")
