"""No GPU is needed: a stand-in for each framework has two, and a driver that a forked child cannot start again."""

import json

import pytest

from rfckit.workers import sim

DRIVER = """
import os, random
from types import SimpleNamespace
imported_by, started_by, chosen, pending = os.getpid(), None, "cpu", []
streams = {"cpu": random.Random(), "device": random.Random()}
def start():
    global started_by
    if started_by not in (None, os.getpid()):
        exec(os.environ.get("IN_A_FORK") or "raise RuntimeError(FORK_ERROR)")
    started_by = os.getpid()
def choose(name):
    globals().update(chosen=name)
    return name
def reseed(value):
    streams["cpu"].seed(value)
    streams["device"].seed(-value - 1)
def rand(size, device=None):
    if (device or chosen) == "cpu":
        return round(streams["cpu"].random(), 4)
    start()
    return round(streams["device"].random(), 4)
def index_out_of_range():
    start()
    pending.append(RuntimeError("device-side assert triggered"))
def wait():
    if pending:
        raise pending[0]
if os.environ.get("STARTS_ON_IMPORT"):
    start()
"""
STAND_INS = {
    "paddle": f"""{DRIVER}
FORK_ERROR = "CUDA error(3), initialization error"
def wait_for(place=None):
    if (place or chosen) == "cpu":
        raise TypeError("device should be gpu, xpu")
    wait()
def count():
    if started_by is None:
        start()
    return 0 if os.environ.get("IN_A_FORK") == "finds_none" and started_by != os.getpid() else 2
device = SimpleNamespace(
    is_compiled_with_cuda=lambda: True,
    is_compiled_with_xpu=lambda: False,
    cuda=SimpleNamespace(device_count=count),
    get_available_custom_device=lambda: ["npu"],
    synchronize=wait_for,
)
seed = manual_seed = reseed
set_device, get_device = choose, lambda: chosen
""",
    "torch": f"""{DRIVER}
FORK_ERROR = "Cannot re-initialize CUDA in forked subprocess"
cuda = SimpleNamespace(
    device_count=lambda: 2, set_device=lambda name: start(), synchronize=wait, is_initialized=lambda: bool(started_by),
    manual_seed=reseed, manual_seed_all=reseed,
)
nn, random = SimpleNamespace(functional=None), SimpleNamespace(manual_seed=reseed)
seed = manual_seed = reseed
set_default_device = choose
""",
}
LAST = "# doctest: +SOLO\n"
IS_FORKED = "import os, PACKAGE\nprint(PACKAGE.imported_by != os.getpid())"


@pytest.fixture(params=STAND_INS)
def package(request, write, monkeypatch):
    sim._plugin_folder.cache_clear()  # an earlier test may have built it for the real Paddle
    folder = write(f"stand-in/{request.param}/__init__.py", STAND_INS[request.param]).parents[1]
    monkeypatch.setenv("PYTHONPATH", str(folder))
    write("rfckit.toml", f'package = "{request.param}"\n')
    return request.param


@pytest.fixture
def run_blocks(package, write, results_of):
    def run_blocks(*blocks, device="gpu:0"):
        write("rfc.md", "".join(f"```python\n{block}\n```\n" for block in blocks).replace("PACKAGE", package))
        return results_of("rfc.md", "--device", device, "--jobs", 1)

    return run_blocks


def test_each_device_is_the_default(package, run_blocks):
    defaults = {"paddle": ["cpu", "gpu:0", "gpu:1", "npu:0"], "torch": ["cpu", "cuda:0", "cuda:1"]}[package]
    results = run_blocks(
        "import PACKAGE\nprint(PACKAGE.chosen)", ">>> 1  # doctest: +REQUIRES(env:GPU)\n1", device="all"
    )
    assert [result["output"].strip() for result in results if result["index"] == 0] == defaults
    assert [each["device"] for each in results if each["index"] and each["status"] == "passed"] == ["gpu:0", "gpu:1"]


@pytest.mark.parametrize("device", ["cpu", "gpu:0"])
def test_a_gpu_build_is_forked_if_importing_it_starts_no_device(run_blocks, device):
    results = run_blocks(*[f"{IS_FORKED}\nPACKAGE.rand(1, 'gpu')"] * 2, device=device)
    assert [(each["status"], each["output"]) for each in results] == [("passed", "True\n")] * 2


