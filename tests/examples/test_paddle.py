import shutil

import pytest

from rfckit.examples.modules import ModuleReader
from rfckit.project import load_project
from rfckit.workers.devices import named_device
from rfckit.workers.worker import Worker

pytestmark = pytest.mark.paddle

needs_compiler = pytest.mark.skipif(not shutil.which("c++"), reason="sim needs a C++ compiler")
SCHEDULER = """<!-- rfckit: reference -->
```python
class Halving(LRScheduler):
    def get_lr(self):
        return self.base_lr * math.pow(0.5, self.last_epoch)

    def step(self):
        self.last_epoch += 1
        {} = self.get_lr()
```"""
LOADER = """
    >>> rows = paddle.io.TensorDataset([paddle.arange(4)])
    >>> batches = iter(paddle.io.DataLoader(rows, batch_size=2, num_workers=2))
    >>> next(batches)[0].tolist()
    [0, 1]
"""


def test_no_state_leaks_from_one_example_to_the_next(verdicts):
    leaks = ">>> paddle.set_default_dtype('float64')\n>>> paddle.set_printoptions(2)\n>>> paddle.enable_static()"
    plain = """
        >>> paddle.to_tensor([1 / 3])
        Tensor(shape=[1], dtype=float32, place=Place(gpu:0), stop_gradient=True, [0.33333334])
    """
    assert verdicts(plain, leaks, LOADER, plain, leaks, arguments=["--jobs", 1]) == ["passed"] * 5


@pytest.mark.parametrize(
    ("target", "verdict"), [("self.last_lr", "passed"), ("lr", "failed: expected `0.25`, got `0.5`")]
)
def test_a_scheduler_that_forgets_last_lr_fails_its_example(verdicts, target, verdict):
    head = "| API name | paddle.optimizer.lr.Halving |\n|---|---|\n| Author | me |"
    example = ">>> scheduler = paddle.optimizer.lr.Halving(0.5)\n>>> scheduler.step()\n>>> scheduler()\n0.25"
    assert verdicts(SCHEDULER.format(target), example, head=head, arguments=["--jobs", 1]) == ["passed", verdict]


@needs_compiler
def test_an_example_really_runs_on_its_device_with_a_method_mounted(verdicts, write):
    write("twice.py", "def twice(x):\n    return x + x\n")
    head = "| API name | paddle.twice, paddle.Tensor.twice |\n|---|---|\n| Reference | twice.py |"
    blocks = [
        ">>> print(paddle.ones([1]).twice().place)\nPlace(cpu)",
        ">>> paddle.twice(paddle.ones([2])).tolist()\n[2., 2.]",
    ]
    assert verdicts(*blocks, head=head, arguments=["--device", "cpu", "--device", "sim", "--jobs", 1]) == [
        "passed",
        "failed: expected `cpu`, got `sim`",
        "passed",
        "passed",
    ]


def test_the_docstrings_of_compiled_functions_are_found_in_their_file(tmp_path):
    with Worker(named_device("cpu", load_project(start=tmp_path))) as worker:
        examples = ModuleReader(worker, "default").examples("paddle.tensor")
    (sin,) = [example for example in examples if example.name == "paddle.tensor.sin"]
    assert sin.source.path.name == "_paddle_docs.py"
    assert sin.source[sin.source.line_span(sin.line)].strip() == ">>> import paddle"


@needs_compiler
def test_a_damaged_plugin_is_compiled_again_and_a_cache_is_not_needed(tmp_path, monkeypatch):
    def plugin_with(cache, compiler):
        monkeypatch.setenv("RFCKIT_CACHE_DIR", str(cache))
        monkeypatch.setenv("CXX", compiler)
        folder = dict(named_device("sim", load_project(start=tmp_path)).environment)["CUSTOM_DEVICE_ROOT"]
        return tmp_path / folder / "libsim.so"

    plugin_with(tmp_path, "c++").write_bytes(b"damaged")
    assert plugin_with(tmp_path, "c++ -w").stat().st_size > 1000
    (tmp_path / "a file").touch()
    assert plugin_with(tmp_path / "a file" / "cache", "c++").stat().st_size > 1000


def test_sim_without_a_compiler_is_an_error(run_cli, write, tmp_path, monkeypatch):
    monkeypatch.setenv("RFCKIT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("CXX", "no-such-compiler")
    status, _, err = run_cli("doctest", write("rfc.md", "Text.\n"), "--device", "sim")
    assert (status, "needs a C++ compiler" in err) == (2, True)
