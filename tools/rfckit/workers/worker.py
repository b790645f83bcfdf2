"""Runs jobs one after another on one device, each in a process and a scratch folder of its own, within limits."""

import contextlib
import json
import os
import re
import signal
import sys
import tempfile
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec

from rfckit.errors import RfckitError
from rfckit.language import Text, localized
from rfckit.reasons import Reason, because
from rfckit.workers.connection import Connection, ServerGone
from rfckit.workers.limits import LimitWatch
from rfckit.workers.model import Device, Greeting, Job, Limits, NotInstalled, Outcome, Unavailable
from rfckit.workers.processes import JobProcesses, still_running
from rfckit.workers.remote.job import EVENTS, OUTPUT, PAYLOAD, SCRATCH

_IMPORT_SECONDS = 300
_POLL_SECONDS = 0.1
_REAPING_SECONDS = 10
_GRACE_SECONDS = 1.0  # for helpers that end when their parent does, such as multiprocessing's resource tracker
_OUTPUT_KEPT = 4000


class Worker(contextlib.AbstractContextManager["Worker"]):
    """Starts importing the framework at once. Use it in a `with`, which leaves no process behind."""

    def __init__(self, device: Device) -> None:
        self.device = device
        can_fork = hasattr(os, "fork") and sys.platform != "darwin"  # macOS's own libraries crash after a fork
        self._temporary = tempfile.TemporaryDirectory(prefix="rfckit-", ignore_cleanup_errors=True)
        try:
            self._connection = self._connect(forks=can_fork and device.fork)
        except Unavailable:
            self._temporary.cleanup()
            raise
        self._greeting: Greeting | None = None
        self._lock = threading.Lock()
        self._waiting = threading.RLock()  # only one thread may wait for the greeting, which is sent once
        self._running = threading.RLock()
        self._killed = False
        self.upsets = 0  # how many of its jobs have ended in a way that a busy machine can cause

    def __exit__(self, *_: object) -> None:
        self.close()

    def kill(self) -> None:
        """Interrupt the job from another thread."""
        with self._lock:
            self._killed = True
            self._connection.kill()

    def close(self) -> None:
        self.kill()
        self._connection.close()
        self._temporary.cleanup()

    def greeting(self) -> Greeting:
        """Waits for the import. Raises `RfckitError` if it fails, or if the device is absent."""
        with self._waiting:
            return self._greet()

    def _greet(self) -> Greeting:
        if self._killed:
            raise RfckitError(
                f"device {self.device.name}: its worker was stopped", f"设备 {self.device.name}：它的工作进程已停止"
            )
        if self._greeting is None:
            if not (reply := self._await_import()):  # a forked child could not use the device
                self._restart(forks=False)
                return self._greet()
            self._greeting = Greeting(**reply)
        greeting = self._greeting
        if self.device.place not in greeting.devices:
            device, where, present = self.device, self._interpreter, ", ".join(greeting.devices)
            raise Unavailable(
                f"device {device.name} is absent: {device.framework} in {where.en} has only {present}",
                f"没有设备 {device.name}：{device.framework}（{where.zh}）只有 {present}",
            )
        return greeting

    def expect(self, function: str) -> None:
        """Let the worker import what jobs of `function` need while we prepare them."""
        with self._running, contextlib.suppress(ServerGone):
            if self._connection.forks:
                self._connection.send({"needs": [function]})

    def run(self, job: Job) -> Outcome:
        """Whatever the job does, there is an outcome. `RfckitError` means that the device itself does not work.

        Several threads may call this. One job runs at a time, while the folders of others are filled and read.
        """
        greeting, (outcome, was_forked) = self.greeting(), self._run(job)
        if was_forked and _may_be_due_to_the_fork(outcome, greeting):
            with self._running:
                self._restart(forks=False)
                outcome, _ = self._run(job)
                if _may_be_due_to_the_fork(outcome, greeting):  # so it is the job's own fault
                    self._restart(forks=True)
        self.upsets += _may_be_due_to_load(outcome)
        return outcome

    def _run(self, job: Job) -> tuple[Outcome, bool]:
        """The outcome, and whether the job's process was forked."""
        with tempfile.TemporaryDirectory(prefix="", dir=self._temporary.name, ignore_cleanup_errors=True) as name:
            folder = Path(name)
            (folder / SCRATCH).mkdir()
            (folder / PAYLOAD).write_text(json.dumps(job.payload, default=asdict), "ascii")
            with self._running:
                self.greeting()
                was_forked, ending = self._connection.forks, self._run_in(folder, job)
            return _outcome(folder, *ending), was_forked

    def _run_in(self, folder: Path, job: Job) -> tuple[Reason | None, int, float]:
        """The limit that it broke, if any, its exit status, and its seconds."""
        with contextlib.suppress(ServerGone):  # the wait for a reply reports it
            request = {"function": job.function, "needs": [job.function, *job.needs], "folder": str(folder)}
            self._connection.send({**request, "allow_network": self.device.allow_network})
        processes = JobProcesses(**self._await_import())
        started = time.monotonic()
        try:
            return *self._supervise(processes, folder, job.limits), time.monotonic() - started
        except ServerGone:
            seconds = time.monotonic() - started
            processes.kill()
            self._restart(forks=self._connection.forks)
            return because("job-killed-worker"), 0, seconds

    def _await_import(self) -> dict[str, Any]:
        try:
            if (reply := self._connection.receive(_IMPORT_SECONDS)) is not None:
                return reply
            cause = localized(f"it did not start within {_IMPORT_SECONDS} s", f"未能在 {_IMPORT_SECONDS} 秒内启动")
        except ServerGone:
            cause = self._connection.last_error()
        device, where = self.device, self._interpreter
        message = Text(
            f"device {device.name}: cannot load {device.framework} in {where.en}: {cause}",
            f"设备 {device.name}：无法加载 {device.framework}（{where.zh}）：{cause}",
        )
        if cause.endswith(f"No module named '{device.framework}'"):
            advice = Text(f"{message.en}; run `{device.install}`", f"{message.zh}；请运行 `{device.install}`")
            raise NotInstalled(*(advice if device.install else message))
        raise RfckitError(*message)

    @property
    def _interpreter(self) -> Text:
        python = self.device.python
        return Text(python, python) if python else Text("this environment", "当前环境")

    def _restart(self, *, forks: bool) -> None:
        with self._waiting, self._lock:
            if not self._killed:
                self._connection.close()
                self._connection, self._greeting = self._connect(forks=forks), None

    def _connect(self, *, forks: bool) -> Connection:
        return Connection(self.device, Path(self._temporary.name), forks=forks)

    def _supervise(self, processes: JobProcesses, folder: Path, limits: Limits) -> tuple[Reason | None, int]:
        watch = LimitWatch(processes, folder, limits)
        while (ended := self._connection.receive(_POLL_SECONDS)) is None:
            if broken_limit := watch.broken():
                processes.kill()
                if self._connection.receive(_REAPING_SECONDS) is None:  # stuck in a driver, where no signal reaches
                    self._restart(forks=self._connection.forks)
                return broken_limit, 0
        processes = processes._replace(spare=ended["spare"])
        if not ended["alone"] and (left := still_running(processes.alive(), _GRACE_SECONDS)):
            processes.kill()
            if ended["status"] == 0:
                return because("job-left-children", count=len(left)) if left[1:] else because("job-left-child"), 0
        return watch.too_much_output(), ended["status"]


