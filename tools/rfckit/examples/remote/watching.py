"""Watches the calls that an example makes, and through them the test runners that it starts."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from rfckit.reasons import Reason, because

_USES_DOCTEST = re.compile(r"\bdoctest\b(?! *:)")
_originals: list[tuple[Any, str, Any]] = []


def after(owner: Any, name: str, observe: Callable[..., object]) -> None:
    """Call `observe(returned, *arguments)` after each call of `owner.name`. One that raised returned None."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def watched(*arguments: Any, **keywords: Any) -> Any:
        returned = None
        try:
            returned = original(*arguments, **keywords)
            return returned
        finally:
            observe(returned, *arguments)

    replace(owner, name, watched)


def replace(owner: Any, name: str, value: object) -> None:
    _originals.append((owner, name, getattr(owner, name)))
    setattr(owner, name, value)


def stop_watching() -> None:
    """Undo every `after` and `replace`."""
    while _originals:
        setattr(*_originals.pop())


class RunnerWatch(NamedTuple):
    """Reports a failed test through one of these two functions of `HiddenFailures`."""

    record: Callable[[Reason], None]
    raised: Callable[..., None]

    def start(self, code: str, checked: Collection[str]) -> None:
        """Watch each runner that `code` uses, unless its status is among those `checked`."""
        if "unittest" in code and "unittest" not in checked:
            for method in ("addFailure", "addError", "addSubTest", "addUnexpectedSuccess"):
                after(importlib.import_module("unittest").TestResult, method, self._unit_test_ended)
        if "pytest" in code and "main" in code and "pytest" not in checked and importlib.util.find_spec("pytest"):
            after(importlib.import_module("pytest"), "main", self._pytest_ended)
        if _USES_DOCTEST.search(code) and "doctest" not in checked:
            after(importlib.import_module("doctest").DocTestRunner, "run", self._doctest_ended)

    def _unit_test_ended(self, _: None, result: object, test: object, *rest: Any) -> None:
        """`rest` ends with the error, which is None for a subtest that passed and absent for an unexpected success."""
        if not rest:
            self.record(because("test-passed-unexpectedly", test=test))
        elif rest[-1]:
            self.raised("test-raised", rest[-1][1], test=test)

    def _pytest_ended(self, status: int | None, *arguments: object) -> None:
        if status:
            self.record(because("pytest-failed", status=int(status)))

    def _doctest_ended(self, results: Any, runner: object, test: Any = None, *rest: object) -> None:
        if results and results.failed:
            self.record(because("inner-doctest-failed", name=getattr(test, "name", "?")))
