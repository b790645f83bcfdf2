"""Chooses the constructions on which the laws are tried."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rfckit.verify.remote.docstrings import example_source
from rfckit.verify.remote.stateful.constructions import Construction, read_constructions
from rfckit.verify.remote.stateful.driver import Driver, described
from rfckit.verify.remote.stateful.variations import alternatives, guesses, misuses, variations
from rfckit.verify.remote.trial import is_accident

_MOST_SEEDS, _MOST_FOR_A_LAYER = 3, 5


class Seeds(NamedTuple):
    ordinary: Sequence[Construction] = ()  # the class accepts these
    varied: Sequence[Construction] = ()  # those, and the other ordinary values that were tried
    misused: Sequence[Construction] = ()
    problem: str = ""  # why there is no ordinary one
    repeatable: bool = True
    moves: bool = True  # some run shows more than one value
    stateless: bool = False
    slipping: Sequence[Construction] = ()  # the varied ones on which it raises by accident


def find_seeds(driver: Driver, docstrings: Sequence[str]) -> Seeds:
    request, kind = driver.request, driver.kind
    signature, name = inspect.signature(driver.tested), request["api"].rpartition(".")[2]
    left_out = [*kind.get("dropped", ()), *kind.get("given", ()), kind.get("start-parameter")]
    parameters = {
        key: each
        for key, each in signature.parameters.items()
        if key not in left_out and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }
    examples = [*request["examples"], *map(example_source, dict.fromkeys(docstrings))]
    written = [each for text in examples for each in read_constructions(text, name, signature, left_out)]
    if kind.get("is-called"):
        written = [each for each in written if each.inputs]
        if written and not (written := [each for each in written[:_MOST_SEEDS] if not driver.is_large(each)]):
            return Seeds(problem="its examples have large tensors; give a small call in `examples`")
    runs: dict[str, list[Any] | Exception] = {}

    def works(construction: Construction) -> bool:
        if construction.printed not in runs:
            runs[construction.printed] = driver.observe(construction)
        return not isinstance(runs[construction.printed], Exception)

    seeds = list(itertools.islice(filter(works, _distinct(written)), _MOST_SEEDS))
    if not seeds and not kind.get("is-called"):
        seeds = list(itertools.islice(filter(works, guesses(parameters)), 1))
    if not seeds:
        errors = (f"{name}({call}) raises {described(run)}" for call, run in runs.items() if isinstance(run, Exception))
        return Seeds(problem=f"on the calls in the examples {next(errors)}" if written else "no example calls it")
    others = alternatives(seeds[0], parameters, "\n".join(docstrings), request)
    if kind.get("is-called"):  # its counts are sizes, which the example's input has to fit
        others = {name: values for name, values in others.items() if type(values[0]) is not int}
    varied = _distinct([*seeds, *variations(seeds[0], others, request["seed"])])
    stateless = not driver.state_of(seeds[0])
    varied = varied[: 1 if stateless else _MOST_FOR_A_LAYER] if kind.get("is-called") else varied
    ordinary = list(filter(works, varied))
    shown = [run for run in runs.values() if isinstance(run, list)]
    again = driver.observe(seeds[0])
    return Seeds(
        ordinary,
        varied,
        list(misuses(seeds[0], parameters)),
        repeatable=isinstance(again, list) and all(map(_same, again, shown[0])),
        moves=any(not _same(each, run[0]) for run in shown for each in run),
        stateless=stateless,
        slipping=[each for each in varied[len(seeds) :] if _slips(each, runs[each.printed])],
    )


def _slips(construction: Construction, run: list[Any] | Exception) -> bool:
    """Whether it raises by accident. A zero may be outside the domain, so it is left out."""
    return isinstance(run, Exception) and is_accident(run) and "0" not in construction.arguments.values()


def _distinct(constructions: Sequence[Construction]) -> list[Construction]:
    first: dict[str, Construction] = {}
    for each in constructions:
        first.setdefault(each.printed, each)
    return list(first.values())


def _same(left: Any, right: Any) -> bool:
    return np.shape(left) == np.shape(right) and bool(np.allclose(left, right, rtol=1e-6, atol=0, equal_nan=True))
