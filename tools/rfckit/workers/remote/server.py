"""A worker's main process. It gives each job a process of its own, and says when that has started and ended.

Requests are lines of JSON on standard input, and replies on standard output. In the mode `fork` it imports the
framework once and computes nothing, since children hang on a parent's threads. In the mode `fresh` it imports nothing,
and starts interpreters in the mode `once`. In both, the next job's process, the spare, is made while a job runs.
"""

from __future__ import annotations

import contextlib
import ctypes
import gc
import importlib
import json
import os
import pkgutil
import queue
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, NoReturn

from rfckit.workers.remote.forks import Child, collect_children, kill_children, use_huge_pages
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.greeting import greeting, greeting_of_a_fork
from rfckit.workers.remote.job import run_job
from rfckit.workers.remote.reading import ProjectFiles

_PR_SET_CHILD_SUBREAPER = 36
_FORKS_BEFORE_HUGE_PAGES = 100  # changing to them costs what about this many forks then save


class _Channel:
    """The pipes to the process that started us, moved to where nothing that a framework prints can reach them."""

    def __init__(self, folder: str | None) -> None:
        self.folder = folder  # removed when the pipes close
        self.requests = os.fdopen(os.dup(0), "rb", buffering=0)
        self.replies = os.fdopen(os.dup(1), "wb", buffering=0)
        self.running: list[int] = []  # processes that must not outlive us
        self.ending = threading.Lock()  # never released: one thread cleans up and exits, and others block
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def reply(self, **message: object) -> None:
        try:
            self.replies.write(json.dumps(message).encode() + b"\n")
        except OSError:
            self._end()

    def listen(self) -> queue.SimpleQueue[dict[str, Any]]:
        """Requests are read by a thread, so that it is noticed at once if rfckit is killed."""
        requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()

        def read() -> None:
            pending = b""
            while chunk := self.requests.read(65536):
                *lines, pending = (pending + chunk).split(b"\n")
                for line in lines:
                    requests.put(json.loads(line))
            self._end()

        threading.Thread(target=read, daemon=True).start()
        return requests

    def close(self) -> None:
        self.requests.close()
        self.replies.close()

    def _end(self) -> NoReturn:
        self.ending.acquire()
        for pid in self.running:
            with contextlib.suppress(OSError):
                os.killpg(pid, signal.SIGKILL) if hasattr(os, "killpg") else os.kill(pid, signal.SIGTERM)
        if self.folder:
            kill_children()
            shutil.rmtree(self.folder, ignore_errors=True)
        os._exit(0)


def serve(encoded_setup: str) -> None:
    setup = json.loads(encoded_setup)
    channel = _Channel(None if setup["mode"] == "once" else setup["folder"])
    sys.path.append(setup["root"])
    if setup["mode"] == "once":
        channel.reply(pid=os.getpid())  # in a venv on Windows, the process that was started is only a launcher
        framework, files = _load(setup)
        channel.reply(**greeting(framework))
        request = json.loads(channel.requests.readline())
        channel.close()
        run_job(request, framework, files)
    if sys.platform == "linux":  # what a job leaves running becomes our child, even if it has left the job's session
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        (_serve_forks if setup["mode"] == "fork" else _serve_fresh)(setup, channel)
    finally:
        channel.ending.acquire()


def _load(setup: dict[str, Any]) -> tuple[Framework, ProjectFiles]:
    gc.disable()  # an import makes many objects and no garbage
    framework: Framework = pkgutil.resolve_name(setup["framework"])(setup["package"], setup["place"])
    gc.freeze()  # a collection in a child would touch, and so copy, every page
    gc.enable()
    return framework, ProjectFiles(setup["root"], setup["folder"])


def _serve_forks(setup: dict[str, Any], channel: _Channel) -> NoReturn:
    requests = channel.listen()
    framework, files = _load(setup)
    framework.preload()
    channel.reply(**greeting_of_a_fork(framework) or {})

    def fork() -> Child:
        return Child(channel.close, lambda request: run_job(request, framework, files))

    spare, forks = None, 0
    while True:
        request, modules = requests.get(), len(sys.modules)
        for function in request["needs"]:
            with contextlib.suppress(ImportError):  # the job that uses it reports that
                importlib.import_module(function.partition(":")[0])  # once, and not in every child
        if spare and (len(sys.modules) != modules or not spare.is_waiting()):
            spare.dismiss()
            spare = None
        if "function" not in request:  # it only announces what later jobs will need
            continue
        if (forks := forks + 1) == _FORKS_BEFORE_HUGE_PAGES and framework.module:
            use_huge_pages()
        job = spare or fork()
        channel.running = [job.pid]
        channel.reply(pid=job.pid, server=os.getpid())
        job.start(request)
        spare = fork() if setup["ahead"] else None
        status = job.wait()
        alone = collect_children() == ({spare.pid} if spare else set())
        channel.running = [] if alone else [job.pid]
        channel.reply(status=status, alone=alone, spare=spare and spare.pid)


def _serve_fresh(setup: dict[str, Any], channel: _Channel) -> NoReturn:
    requests = channel.listen()
    command = [sys.executable, str(Path(__file__).with_name("start.py")), json.dumps(setup | {"mode": "once"})]

    def start() -> subprocess.Popen[bytes]:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        channel.running = [*channel.running[-1:], process.pid]
        return process

    def await_import(process: subprocess.Popen[bytes]) -> tuple[int, dict[str, Any]]:
        """The interpreter's pid, and its greeting."""
        assert process.stdout
        with process.stdout:
            first, second = process.stdout.readline(), process.stdout.readline()
        if not second:
            channel.ending.acquire()
            os._exit(1)  # it has said why on standard error
        return json.loads(first)["pid"], json.loads(second)

    pid, facts = await_import(ready := start())
    channel.reply(**facts)
    request = requests.get()
    while True:
        spare = start() if setup["ahead"] else None
        channel.reply(pid=pid, server=os.getpid(), spare=spare and spare.pid)
        ready.communicate(json.dumps(request).encode() + b"\n")
        channel.reply(status=ready.returncode, alone=False, spare=spare and spare.pid)
        request = requests.get()
        collect_children()
        pid, _ = await_import(ready := spare or start())
