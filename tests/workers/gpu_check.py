"""Needs an NVIDIA GPU and PyTorch built for it, so it is no part of `make test`. It needs neither Paddle nor Sphinx:

pytest --noconftest tests/workers/gpu_check.py
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = str(Path(__file__).parents[2] / "tools")
GOOD = ">>> (torch.ones(2) + 1).tolist()\n[2.0, 2.0]"
ON_THE_GPU = ">>> torch.ones(1).is_cuda\nTrue"
BAD_INDEX = ">>> y = torch.ones(3)[torch.tensor([7])]"
# 1 + 2**-12 is a float32, and is 1 in TF32.
PRODUCT = """>>> torch.backends.cuda.matmul.allow_tf32 = True
>>> x = torch.full((256, 256), 1 + 2**-12)
>>> bool((x @ torch.eye(256) == x).all())
True"""
SEEDED = ">>> _ = torch.manual_seed(0)\n>>> torch.rand(2)\ntensor([0.4963, 0.7682])"
SEEDED_AND_WRONG = ">>> _ = torch.manual_seed(0)\n>>> x = torch.rand(2)\n>>> x.numel()\n3"
# In a fresh interpreter, the worker's own command line has the mode `once`.
FORKED = """>>> 'once' in open('/proc/self/cmdline').read()
False"""
RFC = """# torch.energy

| API name | torch.energy |
|---|---|
| Reference | own.py |

# 5. Design and implementation

```python
>>> torch.energy(torch.tensor([[1.0, 2.0, 4.0], [3.0, 7.0, 5.0]]), dim=1)
```

<!-- rfckit: bench -->
```toml
cases = [{ name = "rows", inputs.x = { shape = [256, 1024] }, backward = true }]

[implementations]
reference = { framework = "torch", call = "torch.energy(x, 1)" }
right = { framework = "torch", call = "x.square().sum(1)" }
wrong = { framework = "torch", call = "x.sum(1)" }
```
"""
ENERGY = "import torch\ndef energy(input, dim=-1):\n    total = torch.sum(input * input, dim)\n    return {}\n"


@pytest.fixture
def rfckit(tmp_path):
    def rfckit(*arguments, files, settings=""):
        for name, text in {"rfckit.toml": f"package = 'torch'\n{settings}", **files}.items():
            (tmp_path / name).write_text(text, "utf-8")
        path = os.pathsep.join([SOURCE, *filter(None, [os.environ.get("PYTHONPATH")])])
        command = [sys.executable, "-m", "rfckit", *arguments, "--save", "report.json"]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True
        )
        print(done.stdout, done.stderr)
        assert done.returncode in (0, 1)
        return json.loads((tmp_path / "report.json").read_text("utf-8"))

    return rfckit


@pytest.fixture(params=["", "doctest.share-process = true\n"], ids=["alone", "shared"])
def doctest(rfckit, request):
    def doctest(*sessions, device="gpu:0", settings=""):
        files = {"page.md": "".join(f"```python\n{session}\n```\n\n" for session in sessions)}
        arguments = ("doctest", "page.md", "--jobs=1", f"--device={device}")
        return rfckit(*arguments, files=files, settings=request.param + settings)

    return doctest


def statuses(report):
    return [result["status"] for result in report["results"]]


def test_an_error_on_the_device_fails_its_own_example_and_no_other(doctest):
    report = doctest(ON_THE_GPU, BAD_INDEX, GOOD, FORKED)
    assert statuses(report) == ["passed", "failed", "passed", "passed"]
    assert "device-side assert" in report["results"][1]["reason"]


def test_the_cpu_of_a_cuda_build_is_forked_too(doctest):
    assert statuses(doctest(FORKED, ON_THE_GPU, device="cpu")) == ["passed", "failed"]


@pytest.mark.parametrize("allowed", [False, True])
def test_tf32_is_off_unless_the_device_asks_and_the_report_says_which(doctest, allowed):
    settings = "doctest.device.'gpu:0'.environment.NVIDIA_TF32_OVERRIDE = '1'" * allowed
    report = doctest(PRODUCT, GOOD, settings=settings)
    assert (statuses(report)[0], report["devices"][0]["tf32"]) == ("failed" if allowed else "passed", allowed)


def test_only_a_failure_that_is_due_to_the_random_stream_says_so(doctest):
    report = doctest(SEEDED, SEEDED_AND_WRONG, settings="doctest.relative-tolerance = 1e-3")
    assert statuses(report) == ["failed", "failed"]
    assert ["random stream" in result["reason"] for result in report["results"]] == [True, False]


def test_an_import_that_starts_the_device_gets_fresh_interpreters(doctest, tmp_path):
    (tmp_path / "early").mkdir()
    (tmp_path / "early" / "sitecustomize.py").write_text("import torch; torch.ones(1, device='cuda')")
    settings = f"doctest.device.'gpu:0'.environment.PYTHONPATH = '{tmp_path / 'early'}'"
    assert statuses(doctest(ON_THE_GPU, FORKED, settings=settings)) == ["passed", "failed"]


@pytest.mark.parametrize(
    ("returned", "failing"),
    [("total", set()), ("total.cpu()", {"device"}), ("total * (1.01 if input.is_cuda else 1)", {"device"})],
)
def test_verify_compares_the_device_with_the_cpu(rfckit, returned, failing):
    report = rfckit("verify", "rfc.md", "--device=gpu:0", files={"rfc.md": RFC, "own.py": ENERGY.format(returned)})
    verdicts = {result["law"]: result["status"] for result in report["results"]}
    assert {law for law, status in verdicts.items() if status == "failed"} == failing
    assert verdicts["gradient"] == "passed"
    assert verdicts["device"] != "skipped"


def test_bench_fails_only_the_wrong_implementation(rfckit):
    report = rfckit("bench", "rfc.md", "--device=gpu:0", files={"rfc.md": RFC, "own.py": ENERGY.format("total")})
    verdicts = {each["implementation"]: each["status"] for each in report["cases"][0]["measurements"]}
    assert verdicts == {"reference": "passed", "right": "passed", "wrong": "failed"}
