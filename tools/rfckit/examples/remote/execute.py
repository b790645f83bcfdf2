"""The job that runs an example, or the examples of a page. It reports what each statement did."""

from __future__ import annotations
import __future__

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
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from rfckit.examples.remote.capture import Capture
from rfckit.examples.remote.children import SpawnedChildren
from rfckit.examples.remote.errors import describe
from rfckit.examples.remote.failures import HiddenFailures
from rfckit.examples.remote.names import example_globals
from rfckit.examples.remote.plots import Plots
from rfckit.examples.remote.protocol import Block, BlockEnd, Event, Failure, Request, Start, Statement
from rfckit.examples.remote.watching import after
from rfckit.reasons import because
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import NothingToMount, mount, resolve

_USES_NUMPY = re.compile(r"\b(?:import|from) (?:numpy|scipy|pandas|sklearn)\b")


def evaluate(setup_and_expression: list[str], framework: Framework) -> Iterator[bool]:
    """Whether the expression of a `:skipif:` is true. It sees what the setting `setup` defines."""
    setup, expression = setup_and_expression
    namespace: dict[str, Any] = {}
    exec(setup, namespace)
    yield bool(eval(expression, namespace))


def run(request: Request, framework: Framework) -> Iterator[Start | Event]:
    """Yields a `Start`, and then an `Event` for each statement and for the end of each block."""
    sys.dont_write_bytecode = True  # nothing is written beside a user's files
    # A module under test comes before an installed copy of it; files beside an RFC come last.
    at = 0 if request["module"] else len(sys.path)
    sys.path[at:at] = request["import_from"]
    process = _ExampleProcess(request, framework)
    yield (start := process.prepare())
    for block in request["blocks"] if not (start.failure or start.missing_tool) else ():
        yield from process.run_block(block)
        if process.broken_groups and not request["is_page"]:
            return


class _Main(ModuleType):
    __spec__ = None  # `multiprocessing` reads it, even where the namespace has been emptied


