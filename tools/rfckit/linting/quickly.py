"""Gives what `lint_files` gives for the files on the disk, but from the cache and on several cores."""

import contextlib
import stat
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rfckit import parallel
from rfckit.api.catalogue import Catalogue
from rfckit.dependencies import Dependencies, Snapshot
from rfckit.documents.tree import DiskTree
from rfckit.linting.cache import FindingsCache, imported_code
from rfckit.linting.files import FileLinter, Linted, Run, lint_files, plugin_errors, with_implementations
from rfckit.plugins import entry_points
from rfckit.project import Project

# Work is counted in bytes of text, and a file costs some even when it is empty.
_WORK_OF_A_FILE = 2_000
_LEAST_WORK_OF_A_BATCH = 15_000
_WORK_WORTH_A_PROCESS = {"fork": 150_000, "spawn": 500_000}


def lint_quickly(
    project: Project, catalogue: Catalogue, paths: Sequence[Path], *, jobs: int | None = None, cached: bool = True
) -> Run:
    if any(not target.startswith("rfckit.") for _, target in entry_points("rfckit.rules")):
        from rfckit.linting.linter import Linter

        # Another distribution's rule may read the date, the network or a file that no record has.
        return lint_files(Linter(project, catalogue, DiskTree()), paths)
    paths = [path.absolute() for path in paths]  # as rules name their neighbours, so that one analysis serves both
    run, snapshot = Run(), Snapshot(DiskTree())
    work = _Work(project, catalogue, snapshot, recording=cached)
    cache = FindingsCache(project, catalogue, snapshot) if cached else None
    known = {str(path): cache.find(path) if cache else None for path in paths}
    missing = [path for path in paths if known[str(path)] is None]
    if missing or not paths or project.settings.templates:  # else an earlier run has found the settings right
        work.prepare()
        run.errors += plugin_errors()
    sizes = dict(_sizes(missing))
    worth = sum(sizes.values()) // _WORK_WORTH_A_PROCESS[parallel.START_METHOD]
    processes = max(min(jobs or parallel.cores(), worth), 1)
    fresh: dict[str, Linted] = {}
    code = []
    for results, imported in parallel.map_on_cores(work, list(_batches(sizes, processes)), processes):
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


def _sizes(paths: Sequence[Path]) -> Iterator[tuple[Path, int]]:
    """The work in each file. A pipe is left out, since only this process can read it."""
    for path in paths:
        with contextlib.suppress(OSError):
            if stat.S_ISREG((status := path.stat()).st_mode):
                yield path, _WORK_OF_A_FILE + status.st_size


def _batches(sizes: Mapping[Path, int], processes: int) -> Iterator[list[Path]]:
    """Runs of neighbours, which tend to read each other. They get shorter, so that all processes end together."""
    batch, work, left = [], 0, sum(sizes.values())
    for path, size in sizes.items():
        batch.append(path)
        work += size
        if work == left or work >= max(left / processes / 3, _LEAST_WORK_OF_A_BATCH):
            yield batch
            batch, work, left = [], 0, left - work
