"""Detects failures that raise no exception in the example: in a thread, a task, a child process or a unit test."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Collection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from rfckit.examples.remote.protocol import Failure
from rfckit.examples.remote.watching import RunnerWatch, after
from rfckit.reasons import Reason, because

_CHILD_GRACE_SECONDS = 1.0
_STOPPED_ON_PURPOSE = {-getattr(signal, name, 0) for name in ("SIGTERM", "SIGKILL", "SIGINT", "SIGPIPE")}
_SPAWNING_MODULES = ("subprocess", "multiprocessing", "os", "asyncio")  # modules that start a child for their caller


class HiddenFailures:
    """`checked` names the kinds, such as "child" or "unittest", whose status the example checks itself.

    Only children that code in `own_files` started are watched: a library may well run a command that fails.
    """

    def __init__(self, folder: Path, own_files: Collection[str], checked: Collection[str], code: str) -> None:
        self._path, self._own_files, self._taken = folder / "failures", own_files, 0
        self._path.unlink(missing_ok=True)  # an earlier example's, in a shared process
        self._threads: list[threading.Thread] = []
        self._children: list[Any] = []
        self._unread_futures: dict[Any, None] = {}  # futures whose outcome the example has not asked for
        self._unread_pool_results: dict[Any, None] = {}  # the same, for a `multiprocessing.Pool`
        threading.excepthook = self._thread_failed
        after(sys, "unraisablehook", self._unraisable_seen)
        after(threading.Thread, "start", self._thread_started)
        if "child" not in checked:
            after(subprocess.Popen, "__init__", self._child_started)
            after(BaseProcess, "start", self._child_started)
            after(os, "system", self._command_ended)
            after(subprocess.CalledProcessError, "__init__", self._child_reported)
            for name in ("wait", "waitpid") if "fork" in code and hasattr(os, "fork") else ():
                after(os, name, lambda waited, *_: self._command_ended(waited and waited[1]))
        RunnerWatch(self.record, self.raised).start(code, checked)
        if "Pool" in code:
            from multiprocessing import pool

            after(pool.ApplyResult, "__init__", self._pool_task_submitted)
            for method in ("get", "successful"):
                after(pool.ApplyResult, method, lambda _, result, *rest: self._unread_pool_results.pop(result, None))
        if "concurrent" in code:
            from concurrent import futures

            for executor in (futures.ThreadPoolExecutor, futures.ProcessPoolExecutor):
                after(executor, "submit", self._submitted)
            for method in ("result", "exception", "add_done_callback"):
                after(futures.Future, method, lambda _, future, *rest: self._unread_futures.pop(future, None))
        if "asyncio" in code:
            import asyncio

            after(asyncio.BaseEventLoop, "default_exception_handler", self._task_failed)

    def record(self, reason: Reason, detail: str = "") -> None:
        """Appends the failure to a file, so that a forked child can record one too."""
        with self._path.open("a", encoding="ascii") as file:
            file.write(json.dumps([reason.code, reason.details, detail]) + "\n")

    def raised(self, code: str, error: BaseException, **details: object) -> None:
        """`code` is that of a reason with the detail `exception`."""
        summary = traceback.format_exception_only(type(error), error)[-1].strip()
        detail = "".join(traceback.format_exception(type(error), error, error.__traceback__))
        self.record(because(code, exception=summary, **details), detail)

    def take(self) -> list[Failure]:
        """The failures since the last call."""
        statuses = [(child, _status(child)) for child in self._children]
        self._children = [child for child, status in statuses if status is None]
        for _, status in statuses:
            self._child_ended(status or 0)
        lines = self._path.read_text("ascii").splitlines()[self._taken :] if self._path.exists() else []
        self._taken += len(lines)
        return [Failure(Reason(code, details), detail) for code, details, detail in map(json.loads, lines)]

    def wait(self) -> None:
        """Wait for the example's threads and futures, as Python does at its exit, and briefly for its children."""
        for thread in self._threads:
            if not thread.daemon:
                thread.join()
        for future in list(self._unread_futures):
            if not future.cancelled() and (error := future.exception()):
                self.raised("task-raised", error)
        for result in list(self._unread_pool_results):
            result.wait(_CHILD_GRACE_SECONDS if result._pool and result._pool._state != "TERMINATE" else 0)
            if result.ready() and not result._success:
                self.raised("task-raised", result._value)
        deadline = time.monotonic() + _CHILD_GRACE_SECONDS
        waited = [child for child in self._children if not getattr(child, "daemon", False)]
        while any(_status(child) is None for child in waited) and time.monotonic() < deadline:
            time.sleep(0.01)

    def _called_by_example(self, through: Collection[str] = ()) -> bool:
        for frame, _ in traceback.walk_stack(sys._getframe()):
            module = str(frame.f_globals.get("__name__"))
            if frame.f_code.co_filename in self._own_files:
                return True
            if module not in (__name__, after.__module__) and module.partition(".")[0] not in through:
                break
        return False

    def _thread_started(self, _: None, thread: threading.Thread) -> None:
        if thread.ident and self._called_by_example():
            self._threads.append(thread)

    def _submitted(self, future: object, *arguments: object) -> None:
        if future and self._called_by_example(["concurrent"]):
            self._unread_futures[future] = None

    def _pool_task_submitted(self, _: None, result: Any, *arguments: object) -> None:
        if not result._error_callback and self._called_by_example(["multiprocessing"]):
            self._unread_pool_results[result] = None

    def _unraisable_seen(self, _: None, failure: Any) -> None:
        if "thread started" in (failure.err_msg or "") and failure.exc_value:  # by the module `_thread`
            self.raised("thread-raised", failure.exc_value)

    def _thread_failed(self, failure: threading.ExceptHookArgs) -> None:
        if failure.exc_value and not (isinstance(failure.exc_value, SystemExit) and not failure.exc_value.code):
            self.raised("thread-raised", failure.exc_value)

    def _task_failed(self, _: None, loop: object, context: dict[str, Any]) -> None:
        if error := context.get("exception"):
            self.raised("task-raised", error)

    def _child_started(self, _: None, child: object, *arguments: object) -> None:
        if getattr(child, "pid", None) and self._called_by_example(_SPAWNING_MODULES):
            self._children.append(child)

    def _child_reported(self, _: None, error: subprocess.CalledProcessError, *arguments: object) -> None:
        """`check=True` has raised for this child, so its failure is not hidden."""
        self._children = [child for child in self._children if getattr(child, "args", None) is not error.cmd]

    def _command_ended(self, status: int | None, *arguments: object) -> None:
        if status and self._called_by_example():
            self._child_ended(status if sys.platform == "win32" else os.waitstatus_to_exitcode(status))

    def _child_ended(self, status: int) -> None:
        if status and status not in _STOPPED_ON_PURPOSE:
            self.record(
                because("child-exited", status=status) if status > 0 else because("child-killed", signal=-status)
            )


def _status(child: Any) -> int | None:
    try:
        status: int | None = child.exitcode if isinstance(child, BaseProcess) else child.poll()
    except ValueError:  # the example has closed it, and its status is gone
        return 0
    return status