class _ExampleProcess:
    def __init__(self, request: Request, framework: Framework) -> None:
        self.request, self.framework, self.folder, self.pid = request, framework, Path.cwd().parent, os.getpid()
        steps = [step for block in request["blocks"] for step in block["steps"]]
        # As files, the code has true line numbers in a traceback, and a source for `inspect` and `multiprocessing`.
        self.file = self._write("example", {step["line"]: step["code"] for step in steps})
        self.files = {self.file: request["path"]}
        self.code = "\n".join([request["setup"], *(step["code"] for step in steps)])
        self.capture = Capture(self.folder, request["output_kib"])
        self.plots = Plots(wanted=request["plots"], judged=request["style"] != "scipy")  # scipy_doctest draws none
        self.failures = HiddenFailures(self.folder, self.files, request["checked"], self.code)
        self.children = SpawnedChildren(self.file, request)
        self.modules: dict[str, ModuleType] = {}
        self.broken_groups: set[str] = set()  # in which nothing more runs
        self.checker: Any = None
        self.future_flags = 0
        self.loop: Any = None

    def prepare(self) -> Start:
        request, stage = self.request, "reference-not-loaded"
        if request["style"] != "default":
            from rfckit.examples.remote.checkers import ForeignChecker

            try:
                self.checker = ForeignChecker(request["style"])
            except ImportError as error:
                return Start(missing_tool=str(error))
        try:
            lacking = self._mount()
            stage = "module-not-loaded"
            names = example_globals(self.framework, request["module"], request["import_names"])
            if "matplotlib" in self.code:
                self.plots.take_over_show()
            if "numpy" in sys.modules or _USES_NUMPY.search(self.code):
                with contextlib.suppress(ImportError):  # NumPy loads it on first use, which is too late to seed it
                    importlib.import_module("numpy.random")
            if request["shifts_stream"]:
                self._shift_stream()
            self.framework.seed(request["seed"])
            stage = "setup-raised"
            for group in dict.fromkeys(block["group"] for block in request["blocks"]):
                self._open_group(group, names)
        except NothingToMount as error:
            return Start(failure=Failure(because(stage, cause=error.reason)))
        except BaseException as error:
            raised = describe(error, self.files)
            return Start(failure=Failure(because(stage, cause=raised.summary), raised.traceback))
        return Start(tuple(lacking))

    def run_block(self, block: Block) -> Iterator[Event]:
        group, started = block["group"], time.perf_counter()
        if group in self.broken_groups:
            yield Event(end=BlockEnd(left_out=True))
            return
        sys.modules["__main__"] = self.modules[group]
        sys.stdout = self.capture.stream  # an earlier block may have replaced it
        features = (value for value in vars(self.modules[group]).values() if type(value) is __future__._Feature)
        self.future_flags = sum({feature.compiler_flag for feature in features})
        _end_process_after(block["seconds"] or 0)
        for step in block["steps"]:
            self.children.begin(group, step)
            yield (event := self._run_step(step, vars(self.modules[group])))
            has_raised = event.error and not step["expects_exception"]
            if self.request["style"] == "sphinx" and block["is_setup"] and not event.accepted:
                self.broken_groups.add(group)
            elif self.request["style"] == "default" and (has_raised or event.failures):
                self.broken_groups |= set() if self.request["is_page"] else {group}
                break
        if block is self.request["blocks"][-1] and not self.broken_groups:
            self.failures.wait()
        if block is self.request["blocks"][-1] or self.plots.shown:
            self.plots.show()
        _end_process_after(0)
        plots, self.plots.shown = self.plots.shown, []
        yield Event(failures=self._failures(), end=BlockEnd(time.perf_counter() - started, tuple(plots)))

    def _mount(self) -> list[str]:
        parts = self.request["implementations"]
        for number, part in enumerate(parts):
            if part["block"]:
                part["path"] = self._write(f"reference_{number}", {1: part["text"]})
            self.files[part["path"]] = part["shown_as"]
        return _mount_once(json.dumps([parts, self.request["proposed"]]))

    def _shift_stream(self) -> None:
        """Make each seed start the device's generator, and no other, one draw later."""
        for path in self.framework.seeders:
            *owners, name = path.split(".")
            after(functools.reduce(getattr, owners, self.framework.module), name, lambda *_: self.framework.draw())

    def _open_group(self, group: str, names: dict[str, Any]) -> None:
        """The other tools give examples no names but those of `setup`, and Sphinx does not even give `__name__`."""
        main = self.modules[group] = sys.modules["__main__"] = _Main("__main__")
        namespace, style = vars(main), self.request["style"]
        if style == "default":
            namespace.update(names, **{"display": print} if self.request["is_page"] else {})  # a notebook has it
        main.__file__, sys.argv = self.file, [self.file]
        if style == "sphinx":
            namespace.clear()
        exec(compile(self.request["setup"], "<setup>", "exec", dont_inherit=True), namespace)

    def _run_step(self, step: Statement, namespace: dict[str, Any]) -> Event:
        self.capture.take()
        shown, raised = None, None
        try:
            value = self._execute(step, namespace)
            self.framework.synchronize()  # a device reports an error only when something waits for it
            if value is not None:
                builtins._ = value  # type: ignore[attr-defined]
                shown = repr(value) if step["want"] is not None else repr(value)[:10_000]
                self.capture.check(len(shown) if step["want"] is not None else 0)
        except BaseException as error:
            if os.getpid() != self.pid:
                self._end_forked_child(error)
            if self.checker or not _ends_unit_tests(error):
                unmounted = () if self.request["implementations"] else self.request["proposed"]
                raised = describe(error, self.files, unmounted)
                self.capture.check(len(raised.summary))
        event = Event(self.capture.take() if os.getpid() == self.pid else "", shown, raised, self._failures())
        return replace(event, accepted=self.checker.accepts(step, event)) if self.checker else event

    def _execute(self, step: Statement, namespace: dict[str, Any]) -> Any:
        """The value of the statement, if it is an expression at a prompt."""
        if self.checker:  # exactly as doctest runs it: no `await`, one statement, and `sys.displayhook` shows a value
            mode = "exec" if step["is_script"] else "single"
            code = compile(self._parsed(step, mode), self.file, mode, self.future_flags, dont_inherit=True)
            return exec(code, namespace)
        body: list[Any] = self._parsed(step, "exec").body
        if step["is_script"] or not body:
            return self._evaluate(ast.Module(body, []), "exec", namespace)
        last = body.pop().value if isinstance(body[-1], ast.Expr) else None
        if body and step["want"] is None:
            self._evaluate(ast.Module(body, []), "exec", namespace)
        elif body:  # as at a prompt, where `for x in xs: x` shows each value
            self._evaluate(ast.Interactive(body), "single", namespace)
        return last and self._evaluate(ast.Expression(last), "eval", namespace)

    def _parsed(self, step: Statement, mode: str) -> Any:
        """Parses with the file's line numbers. Padding with blank lines is slow, so it is used only for an error."""
        code, above = step["code"] + "\n", step["line"] - 1
        with contextlib.suppress(SyntaxError):
            return ast.increment_lineno(ast.parse(code, "<example>", mode), above)
        ast.parse(("\n" if mode == "exec" else "\\\n") * above + code, self.file, mode)  # "single" allows no blank line
        return ast.parse(code, "<example>", mode)  # raises too, where Python 3.9 has overlooked a second statement

    def _evaluate(self, tree: Any, mode: str, namespace: dict[str, Any]) -> Any:
        code = compile(tree, self.file, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        value = eval(code, namespace)
        if not code.co_flags & inspect.CO_COROUTINE:
            return value
        self.loop = self.loop or importlib.import_module("asyncio").new_event_loop()
        return self.loop.run_until_complete(value)

    def _end_forked_child(self, error: BaseException) -> None:
        has_failed = not isinstance(error, SystemExit) or bool(error.code)
        if has_failed and "child" not in self.request["checked"]:
            self.failures.raised("child-raised", error)
        os._exit(error.code if isinstance(error, SystemExit) and isinstance(error.code, int) else int(has_failed))

    def _failures(self) -> tuple[Failure, ...]:
        found, path = self.failures.take() if os.getpid() == self.pid else [], self.request["path"]
        return tuple(Failure(failure.reason, failure.traceback.replace(self.file, path)) for failure in found)

    def _write(self, name: str, code_by_line: dict[int, str]) -> str:
        lines: list[str] = []
        for line, code in sorted(code_by_line.items()):
            lines += [""] * (line - 1 - len(lines)) + code.split("\n")
        path = self.folder / f"{name}.py"
        path.write_bytes("\n".join([*lines, ""]).encode(errors="backslashreplace"))
        return str(path)


@functools.cache
def _mount_once(parts_and_proposed: str) -> list[str]:
    """Returns the proposed names that the reference implementation does not define.

    It is cached because, in a shared process, a second mount would mistake the first one for the shipped API.
    """
    parts, proposed = json.loads(parts_and_proposed)
    shipped = mount(parts, proposed)
    own = [name for name, old in shipped.items() if resolve(name) is not old]
    inside_own = tuple(f"{name}." for name in own)
    return [name for name in proposed if parts and name not in own and not name.startswith(inside_own)]


def _end_process_after(seconds: float) -> None:
    """0 cancels the timer. The signal ends the process even in compiled code."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _ends_unit_tests(error: BaseException) -> bool:
    """Whether it is the exit of a `unittest.main()` or of a `sys.exit(pytest.main())` that passed."""
    if not isinstance(error, SystemExit) or error.code:
        return False
    innermost = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][-1]
    return innermost.f_globals.get("__name__") == "unittest.main" or type(error.code).__name__ == "ExitCode"
