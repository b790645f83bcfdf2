import os

import pytest

from rfckit.project import load_project
from rfckit.workers.devices import named_device
from rfckit.workers.model import Job
from rfckit.workers.worker import Worker

JOB = """
import json, os, sys
def run(root, framework):
    sys.path.append(f"{root}/../outside")
    import far, inner.helper
    open(f"{root}/data.txt").read()
    open(f"{root}/written.txt", "w").close()
    open("scratch.txt", "w+").close()
    os.abort()
    yield
"""


@pytest.mark.parametrize("fork", ["true", "false"])
def test_a_job_tells_what_it_read_even_if_it_crashes(tmp_path, fork):
    root = tmp_path / "project"
    read = ["../outside/far.py", "data.txt", "demo.py", "inner/helper.py"]
    root.mkdir()
    (tmp_path / ".git").mkdir()
    for name in [*read, "unused.py"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("")
    (root / "job.py").write_text(JOB)
    (root / "rfckit.toml").write_text(f'package = "demo"\ndoctest.fork = {fork}\n')
    with Worker(named_device("cpu", load_project(start=root))) as worker:
        outcome = worker.run(Job("job:run", str(root)))
    assert outcome.fault.startswith(("crashed", "exited"))
    assert {os.path.relpath(file, root).replace(os.sep, "/") for file in outcome.files} - {"job.py"} == set(read)
