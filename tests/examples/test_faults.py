import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from rfckit.workers.remote.network import is_local

LIMITS = "memory-limit = 200\noutput-limit = 16"
SLEEPER = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'], start_new_session={})"
FAULTS = {
    "while True: pass  # doctest: +TIMEOUT(0.3)": "timed out after 0.3 s",
    "import ctypes; ctypes.string_at(0)": "crashed with SIGSEGV",
    "import os; os._exit(0)": "exited with status 0",
    "raise SystemExit(3)": "exited with SystemExit: 3",
    "raise KeyboardInterrupt": "raised KeyboardInterrupt",
    "try: input()\n... except BaseException: pass": "read from standard input",
    "while True: print('x' * 100)": "printed more than 16 KiB",
    "import os, time\n>>> while True: n = os.write(2, b'x' * 9999); time.sleep(0.01)": "printed more than 16 KiB",
    "import time; x = b'x' * 300_000_000; time.sleep(30)": "used more than 200 MiB of memory",
    "bytes(2**60)": "ran out of memory: MemoryError",
    "import os, time; os.kill(os.getppid(), 9); time.sleep(30)": "killed the process that started it",
}


@pytest.fixture(params=["fork", "no fork"])
def mode(request, monkeypatch, configure):
    configure(LIMITS)
    if request.param == "no fork":
        monkeypatch.delattr(os, "fork")
    return request.param


def is_gone(pid):
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


@pytest.mark.usefixtures("mode")
def test_each_fault_is_one_failure_and_the_rest_go_on(verdicts):
    blocks = [f">>> {code}" for code in FAULTS]
    assert verdicts(*blocks, ">>> 1\n1", arguments=["--jobs", 1]) == [
        *(f"failed: {reason}" for reason in FAULTS.values()),
        "passed",
    ]


@pytest.mark.usefixtures("mode")
def test_the_jobs_of_one_worker_never_overlap(write, results_of, tmp_path):
    """The next job's process and folder are made while a job runs, and none of its code may."""
    mark = f"mark = {str(tmp_path / 'running')!r}"
    script = f"import os, time\n{mark}\nopen(mark, 'x').close()\ntime.sleep(0.02)\nos.remove(mark)"
    write("rfc.md", f"```python\n{script}\n```\n" * 8)
    assert [result["status"] for result in results_of("rfc.md", "--jobs", 1)] == ["passed"] * 8


def test_without_fork_each_example_has_a_fresh_interpreter(mode, write, results_of):
    write("demo/__init__.py", "import os\nIMPORTED_BY = os.getpid()\n")
    write("rfc.md", "```python\nimport demo, os\nprint(demo.IMPORTED_BY == os.getpid())\n```\n" * 2)
    assert [result["output"] for result in results_of("rfc.md", "--jobs", 1)] == [f"{mode == 'no fork'}\n"] * 2


def test_a_crash_names_its_line(configure, write, results_of):
    write("rfc.md", "```python\n>>> import os\n>>> os.abort()\n>>> 1\n```\n")
    (result,) = results_of("rfc.md")
    assert (result["reason"], result["failure_line"]) == ("crashed with SIGABRT", 3)


@pytest.mark.usefixtures("mode")
def test_children_that_are_left_fail_the_example_and_are_killed(write, results_of):
    scripts = [f"import subprocess, sys\nprint({SLEEPER.format(detached)}.pid)" for detached in (False, True)]
    write("rfc.md", "".join(f"```python\n{script}\n```\n" for script in scripts))
    results = results_of("rfc.md")
    assert [result["reason"] for result in results] == ["left 1 child process running"] * 2
    assert all(is_gone(int(result["output"])) for result in results)


@pytest.mark.usefixtures("mode")
def test_children_that_end_with_their_parent_are_no_fault(verdicts):
    script = """
        import multiprocessing
        def square(x): return x * x
        if __name__ == "__main__":
            pool = multiprocessing.get_context("{}").Pool(1)
            assert pool.map(square, [3]) == [9]
    """
    assert verdicts(script.format("fork"), script.format("spawn")) == ["passed", "passed"]


def test_each_example_has_an_empty_folder_that_is_removed(configure, write, results_of, tmp_path):
    write("rfc.md", "```python\nimport os\nassert not os.listdir()\nopen('litter', 'w')\nprint(os.getcwd())\n```\n" * 2)
    results = results_of("rfc.md", "--jobs", 1)
    assert [result["status"] for result in results] == ["passed", "passed"]
    assert not any(os.path.exists(result["output"].strip()) for result in results)  # noqa: PTH110
    assert not (tmp_path / "litter").exists()


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
@pytest.mark.parametrize("fork", ["true", "false"])
def test_no_process_or_folder_outlives_the_command(configure, write, tmp_path, stop, status, fork):
    configure(f"fork = {fork}\ntimeout = 60")
    started, temporary = tmp_path / "started", tmp_path / "temporary"
    temporary.mkdir()
    child = SLEEPER.format(True)
    write("rfc.md", f"```python\nimport subprocess, sys\np = {child}\nopen({str(started)!r}, 'w')\np.wait()\n```\n")
    with subprocess.Popen(
        [sys.executable, "-m", "rfckit", "doctest", "rfc.md"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell job ignores it
    ) as command:
        while not started.exists() and command.poll() is None:
            time.sleep(0.02)
        below = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(stop)
        assert (command.communicate()[1], command.returncode) == (b"", status)
    assert len(below) >= 3
    assert all(is_gone(process.pid) for process in below)
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    "event", ["'socket.connect', None, ('192.0.2.1', 80)", "'socket.getaddrinfo', '192.0.2.1', 80, 0, 0, 0"]
)
def test_the_network_is_refused_unless_allowed(configure, verdicts, event):
    """The example only announces a connection, as a socket would before it sends anything. It has no socket."""
    block = f">>> import sys; sys.audit({event})"
    assert verdicts(block) == ["failed: was refused a connection to 192.0.2.1 (see `allow-network`)"]
    configure("allow-network = true")
    assert verdicts(block) == ["passed"]


def test_loopback_is_open_and_a_real_socket_meets_the_guard(configure, verdicts):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f">>> import socket; socket.socket().connect({server.getsockname()})"
        as_if_remote = ">>> import rfckit.workers.remote.network as guard; guard.is_local = lambda host: False\n"
        assert verdicts(as_if_remote + connect)[0].startswith("failed: was refused a connection to 127.0.0.1")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
        assert verdicts(connect) == ["passed"]


def test_a_proxy_is_no_way_round_the_guard(configure, verdicts, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "unused")
    assert verdicts(">>> import os; 'HTTPS_PROXY' in os.environ\nFalse") == ["passed"]


def test_which_hosts_are_local():
    assert all(map(is_local, ["localhost", "127.0.0.9", "::1", "::ffff:127.0.0.1", "0.0.0.0", ""]))
    assert not any(map(is_local, ["192.0.2.1", "2001:db8::1", "localhost.invalid", "127.0.0.1.invalid"]))
