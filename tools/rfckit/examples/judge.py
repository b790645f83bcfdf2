"""Runs one example on one device, and gives the verdict."""

import base64
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from rfckit.dependencies import Dependencies, RecordingTree
from rfckit.documents.source import display_path
from rfckit.documents.tree import DiskTree
from rfckit.examples.compare import Tolerance
from rfckit.examples.directives import Malformed
from rfckit.examples.mismatch import Mismatch, Observed, check_step, expects_exception
from rfckit.examples.model import Example
from rfckit.examples.plan import Options, Plan, Skipped, plan_example
from rfckit.examples.results import Result, Status
from rfckit.examples.steps import Step
from rfckit.project import Project
from rfckit.workers.model import Outcome
from rfckit.workers.worker import Worker

_TEXT_KEPT = 4000


class ExampleVerdict(NamedTuple):
    result: Result
    mismatches: tuple[Mismatch, ...] = ()


class _Stop(NamedTuple):
    """Why an example did not get to its end."""

    status: Status
    reason: str
    line: int | None = None
    detail: str = ""


def run_example(example: Example, worker: Worker, project: Project, options: Options) -> ExampleVerdict:
    path, device = display_path(example.source.path), worker.device
    result = Result(path, example.line, device.name, "passed", None, example.name, example.index, example.digest)
    try:
        plan = plan_example(example, device, project, options)
    except Skipped as skipped:
        return ExampleVerdict(replace(result, status="skipped", reason=str(skipped)))
    except Malformed as malformed:
        return ExampleVerdict(replace(result, status="failed", reason=str(malformed), failure_line=malformed.line))
    outcome = worker.run(plan.job)
    settings = project.settings.doctest
    mismatches, stop = _review(plan, outcome, Tolerance(settings.relative_tolerance, settings.absolute_tolerance))
    if mismatches:
        details = [each.detail for each in mismatches[:3]]
        details += [f"and {len(mismatches) - 3} more"] * (len(mismatches) > 3)
        details += [f"Then: {stop.reason}"] if stop else []
        stop = _Stop("failed", mismatches[0].reason, mismatches[0].step.line, "\n\n".join(details))
    if stop and stop.status == "failed" and outcome.refused:
        stop = stop._replace(reason=f"was refused a connection to {outcome.refused[0]} (see `allow-network`)")
    if stop:
        result = replace(result, status=stop.status, reason=stop.reason, failure_line=stop.line, detail=stop.detail)
    printed = [event.get("printed", "") for event in outcome.values[1 + len(plan.earlier) :]]
    plots = [base64.b64decode(plot) for event in outcome.values[-1:] for plot in event.get("plots", ())]
    output = _tail("".join(printed)) if example.kind == "script" else ""
    result = replace(result, output=output, seconds=round(outcome.seconds, 3), plots=tuple(plots))
    return ExampleVerdict(replace(result, dependencies=_dependencies(example, outcome, worker, project)), mismatches)


def _dependencies(example: Example, outcome: Outcome, worker: Worker, project: Project) -> Dependencies:
    """The example's own document is left out, since the result's digest covers the part of it that matters."""
    tree, file = RecordingTree(DiskTree(), project.root), example.context.implementation.file
    tree.note([*map(Path, outcome.files), *([file.source.path] if file else [])])
    package, version = worker.device.package or worker.device.framework, worker.greeting().version
    return tree.record(project.settings.doctest.deciding(), {package: version} if version else {})


def _review(plan: Plan, outcome: Outcome, tolerance: Tolerance) -> tuple[tuple[Mismatch, ...], _Stop | None]:
    if outcome.values and (error := outcome.values[0].get("error")):
        what = "the reference implementation" if plan.mounts else "its module"
        return (), _Stop("failed", f"cannot load {what}: {_headline(error)}", None, _tail(error["traceback"]))
    steps, events = [*plan.earlier, *plan.own], outcome.values[1:]
    mismatches: list[Mismatch] = []
    printed: list[str] = []
    for index, (step, event) in enumerate(zip(steps, events, strict=False)):
        error, own = event.get("error"), index >= len(plan.earlier)
        if error and (error["unimplemented"] or not expects_exception(step)):
            return tuple(mismatches), _raised(error, step, own=own)
        printed += [event["printed"]] if own else []
        if step.want and own:
            observed = Observed(printed, event.get("value"), error and error["summary"])
            if "IGNORE_WANT" not in step.state.flags and (mismatch := check_step(step, observed, tolerance)):
                mismatches.append(mismatch)
            printed = []
    if outcome.fault is None:
        return tuple(mismatches), None
    line = steps[len(events)].line if outcome.values and len(events) < len(steps) else None
    return tuple(mismatches), _Stop("failed", outcome.fault.partition("\n")[0], line, outcome.output.strip())


def _raised(error: dict[str, Any], step: Step, *, own: bool) -> _Stop:
    if error["unimplemented"]:
        return _Stop("skipped", f"{error['unimplemented']} has no implementation yet")
    reason = f"{'exited with' if error['exit'] else 'raised'} {_headline(error)}"
    if error["summary"].startswith("MemoryError"):
        reason = f"ran out of memory: {_headline(error)}"
    reason = reason if own else f"the block that it continues {reason}"
    return _Stop("failed", reason, error["line"] or step.line, _tail(error["traceback"]))


def _headline(error: dict[str, Any]) -> str:
    return textwrap.shorten(error["summary"][:1000], 200, placeholder="…")


def _tail(text: str) -> str:
    return text if len(text) <= _TEXT_KEPT else "…" + text[-_TEXT_KEPT:]
