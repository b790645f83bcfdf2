"""One implementation on one case: its arrays first, then its times."""

from __future__ import annotations

import ast
import contextlib
import re
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib import import_module
from itertools import chain
from typing import Any

import numpy as np

from rfckit.bench.remote.compare import GRADIENT, SLOPES, compare_all, compare_dtypes, compare_with_slopes
from rfckit.bench.remote.inputs import make_input
from rfckit.bench.remote.slopes import measure_slopes
from rfckit.reasons import because
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.job import fail
from rfckit.workers.remote.mount import missing_parts, mount
from rfckit.workers.remote.numerics.slopes import weights_for


def measure(payload: dict[str, Any], framework: Framework) -> Iterator[dict[str, Any]]:
    """Yields parts of one dictionary, so that what was found before a crash still arrives."""
    if payload["mount"]:
        mount(payload["mount"], payload["proposed"])
    framework.seed(payload["seed"])
    try:
        timed = _TimedCall(payload, framework)
        arrays: dict[str, Any] = timed.outputs()
    except (AttributeError, ImportError) as error:
        missing = [name for name, part in missing_parts(payload["proposed"]) if part in str(error)]
        if not (missing and payload["is_shipped"]):
            raise
        yield {"missing": missing[0]}
        return
    weights = [weights_for(output) if output.dtype.kind in "fc" else None for output in arrays.values()]
    backward = payload["backward"] and framework.differentiates
    if backward:
        arrays |= timed.gradients(weights)
    elif payload["backward"] and not payload["random"]:
        arrays |= timed.slopes(weights, payload["seed"])
    arrays["dtypes"] = np.array(timed.dtypes)
    if payload["is_reference"]:
        np.savez(payload["reference_arrays"], **arrays)
    else:
        yield _check(arrays, payload)
    if payload["is_reference"] and framework.place != "cpu":
        yield {"accelerator": framework.accelerator()}
    yield {"forward": _time(timed.forward_pass, framework, payload)}
    if backward:
        yield {"backward": _time(partial(timed.backward_pass, weights), framework, payload)}


