"""The job that holds a stateful class to its laws. Nothing is mounted in it, so the shipped class stays in reach."""

from __future__ import annotations

import contextlib
import inspect
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from rfckit.verify.remote.stateful import laws
from rfckit.verify.remote.stateful.constructions import Construction
from rfckit.verify.remote.stateful.driver import Disagreement, Driver, NoCase
from rfckit.verify.remote.stateful.seeds import Seeds, find_seeds
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.job import tell
from rfckit.workers.remote.mount import resolve

Law = Callable[[Driver, Construction], Iterator[laws.Check]]
Verdict = dict[str, Any]
_KEPT_AS = {"state": "from_state_dict", "start": "from_a_later_start", "jump": "after_a_jump"}


def run(request: dict[str, Any], framework: Framework) -> Iterator[Verdict]:
    """Yields the result of each law that applies and is not `done`. Before each case it tells the script."""
    warnings.simplefilter("ignore")
    sys.dont_write_bytecode = True
    driver = _driver(request, framework, with_reference=request["against"] == "reference")
    both = _driver(request, framework, with_reference=True)
    seeds = find_seeds(driver, [inspect.getdoc(eval(source, both.scope)) or "" for source in both.classes.values()])
    judges: dict[str, Callable[[], Verdict]] = {"resume": lambda: _resume(driver, seeds)}
    if not driver.kind.get("is-called"):  # what is called has the other laws as a function does
        judges["shipped"] = lambda: _shipped(both, seeds)
        judges["oracle"] = lambda: _oracle(driver, seeds)
        judges["crash"] = lambda: _crash(driver, seeds)
    for law, judge in judges.items():
        if law in request["laws"] and law not in request["done"]:
            yield {"law": law, **(judge() if seeds.ordinary else _skip(f"no valid input: {seeds.problem}"))}


def _driver(request: Mapping[str, Any], framework: Framework, *, with_reference: bool) -> Driver:
    api = request["api"]
    modules = [framework.name, api.partition(".")[0]]
    classes = {"shipped": api} if inspect.isclass(resolve(api)) else {}
    modules += [api.rpartition(".")[0]] * bool(classes and api.rpartition(".")[0] in sys.modules)
    head = ["import copy", "import numpy as np", *(f"import {name}" for name in dict.fromkeys(modules) if name)]
    if with_reference and request["mount"]:
        future = ["from __future__ import annotations"] * any(part["block"] for part in request["mount"])
        head, classes["reference"] = [*future, *head, "", *request["loading"]], request["own_name"]
    if framework.idioms and (place := framework.place) != "cpu":
        head.append(framework.idioms.use_device.format(place=place, cuda=place.replace("gpu", "cuda")))
    classes["tested"] = classes[request["against"]]
    return Driver(request, "\n".join(head), classes, lambda call, script: tell({"call": call, "script": script}))


def _resume(driver: Driver, seeds: Seeds) -> Verdict:
    if not seeds.repeatable:
        return _skip("two unbroken runs differ, so there is nothing to compare with")
    if seeds.stateless:
        verdict = _judge(driver, [(laws.resume, seeds.ordinary[:1])])
        return verdict if verdict["status"] == "failed" else _skip("it has no state")
    verdict = _judge(driver, [(laws.resume, seeds.ordinary)])
    if verdict["status"] == "passed" and driver.request["keep"]:
        verdict["kept"] = list(_kept(driver, seeds.ordinary[0]))[: driver.request["keep"]]
    is_idle = verdict["status"] == "passed" and not seeds.moves and not driver.kind.get("is-called")
    return _skip("stepping it never changes anything, so resuming proves nothing") if is_idle else verdict


def _kept(driver: Driver, construction: Construction) -> Iterator[dict[str, str]]:
    """Cases for `rfckit export`: the first steps as literal values, and one for each way to resume."""
    seen = driver.observe(construction)
    checks: dict[str, Callable[[], Disagreement | None]] = {}
    if isinstance(seen, list) and not driver.kind.get("is-called"):
        literal = repr(np.array(seen).tolist())
        checks["first_steps"] = partial(driver.compare, construction, literal, f"{driver.unbroken('tested')}[0]", "")
    checks |= {_KEPT_AS[cause]: check for cause, check in laws.resume(driver, construction)}
    for name, check in checks.items():
        with contextlib.suppress(NoCase):
            if check() is None:
                yield {"name": name, "code": f"import copy\n\n{driver.last_body}"}


def _shipped(driver: Driver, seeds: Seeds) -> Verdict:
    if "reference" not in driver.classes:
        return _skip("there is no reference implementation")
    if "shipped" not in driver.classes:
        return _skip("it has not shipped")
    odd = [] if driver.request["draft"] else [seeds.ordinary[0], *seeds.misused]  # a draft need not check arguments
    return _judge(driver, [(laws.shipped, seeds.varied), (laws.refusals, odd)])


def _oracle(driver: Driver, seeds: Seeds) -> Verdict:
    if driver.request["kind"] != "scheduler":
        return _skip("only a scheduler's rate can be given as an expression")
    if not driver.request["oracle"]:
        return _skip("no oracle is declared")
    verdict = _judge(driver, [(laws.oracle, [*seeds.ordinary, *seeds.slipping])])
    if verdict["status"] == "passed" and driver.request["against"] == "reference":
        outside = _judge(driver, [(laws.bounds, seeds.ordinary[:1])])
        return outside if outside["status"] == "failed" else verdict
    if verdict["status"] == "skipped":
        return {"status": "failed", "reason": f"the oracle cannot be evaluated; {verdict['reason']}", "broken": True}
    return verdict


def _crash(driver: Driver, seeds: Seeds) -> Verdict:
    """A case that kills the process never returns here: `verify.stateful` reports it."""
    for construction in seeds.misused:
        driver.observe(construction)
    return {"status": "passed", "cases": len(seeds.varied) + len(seeds.misused)}


def _judge(driver: Driver, plan: Sequence[tuple[Law, Sequence[Construction]]]) -> Verdict:
    faults: dict[str, Disagreement] = {}
    cases, problem = 0, ""
    for law, constructions in plan:
        for construction in constructions:
            for cause, check in law(driver, construction):
                try:
                    if cause not in faults and (fault := check()):
                        if check() != fault or check() != fault:
                            raise NoCase(f"{driver.call(construction)} gives other values each time")
                        faults[cause] = _shrunk(driver, law, construction, cause, fault)
                    cases += 1
                except NoCase as error:
                    problem = problem or str(error)
    if not faults:
        return {"status": "passed", "cases": cases} if cases else _skip(f"no valid input: {problem}")
    listed = [{"reason": fault.reason, "reproducer": fault.reproducer} for fault in faults.values()]
    return {"status": "failed", "cases": cases, **listed[0], "faults": listed}


def _shrunk(driver: Driver, law: Law, construction: Construction, cause: str, fault: Disagreement) -> Disagreement:
    """The same cause, with as few arguments as show it."""
    for name in construction.arguments:
        smaller = construction.without(name)
        try:
            found = next(filter(None, (check() for each, check in law(driver, smaller) if each == cause)), None)
        except NoCase:
            continue
        if found and found.raises == fault.raises:
            construction, fault = smaller, found
    return fault


def _skip(reason: str) -> Verdict:
    return {"status": "skipped", "reason": reason}
