"""The library notes each process in which it is called, so the tests see what has really run."""

import json
import os

import pytest

LIBRARY = '''
import numpy as np

def first(x):
    """
    >>> first(np.array([1.0, 3.0]))
    """
    import helper
    open({log!r}, "a").close()
    x += helper.STEP + int(open({data!r}).read()) + int(__import__("os").environ.get("OWN_STEP", 0))
    {more}
    return 2 * x
'''


@pytest.fixture
def run(write, run_cli, tmp_path_factory, monkeypatch):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "helper.py").write_text("STEP = 0")
    monkeypatch.setenv("PYTHONPATH", str(outside))
    write("rfckit.toml", 'package = "own"')
    log, data = outside / "log", write("step.txt", "0")

    def run(*arguments):
        log.unlink(missing_ok=True)
        status, out, _ = run_cli("verify", "--module", "own", "--law", "forms", "--format", "json", *arguments)
        return status, log.exists(), json.loads(out)["results"]

    run.helper = outside / "helper.py"
    run.library = lambda more="": write("own.py", LIBRARY.format(log=str(log), data=str(data), more=more))
    run.library()
    return run


def test_a_row_is_reused_until_something_that_it_used_has_changed(run, write, monkeypatch):
    status, ran, results = run()
    assert (status, ran) == (0, True)
    assert run() == (0, False, results)
    assert run("--no-cache") == (0, True, results)

    with monkeypatch.context() as patch:
        patch.setenv("OWN_STEP", "1")
        assert run()[:2] == (1, True)
    write("step.txt", "1")
    assert run()[:2] == (1, True)

    before = run.helper.stat()  # outside the project, and with its old size and time, as some builds leave a file
    run.helper.write_text("STEP =-1")
    os.utime(run.helper, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run()[:2] == (0, True)


def test_a_row_that_the_clock_has_disturbed_is_not_kept(run):
    run.library("x.ndim or __import__('signal').raise_signal(14)")
    assert (run()[1], run()[1]) == (True, True)
