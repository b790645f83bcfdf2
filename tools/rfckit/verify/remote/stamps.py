"""Sums up the state of all that an interpreter could import, without importing any of it."""

from __future__ import annotations

import contextlib
import hashlib
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any


def stamp_interpreter(request: dict[str, Any], _: object) -> Iterator[str]:
    """The packages `names` are looked up too, since an editable install need not be on the path."""
    homes = [Path(sys.executable)]
    for spec in filter(None, map(importlib.util.find_spec, request["names"])):
        homes += map(Path, [*filter(None, [spec.origin]), *(spec.submodule_search_locations or ())])
    if devices := os.environ.get("CUSTOM_DEVICE_ROOT"):
        homes.append(Path(devices))
    yield stamp(map(Path, sys.path), homes, request["since"])


def stamp(search_path: Iterable[Path], homes: Iterable[Path], since: int) -> str:
    """Of the modules and packages in `search_path`, and of every file in `homes`.

    A file that has changed after `since` may have been imported in either state, so it gives a stamp that never recurs.
    """
    digest, wholes = hashlib.sha256(), set(homes)
    for folder in search_path:
        entries = sorted(folder.iterdir()) if folder.is_dir() else []
        wholes.update(entry for entry in entries if folder.name.endswith("-packages") or _is_importable(entry))
        namespaces = [entry.name for entry in entries if not entry.name.startswith((".", "__")) and entry.is_dir()]
        digest.update(ascii((folder, namespaces)).encode())
        wholes.update([folder] * folder.is_file())
    for file in _files(sorted(whole for whole in wholes if wholes.isdisjoint(whole.parents))):
        with contextlib.suppress(OSError):
            status = os.stat(file)  # noqa: PTH116 - a `Path` takes longer to make than this call
            state = (file, status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
            digest.update(os.urandom(8) if status.st_ctime_ns >= since else ascii(state).encode())
    return digest.hexdigest()


def _is_importable(entry: Path) -> bool:
    return entry.name.endswith(tuple(importlib.machinery.all_suffixes())) or os.access(entry / "__init__.py", os.F_OK)


def _files(wholes: Iterable[Path]) -> Iterator[str]:
    for whole in (whole for whole in wholes if whole.name != "__pycache__"):
        yield from [str(whole)] * whole.is_file()
        for folder, folders, names in os.walk(whole, followlinks=True):
            folders[:] = sorted(name for name in folders if name != "__pycache__" and not name.startswith("."))
            yield from (f"{folder}{os.sep}{name}" for name in sorted(names))
