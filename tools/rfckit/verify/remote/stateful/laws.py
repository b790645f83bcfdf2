"""The laws for an object with a state. Each yields its checks for one construction, by the cause that they look for."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from functools import partial

from rfckit.verify.remote.stateful.constructions import Construction
from rfckit.verify.remote.stateful.driver import STEPS, Disagreement, Driver, NoCase, described

Check = tuple[str, Callable[[], Disagreement | None]]
_BREAKS = (1, 2, 3, 6, 10)
_FAR = 130  # steps: enough for a rounding error to move a boundary


def resume(driver: Driver, construction: Construction) -> Iterator[Check]:
    """A scheduler, optimizer or Layer that is interrupted goes on as an unbroken one.

    The object is built as the examples build it, and with other values of each parameter. After a few steps, a new
    object is restored from its `state_dict`. A scheduler is also started with `last_epoch`, and moved with `step(n)`,
    at each of its first 130 epochs. From there on each must give the rates, weights or outputs of the unbroken run. A
    restored Layer starts from other random weights, and is called in training mode and in evaluation mode.
    """
    compare, start = partial(driver.compare, construction), driver.kind.get("start-parameter")
    can_start = start in inspect.signature(driver.tested).parameters
    for at in _BREAKS[2:3] if driver.kind.get("is-called") else _BREAKS:
        ways = {"state": (f"restored from its state_dict after {at} step{'s' * (at > 1)}", f"run(range({at}))[1]")}
        ways |= {"start": (f"started with {start}={at - 1}", f"{start}={at - 1}")} if can_start else {}
        ways |= {"jump": (f"moved with step({at})", f"jump={at}")} if driver.can_jump else {}
        for cause, (what, argument) in ways.items():
            resumed = f"run(range({at}, {STEPS}), {argument})[0]"
            yield cause, partial(compare, f"run(range({STEPS}))[0][{at}:]", resumed, what, at)
    each = "[run([n], {})[0][0] for n in range({})]"
    if can_start:
        what = f"started with {start}=n-1 for step n"
        yield "start", partial(compare, f"run(range({_FAR}))[0]", each.format(f"{start}=n - 1", _FAR), what)
    if driver.can_jump:
        yield "jump", partial(compare, f"run(range({_FAR}))[0]", each.format("jump=n", _FAR), "moved with step(n)")


def shipped(driver: Driver, construction: Construction) -> Iterator[Check]:
    """Both classes take the ordinary arguments that either takes, and give the same at each step.

    A reference implementation must also refuse the zeros, negative numbers and text that the shipped class refuses.
    """
    yield "values", partial(_same_values, driver, construction, _length(driver, construction, "reference", "shipped"))
    yield "refused", partial(_accepted_too, driver, construction, "reference", "shipped")
    for jump in (0, 2.5) if driver.can_jump else ():
        yield "refused", partial(_accepted_too, driver, construction, "reference", "shipped", jump)


def refusals(driver: Driver, construction: Construction) -> Iterator[Check]:
    """The shipped class takes the odd arguments that the reference takes. It may take more."""
    yield "accepted", partial(_accepted_too, driver, construction, "shipped", "reference")
    if driver.can_jump:
        yield "accepted", partial(_accepted_too, driver, construction, "shipped", "reference", -1)


def oracle(driver: Driver, construction: Construction) -> Iterator[Check]:
    """A scheduler's first 130 rates are those of the declared expression, which sees the parameters and `epoch`.

    It may refuse on purpose the arguments that the oracle accepts, but not by accident.
    """
    parameters = inspect.signature(driver.tested).parameters.values()
    defaults = {each.name: repr(each.default) for each in parameters if each.default is not each.empty}
    names = construction._replace(arguments={**defaults, **construction.arguments}).printed
    for steps in dict.fromkeys([STEPS, _length(driver, construction, "tested")]):  # the oracle may raise later too
        expected = f"[(lambda epoch, {names}: ({driver.request['oracle']}))(n) for n in range({steps})]"
        yield "values", partial(driver.compare, construction, expected, f"run(range({steps}))[0]", "against the oracle")


def _length(driver: Driver, construction: Construction, *roles: str) -> int:
    """How many steps to compare: many for a scheduler, unless it ends sooner. An optimizer's roundings add up."""
    runs = (driver.observe(construction, role, steps=_FAR) for role in roles)
    return _FAR if driver.request["kind"] == "scheduler" and all(isinstance(each, list) for each in runs) else STEPS


def _same_values(driver: Driver, construction: Construction, steps: int) -> Disagreement | None:
    own, released = (f"{driver.unbroken(role, steps=steps)}[0]" for role in ("reference", "shipped"))
    fault = driver.compare(construction, own, released, "as shipped, against the RFC's code")
    seen = driver.observe(construction, "reference", steps=steps) if fault and not fault.raises else None
    if fault and isinstance(seen, list) and len(set(map(str, seen))) == 1:
        return fault._replace(reason=f"{fault.reason}; the RFC's code gives the same at every step")
    return fault


def _accepted_too(
    driver: Driver, construction: Construction, role: str, other: str, jump: float | None = None
) -> Disagreement | None:
    """A disagreement if the class in `role` raises where the `other` does not."""
    if isinstance(refusal := driver.observe(construction, other, jump), Exception):
        raise NoCase(f"with {driver.call(construction)}: {described(refusal)}")
    if not isinstance(error := driver.observe(construction, role, jump), Exception):
        return None
    names = {"reference": "the RFC's code", "shipped": "the shipped class"}
    call = driver.call(construction) + f".step({jump})" * (jump is not None)
    script = driver.script(construction, f"{driver.unbroken(other, jump)}\n{driver.unbroken(role, jump)}")
    return Disagreement(f"{call} works in {names[other]}, and {names[role]} raises {described(error)}", script, True)
