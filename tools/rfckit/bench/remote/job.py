"""One implementation on one case: its arrays first, then its times."""

from __future__ import annotations

import ast
import importlib
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from rfckit.bench.remote.backends import BACKENDS, Backend
from rfckit.bench.remote.compare import compare_all
from rfckit.bench.remote.inputs import make_input, make_weight
from rfckit.workers.remote.adapters import Adapter
from rfckit.workers.remote.mount import missing_parts, mount


def measure(payload: dict[str, Any], adapter: Adapter) -> Iterator[dict[str, Any]]:
    """Yields parts of one dictionary, so that what was found before a crash still arrives."""
    if payload["mount"]:
        mount(payload["mount"], payload["proposed"])
    adapter.seed(payload["seed"])
    backend = BACKENDS.get(payload["framework"], Backend)(adapter.module)
    try:
        subject = _Subject(payload, backend)
        arrays: dict[str, Any] = subject.outputs()
    except (AttributeError, ImportError) as error:
        missing = [name for name, part in missing_parts(payload["proposed"]) if part in str(error)]
        if not (missing and payload["is_shipped"]):
            raise
        yield {"missing": missing[0]}
        return
    weights = [make_weight(index, output, payload["seed"]) for index, output in enumerate(arrays.values())]
    backward = payload["backward"] and backend.differentiates
    if backward:
        arrays |= subject.gradients(weights)
    if payload["is_reference"]:
        np.savez(payload["reference_arrays"], **arrays)
    else:
        yield _check(arrays, payload)
    if payload["is_reference"] and adapter.place != "cpu":
        yield {"accelerator": backend.accelerator(adapter.place)}
    yield {"forward": _time(subject.forward_pass(), adapter, payload)}
    if backward:
        yield {"backward": _time(subject.backward_pass(weights), adapter, payload)}


class _Subject:
    """Each pass gets inputs of its own, since a call may change them in place."""

    def __init__(self, payload: dict[str, Any], backend: Backend) -> None:
        self.backend = backend
        self.inputs = {name: make_input(name, spec, payload["seed"]) for name, spec in payload["inputs"].items()}
        self.watched = [name for name, array in self.inputs.items() if array.dtype.kind == "f"]
        scope = {"np": np, "numpy": np, "arguments": payload["arguments"]}
        scope |= {name: importlib.import_module(module) for name, module in payload["imports"].items()}
        scope |= payload["arguments"]
        exec(compile(payload["setup"], "<setup>", "exec"), scope)
        self.arguments = {name: scope[name] for name in payload["arguments"]}
        self.function = _function(payload["call"], [*self.inputs, *self.arguments], scope)

    def forward_pass(self) -> Callable[[], Any]:
        tensors = {name: self.backend.tensor(array) for name, array in self.inputs.items()}
        return partial(self.function, **tensors, **self.arguments)

    def backward_pass(self, weights: list[np.ndarray | None]) -> Callable[[], Any]:
        backend = self.backend
        tensors = {name: backend.tensor(array, watched=name in self.watched) for name, array in self.inputs.items()}
        call = partial(self.function, **tensors, **self.arguments)
        placed = [None if weight is None else backend.tensor(weight) for weight in weights]
        return partial(backend.gradients, lambda: self._split(call()), [tensors[name] for name in self.watched], placed)

    def outputs(self) -> dict[str, np.ndarray]:
        values = self._split(self.forward_pass()())
        arrays = [self.backend.array(value) for value in values]
        for value, array in zip(values, arrays, strict=True):
            if array.dtype.kind not in "biufc":
                raise TypeError(f"the call gave {type(value).__name__}, where tensors or numbers are needed")
        return {f"output {index}" if len(arrays) > 1 else "output": array for index, array in enumerate(arrays)}

    def gradients(self, weights: list[np.ndarray | None]) -> dict[str, np.ndarray]:
        return {
            f"gradient of {name}": np.zeros_like(self.inputs[name]) if value is None else self.backend.array(value)
            for name, value in zip(self.watched, self.backward_pass(weights)(), strict=True)
        }

    def _split(self, result: Any) -> list[Any]:
        """A tuple, or a list of tensors, is several outputs. A list of numbers is one."""
        several = isinstance(result, tuple) or (isinstance(result, list) and any(map(self.backend.is_tensor, result)))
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


def _time(call: Callable[[], Any], adapter: Adapter, payload: dict[str, Any]) -> list[float]:
    """In milliseconds. A device works behind the caller's back, so each sample ends when the device has."""
    for _ in range(payload["warmup"]):
        call()
    adapter.synchronize()
    samples = []
    for _ in range(payload["repeat"]):
        start = time.perf_counter()
        call()
        adapter.synchronize()
        samples.append((time.perf_counter() - start) * 1000)
    return samples