@pytest.mark.parametrize("in_a_fork", ["", "os.abort()", "finds_none"], ids=["raises", "crashes", "finds none"])
def test_a_device_that_the_import_starts_gets_fresh_interpreters(run_blocks, monkeypatch, in_a_fork):
    monkeypatch.setenv("STARTS_ON_IMPORT", "1")
    monkeypatch.setenv("IN_A_FORK", in_a_fork)
    assert [(each["status"], each["output"]) for each in run_blocks(IS_FORKED)] == [("passed", "False\n")]


@pytest.mark.parametrize("in_a_fork", ["", "os.abort()"], ids=["raises", "crashes"])
def test_forking_ends_with_the_first_example_that_it_breaks(run_blocks, monkeypatch, in_a_fork):
    monkeypatch.setenv("STARTS_ON_IMPORT", "1")
    monkeypatch.setenv("IN_A_FORK", in_a_fork)
    assert [each["output"] for each in run_blocks(IS_FORKED, device="cpu")] == ["True\n"]
    results = run_blocks(f"{IS_FORKED}\nPACKAGE.rand(1, 'gpu')", LAST + IS_FORKED, device="cpu")
    assert [(each["status"], each["output"]) for each in results] == [("passed", "False\n")] * 2


def test_an_example_that_crashes_anywhere_fails_and_forking_goes_on(run_blocks):
    crash, after = run_blocks("import os, PACKAGE\nos.abort()", LAST + IS_FORKED)
    assert (crash["reason"], after["output"]) == ("crashed with SIGABRT", "True\n")


def test_an_error_that_the_device_reports_late_fails_its_own_statement(run_blocks):
    late, after = run_blocks(">>> x = 1\n>>> PACKAGE.index_out_of_range()\n>>> x\n1", ">>> 1\n1")
    assert (late["reason"], late["failure_line"]) == ("raised RuntimeError: device-side assert triggered", 3)
    assert after["status"] == "passed"


def test_an_example_may_move_to_the_cpu(package, run_blocks):
    move, seed = {"paddle": ("set_device", "seed"), "torch": ("set_default_device", "manual_seed")}[package]
    drawn = f">>> _ = PACKAGE.{move}('cpu')\n>>> PACKAGE.{seed}(0)\n>>> PACKAGE.rand(1)\n"
    right, wrong = run_blocks(f"{drawn}0.8444", f"{drawn}0.5")
    assert (right["status"], wrong["reason"]) == ("passed", "expected `0.5`, got `0.8444`")


def test_only_numbers_from_the_devices_stream_are_put_down_to_it(run_blocks):
    seeded = ">>> getattr(PACKAGE, 'seed' if 'PACKAGE' == 'paddle' else 'manual_seed')(0)\n"
    blocks = [
        f"{seeded}>>> PACKAGE.rand(1)\n0.8444",
        f"{seeded}>>> PACKAGE.rand(1, 'cpu')\n0.5",
        f"{seeded}>>> PACKAGE.rand(1)\n[0.8444]",
        f"{seeded}>>> PACKAGE.rand(1)\n0.8444\n>>> 1 + 1\n3",
    ]
    assert run_blocks(blocks[0], device="cpu")[0]["status"] == "passed"
    results = run_blocks(*blocks)
    assert [each["status"] for each in results] == ["failed"] * 4
    assert ["random stream of gpu:0" in each["reason"] for each in results] == [True, False, False, False]


def test_tf32_is_off_unless_a_device_allows_it_and_the_report_says_which(package, write, run_cli):
    allowing = '[doctest.device.fast]\nplace = "gpu:0"\nenvironment = { NVIDIA_TF32_OVERRIDE = "1" }\n'
    write("rfckit.toml", f'package = "{package}"\n{allowing}')
    write("rfc.md", "```python\nimport os\nprint(os.environ['NVIDIA_TF32_OVERRIDE'])\n```\n")
    arguments = ("doctest", "rfc.md", "--device=cpu", "--device=gpu:0", "--device=fast", "--format=json")
    report = json.loads(run_cli(*arguments)[1])
    assert [each["output"] for each in report["results"]] == ["0\n", "0\n", "1\n"]
    assert [each.get("tf32") for each in report["devices"]] == [None, False, True]
