"""Starts a worker's server, and speaks to it."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import psutil

from rfckit.language import localized
from rfckit.workers.model import Device, Unavailable
from rfckit.workers.processes import kill_all, still_running
from rfckit.workers.remote import start
from rfckit.workers.remote.frameworks import FRAMEWORKS
from rfckit.workers.remote.network import without_proxies


class ServerGone(Exception):
    """The server has ended: it could not import the framework, a job killed it, or it was closed."""


class Connection:
    """`folder` is the server's working directory, which it removes if rfckit is killed."""

    def __init__(self, device: Device, folder: Path, *, forks: bool) -> None:
        self.forks, self.folder = forks, folder
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        setup = {
            "mode": "fork" if forks else "fresh",
            "framework": FRAMEWORKS[device.framework],
            "package": device.package,
            "place": device.place,
            "ahead": device.ahead,
            "root": str(device.root),
            "folder": str(self.folder),
        }
        python = device.python or sys.executable
        try:
            with (self.folder / "log").open("wb") as log:
                self._process = subprocess.Popen(
                    [python, start.__file__, json.dumps(setup)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    cwd=self.folder,
                    env=_environment(device),
                    start_new_session=True,  # Ctrl-C reaches only rfckit, which then ends everything in order
                )
        except OSError as error:
            raise Unavailable(
                f"device {device.name}: cannot start {python}: {error.strerror}",
                f"设备 {device.name}：无法启动 {python}：{error.strerror}",
            ) from None
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            for line in replies:
                self._replies.put(line)
        self._replies.put(b"")

    def send(self, message: dict[str, object]) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()
        except (OSError, ValueError):
            raise ServerGone from None

    def receive(self, seconds: float) -> dict[str, Any] | None:
        """The next reply, or None if there is none in time."""
        try:
            line = self._replies.get(timeout=seconds)
        except queue.Empty:
            return None
        if not line.startswith(b"{"):
            self._replies.put(b"")
            raise ServerGone
        return dict(json.loads(line))

    def last_error(self) -> str:
        with contextlib.suppress(OSError):
            if log := (self.folder / "log").read_text("utf-8", "replace").strip():
                return log.rpartition("\n")[2]
        return localized("it ended without a message", "它没有给出任何信息就结束了")

    def kill(self) -> None:
        """End the server and all below it. Safe from any thread."""
        if self._process.poll() is not None:
            return
        try:
            server = psutil.Process(self._process.pid)
            server.suspend()  # so that it starts nothing more, and still adopts orphans
            while (below := still_running(server.children(recursive=True), 0)) and kill_all(below):
                pass
        except psutil.Error:
            pass  # it has just ended
        finally:  # also on a second Ctrl-C
            self._process.kill()
            self._process.wait()

    def close(self) -> None:
        self.kill()
        with contextlib.suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()


def _environment(device: Device) -> dict[str, str]:
    environment = dict(os.environ) if device.allow_network else without_proxies(dict(os.environ))
    if path := environment.get("PYTHONPATH"):  # jobs run in another folder
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(entry).absolute()) for entry in path.split(os.pathsep))
    environment |= device.variables
    if path := os.pathsep.join(filter(None, [*map(str, device.import_path), environment.get("PYTHONPATH")])):
        environment["PYTHONPATH"] = path
    return environment
