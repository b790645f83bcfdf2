"""The job that runs an example, or the examples of a page. It reports what each statement did."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import importlib
import inspect
import json
import os
import re
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from rfckit.examples.remote.capture import Capture
from rfckit.examples.remote.children import SpawnedChildren
from rfckit.examples.remote.errors import describe
from rfckit.examples.remote.failures import HiddenFailures
from rfckit.examples.remote.names import example_globals
from rfckit.examples.remote.plots import Plots
from rfckit.examples.remote.watching import after
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import mount, resolve

_USES_NUMPY = re.compile(r"\b(?:import|from) (?:numpy|scipy|pandas|sklearn)\b")


def evaluate(payload: list[str], framework: Framework) -> Iterator[bool]:
    """Whether the expression of a `:skipif:` is true. It sees what the setting `setup` defines."""
    setup, expression = payload
    namespace: dict[str, Any] = {}
    exec(setup, namespace)
    yield bool(eval(expression, namespace))


def run(payload: dict[str, Any], framework: Framework) -> Iterator[dict[str, Any]]:
    """Yields once when it is ready or cannot be, once for each statement, and once at the end of each block."""
    sys.dont_write_bytecode = True  # nothing is written beside a user's files
    # A module under test comes before an installed copy of it; an RFC's neighbours hide nothing.
    at = 0 if payload["module"] else len(sys.path)
    sys.path[at:at] = payload["import_from"]
    process = _ExampleProcess(payload, framework)
    yield (start := process.prepare())
    for block in payload["blocks"] if "lacking" in start else ():
        yield from process.run_block(block)
        if process.broken_groups and payload["style"] == "default":
            return


class _Main(ModuleType):
    __spec__ = None  # `multiprocessing` reads it, even where the namespace has been emptied


class _ExampleProcess:
    def __init__(self, payload: dict[str, Any], framework: Framework) -> None:
        self.payload, self.framework, self.folder, self.pid = payload, framework, Path.cwd().parent, os.getpid()
        steps = [step for block in payload["blocks"] for step in block["steps"]]
        # As files, the code has true line numbers in a traceback, and a source for `inspect` and `multiprocessing`.
        self.file = self._write("example", {step["line"]: step["code"] for step in steps})
        self.files = {self.file: payload["path"]}
        self.code = "\n".join([payload["setup"], *(step["code"] for step in steps)])
        self.capture = Capture(self.folder, payload["output_kib"])
        self.plots = Plots(wanted=payload["plots"], judged=payload["style"] != "scipy")  # scipy_doctest draws none
        self.failures = HiddenFailures(self.folder, self.files, payload["checked"], self.code)
        self.children = SpawnedChildren(self.file, payload)
        self.modules: dict[str, ModuleType] = {}
        self.broken_groups: set[str] = set()  # in which nothing more runs
        self.checker: Any = None
        self.loop: Any = None

    def prepare(self) -> dict[str, Any]:
        payload, stage = self.payload, "cannot load the reference implementation:"
        if payload["style"] != "default":
            from rfckit.examples.remote.checkers import ForeignChecker

            try:
                self.checker = ForeignChecker(payload["style"])
            except ImportError as error:
                return {"unusable": f'style = "scipy" needs scipy-doctest ({error}); run `pip install scipy-doctest`'}
        try:
            lacking = self._mount()
            stage = "cannot load its module:"
            names = example_globals(self.framework, payload["module"], payload["import_names"])
            if "matplotlib" in self.code:
                self.plots.take_over_show()
            if "numpy" in sys.modules or _USES_NUMPY.search(self.code):
                with contextlib.suppress(ImportError):  # NumPy loads it on first use, which is too late to seed it
                    importlib.import_module("numpy.random")
            if payload.get("shifts_stream"):
                self._shift_stream()
            self.framework.seed(payload["seed"])
            stage = "the setting `setup` raised"
            for group in dict.fromkeys(block["group"] for block in payload["blocks"]):
                self._open_group(group, names)
        except BaseException as error:
            return {"error": describe(error, self.files), "while": stage}
        return {"lacking": lacking}

    def run_block(self, block: dict[str, Any]) -> Iterator[dict[str, Any]]:
        group, started = block["group"], time.perf_counter()
        if group in self.broken_groups:
            yield {"ends_block": True, "left_out": True}
            return
        sys.modules["__main__"] = self.modules[group]
        _end_process_after(block["seconds"] or 0)
        for step in block["steps"]:
            self.children.begin(group, step)
            yield (event := self._run_step(step, vars(self.modules[group])))
            has_raised = "error" in event and step["exception"] is None
            if self.payload["style"] == "sphinx" and block["is_setup"] and not event["accepted"]:
                self.broken_groups.add(group)
            elif self.payload["style"] == "default" and (has_raised or event["failures"]):
                self.broken_groups.add(group)
                break
        if block is self.payload["blocks"][-1] and not self.broken_groups:
            self.failures.wait()
        if block is self.payload["blocks"][-1] or self.plots.shown:
            self.plots.show()
        _end_process_after(0)
        plots, self.plots.shown = self.plots.shown, []
        yield {
            "ends_block": True,
            "plots": plots,
            "failures": self._failures(),
            "seconds": time.perf_counter() - started,
        }

    def _mount(self) -> list[str]:
        parts = self.payload["implementations"]
        for number, part in enumerate(parts):
            if part["block"]:
                part["path"] = self._write(f"reference_{number}", {1: part["text"]})
            self.files[part["path"]] = part["shown_as"]
        return _mount_once(json.dumps([parts, self.payload["proposed"]]))

    def _shift_stream(self) -> None:
        """Make each seed start the device's generator, and no other, one draw later."""
        for path in self.framework.seeders:
            *owners, name = path.split(".")
            after(functools.reduce(getattr, owners, self.framework.module), name, lambda *_: self.framework.draw())

    def _open_group(self, group: str, names: dict[str, Any]) -> None:
        """The other tools give examples no names but those of `setup`, and Sphinx does not even give `__name__`."""
        main = self.modules[group] = sys.modules["__main__"] = _Main("__main__")
        namespace, style = vars(main), self.payload["style"]
        if style == "default":
            namespace.update(names)
        main.__file__, sys.argv = self.file, [self.file]
        if style == "sphinx":
            namespace.clear()
        exec(compile(self.payload["setup"], "<setup>", "exec", dont_inherit=True), namespace)

    def _run_step(self, step: dict[str, Any], namespace: dict[str, Any]) -> dict[str, Any]:
        self.capture.take()
        event: dict[str, Any] = {}
        try:
            value = self._execute(step, namespace)
            self.framework.synchronize()  # a device reports an error only when something waits for it
            if value is not None:
                builtins._ = value  # type: ignore[attr-defined]
                event["value"] = repr(value) if step["want"] is not None else repr(value)[:10_000]
                self.capture.check(len(event["value"]) if step["want"] is not None else 0)
        except BaseException as error:
            if os.getpid() != self.pid:
                self._end_forked_child(error)
            if not _ends_unit_tests(error):
                event["error"] = describe(
                    error, self.files, () if self.payload["implementations"] else self.payload["proposed"]
                )
                self.capture.check(len(event["error"]["summary"]))
        event |= {"printed": self.capture.take() if os.getpid() == self.pid else "", "failures": self._failures()}
        return event | ({"accepted": self.checker.accepts(step, event)} if self.checker else {})

    def _execute(self, step: dict[str, Any], namespace: dict[str, Any]) -> Any:
        """The value of the statement, if it is an expression at a prompt."""
        body: list[Any] = self._parsed(step["code"], step["line"]).body
        if step["is_script"] or not body:
            return self._evaluate(ast.Module(body, []), "exec", namespace)
        last = body.pop().value if isinstance(body[-1], ast.Expr) else None
        if body and step["want"] is None:
            self._evaluate(ast.Module(body, []), "exec", namespace)
        elif body:  # as at a prompt, where `for x in xs: x` shows each value
            self._evaluate(ast.Interactive(body), "single", namespace)
        return last and self._evaluate(ast.Expression(last), "eval", namespace)

    def _parsed(self, code: str, line: int) -> ast.Module:
        """With the line numbers of the file. Thousands of blank lines are slow to parse, so only an error gets them."""
        with contextlib.suppress(SyntaxError):
            return ast.increment_lineno(ast.parse(code, "<example>"), line - 1)
        return ast.parse("\n" * (line - 1) + code, self.file)

    def _evaluate(self, tree: Any, mode: str, namespace: dict[str, Any]) -> Any:
        code = compile(tree, self.file, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        value = eval(code, namespace)
        if not code.co_flags & inspect.CO_COROUTINE:
            return value
        self.loop = self.loop or importlib.import_module("asyncio").new_event_loop()
        return self.loop.run_until_complete(value)

    def _end_forked_child(self, error: BaseException) -> None:
        has_failed = not isinstance(error, SystemExit) or bool(error.code)
        if has_failed and "child" not in self.payload["checked"]:
            self.failures.raised("a child process", error)
        os._exit(error.code if isinstance(error, SystemExit) and isinstance(error.code, int) else int(has_failed))

    def _failures(self) -> list[list[str]]:
        found = self.failures.take() if os.getpid() == self.pid else []
        return [[reason, detail.replace(self.file, self.payload["path"])] for reason, detail in found]

    def _write(self, name: str, code_by_line: dict[int, str]) -> str:
        lines: list[str] = []
        for line, code in sorted(code_by_line.items()):
            lines += [""] * (line - 1 - len(lines)) + code.split("\n")
        path = self.folder / f"{name}.py"
        path.write_bytes("\n".join([*lines, ""]).encode(errors="backslashreplace"))
        return str(path)


@functools.cache
def _mount_once(parts_and_proposed: str) -> list[str]:
    """Returns the proposed names at which the reference implementation has put nothing of its own.

    In a shared process, a second mount would take the first for the shipped API.
    """
    parts, proposed = json.loads(parts_and_proposed)
    shipped = mount(parts, proposed)
    own = [name for name, old in shipped.items() if resolve(name) is not old]
    inside_own = tuple(f"{name}." for name in own)
    return [name for name in proposed if parts and name not in own and not name.startswith(inside_own)]


def _end_process_after(seconds: float) -> None:
    """0 takes that back. The signal ends the process even in compiled code."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _ends_unit_tests(error: BaseException) -> bool:
    """Whether it is the exit of a `unittest.main()` or of a `sys.exit(pytest.main())` that passed."""
    if not isinstance(error, SystemExit) or error.code:
        return False
    innermost = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][-1]
    return innermost.f_globals.get("__name__") == "unittest.main" or type(error.code).__name__ == "ExitCode"
