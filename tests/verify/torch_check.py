"""Needs real PyTorch, so it is no part of `make test`:

make install-torch && .venv/bin/pytest tests/verify/torch_check.py
"""

import subprocess
from pathlib import Path

import pytest

PYTHON = Path(__file__).parents[2] / ".venv-torch" / "bin" / "python"
SETTINGS = f"package = 'torch'\ndoctest.device.cpu.python = '{PYTHON}'"
EXAMPLE = """
```python
>>> import torch
>>> torch.energy(torch.tensor([[1.0, 2.0, 4.0], [3.0, 7.0, 5.0]]), dim=1)
```
"""
ENERGY = """
import torch
def energy(input, dim=-1, keepdim=False):
    return torch.sum({}, dim, keepdim={})
"""
GENERAL_LAWS = {"crash", "gradient", "dtype", "precision", "shape", "forms", "refusal"}
ORACLE = 'oracle = "np.sum(input * input, dim, keepdims=keepdim)"'
SCHEDULER = """
from torch.optim.lr_scheduler import LRScheduler
class Own(LRScheduler):
    def __init__(self, optimizer, gamma, last_epoch=-1):
        self.gamma, self.calls = gamma, 0
        super().__init__(optimizer, last_epoch)
    def get_lr(self):
        self.calls += 1
        return [rate * self.gamma**self.{} for rate in self.base_lrs]
    def state_dict(self):
        return {{key: value for key, value in super().state_dict().items() if key != "calls"}}
"""


def having(status, results):
    return {law for law, result in results.items() if result["status"] == status}


def test_a_correct_function_passes_the_laws_that_apply(write_rfc, verify):
    results = verify(
        write_rfc("torch.energy", EXAMPLE, ENERGY.format("input * input", "keepdim"), ORACLE, settings=SETTINGS)
    )
    assert having("passed", results) == {*GENERAL_LAWS, "oracle"}
    assert results["static"]["reason"] == "the package has no static mode"


@pytest.mark.parametrize(
    ("law", "square", "keepdim"),
    [("gradient", "input * input.detach()", "keepdim"), ("shape", "input * input", "False")],
)
def test_a_planted_fault_has_a_reproducer_that_fails_until_it_is_mended(write_rfc, verify, write, law, square, keepdim):
    results = verify(write_rfc("torch.energy", EXAMPLE, ENERGY.format(square, keepdim), settings=SETTINGS))
    assert having("failed", results) == {law}
    command = [PYTHON, "-B", write("script.py", results[law]["reproducer"])]
    assert "AssertionError" in subprocess.run(command, capture_output=True, text=True).stderr
    write("own.py", ENERGY.format("input * input", "keepdim"))
    assert subprocess.run(command).returncode == 0


@pytest.mark.parametrize(("counter", "status"), [("last_epoch", "passed"), ("calls", "failed")])
def test_a_scheduler_must_save_what_it_counts(write_rfc, verify, counter, status):
    rfc = write_rfc("torch.optim.lr_scheduler.Own", code=SCHEDULER.format(counter), settings=SETTINGS)
    assert verify(rfc, "--law", "resume")["resume"]["status"] == status


def test_a_shipped_function_is_called_as_its_docstring_calls_it(write, verify):
    write("rfckit.toml", SETTINGS)
    results = verify("--module", "torch.cumsum")
    assert having("passed", results) == GENERAL_LAWS


def test_a_docstring_of_pytorch_sees_its_module_as_under_xdoctest(write, run_cli):
    write("rfckit.toml", SETTINGS)
    status, out, _ = run_cli("doctest", "--module", "torch.distributions.Beta", "--module", "torch.linalg.vander")
    assert (status, "1 passed, 1 failed" in out, "name 'linalg' is not defined" in out) == (1, True, True)


@pytest.mark.parametrize("framework", ["", "doctest.framework = 'torch'"])
def test_a_library_follows_the_conventions_of_its_framework(library, verify, framework):
    library("torchlib", f"{framework}\ndoctest.device.cpu.python = '{PYTHON}'")
    assert verify("--module", "torchlib.Halving", "--law", "resume")["resume"]["status"] == "failed"
    assert verify("--module", "torchlib.total", "--law", "shape")["shape"]["status"] == "failed"


def test_a_refusal_that_is_meant_is_no_failure(library, write, verify):
    assert not having("failed", verify("--module", library("oklib", f"doctest.device.cpu.python = '{PYTHON}'")))
    write("rfckit.toml", SETTINGS)
    assert verify("--module", "torch.linalg.qr", "--law", "gradient")["gradient"]["status"] == "passed"


@pytest.mark.parametrize("name", ["eig", "cholesky", "ldl_factor"])
def test_a_gradient_that_is_undefined_or_said_to_be_absent_is_no_failure(write, run_cli, name):
    write("rfckit.toml", SETTINGS)
    assert run_cli("verify", "--module", f"torch.linalg.{name}", "--law", "gradient", "--law", "precision")[0] == 0
