"""The pool gives what `map` gives, whatever happens to its processes, and leaves none of them behind."""

import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from rfckit import parallel
from rfckit.parallel import map_on_cores

METHODS = [method for method in ("fork", "spawn") if method in multiprocessing.get_all_start_methods()]
SLEEPER = """
import os, sys, time
from rfckit import parallel

def work(seconds):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(seconds)

if __name__ == "__main__":
    parallel.START_METHOD = sys.argv[1]
    try:
        parallel.map_on_cores(work, [float(sys.argv[2])] * 1000, 2)
    except KeyboardInterrupt:
        sys.exit(130)
"""
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")


@pytest.fixture(params=METHODS)
def method(request, monkeypatch):
    monkeypatch.setattr(parallel, "START_METHOD", request.param)
    yield request.param
    assert not multiprocessing.active_children()


def test_results_come_in_order_from_other_processes(method):
    results = map_on_cores(eval, [f"{number}, __import__('os').getpid()" for number in range(40)], 2)
    assert [number for number, _ in results] == list(range(40))
    assert len({pid for _, pid in results} - {os.getpid()}) == 2


def test_the_first_exception_is_raised_as_without_a_pool(method, capfd):
    with pytest.raises(ValueError, match="'first'"):
        map_on_cores(int, ["1", "first", "2", "second", "third"], 2)
    assert capfd.readouterr().err == ""


def test_what_dead_processes_leave_is_done_here(method):
    dies = f"(os := __import__('os')).getpid() == {os.getpid()} or os._exit(1)"
    assert map_on_cores(eval, ["1", dies, "2", dies, "3"], 2) == [1, True, 2, True, 3]


def test_a_machine_that_starts_no_process_only_takes_longer(method, monkeypatch):
    def refuse(process):
        raise BlockingIOError

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
    assert map_on_cores(abs, [-1, 2, -3], 2) == [1, 2, 3]


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
@pytest.mark.parametrize(("ending", "seconds", "status"), [("Ctrl-C", 600, 130), ("killed", 0.05, -9)])
def test_no_process_outlives_its_parent(method, tmp_path, ending, seconds, status):
    (tmp_path / "sleeper.py").write_text(SLEEPER)
    command, pipe = [sys.executable, "sleeper.py", method, str(seconds)], subprocess.PIPE
    with subprocess.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe, start_new_session=True) as parent:
        children = set()
        while len(children) < 2:
            children.add(int(parent.stdout.readline()))
        os.killpg(parent.pid, signal.SIGINT) if ending == "Ctrl-C" else parent.kill()
        _, errors = parent.communicate(timeout=60)  # returns once no child holds the pipes
    assert (parent.returncode, errors) == (status, b"")
