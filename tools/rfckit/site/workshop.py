"""Where Sphinx builds: a folder in the user's cache, in which no pull request can plant a pickle."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import sphinx

from rfckit.cache import cache_dir
from rfckit.dependencies import digest, rfckit_files, stamps_of
from rfckit.site.output import files_below


class Workshop:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.work = root / "work"  # all that Sphinx writes
        self.site = self.work / "site"
        self.doctrees = self.work / "doctrees"
        self.spare_manifest = root / "manifest.json"

    @classmethod
    def cached(cls, output: Path, inputs: Sequence[Path]) -> "Workshop":
        """The one that builds `inputs` into `output`. Raises `OSError` if the cache cannot be written."""
        places = [os.path.realpath(path) for path in (output, *inputs)]
        root = cache_dir().absolute() / "sites" / digest(ascii(places).encode())
        _sweep(root.parent)
        root.mkdir(parents=True, exist_ok=True)
        (root / "output").write_bytes(os.fsencode(places[0]))
        return cls(root)

    @contextlib.contextmanager
    def in_use(self, programs: Sequence[Path]) -> Iterator[None]:
        """Keeps the last build's files only if that build ended, nothing has touched them, and the code is the same.

        `programs` are the user's own files that decide how Sphinx builds, such as a conf.py.
        """
        seal = self.root / "seal"
        code = stamps_of([*rfckit_files(), sphinx.__file__, *programs])
        if not seal.is_file() or seal.read_bytes() != self._state(code):
            shutil.rmtree(self.work, ignore_errors=True)
        seal.unlink(missing_ok=True)
        self.work.mkdir(exist_ok=True)
        yield
        seal.write_bytes(self._state(code))

    def _state(self, code: str) -> bytes:
        return f"{code} {stamps_of(self.work / name for name in files_below(self.work))}".encode()


def _sweep(workshops: Path) -> None:
    """Removes the workshop of every site whose output folder has been deleted."""
    for note in workshops.glob("*/output"):
        with contextlib.suppress(OSError, ValueError):  # another build may be sweeping too
            if not Path(os.fsdecode(note.read_bytes())).is_dir():
                shutil.rmtree(note.parent)
