"""Runs examples on devices."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rfckit.errors import RfckitError
from rfckit.examples.files import examples_in_files
from rfckit.examples.judge import ExampleVerdict, run_example
from rfckit.examples.model import Example
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options, runs_alone
from rfckit.examples.results import DeviceInfo, ExampleReport
from rfckit.examples.update import update_examples
from rfckit.project import Project
from rfckit.workers.devices import choose_devices
from rfckit.workers.model import Device
from rfckit.workers.pool import Pool, cores
from rfckit.workers.progress import Progress
from rfckit.workers.worker import Worker


class Runner(NamedTuple):
    pool: Pool
    devices: Sequence[Device]
    project: Project
    options: Options
    jobs: int

    def run(self, examples: Sequence[Example]) -> list[list[ExampleVerdict]]:
        """For each example, its verdict on each device."""
        verdicts: list[list[ExampleVerdict]] = [[] for _ in examples]
        alone = {index for index, example in enumerate(examples) if runs_alone(example)}
        together = [index for index in range(len(examples)) if index not in alone]
        progress = Progress(len(examples) * len(self.devices))

        def run_one(index: int, worker: Worker) -> tuple[int, ExampleVerdict]:
            return index, run_example(examples[index], worker, self.project, self.options)

        try:
            for device in self.devices:
                for indexes, jobs in ((together, self.jobs), (sorted(alone), 1)):
                    for index, verdict in self.pool.map(run_one, indexes, device, jobs):
                        verdicts[index].append(verdict)
                        progress.count(device.name, failed=verdict.result.status == "failed")
                    self.pool.release(device, keep=1)
        finally:
            progress.clear()
        return verdicts

    def report(self, verdicts: Sequence[Sequence[ExampleVerdict]], errors: Sequence[str] = ()) -> ExampleReport:
        results = tuple(verdict.result for row in verdicts for verdict in row)
        infos = tuple(describe_device(self.pool.ready(device)) for device in self.devices)
        return ExampleReport(results, infos, self.options.against, tuple(errors))


def run_examples(examples: Sequence[Example], project: Project, devices: Sequence[str] = ()) -> ExampleReport:
    """An absent device raises `RfckitError`."""
    with Pool() as pool:
        runner = Runner(pool, choose_devices(devices, project), project, Options(), cores())
        return runner.report(runner.run(examples))


def run_files(
    paths: Sequence[Path],
    project: Project,
    devices: Sequence[str] = (),
    *,
    modules: Sequence[str] = (),
    options: Options = Options(),  # noqa: B008 - immutable
    jobs: int | None = None,
    update: bool = False,
) -> ExampleReport:
    """A file or a module that cannot be read goes to the report's `errors`. An absent device raises `RfckitError`."""
    chosen = choose_devices(devices, project)
    with Pool() as pool:
        for device in chosen:
            pool.workers(device, 1)  # each imports its framework while the files are read
        examples, errors = examples_in_files(paths, project)
        jobs = jobs or cores()
        jobs = jobs if modules else max(1, min(jobs, sum(not example.skip for example in examples)))
        pool.workers(chosen[0], jobs)
        ready = [pool.ready(device) for device in chosen]
        reader = ModuleReader(ready[0])
        for module in modules:
            try:
                examples += reader.examples(module)
            except RfckitError as error:
                errors.append(str(error))
        runner = Runner(pool, chosen, project, options, jobs)
        verdicts = runner.run(examples)
        if update:
            verdicts = update_examples(examples, verdicts, runner.run, project, errors)
        return runner.report(verdicts, errors)


def describe_device(worker: Worker) -> DeviceInfo:
    greeting, device = worker.greeting(), worker.device
    return DeviceInfo(
        device.name, device.package or device.framework, greeting.version, greeting.python, greeting.platform
    )
