"""Finds what other distributions add through the entry point groups `rfckit.rules`, `.profiles` and `.frameworks`.

Workers import this module too, so it uses only the standard library.
"""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from functools import cache

from rfckit.errors import RfckitError

_METADATA_FOLDER = re.compile(r"([^-]+)(?:-.*)?\.(?:dist|egg)-info")
failed: set[str] = set()  # the names of the plug-ins that could not be loaded


def entry_points(group: str) -> list[tuple[str, str]]:
    """The name and the `module` or `module:object` of each entry point in `group`. Two may have the same name."""
    return sorted((name, target) for each, name, target in _installed() if each == group)


@cache
def _installed() -> list[tuple[str, str, str]]:
    """The group, name and target of each of our entry points, in the distributions that are installed in a folder.

    `importlib.metadata` gives the same, but importing it would take a tenth of the time of linting an RFC.
    """
    distributions: dict[str, str] = {}
    for folder in (entry or "." for entry in sys.path):
        with contextlib.suppress(OSError):
            for match in filter(None, map(_METADATA_FOLDER.fullmatch, sorted(os.listdir(folder)))):  # noqa: PTH208
                name = match[1].replace(".", "_").lower()  # the first of a name hides the others
                distributions.setdefault(name, f"{folder}{os.sep}{match[0]}{os.sep}entry_points.txt")
    return [each for file in distributions.values() for each in _declared_in(file)]


def _declared_in(file: str) -> Iterator[tuple[str, str, str]]:
    try:
        with open(file, "rb") as opened:  # noqa: PTH123 - a `Path` takes longer to make than most of these calls
            text = opened.read().decode(errors="replace")
    except OSError:
        return
    group = ""
    for line in map(str.strip, text.splitlines() if "[rfckit." in text else ()):
        if line.startswith("["):
            group = line.strip("[]")
        elif group.startswith("rfckit.") and line and not line.startswith("#"):
            name, equals, target = line.partition("=")
            if not equals:
                raise RfckitError(f"{file}: `{line}` is no entry point; reinstall that package")
            yield group, name.strip(), "".join(target.partition("[")[0].split())


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    """Whatever goes wrong within is told on standard error, once, and kept in `failed`. The run goes on."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if name not in failed:
            failed.add(name)
            print(f"rfckit: the plug-in `{name}` failed to load: {type(error).__name__}: {error}", file=sys.stderr)
