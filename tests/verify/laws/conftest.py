"""`hold` writes a reference implementation to a file, and holds it to the laws in a worker that all tests share."""

import subprocess
import sys
import textwrap
import tomllib
from importlib.resources import files

import pytest

from rfckit.verify.engine import hold_to_laws
from rfckit.workers.model import Device
from rfckit.workers.worker import Worker


@pytest.fixture(scope="session")
def worker_for(tmp_path_factory):
    root, started = tmp_path_factory.mktemp("project"), {}

    def find(package):
        if package not in started:
            started[package] = Worker(
                Device("cpu", "cpu", "paddle" if package == "paddle" else "python", root, package)
            )
        return started[package]

    yield find
    for worker in started.values():
        worker.close()


@pytest.fixture
def hold(worker_for, tmp_path):
    """Returns the results by law. `source` defines `api`, or is None for an API that has shipped."""

    def run(api, source, example, *laws, worker=None, block=False, **request):
        package = api.partition(".")[0]
        conventions = tomllib.loads((files("rfckit.profiles") / "verify" / f"{package}.toml").read_text("utf-8"))
        if source is not None:
            text = f"import numpy as np\nimport {package}\n" * (not block) + textwrap.dedent(source)
            (path := tmp_path / "reference.py").write_text(text, "utf-8")
            request = {"mount": [{"path": str(path), "text": text, "block": block}], "proposed": [api]} | request
        examples = [example] if isinstance(example, str) else example
        request |= {"api": api, "examples": examples, "laws": laws, "conventions": conventions}
        return {result["law"]: result for result in hold_to_laws(worker or worker_for(package), request)}

    return run


@pytest.fixture
def exit_status(tmp_path):
    """Runs a script in a fresh interpreter."""

    def run(script):
        (path := tmp_path / "script.py").write_text(script, "utf-8")
        return subprocess.run([sys.executable, "-B", path], capture_output=True, timeout=300).returncode

    return run
