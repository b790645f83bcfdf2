"""Loads what is a package's convention and no law, from profiles/verify/."""

import re
import tomllib
from pathlib import Path
from typing import Any

from rfckit import profiles
from rfckit.errors import RfckitError
from rfckit.project import Project
from rfckit.verify.remote.conventions import Conventions

_REGEX_KEYS = ("dynamic-only", "uninitialised", "about-memory", "ordered")


def load_conventions(project: Project) -> dict[str, Any]:
    """The packaged conventions under the project's own, with the kinds of stateful object as `stateful`."""
    package, own = project.profile.package, project.settings.verify.conventions
    defaults = {name.replace("_", "-"): value for name, value in Conventions()._asdict().items()}
    for key, value in own.items():
        where = f"{project.settings_file}: verify.conventions.{key}"
        if key not in defaults:
            raise RfckitError(f"{where}: unknown setting; there are {', '.join(defaults)}")
        if _form(value) != _form(defaults[key]):
            raise RfckitError(f"{where}: must be {_form(defaults[key])}")
        for pattern in value if key in _REGEX_KEYS else ():
            try:
                re.compile(pattern)
            except re.error as error:
                raise RfckitError(f"{where}: `{pattern}` is no regular expression: {error}") from None
    return _packaged(package) | own | {"stateful": _packaged(f"stateful-{package}")}


def _packaged(name: str) -> dict[str, Any]:
    file = Path(profiles.__file__).with_name("verify") / f"{name}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}


def _form(value: object) -> str:
    return "a string" if isinstance(value, str) else "a table" if isinstance(value, dict) else "a list of strings"
