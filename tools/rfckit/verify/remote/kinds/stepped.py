"""Optimizers and schedulers. Their result is a value after each step, from a function `run` that the script defines."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rfckit.verify.registry import kind
from rfckit.verify.remote.cases import Callee, Case
from rfckit.verify.remote.conventions import Driver
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.literals import Verbatim, literal, parts_of
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Refused

SHORT_RUN = 14  # steps
EVERY_EPOCH = 130  # up to here a scheduler is seen at each step: enough for a rounding error to move a boundary
_LEAST_HORIZON, _MOST_HORIZON = 600, 20_000


@kind("optimizer", is_stepped=True)
def optimizer(script: Script, case: Case, callee: Callee) -> str:
    """The weights after each step of a short run. In a long one, roundings add up, and so they do once it diverges."""
    define_run(script, case, callee)
    script.run("def bounded(weights):\n    return np.where(abs(weights) < 100, weights, np.inf)  # it has diverged")
    return f"bounded(np.array(run(range({SHORT_RUN}))[0]))"


def _nested(examiner: Examiner, examples: list[Case]) -> Iterator[Case]:
    """The first example with another scheduler for each parameter that says that it takes one."""
    driver, case = examiner.subject.driver, examples[0]
    for slot in case.slots if "inner" in driver.uses else ():
        if driver.base.rpartition(".")[2] in slot.stated.types:
            nested = replace(case.with_argument(slot.name, Verbatim("Inner()")), setup=(driver.uses["inner"],))
            yield from filter(examiner.accepts, [nested])


@kind("scheduler", is_stepped=True, more_examples=_nested)
def scheduler(script: Script, case: Case, callee: Callee) -> str:
    """The rate at each of the case's `epochs`."""
    define_run(script, case, callee)
    if (jump := jump_of(script.subject, case)) is not None:
        return f"np.array(run([0], jump={literal(jump)})[0], 'float64')"
    script.epochs = seen = epochs(script, case)
    chosen = f"[np.r_[:{EVERY_EPOCH}, {seen[EVERY_EPOCH:]}]]" * (len(seen) > EVERY_EPOCH)
    return f"np.array(run(range({seen[-1] + 1}))[0], 'float64'){chosen}"


def epochs(script: Script, case: Case) -> list[Any]:
    """Where a scheduler is seen: at each early epoch, then at more and more distant ones, until it refuses to go on."""
    if (jump := jump_of(script.subject, case)) is not None:
        return [jump]
    lengths = (steps for steps in (horizon_of(case), EVERY_EPOCH, SHORT_RUN) if _can_run(script, case, steps))
    length = script.subject.steps or next(lengths, 4)
    seen = list(range(min(length, EVERY_EPOCH)))
    while seen[-1] < length - 1:
        seen.append(min(seen[-1] * 9 // 8 + 1, length - 1))
    return seen


def horizon_of(case: Case) -> int:
    """A number of steps well beyond any count among the arguments."""
    counts = [part for part in parts_of(dict(case.arguments)) if type(part) is int]
    return min(max(_LEAST_HORIZON, 3 * max(counts, default=0)), _MOST_HORIZON)


def jump_of(subject: Subject, case: Case) -> Any:
    """The epoch to which the case moves a scheduler with `step`, or None."""
    return case.arguments.get(subject.driver.jump_parameter)


def step_parameters(cls: Any) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(cls.step).parameters) if inspect.isfunction(getattr(cls, "step", None)) else {}


def can_jump(subject: Subject) -> bool:
    """Whether `step` takes an epoch, and nothing that changes from step to step, such as a metric."""
    parameters = step_parameters(subject.target)
    return subject.driver.jump_parameter in parameters and parameters.keys().isdisjoint(subject.driver.step_arguments)


def define_run(script: Script, case: Case, callee: Callee, driver: Driver | None = None) -> None:
    """`run` builds the object, restores or moves it, and steps it. It returns what it has seen, and the last state."""
    driver, parameters = driver or script.subject.driver, step_parameters(script.subject.target)
    ours = [f"{name}={source}" for name, source in driver.given.items()]
    extra = [f"{name}={source}" for name, source in driver.step_arguments.items() if name in parameters]
    step = driver.step.format(arguments=", ".join(extra if script.subject.kind.is_stepped else case.passed()))
    lines = [
        driver.before.format(rate=driver.rate),
        driver.seed.format(seed="1 if state is None else 2"),  # a restored object starts with other weights
        f"it = {callee.text}({', '.join([*case.passed(of_constructor=True), *ours, '**more'])})",
        f"if state is not None:\n{_indented(driver.restore)}",
        "if jump is not None:\n    it.step(jump)" * bool(driver.jump_parameter),
        f"seen = []\nfor n in steps:\n{_indented(step)}",
        f"state = {driver.save}\nreturn seen, copy.deepcopy(state)",
    ]
    body = "\n".join(filter(None, lines))
    body = f"with {driver.within}:\n{_indented(body)}" if driver.within else body
    jump = "jump=None, " * bool(driver.jump_parameter)
    script.run(f"import copy\n\ndef run(steps, state=None, {jump}**more):\n{_indented(body)}\n")


def _can_run(script: Script, case: Case, steps: int) -> bool:
    aside = script.aside()
    try:
        aside.bind(case)
        define_run(aside, case, script.subject.callee)
        aside.run(f"run(range({steps}))")
    except Refused:
        return False
    return True


def _indented(code: str) -> str:
    return textwrap.indent(code, "    ")
