"""Runs exported files as Paddle's own checks would."""

from __future__ import annotations

import re
import runpy
import unittest
from collections.abc import Iterator
from typing import Any

from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import mount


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
