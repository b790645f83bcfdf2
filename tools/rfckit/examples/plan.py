"""Decides which statements of an example run on a device, and builds the worker's job."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from rfckit.documents.source import display_path
from rfckit.examples.directives import Malformed, read_directives
from rfckit.examples.mismatch import expects_exception
from rfckit.examples.model import Example, digest_of
from rfckit.examples.remote.protocol import Block, Request, Statement
from rfckit.examples.requirements import module_conditions
from rfckit.examples.results import Against
from rfckit.examples.statuses import checked_statuses
from rfckit.examples.steps import Step, conditions_of, read_program
from rfckit.project import Project
from rfckit.reasons import Reason, because
from rfckit.settings.doctest import Style
from rfckit.workers.model import Device, Job, Limits
from rfckit.workers.mounting import implementation_payload

_IMPORT = re.compile(r"(?:import|from) [^;\n]*\Z|from [\w.]+ import \(")


class Options(NamedTuple):
    against: Against = "reference"
    plots: bool = False


class Plan(NamedTuple):
    """The statements of one example that will run."""

    example: Example
    steps: list[Step]
    seconds: float
    skip: Reason | None = None  # on a shared page its imports still run, for the examples below
    group: str = ""


def plan_example(example: Example, device: Device, project: Project, skipping: Collection[str] = ()) -> Plan:
    """`skipping` holds the conditions that skip here; see `evaluate_conditions`. Raises `Malformed`."""
    settings = project.settings.doctest
    if example.problem:
        raise Malformed(example.problem, example.line)
    conditions = (condition for condition in conditions_of(example.directive) if condition in skipping)
    if skip := example.skip or next((because("directive-skips", directive=text) for text in conditions), None):
        return Plan(example, [], settings.timeout, skip)
    capabilities = _capabilities(device) | {name.upper() for name in settings.capabilities}
    capabilities |= set(module_conditions(example)).difference(skipping)
    program = read_program(example, settings.style, skipping)
    reasons = [step.state.why_skipped(capabilities, step.line) for step in program.steps]
    steps = [step for step, reason in zip(program.steps, reasons, strict=True) if not reason]
    for step in steps:
        if step.problem:
            raise Malformed(step.problem, step.line)
    if any(reasons) and all(_IMPORT.match(step.code) and not step.want for step in steps):
        skip = next(filter(None, reasons))
    elif not steps and example.kind != "implementation":
        skip = because("sketch-only-comments")
    return Plan(example, steps, program.timeout or settings.timeout, skip)


def make_job(plans: Sequence[Plan], subject: Example, device: Device, project: Project, options: Options) -> Job:
    """The job that runs `plans` in order, in the context of `subject`, which is one of their examples."""
    settings, (implementation, module, module_root) = project.settings.doctest, subject.context
    style = settings.style if subject.page else "default"
    parts = implementation.parts if options.against == "reference" else ()
    seed = digest_of(plan.example.digest for plan in plans) if subject.page else subject.digest
    request: Request = {
        "path": display_path(subject.source.path),
        "style": style,
        "setup": settings.setup,
        "blocks": [_block(plan, timed=bool(subject.page)) for plan in plans],
        "is_page": subject.page is not None,
        "checked": checked_statuses([step for plan in plans for step in plan.steps]),
        "proposed": list(implementation.names),
        "implementations": [implementation_payload(part) for part in parts],
        "import_from": [str(folder.absolute()) for folder in (implementation.folder, module_root) if folder],
        "import_names": list(project.profile.import_names),
        "module": module,
        "seed": int(seed[:7], 16),
        "shifts_stream": False,
        "plots": options.plots,
        "output_kib": settings.output_limit,
    }
    limits = Limits(sum(plan.seconds for plan in plans), settings.memory_limit, settings.output_limit)
    return Job(job_function(style), request, limits)


def job_function(style: Style) -> str:
    return f"rfckit.examples.remote.{'scipy_style' if style == 'scipy' else 'execute'}:run"


def runs_alone(example: Example) -> bool:
    try:
        rows = (row.lstrip(" \t>.") for row in example.code.text.split("\n") if "SOLO" in row)
        return any(name == "SOLO" and on for row in rows for name, on, _ in read_directives(row, example.line))
    except Malformed:
        return False  # planning it reports that


def _capabilities(device: Device) -> set[str]:
    """`sim` does not count as a custom device: examples that ask for one use its streams, or call it by name."""
    custom = {"CUSTOM_DEVICE"} if device.kind not in ("cpu", "gpu", "xpu", "sim") else set()
    return {"CPU", device.kind.upper(), *custom}


def _block(plan: Plan, *, timed: bool) -> Block:
    steps: list[Statement] = [
        {
            "line": step.line,
            "code": step.code,
            "is_script": step.is_script,
            "want": step.want,
            "expects_exception": expects_exception(step),
            "flags": sorted(step.state.flags),
        }
        for step in plan.steps
    ]
    is_setup = plan.example.directive.name == "testsetup"
    return {"steps": steps, "group": plan.group, "seconds": plan.seconds if timed else None, "is_setup": is_setup}
