"""The setting `share-process`: runs many examples in one process. One that fails then runs again alone."""

from collections.abc import Sequence
from functools import partial

import msgspec

from rfckit.examples.judge import ExampleJudge, ExampleVerdict
from rfckit.examples.model import Example
from rfckit.examples.remote.protocol import SharedRun
from rfckit.examples.restarting import run_with_restarts
from rfckit.workers.model import Job, Outcome
from rfckit.workers.worker import Worker

# A larger file or module is cut into parts, which several workers can take. The cuts do not depend on `--jobs`.
MOST_IN_A_PROCESS = 64


def process_key(example: Example) -> object:
    """Examples with the same key may share a process: those of one file or package, with the same things mounted."""
    implementation, _, module_root = example.context
    home = example.name.partition(".")[0] if example.name and not example.editable else example.source.path
    return home, module_root, implementation.names, tuple(part.text for part in implementation.parts)


def shared_verdicts(judge: ExampleJudge, batches: Sequence[Sequence[Example]]) -> list[list[ExampleVerdict]]:
    """The verdicts of each batch, which is one example or those of one page."""
    all_prepared = [judge.prepare(batch) for batch in batches]
    jobs = [judge.job(prepared) for prepared in all_prepared if prepared.plans]
    outcomes = iter(run_with_restarts(jobs, partial(_run_in_one_process, judge.worker), replays=False))
    verdicts = []
    for prepared in all_prepared:
        outcome = next(outcomes) if prepared.plans else None
        verdicts.append((outcome and judge.verdicts_unless_failed(prepared, outcome)) or judge.run(prepared))
    return verdicts


def _run_in_one_process(worker: Worker, jobs: list[Job]) -> list[Outcome | None]:
    """The outcome of each job that finished. A final None stands for a job that ended the process."""
    seconds = tuple(job.limits.seconds for job in jobs)
    limits = jobs[0].limits._replace(seconds=sum(seconds), seconds_by_value=seconds)
    requests = [(job.payload, job.limits.seconds) for job in jobs]
    shared = worker.run(Job("rfckit.examples.remote.sharing:run", requests, limits, needs=(jobs[0].function,)))
    runs = msgspec.convert(shared.values, list[SharedRun])
    outcomes = [Outcome(run.values, None, "", run.seconds, files=shared.files) for run in runs]
    return [*outcomes] if runs and runs[-1].is_last else [*outcomes, None]
