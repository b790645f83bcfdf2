"""The laws for an object with a state. Each yields its checks for one construction, by the cause that they look for."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from functools import partial

from rfckit.verify.remote.docstrings import says_it_refuses
from rfckit.verify.remote.inputs.edges import edges
from rfckit.verify.remote.stateful.constructions import Construction
from rfckit.verify.remote.stateful.driver import STEPS, Disagreement, Driver, NoCase, described

Check = tuple[str, Callable[[], Disagreement | None]]
_BREAKS = (1, 2, 3, 6, 10)
_FAR = 130  # steps: enough for a rounding error to move a boundary
_BETWEEN = "run([n], jump=n + 0.5)[0][0]"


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

    It may refuse on purpose the arguments that the oracle accepts, but not by accident. A `step` that is annotated to
    take a float is also tried between two epochs. A reference implementation is held to the RFC's defaults and to its
    `domain`, as a function is; that may also name the parameter of `step`.
    """
    parameters = inspect.signature(driver.tested).parameters.values()
    defaults = {each.name: repr(each.default) for each in parameters if each.default is not each.empty}
    if driver.request["against"] == "reference":
        defaults |= {name: source for name, source in driver.request.get("defaults", {}).items() if name in defaults}
    names = construction._replace(arguments={**defaults, **construction.arguments}).printed
    rate, compare = f"(lambda epoch, {names}: ({driver.request['oracle']}))", partial(driver.compare, construction)
    for steps in dict.fromkeys([STEPS, _length(driver, construction, "tested")]):  # the oracle may raise later too
        expected = f"[{rate}(n) for n in range({steps})]"
        yield "values", partial(compare, expected, f"run(range({steps}))[0]", "against the oracle")
    if driver.can_jump and "float" in str(driver.step_parameters[driver.kind["jump-parameter"]].annotation):
        expected, got = (f"[{each} for n in range({STEPS})]" for each in (f"{rate}(n + 0.5)", _BETWEEN))
        yield "values", partial(compare, expected, got, "moved with step(n + 0.5), against the oracle")


def bounds(driver: Driver, construction: Construction) -> Iterator[Check]:
    """A class refuses what lies just beyond its declared domain, where its docstring says so."""
    parameters = inspect.signature(driver.tested).parameters
    for name, domain in driver.request["domains"].items():
        is_jump = name not in parameters
        if is_jump and not (driver.can_jump and name == driver.kind["jump-parameter"]):
            continue
        parameter = driver.step_parameters[name] if is_jump else parameters[name]
        docstring = inspect.getdoc(driver.tested.step if is_jump else driver.tested) or ""
        is_count = type(parameter.default) is not float and "float" not in str(parameter.annotation)
        for _, beyond in edges(domain, is_count=is_count) if says_it_refuses(docstring, name, "ValueError") else ():
            changed = construction if is_jump else construction.having(**{name: repr(beyond)})
            yield "accepted", partial(_refused, driver, changed, beyond if is_jump else None)


def _refused(driver: Driver, construction: Construction, jump: float | None) -> Disagreement | None:
    if isinstance(driver.observe(construction, jump=jump, steps=1), Exception):
        return None
    call = driver.call(construction) + f".step({jump})" * (jump is not None)
    ending = f"try:\n    {driver.unbroken('tested', jump, 1)}\nexcept Exception:\n    pass\nelse:\n    assert False"
    reason = f"{call} is outside its domain and works, though its docstring promises a ValueError"
    return Disagreement(reason, driver.script(construction, ending))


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
