"""The laws for an object with a state. Each gives, for one construction, the first disagreement of each cause."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from functools import partial

from rfckit.verify.remote.stateful.constructions import Construction
from rfckit.verify.remote.stateful.driver import STEPS, Disagreement, Driver, described

# A law yields its checks by cause. They are run one by one, so that a cause that has failed costs no more.
Check = tuple[str, Callable[[], Disagreement | None]]
_BREAKS = (1, 2, 3, 6, 10)


def resume(driver: Driver, construction: Construction) -> Iterator[Check]:
    """A scheduler, optimizer or Layer that is interrupted goes on as an unbroken one.

    The object is built as the examples build it, and with other values of each parameter. After a few steps, a new
    object is restored from its `state_dict`. A scheduler is also started with `last_epoch`, and moved with `step(n)`.
    From there on each must give the rates, weights or outputs of the unbroken run. A restored Layer starts from other
    random weights, and is called in training mode and in evaluation mode.
    """
    kind = driver.kind
    start, jump = kind.get("start-parameter"), kind.get("jump-parameter")
    can_jump = jump in driver.step_parameters and driver.step_parameters.keys().isdisjoint(kind["step-arguments"])
    for at in _BREAKS[2:3] if kind.get("is-called") else _BREAKS:
        ways = {"state": (f"restored from its state_dict after {at} step{'s' * (at > 1)}", f"run(range({at}))[1]")}
        if start in inspect.signature(driver.tested).parameters:
            ways["start"] = (f"started with {start}={at - 1}", f"{start}={at - 1}")
        if can_jump:
            ways["jump"] = (f"moved with step({at})", f"jump={at}")
        for cause, (what, argument) in ways.items():
            unbroken, resumed = (
                f"run(range({STEPS}))[0][{at}:]",
                f"run(range({at}, {STEPS}), {argument})[0]",
            )
            yield cause, partial(driver.compare, construction, unbroken, resumed, what, at)


def shipped(driver: Driver, construction: Construction) -> Iterator[Check]:
    """The shipped class takes the arguments that the RFC's code takes, and gives the same at each step."""

    def check() -> Disagreement | None:
        own, released = (f"{driver.unbroken(role)}[0]" for role in ("reference", "shipped"))
        fault = driver.compare(construction, own, released, "shipped, against the RFC's code")
        seen = driver.observe(construction, "reference") if fault and not fault.raises else None
        if fault and isinstance(seen, list) and len(set(map(str, seen))) == 1:
            return fault._replace(reason=f"{fault.reason}; the RFC's code gives the same at every step")
        return fault

    yield "values", check


def shipped_accepts_no_more(driver: Driver, construction: Construction) -> Iterator[Check]:
    """The RFC's code takes the ordinary arguments that the shipped class takes."""

    def check() -> Disagreement | None:
        error = driver.observe(construction, "reference")
        if not isinstance(error, Exception) or isinstance(driver.observe(construction, "shipped"), Exception):
            return None
        reason = f"{driver.call(construction)} works as shipped, and the RFC's code raises {described(error)}"
        return Disagreement(reason, driver.script(construction, driver.unbroken("reference")))

    yield "refused", check


def oracle(driver: Driver, construction: Construction) -> Iterator[Check]:
    """A scheduler's rate is that of the declared expression, which sees the parameters and `epoch`."""
    parameters = inspect.signature(driver.tested).parameters.values()
    values = {each.name: repr(each.default) for each in parameters if each.default is not each.empty}
    names = ", ".join(f"{name}={value}" for name, value in {**values, **construction.arguments}.items())
    expected = f"[(lambda epoch, {names}: {driver.request['oracle']})(n) for n in range({STEPS})]"
    got = f"run(range({STEPS}))[0]"
    yield "values", partial(driver.compare, construction, expected, got, "against the oracle")
