"""Fills the matrix: every target on every device."""

import datetime
import time
from collections.abc import Sequence

from msgspec.structs import replace

from rfckit.dependencies import Dependencies
from rfckit.errors import RfckitError
from rfckit.examples.run import describe_device
from rfckit.parallel import cores
from rfckit.project import Project
from rfckit.reports.words import words
from rfckit.verify.cache import RowCache
from rfckit.verify.libraries import ONE_THREAD, Libraries
from rfckit.verify.results import LawResult, VerifyReport
from rfckit.verify.row import VerifyOptions, verify_api
from rfckit.verify.targets import Target, targets_in_module, targets_in_package
from rfckit.workers.devices import choose_devices
from rfckit.workers.pool import Pool
from rfckit.workers.progress import Progress
from rfckit.workers.worker import Worker


def verify_targets(
    targets: Sequence[Target],
    project: Project,
    devices: Sequence[str] = (),
    options: VerifyOptions = VerifyOptions(),  # noqa: B008 - immutable
    *,
    modules: Sequence[str] = (),
    with_submodules: bool = False,
    jobs: int | None = None,
) -> VerifyReport:
    """A module that cannot be imported goes to the report's `errors`. An absent device raises `RfckitError`.

    Each row is worked out by itself, from the seed alone, so neither `jobs` nor the other targets change it.
    """
    if not targets and not modules:
        return VerifyReport(against=options.against, seed=options.seed)
    chosen = [one._replace(environment=(*ONE_THREAD, *one.environment)) for one in choose_devices(devices, project)]
    targets, errors = list(targets), []
    started, records = time.time_ns(), list[Dependencies]()

    def fill(index: int, worker: Worker) -> tuple[int, list[LawResult]]:
        try:
            return index, _sharing(records, verify_row(targets[index], worker, options, libraries))
        except RfckitError as error:
            worker.greeting()  # raises if the fault is the device's, and no other row can be filled either
            errors.append(f"{targets[index].path}: {error}")
            return index, []

    with Pool() as pool, Libraries() as libraries:
        first_workers = [pool.workers(device, 1)[0] for device in chosen]
        names = [*modules, *(target.api for target in targets)]
        verify_row = RowCache(project, chosen, names, started).verify_api if options.uses_cache else verify_api
        infos = tuple(map(describe_device, first_workers))
        for module in modules:
            try:
                listed = {target.api for target in targets if not target.line}
                found, unlisted = (
                    targets_in_package(module, first_workers[0], project)
                    if with_submodules
                    else (targets_in_module(module, first_workers[0], project), [])
                )
                errors += unlisted
                targets += [target for target in found if target.api not in listed]
            except RfckitError as error:
                errors.append(str(error))
        rows: list[list[LawResult]] = [[] for _ in targets]
        progress = Progress(len(targets) * len(chosen))
        try:
            for device in chosen:
                for index, results in pool.map(fill, range(len(targets)), device, jobs or cores()):
                    rows[index] += results
                    progress.count(device.name, failed=any(cell.status == "failed" for cell in results))
                pool.release(device)
        finally:
            progress.clear()
    cells = tuple(result for row in rows for result in row)
    errors += [f"{cell.api}: `{cell.law}`: {words(cell.error).localized()}" for cell in cells if cell.error]
    return VerifyReport(cells, infos, options.against, options.seed, datetime.date.today(), tuple(sorted(errors)))


def _sharing(records: list[Dependencies], row: list[LawResult]) -> list[LawResult]:
    """With one of `records` in place of its equal, and in a module's row only once.

    Each row of a library lists all the files that its import reads, which would fill the memory and a saved report.
    """
    if row[0].dependencies not in records:
        records.append(row[0].dependencies)
    record = records[records.index(row[0].dependencies)]
    return [replace(cell, dependencies=record if cell.line or cell is row[0] else Dependencies()) for cell in row]
