"""One implementation on one case: its arrays first, then its times."""

from __future__ import annotations

import ast
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from rfckit.bench.remote.compare import compare_all
from rfckit.bench.remote.inputs import make_input, make_weight
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import missing_parts, mount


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
    weights = [make_weight(index, output, payload["seed"]) for index, output in enumerate(arrays.values())]
    backward = payload["backward"] and framework.differentiates
    if backward:
        arrays |= timed.gradients(weights)
    if payload["is_reference"]:
        np.savez(payload["reference_arrays"], **arrays)
    else:
        yield _check(arrays, payload)
    if payload["is_reference"] and framework.place != "cpu":
        yield {"accelerator": framework.accelerator()}
    yield {"forward": _time(timed.forward_pass(), framework, payload)}
    if backward:
        yield {"backward": _time(timed.backward_pass(weights), framework, payload)}


class _TimedCall:
    """Each pass gets inputs of its own, since a call may change them in place."""

    def __init__(self, payload: dict[str, Any], framework: Framework) -> None:
        self.framework = framework
        self.inputs = {name: make_input(name, spec, payload["seed"]) for name, spec in payload["inputs"].items()}
        self.watched = [name for name, array in self.inputs.items() if array.dtype.kind == "f"]
        scope = {"np": np, "numpy": np, "arguments": payload["arguments"]}
        scope |= dict.fromkeys([payload["framework"], *framework.short_names], import_module(payload["framework"]))
        scope |= payload["arguments"]
        exec(compile(payload["setup"], "<setup>", "exec"), scope)
        self.arguments = {name: scope[name] for name in payload["arguments"]}
        self.function = _function(payload["call"], [*self.inputs, *self.arguments], scope)

    def forward_pass(self) -> Callable[[], Any]:
        tensors = {name: self.framework.tensor(array) for name, array in self.inputs.items()}
        return partial(self.function, **tensors, **self.arguments)

    def backward_pass(self, weights: list[np.ndarray | None]) -> Callable[[], Any]:
        framework = self.framework
        tensors = {name: framework.tensor(array, watched=name in self.watched) for name, array in self.inputs.items()}
        call = partial(self.function, **tensors, **self.arguments)
        placed = [None if weight is None else framework.tensor(weight) for weight in weights]
        return partial(
            framework.gradients, lambda: self._split(call()), [tensors[name] for name in self.watched], placed
        )

    def outputs(self) -> dict[str, np.ndarray]:
        values = self._split(self.forward_pass()())
        arrays = [self.framework.array(value) for value in values]
        for value, array in zip(values, arrays, strict=True):
            if array.dtype.kind not in "biufc":
                raise TypeError(f"the call gave {type(value).__name__}, where tensors or numbers are needed")
        return {f"output {index}" if len(arrays) > 1 else "output": array for index, array in enumerate(arrays)}

    def gradients(self, weights: list[np.ndarray | None]) -> dict[str, np.ndarray]:
        return {
            f"gradient of {name}": np.zeros_like(self.inputs[name]) if value is None else self.framework.array(value)
            for name, value in zip(self.watched, self.backward_pass(weights)(), strict=True)
        }

    def _split(self, result: Any) -> list[Any]:
        """A tuple, or a list of tensors, is several outputs. A list of numbers is one."""
        several = isinstance(result, tuple) or (isinstance(result, list) and any(map(self.framework.is_tensor, result)))
        return list(result) if several and result else [result]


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
    verdict = compare_all(arrays, wanted, payload["rtol"], payload["atol"], random=payload["random"])
    unmatched = bool(arrays.keys() - wanted.keys())
    return {"compared": len(arrays.keys() & wanted.keys()), "unmatched": unmatched, **verdict._asdict()}


def _time(call: Callable[[], Any], framework: Framework, payload: dict[str, Any]) -> list[float]:
    """In milliseconds. A device works behind the caller's back, so each sample ends when the device has."""
    for _ in range(payload["warmup"]):
        call()
    framework.synchronize()
    samples = []
    for _ in range(payload["repeat"]):
        start = time.perf_counter()
        call()
        framework.synchronize()
        samples.append((time.perf_counter() - start) * 1000)
    return samples
