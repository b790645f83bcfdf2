"""Runs cases, one implementation at a time, the reference first."""

import contextlib
import datetime
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from rfckit.bench.cases import SHIPPED, Case
from rfckit.bench.devices import device_for
from rfckit.bench.hardware import describe_hardware
from rfckit.bench.payload import check_implementation, make_payload
from rfckit.bench.results import REFERENCE, Accuracy, BenchReport, CaseResult, Measurement, Speed, Status
from rfckit.dependencies import Dependencies, RecordingTree
from rfckit.documents.source import relative_path
from rfckit.errors import RfckitError
from rfckit.language import Text
from rfckit.project import Project
from rfckit.reasons import Reason, because, in_own_words
from rfckit.workers.devices import named_device
from rfckit.workers.model import Device, Job, Limits, NotInstalled, Outcome, Unavailable
from rfckit.workers.pool import Pool
from rfckit.workers.worker import Worker

_JOB = "rfckit.bench.remote.job:measure"


def run_cases(
    cases: Sequence[Case], devices: Sequence[Device], project: Project, on_result: Callable[[CaseResult], None]
) -> tuple[BenchReport, list[str]]:
    """The report, and an error for each case that could not run at all."""
    results, errors = [], []
    with Pool() as pool:
        run = _Run(project, pool)
        for case in cases:
            for device in devices:
                try:
                    results.append(run.case(case, device))
                except RfckitError as error:
                    errors.append(str(error))
                else:
                    on_result(results[-1])
    hardware = describe_hardware(project.settings.bench.threads, sorted(run.accelerators))
    return BenchReport(datetime.date.today(), hardware, tuple(results)), list(dict.fromkeys(errors))


def trace_cases(cases: Sequence[Case], project: Project) -> list[Dependencies | None]:
    """For each case, what one call of its reference imports and reads; None if that call fails."""
    records = []
    with Pool() as pool:
        run, cpu = _Run(project, pool), named_device("cpu", project)
        for case in cases:
            once = msgspec.structs.replace(case.workload, repeat=1)
            try:
                result = run.case(
                    replace(case, workload=once, implementations={REFERENCE: case.implementations[REFERENCE]}), cpu
                )
                records.append(result.dependencies if result.measurements[0].status == "passed" else None)
            except RfckitError:
                records.append(None)
    return records


@dataclass
class _Run:
    project: Project
    pool: Pool
    accelerators: set[str] = field(default_factory=set)

    def case(self, case: Case, device: Device) -> CaseResult:
        check_implementation(case)
        tree = RecordingTree(case.analysis.tree, self.project.root)
        with tempfile.TemporaryDirectory(prefix="rfckit-") as folder:
            arrays = Path(folder, "reference.npz")
            measurements = tuple(
                self._implementation(case, name, tree, device, arrays) for name in case.implementations
            )
        path = relative_path(case.analysis.source.path, self.project.root)
        about = case.workload.describe()
        return CaseResult(path, case.line, case.name, case.digest, device.name, about, measurements, tree.record())

    def _implementation(self, case: Case, name: str, tree: RecordingTree, chosen: Device, arrays: Path) -> Measurement:
        own = self.project.profile.package if name in (REFERENCE, SHIPPED) else name
        framework = case.implementations[name].framework or own
        if name != REFERENCE and not arrays.exists():
            return Measurement(name, framework, "skipped").with_status("skipped", because("bench-no-reference"))
        payload = make_payload(case, name, framework, arrays)
        device = device_for(name, framework, chosen, self.project)
        try:
            worker = _ready(self.pool, device)
        except RfckitError as error:
            if name == REFERENCE and isinstance(error, NotInstalled) and framework == self.project.profile.package:
                cause, install = error.text, self.project.profile.install
                raise RfckitError(f"{cause.en}, or run `{install}`", f"{cause.zh}，或运行 `{install}`") from None
            if name == REFERENCE:
                raise
            status: Status = "skipped" if isinstance(error, Unavailable) else "failed"
            return Measurement(name, framework, status).with_status(status, in_own_words(*error.text))
        limits = self.project.settings.doctest
        outcome = worker.run(
            Job(_JOB, payload, Limits(self.project.settings.bench.timeout, limits.memory_limit, limits.output_limit))
        )
        tree.note(map(Path, outcome.files))
        found = {key: value for part in outcome.values for key, value in part.items()}
        if "accelerator" in found:
            self.accelerators.add(found["accelerator"] + " (TF32 off)" * (device.tf32 is False))
        blank = Measurement(name, framework, "passed", worker.greeting().version, place=device.place)
        return _measurement(blank, found, outcome, case, chosen)


def _ready(pool: Pool, device: Device) -> Worker:
    with contextlib.suppress(NotInstalled):
        worker = pool.ready(device)
        if worker.greeting().version or device.package != "numpy":  # plain Python starts without it
            return worker
    missing = device.package or device.framework
    where = Text(device.python, device.python) if device.python else Text("this environment", "当前环境")
    raise NotInstalled(
        f"{missing} is not installed in {where.en}; name another in `bench.interpreters`",
        f"{missing} 未安装（{where.zh}）；请在 `bench.interpreters` 中指定别的解释器",
    )


def _measurement(blank: Measurement, found: dict[str, Any], outcome: Outcome, case: Case, on: Device) -> Measurement:
    if "missing" in found:
        release = f"{blank.framework} {blank.version}"
        return blank.with_status("skipped", because("bench-api-missing", release=release, api=found["missing"]))
    mismatches = msgspec.convert(found.get("problems", []), list[Reason])
    problems = mismatches or ([outcome.ending] if outcome.ending else [])
    notes = {
        because("bench-random"): case.workload.random and "compared" in found,
        because("bench-no-gradients"): case.workload.backward
        and "backward" not in found
        and not found.get("by_slopes"),
        because("bench-by-slopes"): found.get("by_slopes"),
        because("bench-unmatched"): found.get("unmatched"),
        because("bench-on-cpu"): blank.place != on.place,
    }
    causes = problems or [note for note, holds in notes.items() if holds]
    return msgspec.structs.replace(
        blank.with_status("failed" if problems else "passed", *causes),
        forward=Speed.of(found["forward"]) if "forward" in found else None,
        backward=Speed.of(found["backward"]) if "backward" in found else None,
        accuracy=Accuracy(not mismatches, found["compared"], found["diff"]) if "compared" in found else None,
    )
