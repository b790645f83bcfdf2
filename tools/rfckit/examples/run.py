"""Runs examples on devices."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from rfckit.examples.files import examples_in_files
from rfckit.examples.judge import ExampleJudge, ExampleVerdict
from rfckit.examples.model import Example
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options, runs_alone
from rfckit.examples.results import DeviceInfo, ExampleReport
from rfckit.examples.sharing import MOST_IN_A_PROCESS, process_key, shared_verdicts
from rfckit.examples.update import update_examples
from rfckit.parallel import cores
from rfckit.project import Project
from rfckit.workers.devices import choose_devices
from rfckit.workers.model import Device
from rfckit.workers.pool import Pool
from rfckit.workers.progress import Progress
from rfckit.workers.worker import Worker

# The batches that one process runs. A batch holds the index of one example, or those of a page's examples.
_Task = list[list[int]]


class Runner(NamedTuple):
    pool: Pool
    devices: Sequence[Device]
    project: Project
    options: Options
    jobs: int

    def run(self, examples: Sequence[Example]) -> list[list[ExampleVerdict]]:
        """For each example, its verdict on each device."""
        verdicts: list[list[ExampleVerdict]] = [[] for _ in examples]
        together, alone = _tasks(examples, shares=self.project.settings.doctest.share_process)
        progress = Progress(len(examples) * len(self.devices))

        def run_task(task: _Task, worker: Worker) -> list[tuple[int, ExampleVerdict]]:
            judge = ExampleJudge(worker, self.project, self.options)
            batches = [[examples[index] for index in batch] for batch in task]
            found = shared_verdicts(judge, batches) if len(batches) > 1 else [judge.verdicts(batches[0])]
            return list(zip(chain(*task), chain(*found), strict=True))

        try:
            for device in self.devices:
                for some, jobs in ((together, self.jobs), (alone, 1)):
                    done = self.pool.map(run_task, some, device, jobs, depth=2)
                    for index, verdict in chain.from_iterable(done):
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


def _tasks(examples: Sequence[Example], *, shares: bool) -> tuple[list[_Task], list[_Task]]:
    """The tasks that may run in parallel, and the `+SOLO` tasks, which must run alone."""
    batches: dict[object, list[int]] = {}
    for index, example in enumerate(examples):
        batches.setdefault(example.page or index, []).append(index)
    groups: dict[object, _Task] = {}
    alone: list[_Task] = []
    for batch in batches.values():
        if any(runs_alone(examples[index]) for index in batch):
            alone.append([batch])
        else:
            groups.setdefault(process_key(examples[batch[0]]) if shares else batch[0], []).append(batch)
    most = MOST_IN_A_PROCESS
    return [group[at : at + most] for group in groups.values() for at in range(0, len(group), most)], alone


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
        reader = ModuleReader(pool.workers(chosen[0], 1)[0], project.settings.doctest.style)
        examples, errors = examples_in_files(paths, project, reader if options.against == "reference" else None)
        jobs = jobs or cores()
        jobs = jobs if modules else max(1, min(jobs, sum(not example.skip for example in examples)))
        pool.workers(chosen[0], jobs)
        for device in chosen:
            pool.ready(device)
        examples += reader.examples_of_all(modules, errors) if modules else []
        runner = Runner(pool, chosen, project, options, jobs)
        verdicts = runner.run(examples)
        if update:
            with Pool() as fresh:  # new workers expose output that depends on memory addresses
                run = runner._replace(pool=fresh).run
                verdicts = update_examples(examples, verdicts, run, project, errors)
        return runner.report(verdicts, errors)


def describe_device(worker: Worker) -> DeviceInfo:
    greeting, device = worker.greeting(), worker.device
    framework = device.package or device.framework
    return DeviceInfo(
        device.name, framework, greeting.version, greeting.python, greeting.platform, device.tf32, greeting.built_on
    )
