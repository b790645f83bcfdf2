"""Gives what `lint_files` gives for the files on the disk, but from the cache and on several cores."""

import contextlib
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from rfckit import parallel
from rfckit.api.catalogue import Catalogue
from rfckit.dependencies import Dependencies, Snapshot
from rfckit.documents.tree import DiskTree
from rfckit.linting.cache import FindingsCache, imported_code
from rfckit.linting.files import Run, lint_files, plugin_errors, with_implementations
from rfckit.linting.one_file import FileLinter, Linted
from rfckit.plugins import entry_points
from rfckit.project import Project

# Work is counted in bytes of text, and a file costs some even when it is empty.
_WORK_OF_A_FILE = 2_000
_WORK_OF_A_BATCH = 50_000
_WORK_WORTH_A_PROCESS = {"fork": 150_000, "spawn": 500_000}


def lint_quickly(
    project: Project, catalogue: Catalogue, paths: Sequence[Path], *, jobs: int | None = None, cached: bool = True
) -> Run:
    if any(not target.startswith("rfckit.") for _, target in entry_points("rfckit.rules")):
        from rfckit.linting.linter import Linter

        # Another distribution's rule may read the date, the network or a file that no record has.
        return lint_files(Linter(project, catalogue, DiskTree()), paths)
    run, snapshot = Run(), Snapshot(DiskTree())
    work = _Work(project, catalogue, snapshot, recording=cached)
    cache = FindingsCache(project, catalogue, snapshot) if cached else None
    known = {str(path): cache.find(path) if cache else None for path in paths}
    missing = [path for path in paths if known[str(path)] is None]
    if missing or not paths or project.settings.templates:  # else an earlier run has found the settings right
        work.prepare()
        run.errors += plugin_errors()
    batches = list(_batches(missing))
    worth = len(batches) * _WORK_OF_A_BATCH // _WORK_WORTH_A_PROCESS[parallel.START_METHOD]
    fresh: dict[str, Linted] = {}
    code = []
    for results, imported in parallel.map_on_cores(work, batches, min(jobs or parallel.cores(), worth)):
        fresh |= results
        code.append(imported)

    def lint(path: Path) -> Linted:
        linted = fresh.get(str(path)) or known.get(str(path)) or (cache.find(path) if cache else None)
        if linted is None:  # an implementation, or what no batch took
            linted = fresh[str(path)] = work.prepare().lint(path)
        return linted

    for each in with_implementations(lint, paths, project):
        run.add(each)
    if cache and fresh and not plugin_errors():
        cache.keep(fresh, [*code, imported_code(work.imported)])
    return run


class _Work:
    """Lints a batch of files, in whichever process has it."""

    def __init__(self, project: Project, catalogue: Catalogue, snapshot: Snapshot, *, recording: bool) -> None:
        self._project, self._catalogue, self._snapshot, self._recording = project, catalogue, snapshot, recording
        self._files: FileLinter | None = None
        self.imported: set[str] = set()  # the modules that are in a record already

    def __call__(self, batch: list[Path]) -> tuple[dict[str, Linted], Dependencies]:
        """The results by path, and the record of the modules that this process has imported since its last batch."""
        linted = {str(path): self.prepare().lint(path) for path in batch}
        return linted, imported_code(self.imported) if self._recording else Dependencies()

    def prepare(self) -> FileLinter:
        """Imports the rules, and raises `RfckitError` if the settings are wrong."""
        from rfckit.linting.linter import Linter

        if self._files is None:
            linter = Linter(self._project, self._catalogue, DiskTree())
            self._files = FileLinter(linter, self._snapshot, recording=self._recording)
        return self._files

    def __getstate__(self) -> dict[str, object]:
        """A spawned process prepares itself once it runs, so that the parent need not wait for its imports."""
        return vars(self) | {"_files": None, "_snapshot": Snapshot(DiskTree())}


def _batches(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Runs of neighbouring files, which tend to read the same others. A pipe is left out: it can be read only once."""
    batch, work = [], 0
    for path in paths:
        with contextlib.suppress(OSError):
            if stat.S_ISREG((status := path.stat()).st_mode):
                batch.append(path)
                work += _WORK_OF_A_FILE + status.st_size
        if work >= _WORK_OF_A_BATCH:
            yield batch
            batch, work = [], 0
    if batch:
        yield batch
