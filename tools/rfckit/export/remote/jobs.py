"""Runs exported files as Paddle's own checks would."""

from __future__ import annotations

import contextlib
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


def try_tables(payload: dict[str, Any], framework: Framework) -> Iterator[tuple[str, str, Any, Any]]:
    """What a draft's tables can test: a table's title, "row", "dtype" or "error", which one, and what came of it."""
    namespace = runpy.run_path(payload["path"])
    convert, flatten = namespace["convert"], namespace["flatten"]
    tests = {title: namespace[f"Test{title}"]() for title in payload["titles"]}
    for title, test in tests.items():
        for number in range(len(test.cases)):
            (arguments, expected), agreed = test.case(number), []
            with contextlib.suppress(Exception):
                test.check(test.call(**convert(arguments)), expected)
                agreed.append("call")
                test.check(expected, flatten(test.reference(**arguments)))
                agreed.append("reference")
            yield title, "row", number, agreed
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
