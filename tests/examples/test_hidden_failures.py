"""Failures and output that do not pass through the example's own frames. A plain interpreter is the judge."""

import random
import subprocess
import sys

import pytest

pytestmark = pytest.mark.usefixtures("configure")
TEST = "import unittest\nclass T(unittest.TestCase):\n    def test(self):\n        "
PLACES = [
    "import threading\nthread = threading.Thread(target=work); thread.start(); thread.join()",
    "import threading\nthreading.Timer(0.05, work).start()",
    "import multiprocessing as m\nchild = m.get_context('fork').Process(target=work); child.start(); child.join()",
    "import os\nif not os.fork():\n    work()\n    os._exit(0)\nos.wait()",
    "import subprocess, sys\nsubprocess.run([sys.executable, '-Sc', f'assert {holds}'])",
    "import os, sys\n_ = os.system(f'{sys.executable} -Sc \"assert {holds}\"')",
    "import asyncio\nasync def task(): work()\n"
    "async def main():\n    asyncio.create_task(task())\n    await asyncio.sleep(0)\nasyncio.run(main())",
    "import _thread, time\nlock = _thread.allocate_lock(); lock.acquire()\n"
    "_thread.start_new_thread(lambda: (lock.release(), work()), ())\nlock.acquire(); time.sleep(0.3)",
    f"{TEST}work()\nunittest.main()",
    f"{TEST}work()\nunittest.main(exit=False)",
    f"{TEST}with self.subTest(): work()\nunittest.TextTestRunner().run(T('test'))",
]


def test_a_failure_anywhere_is_a_failure(verdicts):
    scripts = [f"holds = {holds}\ndef work(): assert holds\n{place}" for place in PLACES for holds in (True, False)]
    random.Random(0).shuffle(scripts)
    errors = [subprocess.run([sys.executable, "-Sc", each], capture_output=True, text=True).stderr for each in scripts]
    expected = ["failed" if "AssertionError" in each else "passed" for each in errors]
    assert expected.count("failed") == len(PLACES)
    assert [verdict.partition(":")[0] for verdict in verdicts(*scripts)] == expected


def test_an_example_that_checks_the_status_itself_may_show_a_failure(verdicts):
    assert (
        verdicts(
            ">>> import subprocess\n>>> subprocess.run(['false']).returncode\n1",
            "import os\nstatus = os.system('false')\nassert status != 0",
            "import subprocess\ntry:\n    subprocess.run(['false'], check=True)\nexcept Exception:\n    pass",
            "import subprocess\nchild = subprocess.Popen(['sleep', '9'])\nchild.terminate()\nchild.wait()",
            f"{TEST}self.fail()\nassert not T('test').run().wasSuccessful()",
            "import subprocess\nprint(subprocess.run(['false']).returncode)",
            ">>> import subprocess\n>>> subprocess.run(['false'], capture_output=True).stdout\nb''",
        )
        == ["passed"] * 5 + ["failed: a child process exited with status 1"] * 2
    )


def test_a_future_that_failed_counts_unless_the_example_asks_for_its_outcome(verdicts):
    head = "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor()\n"
    assert (
        verdicts(
            f"{head}pool.submit(int, 'x')",
            f"{head}pool.map(int, '1x')",
            f"{head}pool.submit(int, '1')",
            f"{head}try:\n    pool.submit(int, 'x').result()\nexcept ValueError:\n    pass",
        )
        == ["failed: a task raised ValueError: invalid literal for int() with base 10: 'x'"] * 2 + ["passed"] * 2
    )


def test_a_failure_that_python_would_not_even_print_counts_unless_the_example_asks_for_it(verdicts):
    pool = "from multiprocessing.pool import ThreadPool\npool = ThreadPool(1)\n"
    testmod = 'import doctest\ndef f():\n    ">>> 1\\n{}"\n'
    pytest_main = (
        "<!-- rfckit: run -->\n```python\nimport os, pytest\nos.environ['PYTEST_DISABLE_PLUGIN_AUTOLOAD'] = '1'\n"
    )
    pytest_main += "def test(): assert {}\nif __name__ == '__main__':\n    raise SystemExit({})\n```"
    expected = {
        f"{pool}pool.apply_async(int, 'x')": "failed: a task raised ValueError",
        f"{pool}pool.map_async(int, '1x').wait()": "failed: a task raised ValueError",
        f"{pool}pool.apply_async(int, '1')": "passed",
        f"{pool}pool.apply_async(int, 'x', error_callback=print)": "passed",
        f"{pool}try:\n    pool.map(int, 'x')\nexcept ValueError:\n    pass": "passed",
        f"{testmod.format(2)}doctest.testmod()": "failed: the doctest of __main__.f failed",
        f"{testmod.format(1)}doctest.testmod()": "passed",
        f"{testmod.format(2)}assert doctest.testmod().failed": "passed",
        pytest_main.format(0, "pytest.main([__file__]) * 0"): "failed: pytest ended with status 1",
        pytest_main.format(1, "pytest.main([__file__])"): "passed",
        "import os\nif not os.fork(): os._exit(3)\nos.wait()": "failed: a child process exited with status 3",
        "from subprocess import run\nrun(['true'], check=True)\nrun(['false'])": "failed: a child process exited",
    }
    found = zip(verdicts(*expected), expected.values(), strict=True)
    assert [verdict[: len(start)] for verdict, start in found] == [*expected.values()]


def test_native_output_counts_and_keeps_its_order(verdicts):
    writers = ["print('{}')", "os.write(1, b'{}\\n')", "ctypes.CDLL(None).puts(b'{}')", "os.system('echo {}')"]
    writers += ["print('{}', file=sys.__stdout__, flush=True)"]
    chance, right, wrong = random.Random(0), [], []
    for _ in range(6):
        words = [f"w{number}" for number in range(4)]
        calls = ", ".join(chance.choice(writers).format(word) for word in words)
        head = f">>> import ctypes, os, sys\n>>> _ = os.write(2, b'not output')\n>>> _ = {calls}\n"
        right.append(head + "\n".join(words))
        del words[chance.randrange(4)]
        wrong.append(head + "\n".join(words))
    assert [verdict.partition(":")[0] for verdict in verdicts(*right, *wrong)] == ["passed"] * 6 + ["failed"] * 6


def test_a_failure_says_when_its_output_is_a_matter_of_chance(verdicts):
    draws = ["random.random()", "random.SystemRandom().random()", "random.Random(0).random()"]
    draws += ["import numpy; numpy.random.rand()"]
    reasons = verdicts(*(f">>> import random\n>>> {draw}\n2.5" for draw in draws))
    assert [reason.partition("; ")[2] for reason in reasons] == [
        "its output varies with the seed",
        "its output varies from run to run",
        "",
        "its output varies with the seed",
    ]
