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

# As in our pyproject.toml. Stated here too, since a checkout may be run without having been installed.
_OWN = "[rfckit.rules]\npaddlerec = rfckit.paddlerec\n"
_ENTRY = re.compile(r"^\s*([^=\n#]+?)\s*=\s*([\w.]+(?::[\w.]+)?)", re.MULTILINE)

failed: set[str] = set()  # the names of the plug-ins that could not be loaded


def entry_points(group: str) -> dict[str, str]:
    """The `module` or `module:object` of each entry point in `group`, by name. The first of a name wins."""
    found: dict[str, str] = {}
    for text in _declarations():
        for section in re.findall(rf"^\[{re.escape(group)}\]\s*$(.*?)(?=^\[|\Z)", text, re.MULTILINE | re.DOTALL):
            found = dict(_ENTRY.findall(section)) | found
    return dict(sorted(found.items()))


@cache
def _declarations() -> list[str]:
    """Each installed distribution's entry_points.txt that names us.

    `importlib.metadata` would do, but importing it and asking it adds a fifth to the time of linting one file.
    """
    texts = [_OWN]
    for entry in sys.path:
        for name in _names_in(entry or "."):
            if name.endswith((".dist-info", ".egg-info")):
                file = os.path.join(entry, name, "entry_points.txt")  # noqa: PTH118 - several times as fast
                with contextlib.suppress(OSError, ValueError), open(file, encoding="utf-8") as opened:  # noqa: PTH123
                    texts.append(opened.read())
    return [text for text in texts if "[rfckit." in text]


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208
    except OSError:
        return []


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    """Whatever goes wrong within is told on standard error, once, and kept in `failed`. The run goes on."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if name not in failed:
            failed.add(name)
            print(f"rfckit: the plug-in `{name}` failed to load: {type(error).__name__}: {error}", file=sys.stderr)
