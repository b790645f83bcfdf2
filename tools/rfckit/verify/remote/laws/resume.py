"""A scheduler, optimizer or Layer that is saved and restored goes on as if it had never stopped."""

from __future__ import annotations

import inspect

from rfckit.reasons import Reason, because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.agreement import are_same
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.kinds.stepped import EVERY_EPOCH, SHORT_RUN, can_jump, define_run, jump_of
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Discard, NotApplicable, must_work
from rfckit.workers.remote.numerics.closeness import Tolerance

_BREAKS = (1, 2, 3, 6, 10)
_MOST_ELEMENTS = 200_000  # of a Layer's inputs


@law("resume", kinds=["scheduler", "optimizer"], at_most=25, topic="state")
def from_state_dict(script: Script, case: Case) -> None:
    """After a few steps, a new object is restored from the `state_dict`, and gives what the unbroken one gives."""
    if _unbroken(script, case, SHORT_RUN):
        for at in _BREAKS:
            _assert_resumes(
                script, f"run(range({at}, {SHORT_RUN}), run(range({at}))[1])[0]", at, because("restored", steps=at)
            )
        _require_movement(script)


@law("resume", inputs=Inputs.ACCEPTED, kinds=["layer"], at_most=5, topic="state")
def layer_from_state_dict(script: Script, case: Case) -> None:
    """A restored Layer starts from other random weights, and is called in training mode and in evaluation mode."""
    # Its counts are sizes, which the example's input has to fit.
    settings = {slot.name for slot in case.slots if slot.of_constructor and type(case.value(slot)) is not int}
    if not case.families <= settings or sum(array.data.size for array in case.arrays.values()) > _MOST_ELEMENTS:
        return
    if _unbroken(script, case, SHORT_RUN):
        _assert_resumes(script, f"run(range(3, {SHORT_RUN}), run(range(3))[1])[0]", 3, because("restored", steps=3))
        script.run("state = run([])[1]")
        if not script.scope["state"]:
            raise NotApplicable(because("no-state"))


@law("resume", kinds=["scheduler"], at_most=25, topic="start")
def from_a_later_start(script: Script, case: Case) -> None:
    """A scheduler is also started with `last_epoch`, at each of its first 130 epochs."""
    if (start := script.subject.driver.start_parameter) in inspect.signature(script.subject.target).parameters:
        _assert_each_epoch(script, case, f"{start}={{n}} - 1", because("started", name=start))


@law("resume", kinds=["scheduler"], at_most=25, topic="jump")
def after_a_jump(script: Script, case: Case) -> None:
    """A scheduler is also moved to each of those epochs with `step(n)`."""
    if can_jump(script.subject):
        _assert_each_epoch(script, case, "jump={n}", because("moved"))


def _unbroken(script: Script, case: Case, steps: int) -> bool:
    """Assigns an unbroken run to `before`. False for a case that moves the scheduler itself."""
    if jump_of(script.subject, case) is not None:
        return False
    script.bind(case)
    define_run(script, case, script.subject.callee)
    aside = script.aside(script.scope)
    if not are_same(*(one.assign("before", f"np.array(run(range({steps}))[0], 'float64')") for one in (script, aside))):
        raise Discard(because("random"))
    return True


def _assert_each_epoch(script: Script, case: Case, argument: str, way: Reason) -> None:
    steps = min(len(script.evaluate(case)[0]), EVERY_EPOCH)
    if _unbroken(script, case, steps):
        for at in (at for at in _BREAKS if at < steps):
            _assert_resumes(script, f"run(range({at}, {min(steps, SHORT_RUN)}), {argument.format(n=at)})[0]", at, way)
        _assert_resumes(script, f"[run([n], {argument.format(n='n')})[0][0] for n in range({steps})]", 0, way)
        _require_movement(script)


def _assert_resumes(script: Script, resumed: str, first: int, way: Reason) -> None:
    """`resumed` is source for what is seen from step `first` on."""
    lines = script.transcript.lines
    length = len(lines)
    with must_work(way):
        (got,) = script.assign("got", f"np.array({resumed}, 'float64')")
    (expected,) = script.assign("expected", f"before[{first}:][: len(got)]")
    tolerance = script.subject.tolerance or Tolerance(1e-4, 1e-6)
    script.epochs = range(first, len(script.scope["before"]))
    script.assert_close(got, expected, tolerance, way, because("unbroken-run"))
    if not script.subject.request.keep:
        del lines[length:]  # a reproducer needs only the comparison that fails


def _require_movement(script: Script) -> None:
    if (script.scope["before"] == script.scope["before"][0]).all():
        raise Discard(because("never-moves"))