def _may_be_due_to_the_fork(outcome: Outcome, greeting: Greeting) -> bool:
    """Whether the job ended as one does whose parent had started a driver: by a crash, a hang or the known error."""
    if not greeting.has_accelerator:
        return False
    text = json.dumps([outcome.values, outcome.fault, outcome.output])
    is_known = bool(greeting.fork_error and re.search(greeting.fork_error, text))
    return is_known or bool(outcome.ending and outcome.ending.code in ("job-crashed", "job-timed-out"))


def _may_be_due_to_load(outcome: Outcome) -> bool:
    """Whether a limit on the clock has ended the job, or the system for want of memory. The last is `faulthandler`."""
    ending = outcome.ending and outcome.ending.details.get("signal", outcome.ending.code)
    return ending in ("job-timed-out", "job-killed-worker", "SIGALRM", "SIGKILL") or "Timeout (" in outcome.output


def _outcome(folder: Path, broken_limit: Reason | None, status: int, seconds: float) -> Outcome:
    events: dict[str, list[Any]] = {"value": [], "fault": [], "refused": [], "file": [], "done": []}
    output = b""
    with contextlib.suppress(OSError, ValueError):  # a process that was killed leaves half a line
        for line in (folder / EVENTS).read_bytes().splitlines():
            kind, value = json.loads(line)
            events[kind].append(value)
    with contextlib.suppress(OSError), (folder / OUTPUT).open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _OUTPUT_KEPT))
        output = file.read()
    ending = broken_limit
    if ending is None and not events["done"]:
        ending = msgspec.convert(events["fault"][0], Reason) if events["fault"] else _early_end(status)
    refused, files = tuple(events["refused"]), tuple(sorted(events["file"]))
    return Outcome(events["value"], ending, output.decode(errors="replace"), seconds, refused, files)


def _early_end(status: int) -> Reason:
    if status >= 0:
        return because("job-exited", status=status)
    names = {number.value: number.name for number in signal.Signals}
    return because("job-crashed", signal=names.get(-status, f"signal {-status}"))
