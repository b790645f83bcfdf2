"""The setting `share-process`: the examples of a file or a module run in one process, and each failure again alone."""

from collections.abc import Iterator, Sequence

from rfckit.examples.judge import ExampleJudge, ExampleVerdict
from rfckit.examples.model import Example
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
    outcomes = _outcomes([judge.job(prepared) for prepared in all_prepared if prepared.plans], judge.worker)
    verdicts = []
    for prepared in all_prepared:
        outcome = next(outcomes) if prepared.plans else None
        verdicts.append((outcome and judge.verdicts_unless_failed(prepared, outcome)) or judge.run(prepared))
    return verdicts


def _outcomes(jobs: list[Job], worker: Worker) -> Iterator[Outcome | None]:
    """One for each job; None for one that ended the process. Those after it get a new process."""
    while jobs:
        payload = [{"function": job.function, "payload": job.payload, "seconds": job.limits.seconds} for job in jobs]
        seconds = tuple(job.limits.seconds for job in jobs)
        limits = jobs[0].limits._replace(seconds=sum(seconds), seconds_by_value=seconds)
        shared = worker.run(Job("rfckit.examples.remote.sharing:run", payload, limits, needs=(jobs[0].function,)))
        outcomes: list[Outcome | None] = [
            Outcome(each["values"], None, "", each["seconds"], files=shared.files) for each in shared.values
        ]
        if not (shared.values and shared.values[-1]["is_last"]):
            outcomes.append(None)
        yield from outcomes
        jobs = jobs[len(outcomes) :]
