"""Finds what other distributions add through the entry point groups `rfckit.rules`, `.profiles` and `.frameworks`.

Workers import this module too, so it uses only the standard library.
"""

from __future__ import annotations

import contextlib
import importlib.metadata
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

from rfckit.language import localized

failed: set[str] = set()  # the names of the plug-ins that could not be loaded
_installed = cache(importlib.metadata.entry_points)


def entry_points(group: str) -> list[tuple[str, str]]:
    """The name and the `module` or `module:object` of each entry point in `group`. Two may have the same name."""
    points: Any = _installed()
    found = points.select(group=group) if hasattr(points, "select") else points.get(group, ())  # Python 3.9: a dict
    return sorted((point.name, ":".join(filter(None, (point.module, point.attr)))) for point in found)


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    """Whatever goes wrong within is told on standard error, once, and kept in `failed`. The run goes on."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if name not in failed:
            failed.add(name)
            print(
                localized(
                    f"rfckit: the plug-in `{name}` failed to load: {type(error).__name__}: {error}",
                    f"rfckit: 插件 `{name}` 加载失败：{type(error).__name__}: {error}",
                ),
                file=sys.stderr,
            )
