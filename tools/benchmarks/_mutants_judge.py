"""A job that tells whether a mutant behaves as its original does. It shares no code with `rfckit verify`."""

import itertools
import math
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

NAN = math.nan
ARRAYS = [
    *([[1.5, NAN, 3.25], [NAN, NAN, NAN], [2.0, 2.0, 2.0], [5.0, NAN, NAN]], [[300.0, -300.0, 10.0, 250.0]]),
    *([0.1, 0.2, 0.4], [[[1.0], [4.0]]], 5.0, [], [1.0, math.inf]),
]
AXES = [None, 0, -1, 1, -2, 2, [], [0, 1], (1, -1), 1.0, True]
NUMBERS = [0, 1, 2, 3, -1, -2, 0.25, 2.5, NAN, math.inf, True, "1"]


def compare(payload: dict[str, str], framework: Any) -> Iterator[str]:
    """The last value is "results" or "refusals" for the kind of input on which they differ, or "" if there is none."""
    warnings.simplefilter("ignore")
    original: dict[str, Any] = {}
    mutant: dict[str, Any] = {}
    exec(payload["original"], original)
    if "HalfNormal" in original:
        calls = _distribution_calls(framework.module)
    else:
        calls = _variance_calls(framework.module) if "nanvar" in original else _scheduler_calls()
    expected = [(call, _outcome(call, original)) for call in calls]
    for kind in ("results", "refusals"):
        yield kind
        exec(payload["mutant"], mutant)
        for call, wanted in expected:
            if isinstance(wanted, type) == (kind == "refusals") and not _same(_outcome(call, mutant), wanted):
                return
    yield ""


def _outcome(call: Callable[[dict[str, Any]], list[Any]], module: dict[str, Any]) -> list[Any] | type:
    try:
        return call(module)
    except Exception as error:
        return type(error)


def _same(left: list[Any] | type, right: list[Any] | type) -> bool:
    if isinstance(left, type) or isinstance(right, type):
        return left is right
    return all(
        a == b if isinstance(b, str) else np.shape(a) == np.shape(b) and np.allclose(a, b, 1e-9, 0, equal_nan=True)
        for a, b in zip(left, right, strict=True)
    )


def _variance_calls(paddle: Any) -> Iterator[Callable[[dict[str, Any]], list[Any]]]:
    def call(name: str, data: Any, dtype: str, arguments: dict[str, Any], module: dict[str, Any]) -> list[Any]:
        x = paddle.to_tensor(np.array(data, dtype), stop_gradient=dtype != "float64")
        y = module[name](x, **arguments)
        gradient = None if y.stop_gradient else paddle.grad(y.sum(), x, allow_unused=True)[0]
        return [str(y.dtype), y.numpy(), NAN if gradient is None else gradient.numpy()]

    flags = [{}, {"unbiased": False, "keepdim": True}]
    for name, data in itertools.product(["nanvar", "nanstd"], ARRAYS):
        for axis, more in itertools.product(AXES, flags):
            yield partial(call, name, data, "float64", {"axis": axis, **more})
        yield from (partial(call, name, data, dtype, {}) for dtype in ("float16", "float32"))
        yield partial(call, name, [1, 2], "int64", {})
        yield lambda module, name=name: module[name]([1.0])  # type: ignore[misc]


def _distribution_calls(paddle: Any) -> Iterator[Callable[[dict[str, Any]], list[Any]]]:
    def call(scale: float | list[float], module: dict[str, Any]) -> list[Any]:
        given = paddle.to_tensor(scale, "float64", stop_gradient=False) if isinstance(scale, list) else scale
        one, other = module["HalfNormal"](given), module["HalfNormal"](given + 1)
        value = paddle.to_tensor([[-0.5], [0], [0.3], [1], [1.5], [NAN]], one.scale.dtype)
        paddle.seed(0)
        results = [one.mean, one.variance, one.entropy(), one.kl_divergence(other), one.sample([2]), one.rsample([2])]
        results += [method(value) for method in (one.log_prob, one.cdf, one.icdf)]
        return [*(result.numpy() for result in results), str([result.stop_gradient for result in results])]

    yield from (partial(call, scale) for scale in (2.0, [0.5, 3.0]))


def _scheduler_calls() -> Iterator[Callable[[dict[str, Any]], list[Any]]]:
    def call(arguments: dict[str, Any], jump: Any, module: dict[str, Any]) -> list[Any]:
        scheduler = module["CosineAnnealingWarmRestarts"](**{"learning_rate": 0.5, "T_0": 3, **arguments})
        if jump is not None:
            scheduler.step(jump)
        return [(scheduler(), scheduler.step())[0] for _ in range(12)]

    for common in ({}, {"T_mult": 2, "eta_min": 0.1}):
        yield from (partial(call, common, jump) for jump in (None, *NUMBERS))
        for name, number in itertools.product(["T_0", "T_mult", "eta_min", "last_epoch"], NUMBERS):
            yield partial(call, common | {name: number}, None)
