"""`hold` writes a reference implementation to a file, and holds it to the laws in a worker that all tests share."""

import subprocess
import sys
import textwrap
from types import SimpleNamespace

import msgspec
import pytest

from rfckit.analysis.implementation import ImplementationPart
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.source import Source, Span
from rfckit.project import load_project
from rfckit.settings.verify import ApiNotes
from rfckit.verify.model import Promises
from rfckit.verify.row import VerifyOptions, verify_api
from rfckit.verify.targets import Target
from rfckit.workers.model import Device
from rfckit.workers.worker import Worker

TOTAL = '''
def total(x, axis=None, keepdims=False):
    """
    x : float32, float64 or int64
    """
    {}
    return np.asarray(np.sum(x, axis=axis if x.ndim else None, keepdims=keepdims))
'''


@pytest.fixture
def total():
    """A right function. `source(line)` is its code, with that line run first."""
    return SimpleNamespace(
        source=TOTAL.format,
        example="np.total(np.array([[1.0, 2.0, 4.0], [3.0, 7.0, 5.0]]), axis=1)",
        oracle="np.sum(x, axis=axis, keepdims=keepdims)",
    )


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

    def run(api, source, example, *laws, worker=None, block=False, settings="", proposed=None, **said):
        package = api.partition(".")[0]
        (tmp_path / "rfckit.toml").write_text(f"package = '{package}'\n{settings}")
        parts = ()
        if source is not None:
            text = f"import numpy as np\nimport {package}\n" * (not block) + textwrap.dedent(source)
            (path := tmp_path / "reference.py").write_text(text, "utf-8")
            code = Source(path, text)
            parts = (ImplementationPart(code, excerpt_of(code, Span(0, len(text))) if block else None),)
        options = VerifyOptions(laws=laws, **{key: said.pop(key) for key in ("against", "seed", "keep") if key in said})
        promised = {key: said.pop(key) for key in ("dtypes", "defaults", "aliases", "types") if key in said}
        promises = Promises(tuple([example] if isinstance(example, str) else example), **promised)
        notes = msgspec.convert({key.replace("_", "-"): value for key, value in said.items()}, ApiNotes)
        project = load_project(start=tmp_path)
        target = Target(api, "rfc.md", 1, project, notes, promises, tuple(proposed or [api]), parts)
        return {result.law: result for result in verify_api(target, worker or worker_for(package), options)}

    return run


@pytest.fixture
def exit_status(tmp_path):
    """Runs a script in a fresh interpreter."""

    def run(script):
        (path := tmp_path / "script.py").write_text(script, "utf-8")
        return subprocess.run([sys.executable, "-B", path], capture_output=True, timeout=300).returncode

    return run
