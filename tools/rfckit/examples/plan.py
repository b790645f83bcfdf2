"""Decides what of an example runs on a device, and makes a job of it."""

from typing import NamedTuple

from rfckit.documents.source import display_path
from rfckit.examples.directives import Malformed, State, read_directives
from rfckit.examples.mismatch import expects_exception
from rfckit.examples.model import Example
from rfckit.examples.results import Against
from rfckit.examples.steps import Program, Step, read_program
from rfckit.project import Project
from rfckit.workers.model import Device, Job, Limits
from rfckit.workers.mounting import implementation_payload


class Options(NamedTuple):
    against: Against = "reference"
    plots: bool = False


class Plan(NamedTuple):
    job: Job
    earlier: list[Step]  # of the blocks that the example continues: run again, but not checked
    own: list[Step]
    mounts: bool


class Skipped(Exception):
    """With the reason."""


def plan_example(example: Example, device: Device, project: Project, options: Options) -> Plan:
    """Raises `Skipped` or `Malformed`."""
    if example.skip:
        raise Skipped(example.skip)
    if example.kind == "implementation" and options.against == "shipped":
        raise Skipped("the reference implementation is left out")
    settings = project.settings.doctest
    capabilities = _capabilities(device) | {name.upper() for name in settings.capabilities}
    programs = [_runnable(each, capabilities) for each in example.chain]
    earlier, own = [step for program in programs[:-1] for step in program.steps], programs[-1].steps
    implementation, module, module_root = example.context
    parts = implementation.parts if options.against == "reference" else ()
    if parts and implementation.problem:
        raise Malformed(f"cannot read the reference implementation: {implementation.problem}", example.line)
    payload = {
        "path": display_path(example.source.path),
        "steps": [_step(step, earlier=True) for step in earlier] + [_step(step, earlier=False) for step in own],
        "proposed": implementation.names,
        "implementations": [implementation_payload(each) for each in parts],
        "import_from": [str(folder.absolute()) for folder in (implementation.folder, module_root) if folder],
        "import_names": project.profile.import_names,
        # A framework's examples are written for its users, and its modules redefine `sum`, `max` and `slice`.
        "module": "" if module.partition(".")[0] == device.framework else module,
        "seed": int(example.digest[:7], 16),
        "plots": options.plots,
        "output_kib": settings.output_limit,
    }
    seconds = sum(program.timeout or settings.timeout for program in programs)
    limits = Limits(seconds, settings.memory_limit, settings.output_limit)
    return Plan(Job("rfckit.examples.remote.execute:run", payload, limits), earlier, own, bool(parts))


def runs_alone(example: Example) -> bool:
    try:
        rows = (row.lstrip(" \t>.") for row in example.code.text.split("\n") if "SOLO" in row)
        return any(each.name == "SOLO" and each.on for row in rows for each in read_directives(row, example.line))
    except Malformed:
        return False  # planning it reports that


def _capabilities(device: Device) -> set[str]:
    """`sim` does not count as a custom device: examples that ask for one use its streams, or call it by name."""
    custom = {"CUSTOM_DEVICE"} if device.kind not in ("cpu", "gpu", "xpu", "sim") else set()
    return {"CPU", device.kind.upper(), *custom}


def _runnable(example: Example, capabilities: set[str]) -> Program:
    """The program without the statements that directives skip. If only imports would be left, it is skipped whole."""
    try:
        program = read_program(example)
    except Malformed:
        # What cannot be parsed can still be skipped by a directive at its top.
        top = example.code.text.lstrip().partition("\n")[0].removeprefix(">>>").strip()
        if reason := State().after(read_directives(top, example.line)).why_skipped(capabilities):
            raise Skipped(reason) from None
        raise
    reasons = [step.state.why_skipped(capabilities) for step in program.steps]
    steps = [step for step, reason in zip(program.steps, reasons, strict=True) if not reason]
    if any(reasons) and all(step.code.startswith(("import ", "from ")) and not step.want for step in steps):
        raise Skipped(next(filter(None, reasons)))
    if not steps and example.kind != "implementation":
        raise Skipped("a sketch: it holds only comments")
    return program._replace(steps=steps)


def _step(step: Step, *, earlier: bool) -> dict[str, object]:
    return {
        "line": step.line,
        "code": step.code,
        "shows_value": bool(step.want),
        "may_raise": expects_exception(step),
        "earlier": earlier,
    }
