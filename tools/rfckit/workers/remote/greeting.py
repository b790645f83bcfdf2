"""What a worker says once it has imported its framework, and the probe that tells whether it may fork."""

from __future__ import annotations

import contextlib
import json
import os
import platform
import select
import signal
from typing import Any

from rfckit.workers.remote.frameworks.base import Framework

_PROBE_SECONDS = 30


def greeting(framework: Framework) -> dict[str, Any]:
    """The fields of a `Greeting`. Listing the devices may start one, after which this process cannot be forked."""
    is_library = framework.package not in (None, framework.module)
    return {
        "version": str(getattr(framework.package, "__version__", "")) if is_library else framework.version(),
        "built_on": f"{framework.name} {framework.version()}" if is_library else "",
        "devices": framework.devices(),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        "fork_error": framework.fork_error,
    }


def greeting_of_a_fork(framework: Framework) -> dict[str, Any] | None:
    """The greeting of a forked child that has computed on the device, or None if it could not, in whatever way.

    If importing the framework starts the device, no forked child can use it. Only trying shows whether it does.
    """
    reader, writer = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            signal.alarm(_PROBE_SECONDS)  # it ends by itself, even if this worker is killed
            found = greeting(framework)
            if framework.place in found["devices"]:  # a child that has lost its driver may just find none
                framework.select_device()
                framework.draw()
                framework.synchronize()
                os.write(writer, json.dumps(found).encode())
        finally:
            os._exit(0)
    os.close(writer)
    answer = os.read(reader, 1 << 16) if select.select([reader], [], [], _PROBE_SECONDS)[0] else b""
    os.close(reader)
    with contextlib.suppress(OSError):
        os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    return dict(json.loads(answer)) if answer else None
