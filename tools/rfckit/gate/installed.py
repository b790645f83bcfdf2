"""Finds the repository's code that is installed, so that each side can run its own version of it."""

import filecmp
import os
import sys
from collections.abc import Collection, Iterator
from importlib.machinery import PathFinder
from itertools import takewhile
from pathlib import Path

from rfckit.documents.discovery import document_kind, walk_files
from rfckit.documents.modules import COMPILED, built_files, import_folder, installed_source, source_of
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.gate.change import Change
from rfckit.project import Project
from rfckit.workers.remote.reading import is_installed

_PICTURES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"})


class InstalledCode:
    """`folders` lie in the repository. A side that searches its own version of them first runs its own code.

    That fails for a package that has to be built. Then both sides run the head's build, and the base proves nothing.
    """

    def __init__(self, change: Change, project: Project, modules: Collection[str]) -> None:
        self._change, self._modules = change, {name.partition(".")[0] for name in modules}
        entries = [*filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)), *sys.path[1:]]
        homes = (change.locate(Path(entry)) for entry in entries if not is_installed(f"{entry}{os.sep}"))
        self.folders = [home for home in homes if home.is_relative_to(change.root)]
        self.has_new_build = False  # the change may have altered compiled code
        self.base_runs_own_code = True
        for name, folder in dict(self._packages(project)).items():
            self._add(name, folder)
        self.base_runs_own_code &= not self.has_new_build

    def _packages(self, project: Project) -> Iterator[tuple[str, Path]]:
        """The name and the folder of each installed module that the settings name, or that holds a changed file."""
        root = self._change.locate(project.root)
        for module in filter(None, set(map(_top_module, self._change.files))):
            package = module.parent if module.name == "__init__.py" else module.with_suffix("")
            # Any of the folders above it may be a namespace package, so each is tried as the start of its name.
            for folder in takewhile(lambda above: above.is_relative_to(self._change.root), package.parents):
                if self._is_installed(name := ".".join(package.relative_to(folder).parts), module):
                    yield name, folder
        for name in filter(None, {*self._modules, project.profile.package}):
            if (home := import_folder(name, root)) and (
                name in self._modules or self._is_installed(name, source_of(name, home))
            ):
                yield name, home

    def _is_installed(self, name: str, source: Path | None) -> bool:
        """In place, or as a copy of either side."""
        if source is None or (installed := installed_source(name)) is None or not installed.is_file():
            return False
        text = installed.read_bytes()
        return text == source.read_bytes() or text == self._change.base_content(source)

    def _add(self, name: str, folder: Path) -> None:
        change, package = self._change, folder.joinpath(*name.split("."))
        built = set(built_files(name, folder)) - change.deleted
        if any(file.suffix in COMPILED for file in (*built, *(walk_files(package) if package.is_dir() else ()))):
            self.has_new_build |= any(_may_be_compiled(file.relative_to(change.root)) for file in change.files)
        changed = sorted(file for file in change.files if file.is_relative_to(package) and file.suffix == ".py")
        if not (built or _is_claimed_by_a_hook(name)):
            self.folders.append(folder)
        elif changed:
            self.base_runs_own_code = False
            if name in self._modules and (installed := installed_source(name)):
                _require_current([file for file in changed if file.is_file()], package, installed.parent)


def is_prose(file: Path) -> bool:
    """Whether it is a text for people or a picture, as opposed to code or data."""
    return document_kind(file) in ("markdown", "rest") or file.suffix.lower() in _PICTURES


def _may_be_compiled(file: Path) -> bool:
    is_other = file.suffix in (".py", ".pyi") or file.name == "rfckit.toml" or file.parts[0].startswith(".")
    return not (is_other or is_prose(file))


def _top_module(file: Path) -> Path | None:
    """The `__init__.py` of the outermost package that holds `file`, else `file` if it is a module."""
    packages = [init for folder in file.parents if (init := folder / "__init__.py").is_file()]
    return packages[-1] if packages else file if file.suffix == ".py" and file.is_file() else None


def _is_claimed_by_a_hook(name: str) -> bool:
    """An editable build by meson-python or scikit-build-core answers before any folder is searched."""
    hooks = takewhile(lambda finder: finder is not PathFinder, sys.meta_path)
    specs = (hook.find_spec(name, None) for hook in hooks if "editable" in type(hook).__module__)
    return any(specs)


def _require_current(files: list[Path], package: Path, installed: Path) -> None:
    for file in files:
        if not (copy := installed / file.relative_to(package)).is_file() or not filecmp.cmp(file, copy, shallow=False):
            raise RfckitError(
                f"{display_path(file)}: the package has to be built, and the build in {installed} is not of this "
                "version; build and install the branch",
                f"{display_path(file)}: 此包需要编译，而 {installed} 中的编译结果不是当前版本；请编译并安装此分支",
            )