class _TimedCall:
    """Each pass is made to be called once, with inputs of its own, since a call may change them in place."""

    def __init__(self, payload: dict[str, Any], framework: Framework) -> None:
        self.framework = framework
        self.inputs = {name: make_input(name, spec, payload["seed"]) for name, spec in payload["inputs"].items()}
        self.watched = [name for name, array in self.inputs.items() if array.dtype.kind == "f"]
        self.dtypes: list[str] = []  # of the outputs; "" for Python's own numbers
        scope = {"np": np, "numpy": np, "arguments": payload["arguments"]}
        scope |= dict.fromkeys([payload["framework"], *framework.short_names], import_module(payload["framework"]))
        if re.search(r"\bscipy\.", f"{payload['setup']}\n{payload['call']}"):  # as an oracle may use it
            scope["scipy"] = import_module("scipy")
        scope |= payload["arguments"]
        exec(compile(payload["setup"], "<setup>", "exec"), scope)
        self.arguments = {name: scope[name] for name in payload["arguments"]}
        self.function = _function(payload["call"], [*self.inputs, *self.arguments], scope)

    def forward_pass(self, inputs: Mapping[str, np.ndarray] | None = None) -> Callable[[], Any]:
        return self._bound({name: self.framework.tensor(array) for name, array in (inputs or self.inputs).items()})

    def backward_pass(self, weights: list[np.ndarray | None]) -> Callable[[], Any]:
        framework = self.framework
        tensors = {name: framework.tensor(array, watched=name in self.watched) for name, array in self.inputs.items()}
        call, watched = self._bound(tensors), [tensors[name] for name in self.watched]
        placed = [None if weight is None else framework.tensor(weight) for weight in weights]
        return partial(framework.gradients, lambda: self._split(call()), watched, placed)

    def outputs(self) -> dict[str, np.ndarray]:
        values = self._split(self.forward_pass()())
        arrays = [self.framework.array(value) for value in values]
        for value, array in zip(values, arrays, strict=True):
            if array.dtype.kind not in "biufc":
                fail(because("bench-not-numbers", type=type(value).__name__))
            stated = str(getattr(value, "dtype", ""))
            self.dtypes.append("bfloat16" if "bfloat16" in stated else array.dtype.name if stated else "")
        return {f"output {index}" if len(arrays) > 1 else "output": array for index, array in enumerate(arrays)}

    def gradients(self, weights: list[np.ndarray | None]) -> dict[str, np.ndarray]:
        return {
            GRADIENT + name: np.zeros_like(self.inputs[name]) if value is None else self.framework.array(value)
            for name, value in zip(self.watched, self.backward_pass(weights)(), strict=True)
        }

    def slopes(self, weights: list[np.ndarray | None], seed: int) -> dict[str, np.ndarray]:
        """Empty if the call refuses the moved float64 inputs, or its outputs are complex."""

        def evaluate(inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
            return [self.framework.array(value) for value in self._split(self.forward_pass(inputs)())]

        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            if all(weight is None or weight.dtype.kind == "f" for weight in weights):
                return {SLOPES + x: measure_slopes(evaluate, self.inputs, x, weights, seed) for x in self.watched}
        return {}

    def _bound(self, tensors: dict[str, Any]) -> Callable[[], Any]:
        return partial(self.function, **tensors, **{name: _copied(value) for name, value in self.arguments.items()})

    def _split(self, result: Any) -> list[Any]:
        """A tuple, or a list of tensors, is several outputs. A list of numbers is one."""
        several = isinstance(result, tuple) or (isinstance(result, list) and any(map(self.framework.is_tensor, result)))
        return list(result) if several and result else [result]


def _copied(argument: Any) -> Any:
    """A copy of the lists and tables that TOML gave. What `setup` has put in their place stays as it is."""
    if type(argument) is list:
        return [_copied(item) for item in argument]
    return {key: _copied(value) for key, value in argument.items()} if type(argument) is dict else argument


def _function(code: str, parameters: list[str], scope: dict[str, Any]) -> Callable[..., Any]:
    """`code` as the body of a function that returns its last expression."""
    module: Any = ast.parse(f"def call({', '.join(parameters)}): pass")
    body: Any = ast.parse(code).body
    module.body[0].body = [*body[:-1], ast.copy_location(ast.Return(body[-1].value), body[-1])]
    defined: dict[str, Callable[..., Any]] = {}
    exec(compile(module, "<call>", "exec"), scope, defined)
    return defined["call"]


def _check(arrays: dict[str, np.ndarray], payload: dict[str, Any]) -> dict[str, Any]:
    with np.load(payload["reference_arrays"]) as saved:
        wanted = dict(saved)
    both_dtypes = arrays.pop("dtypes"), wanted.pop("dtypes")
    dtypes = [] if payload["random"] else compare_dtypes(*both_dtypes)
    by_slopes = compare_with_slopes(arrays, wanted, payload["seed"], payload["rtol"])
    arrays = {name: array for name, array in arrays.items() if not name.startswith(SLOPES)}
    values = compare_all(arrays, wanted, payload["rtol"], payload["atol"], random=payload["random"])
    return {
        "compared": len(arrays.keys() & wanted.keys()) + len(by_slopes),
        "unmatched": any(name not in by_slopes for name in arrays.keys() - wanted.keys()),
        "by_slopes": bool(by_slopes),
        "diff": values.diff,
        "problems": [values.problem] if values.problem else [*dtypes, *chain(*by_slopes.values())],
    }


def _time(prepare: Callable[[], Callable[[], Any]], framework: Framework, payload: dict[str, Any]) -> list[float]:
    """In milliseconds, without the warm-up. A sample starts with the inputs on the device, and waits for its work."""
    samples = []
    for _ in range(payload["warmup"] + payload["repeat"]):
        call = prepare()
        framework.synchronize()
        start = time.perf_counter()
        call()
        framework.synchronize()
        samples.append((time.perf_counter() - start) * 1000)
    return samples[payload["warmup"] :]
