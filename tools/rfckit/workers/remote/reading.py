"""Notices which of the project's files a job imports or reads, since its result depends on them."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

_INSTALLED = (f"{os.sep}site-packages{os.sep}", f"{os.sep}dist-packages{os.sep}")
_STANDARD_LIBRARY = f"{Path(os.__file__).parent}{os.sep}"


class ProjectFiles:
    """The files in the checkout that holds `root`, but for what is installed and what lies in `scratch`."""

    def __init__(self, root: str, scratch: str) -> None:
        checkout = next((folder for folder in Path(root, "_").parents if (folder / ".git").exists()), root)
        self._checkout = str(Path(checkout, "_"))[:-1]  # ends with a separator
        foreign = (scratch, Path(__file__).parents[2])
        self._foreign = tuple(f"{folder}{os.sep}" for folder in foreign)
        modules = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
        self._imported = {file for file in modules if isinstance(file, str) and self._is_ours(file)}

    def watch(self, on_file: Callable[[str], None]) -> None:
        """Tell each file once: now those that were imported with the package, and the others as they are opened."""
        seen = set(self._imported)
        for file in seen:
            on_file(file)

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
                file = _source(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100 - also removes `..`
                if file not in seen and self._is_ours(file):
                    seen.add(file)
                    on_file(file)

        sys.addaudithook(hook)

    def _is_ours(self, file: str) -> bool:
        return file.startswith(self._checkout) and not file.startswith(self._foreign) and not is_installed(file)


def is_installed(file: str) -> bool:
    return file.startswith(_STANDARD_LIBRARY) or any(folder in file for folder in _INSTALLED)


def _source(file: str) -> str:
    """A module's source in place of its cached bytecode, which is all that an import may open."""
    try:
        return source_from_cache(file) if file.endswith(".pyc") else file
    except ValueError:
        return file
