"""From Python 3.13, threads that import modules of one cycle at the same time may die of `_DeadlockError`."""

import re
import subprocess
import sys

import pytest

NAMING_LATE_IMPORTS = """
import runpy, sys, threading
def watch(event, arguments):
    if event == "import" and threading.current_thread() is not threading.main_thread():
        print("imported by a thread:", arguments[0])
sys.addaudithook(watch)
runpy.run_module("rfckit", run_name="__main__")
"""
EXAMPLES = [">>> object()\n<object object at 0x...>", ">>> 1.5  # doctest: +ELLIPSIS\n1.2...", ">>> 1 / 0", "print(1)"]


@pytest.mark.parametrize("style", ["default", "scipy"])
def test_the_threads_that_run_examples_import_nothing(tmp_path, style):
    (tmp_path / "rfckit.toml").write_text(f'package = ""\n[doctest]\nstyle = "{style}"\n')
    for number, example in enumerate(EXAMPLES):
        (tmp_path / f"{number}.md").write_text(f"```python\n{example}\n```\n")
    command = [sys.executable, "-c", NAMING_LATE_IMPORTS, "doctest", ".", "--jobs", "2"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "2 failed" in done.stdout) == (1, True), done.stdout + done.stderr
    assert re.findall(r"imported by a thread: (?!encodings\.)(\S+)", done.stdout) == []  # a codec is in no cycle
