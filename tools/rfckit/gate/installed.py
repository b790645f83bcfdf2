"""Finds changed code that is installed. A run in the base would import the head's version, and so proves nothing."""

import filecmp
import sys
from pathlib import Path

from rfckit.dependencies import Dependencies
from rfckit.gate.change import Change


class InstalledCode:
    def __init__(self, change: Change, root: Path) -> None:
        """`root` is the project's. Each side imports from its own."""
        self._change, self._root = change, root
        homes = {change.locate(Path(entry)) for entry in sys.path} - {change.locate(root), change.locate(Path.cwd())}
        self._editable = [home for home in homes if home.is_relative_to(change.root)]
        # After `pip install .`, a run imports copies that no record of dependencies lists.
        self.is_copied = any(_has_copy(module, homes) for module in filter(None, set(map(_top_module, change.files))))

    def may_be_in(self, record: Dependencies) -> bool:
        """Whether the run with this record may have imported any of it."""
        used = self._change.files.intersection(map(self._change.locate, record.read(self._root)))
        return self.is_copied or any(file.is_relative_to(home) for file in used for home in self._editable)


def _top_module(file: Path) -> Path | None:
    """The `__init__.py` of the outermost package that holds `file`, else `file` if it is a module."""
    packages = [each for folder in file.parents if (each := folder / "__init__.py").is_file()]
    return packages[-1] if packages else file if file.suffix == ".py" and file.is_file() else None


def _has_copy(module: Path, homes: set[Path]) -> bool:
    """Any of the folders above it may be a namespace package, so each is tried as the start of its name."""
    names = (module.relative_to(folder) for folder in module.parents[module.name == "__init__.py" :])
    copies = (home / name for name in names for home in homes)
    return any(copy != module and copy.is_file() and filecmp.cmp(copy, module, shallow=False) for copy in copies)
