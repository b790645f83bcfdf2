"""What optimizers and schedulers are for."""

from __future__ import annotations

import contextlib

import numpy as np

from rfckit.reasons import because
from rfckit.verify.registry import law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.kinds.stepped import define_run, horizon_of
from rfckit.verify.remote.laws.behaviour.accidents import without_accident
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Refused, must_work

_WARNINGS = """\
import warnings

def warned(state):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        run(range(3), state)
    return {str(warning.message) for warning in caught}

got = sorted(warned(run(range(3))[1]) - warned(None))"""


@law("behaviour", kinds=["optimizer"], topic="update")
def updates_weights(script: Script, case: Case) -> None:
    """An optimizer that is built as in an example changes the weights, by steps that depend on its rate.

    At a small rate it lowers a convex loss, also if its first parameter has no gradient.
    """
    if case.edits:
        return
    driver, callee = script.subject.driver, script.subject.callee
    script.call("got", case)
    script.check("(got != got[0]).any()", "missing", because("updates-nothing"))
    for slot in script.subject.slots(case, (driver.uses["rate"],)):
        define_run(script, case.with_argument(slot.name, 0.001), callee)
        script.run("slower = run([1] * 3)[0]")
        define_run(script, case := case.with_argument(slot.name, 0.005), callee)
        script.check("not np.array_equal(run([1] * 3)[0], slower)", "value", because("ignores-rate", name=slot.name))
        with_unused = driver._replace(given=dict.fromkeys(driver.given, driver.uses["with-unused"]))
        for what, given in ((because("it"), driver), (because("with-unused-parameter"), with_unused)):
            define_run(script, case, callee, given)
            with must_work(what):
                script.run(f"before, got = (float({driver.uses['loss']}) for _, state in (run([]), run([1] * 40)))")
            losses = {name: f"{script.scope[name]:.6g}" for name in ("before", "got")}
            script.check("got < before", "value", because("loss-not-lowered", what=what, **losses), "(before, got)")


@law("behaviour", kinds=["optimizer"], at_most=3, topic="second copy")
def state_fits_a_copy(script: Script, case: Case) -> None:
    """It is a remark if its state does not load for a second copy of the model, whose weights have other names."""
    driver, resumed = script.subject.driver, "run(range(3, 6), run(range(3))[1])[0]"
    if driver.within and not case.edits:
        script.call("got", case)
        script.run(f"expected = {resumed}")
        define_run(script, case, script.subject.callee, driver._replace(within=""))
        script.spares = "all"
        with must_work(because("second-copy")):
            script.run(f"with {driver.within}:\n    got = {resumed}")
        script.check("np.allclose(got, expected)", "value", because("second-copy-differs"))


@law("behaviour", kinds=["scheduler"], topic="rate")
def rate_stays_usable(script: Script, case: Case) -> None:
    """Far beyond the counts in its example, a scheduler's rate is finite and not negative. It may refuse to go on."""
    if not case.edits:
        script.call("got", case)
        with contextlib.suppress(Refused), without_accident(script, because("long-run")):
            script.run(f"got = np.array(run(range({horizon_of(case)}))[0], 'float64')")
        script.run("usable = np.isfinite(got) & (got >= -1e-9)")
        first = int(np.argmin(script.scope["usable"]))
        script.check("usable.all()", "value", because("rate-unusable", rate=f"{script.scope['got'][first]:g}"), "got")


@law("behaviour", kinds=["optimizer", "scheduler"], at_most=10, topic="warning")
def state_loads_quietly(script: Script, case: Case) -> None:
    """It is a remark if loading its own state gives a warning."""
    script.bind(case)
    define_run(script, case, script.subject.callee)
    script.run(_WARNINGS)
    script.spares = "all"
    script.check("not got", "value", because("warns-of-own-state", text="; ".join(script.scope["got"])))
