"""A worker's main process. It gives each job a process of its own, and says when that has started and ended.

Requests are lines of JSON on standard input, and replies on standard output. In the mode `fork` it imports the
framework once and then stays idle, since children hang on a parent's threads. In the mode `fresh` it imports nothing,
and keeps an interpreter in the mode `once` started ahead of need.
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

from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.greeting import greeting, greeting_of_a_fork
from rfckit.workers.remote.job import run_job
from rfckit.workers.remote.reading import ProjectFiles

_PR_SET_CHILD_SUBREAPER, _MADV_COLLAPSE = 36, 25


class _Channel:
    """The pipes to the process that started us, moved to where nothing that a framework prints can reach them."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.requests = os.fdopen(os.dup(0), "rb", buffering=0)
        self.replies = os.fdopen(os.dup(1), "wb", buffering=0)
        self.running: list[int] = []  # processes that must not outlive us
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
        for pid in self.running:
            with contextlib.suppress(OSError):
                os.killpg(pid, signal.SIGKILL) if hasattr(os, "killpg") else os.kill(pid, signal.SIGTERM)
        shutil.rmtree(self.folder, ignore_errors=True)
        os._exit(0)


def serve(encoded_setup: str) -> None:
    setup = json.loads(encoded_setup)
    channel = _Channel(setup["folder"])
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
    (_serve_forks if setup["mode"] == "fork" else _serve_fresh)(setup, channel)


def _load(setup: dict[str, Any]) -> tuple[Framework, ProjectFiles]:
    gc.disable()  # an import makes many objects and no garbage
    framework: Framework = pkgutil.resolve_name(setup["framework"])(setup["package"], setup["place"])
    gc.freeze()  # a collection in a child would touch, and so copy, every page
    gc.enable()
    return framework, ProjectFiles(setup["root"], setup["folder"])


def _serve_forks(setup: dict[str, Any], channel: _Channel) -> NoReturn:
    requests = channel.listen()
    framework, files = _load(setup)
    if framework.module:
        _use_huge_pages()
    channel.reply(**greeting_of_a_fork(framework) or {})
    while True:
        request = requests.get()
        for function in (request["function"], *request["needs"]):
            importlib.import_module(function.partition(":")[0])  # once, and not in every child
        pid = os.fork()
        if pid == 0:
            os.setsid()
            channel.close()
            run_job(request, framework, files)
        channel.running = [pid]
        channel.reply(pid=pid, server=os.getpid())
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        channel.running = [] if (alone := _reap()) else [pid]
        channel.reply(status=status, alone=alone)


def _use_huge_pages() -> None:
    """Much of a fork and an exit is spent on page tables, and these are far smaller. Linux before 6.1 declines."""
    with contextlib.suppress(OSError):
        for mapping in Path("/proc/self/maps").read_bytes().splitlines():
            addresses, access, _, _, _, *name = mapping.split()
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            if access == b"rw-p" and name in ([], [b"[heap]"]):
                ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), _MADV_COLLAPSE)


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
            os._exit(1)  # it has said why on standard error
        return json.loads(first)["pid"], json.loads(second)

    pid, facts = await_import(ready := start())
    channel.reply(**facts)
    request = requests.get()
    while True:
        spare = start() if setup["ahead"] else None
        channel.reply(pid=pid, server=os.getpid(), spare=spare and spare.pid)
        ready.communicate(json.dumps(request).encode() + b"\n")
        channel.reply(status=ready.returncode, alone=False)
        request = requests.get()
        _reap()
        pid, _ = await_import(ready := spare or start())


def _reap() -> bool:
    """Collect the orphans that have ended. Whether it is certain that none is left."""
    if sys.platform != "linux":
        return False
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return True
    return False
