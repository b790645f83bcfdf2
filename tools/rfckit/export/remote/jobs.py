"""Runs exported files as Paddle's own checks would."""

from __future__ import annotations

import contextlib
import importlib
import re
import runpy
import unittest
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import mount

_LARGEST_DIFFERENTIATED = 32  # elements, since each takes two calls


def run_example(payload: dict[str, Any], framework: Framework) -> Iterator[dict[str, Any]]:
    """Each expected output with the real one and xdoctest's verdict, and then an exception if one ended the example."""
    from xdoctest import checker, doctest_example

    mount(payload["modules"], payload["names"])
    outputs: list[dict[str, Any]] = []
    compare = checker.check_output

    def record(got: str, want: str, runstate: Any = None) -> bool:
        outputs.append({"want": want, "got": got, "matches": compare(got, want, runstate)})
        return True

    checker.check_output = record  # Paddle's checker replaces it too
    session = re.sub(r"(?m)^>>> *# *x?doctest: *\+(?:TIMEOUT|SOLO).*\n", "", payload["session"])  # the checker's own
    example = doctest_example.DocTest(session, mode="native")
    example.config["default_runtime_state"] = {"IGNORE_WHITESPACE": True}
    summary = example.run(verbose=0, on_error="return")
    yield from outputs
    if summary["failed"]:
        yield {"error": f"{summary['exc_info'][0].__name__}: {summary['exc_info'][1]}"}


def run_tests(path: str, framework: Framework) -> Iterator[tuple[str, str | None]]:
    """Each test's name as it starts, and again with the last line of each failure."""
    classes = [value for value in runpy.run_path(path).values() if isinstance(value, type)]
    for cls in (cls for cls in classes if issubclass(cls, unittest.TestCase)):
        for name in unittest.defaultTestLoader.getTestCaseNames(cls):
            yield f"{cls.__name__}.{name}", None
            result = unittest.TestResult()
            cls(name).run(result)
            for _, trace in (result.errors + result.failures)[:1]:
                said = re.search(r"(?m)^[\w.]+(?:Error|Exception)\b.*(?:\n.+)?", trace)
                yield f"{cls.__name__}.{name}", " ".join((said[0] if said else trace).split())


def try_tables(payload: dict[str, Any], framework: Framework) -> Iterator[tuple[str, str, Any, Any]]:
    """What a draft can test: a table's title, "row", "gradient", "dtype" or "error", which one, and what came of it."""
    namespace = runpy.run_path(payload["path"])
    convert, flatten = namespace["convert"], namespace["flatten"]
    tests = {title: namespace[f"Test{title}"]() for title in payload["candidates"]}
    for title, test in tests.items():
        for number in range(len(test.cases)):
            arguments, expected = test.case(number)
            with contextlib.suppress(Exception):
                test.check(test.call(**convert(arguments)), expected)
                yield title, "row", number, list(_agreeing(payload["candidates"][title], test, number))
        yield from ((title, "gradient", f"{number} {name}", True) for name, number in _differentiable(test))
    for title, test in tests.items():  # last, as these may crash
        first, _ = test.case(0)
        for dtype in getattr(test, "dtypes", ()):
            with contextlib.suppress(Exception):
                yield title, "dtype", dtype, str(flatten(test.call(**convert(first, dtype)))[0].dtype).split(".")[-1]
        for number, (change, _) in enumerate(getattr(test, "errors", ())):
            try:
                test.call(**convert(first | change))
            except (TypeError, ValueError) as error:
                yield title, "error", number, "TypeError" if isinstance(error, TypeError) else "ValueError"
            except Exception:
                continue


def _differentiable(test: Any) -> Iterator[tuple[str, int]]:
    """Each parameter and case in which the gradient agrees with finite differences."""
    for name, number in product(list(getattr(test, "gradient_cases", ())), range(len(test.cases))):
        test.gradient_cases = {name: [number]}
        with contextlib.suppress(Exception):
            if 0 < test.cases[number][name].size <= _LARGEST_DIFFERENTIATED:
                test.test_gradients()
                yield name, number


def _agreeing(candidates: list[str], test: Any, number: int) -> Iterator[int]:
    """Which of the functions, given as source, give what that case expects."""
    arguments, expected = test.case(number)
    for index, source in enumerate(candidates):
        with contextlib.suppress(Exception):
            modules = {name: importlib.import_module(name) for name in ("math", "scipy") if f"{name}." in source}
            result = eval(source, {"np": np, **modules})(**arguments)
            test.check(expected, list(result) if isinstance(result, (tuple, list)) else [result])
            yield index
