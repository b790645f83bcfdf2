"""Finds what other distributions add through the entry point groups `rfckit.rules`, `.profiles` and `.frameworks`.

Workers import this module too, so it uses only the standard library.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from rfckit.errors import RfckitError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

failed: set[str] = set()  # the names of the plug-ins that could not be loaded


def entry_points(group: str) -> list[tuple[str, str]]:
    """The name and the `module` or `module:object` of each entry point in `group`. Two may have the same name."""
    return sorted(
        (each.name, each.value.partition("[")[0].replace(" ", "")) for each in _installed().select(group=group)
    )


@cache
def _installed() -> EntryPoints:
    from importlib import metadata  # slow to import

    try:
        return metadata.entry_points()  # type: ignore[return-value, unused-ignore]  # before 3.12, of another class
    except (TypeError, ValueError) as error:
        raise RfckitError(f"an installed package has a damaged entry_points.txt; reinstall it: {error}") from None


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    """Whatever goes wrong within is told on standard error, once, and kept in `failed`. The run goes on."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if name not in failed:
            failed.add(name)
            print(f"rfckit: the plug-in `{name}` failed to load: {type(error).__name__}: {error}", file=sys.stderr)
