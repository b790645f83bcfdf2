"""An optimizer lowers a loss, and a state loads without trouble."""

from __future__ import annotations

from rfckit.reasons import because
from rfckit.verify.registry import law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.kinds.stepped import define_run
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Refused, Violation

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
    """An optimizer that is built as in an example changes the weights, and at a small rate lowers a convex loss."""
    driver = script.subject.driver
    if not case.edits:
        script.call("got", case)
        script.check("(got != got[0]).any()", "missing", because("updates-nothing"))
        for slot in script.subject.slots(case, (driver.uses["rate"],)):
            define_run(script, case.with_argument(slot.name, 0.005), script.subject.callee)
            script.run(f"before, got = (float({driver.uses['loss']}) for _, state in (run([]), run([1] * 40)))")
            losses = {name: f"{script.scope[name]:.6g}" for name in ("before", "got")}
            script.check("got < before", "value", because("loss-not-lowered", **losses), "(before, got)")


@law("behaviour", kinds=["optimizer"], at_most=3, topic="second copy")
def state_fits_a_copy(script: Script, case: Case) -> None:
    """Its state loads into a second copy of the model. Where weights have generated names, it is a remark if not."""
    if (within := script.subject.driver.within) and not case.edits:
        script.bind(case)
        define_run(script, case, script.subject.callee, is_apart=False)
        try:
            script.run(f"with {within}:\n    state = run(range(3))[1]\n    got = run(range(3, 6), state)[0]")
            script.run("expected = run(range(6))[0][3:]")
            script.check("np.allclose(got, expected, 1e-4, 1e-6)", "value", because("state-ignored-by-copy"))
        except (Refused, Violation) as failure:
            found = failure.violation(because("second-copy")) if isinstance(failure, Refused) else failure
            raise found.as_remark() from None


@law("behaviour", kinds=["optimizer", "scheduler"], at_most=10, topic="warning")
def state_loads_quietly(script: Script, case: Case) -> None:
    """It is a remark if loading its own state gives a warning."""
    script.bind(case)
    define_run(script, case, script.subject.callee)
    script.run(_WARNINGS)
    try:
        script.check(
            "not got", "value", lambda: because("warns-of-own-state", text=script.scope["got"][0][:200]), "got"
        )
    except Violation as violation:
        raise violation.as_remark() from None
