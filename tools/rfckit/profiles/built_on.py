"""Finds the framework that a library is built on, from the imports in its source. Nothing is imported or run."""

import contextlib
import importlib.util
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from rfckit.patterns import lazy_pattern
from rfckit.plugins import entry_points

_FRAMEWORKS = ("paddle", "torch", "tensorflow")
_PLAIN = frozenset({"", "numpy", "scipy", "pandas", "sklearn", "matplotlib", *sys.stdlib_module_names})
# Only an import at the margin always runs: one under `try`, `if` or `def` is of something optional.
_IMPORT = lazy_pattern(r"\n(?:from ([\w.]+) )?import (\([^)]*|.*)")
_COMMENT = lazy_pattern("#.*")


def find_framework(package: str, root: Path, interpreters: Sequence[str] = ()) -> str:
    """The framework that `package` is, or that importing it loads, or that most of its modules load; else "python".

    `interpreters` are paths from the project's `root`. The package may be installed in their environments.
    """
    if package in _FRAMEWORKS:
        return package
    frameworks = {*_FRAMEWORKS, *dict(entry_points("rfckit.frameworks"))}
    if package in frameworks:
        return package
    environments = [(root / Path(python).expanduser()).parent.parent for python in interpreters]
    folders = [folder for prefix in environments for folder in prefix.glob("[lL]ib/python*/site-packages")]
    folders += [*(prefix / "Lib/site-packages" for prefix in environments), root, root / "src"]
    imports = _Imports(frameworks, folders)
    if (found := imports.framework_of(package)) == "python" and (top := imports.locate(package)):
        children = [path.stem for path in Path(top).glob("[!_.]*") if path.suffix == ".py" or path.is_dir()]
        votes = Counter(imports.framework_of(f"{package}.{child}") for child in children)
        return next((name for name, count in votes.items() if 2 * count > len(children)), found)
    return found


class _Imports:
    def __init__(self, frameworks: set[str], folders: list[Path]) -> None:
        self._frameworks, self._folders = frameworks, folders
        self._tops: dict[str, str] = {}
        self._entries: dict[str, set[str]] = {}
        self._imported: dict[str, list[str]] = {}

    def framework_of(self, module: str) -> str:
        """The nearest framework among the module's imports, and theirs."""
        pending, seen = [module], {module}
        for name in pending:  # which grows
            if (top := name.partition(".")[0]) in self._frameworks:
                return top
            if name not in self._imported:
                self._imported[name] = list(dict.fromkeys(self._read(name)))
            pending += [imported for imported in self._imported[name] if imported not in seen]
            seen.update(self._imported[name])
        return "python"

    def locate(self, module: str) -> str:
        """Its folder, or its file without the suffix. Empty if its package is not found."""
        top, *rest = module.split(".")
        if top not in self._tops and top not in _PLAIN and top.isidentifier():
            spec = None if top in sys.modules else importlib.util.find_spec(top)
            origin = spec.origin if spec else getattr(sys.modules.get(top), "__file__", None)
            installed = [Path(origin.removesuffix("__init__.py").removesuffix(".py"))] if origin else []
            paths = map(str, [*installed, *(folder / top for folder in self._folders)])
            self._tops[top] = next(filter(self._file_of, paths), "")
        return os.sep.join([self._tops[top], *rest]) if self._tops.get(top) else ""  # noqa: PTH118 - much quicker

    def _file_of(self, path: str) -> str:
        """Most imported names are no modules, so each folder is listed once, which is quicker than asking for each."""
        folder, _, name = path.rpartition(os.sep)
        if folder not in self._entries:
            self._entries[folder] = set()
            with contextlib.suppress(OSError):
                self._entries[folder].update(entry.name for entry in os.scandir(folder))
        if name in self._entries[folder] and (package := Path(path, "__init__.py")).is_file():
            return str(package)
        return f"{path}.py" if f"{name}.py" in self._entries[folder] else ""

    def _read(self, module: str) -> Iterator[str]:
        """What it imports: `from a.b import c` gives `a`, `a.b` and `a.b.c`, which need not be a module."""
        text, file = "", self._file_of(self.locate(module))
        with contextlib.suppress(OSError):
            text = Path(file).read_text("utf-8-sig", "replace") if file else ""
        parents = module.split(".") + ["__init__"] * file.endswith("__init__.py")
        outside_docstrings = "".join(f"\n{text}".split('"""')[::2])
        for source, names in _IMPORT.findall(outside_docstrings):
            dots = len(source) - len(source.lstrip("."))
            start = [*(parents[:-dots] if dots else ()), *filter(None, source.split("."))]
            for words in filter(None, map(str.split, _COMMENT.sub("", names).strip("(").split(","))):
                yield from accumulate([*start, *words[0].rstrip(";").split(".")], "{}.{}".format)
