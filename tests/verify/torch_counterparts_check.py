"""Paddle beside real PyTorch, so it is no part of `make test`:

make install-torch && .venv/bin/pytest tests/verify/torch_counterparts_check.py
"""

import json
from pathlib import Path

import pytest

PYTHON = Path(__file__).parents[2] / ".venv-torch" / "bin" / "python"
SETTINGS = f"bench.interpreters.torch = '{PYTHON}'"
HYPOT = """
import paddle
from paddle.utils.decorator_utils import param_two_alias

@param_two_alias(["x", "input"], ["y", "other"])
def hypot(x, y, name=None, *, out=None):
    result = paddle.where(paddle.isinf(x) | paddle.isinf(y), float("inf"), (x * x + y * y).sqrt())
    if out is not None:
        paddle.assign(result, out)
    return result if out is None else out
"""
EXAMPLE = "```python\n>>> paddle.hypot(paddle.to_tensor([3.0, 5.0]), paddle.to_tensor([4.0, 12.0]))\n```"
NORM = """
import paddle

class Norm(paddle.nn.Layer):
    def __init__(self, num_features):
        super().__init__()
        self.weight = self.create_parameter([num_features], default_initializer=paddle.nn.initializer.Constant({gain}))
        self.bias = self.create_parameter([num_features], is_bias=True)
        self.register_buffer("running_mean", paddle.zeros([num_features]))
        self.register_buffer("running_var", paddle.ones([num_features]))

    def forward(self, x):
        assert x.ndim == 2 and x.shape[0] > 1, "x must be a batch of rows"
        mean, variance = self.running_mean, self.running_var
        if self.training:
            mean, variance = x.mean(0), x.var(0, unbiased=False)
            self.running_mean = self.running_mean.lerp(mean.detach(), {share})
            self.running_var = self.running_var.lerp(x.var(0).detach(), {share})
        return (x - mean) / (variance + 1e-5).sqrt() * self.weight + self.bias
"""
DESCENT = """
import paddle

class Descent(paddle.optimizer.Optimizer):
    def __init__(self, learning_rate=0.001, parameters=None, maximize=False):
        super().__init__(learning_rate, parameters)
        self.sign = {sign} if maximize else -1

    @paddle.no_grad()
    def step(self):
        for weight in self._parameter_list:
            weight.set_value(weight + self.sign * self.get_lr() * weight.grad)
"""


def compared(run_cli, *arguments):
    status, out, err = run_cli("compare", *arguments, "--format", "json")
    assert status in (0, 1), err
    return {found["api"].rpartition(".")[2]: found for found in json.loads(out)["comparisons"]}


def test_each_kind_of_api_is_held_to_its_namesake(write, run_cli):
    write("rfckit.toml", SETTINGS)
    names = ("nn.Linear", "optimizer.lr.StepDecay", "optimizer.SGD", "distribution.Laplace", "sort")
    found = compared(run_cli, *(f"paddle.{name}" for name in names), "paddle.nn.functional.softshrink")
    assert all(one["counterpart"].startswith("torch.") and one["cases"] > 3 for one in found.values())
    assert [found[name]["faults"] + found[name]["remarks"] for name in ("Linear", "StepDecay", "SGD")] == [[], [], []]
    assert (found["sort"]["faults"], "number of results" in found["sort"]["remarks"][0]["reason"]) == ([], True)
    (fault,) = found["softshrink"]["faults"]
    assert "x = float32 [inf]: it gives [nan]" in fault["reason"]
    assert "import torch" not in fault["reproducer"]


def test_hypot_becomes_compatible_with_aliases_and_out(write_rfc, run_cli):
    rfc = write_rfc("paddle.hypot", EXAMPLE, HYPOT, settings=SETTINGS)
    shipped, own = (
        compared(run_cli, rfc, "--compatible", "--against", side)["hypot"] for side in ("shipped", "reference")
    )
    failing = {form["form"] for form in shipped["forms"] if form["problem"]}
    assert failing == {"their keywords", "positions and their keywords", "as a method", "out="}
    assert (own["compatible"], {form["mode"] for form in own["forms"]}) == (True, {"dynamic", "static"})


@pytest.fixture
def held_to(write_rfc, verify):
    def held_to(counterpart, api, code, call, law="counterpart"):
        body = f"```python\n>>> x = paddle.to_tensor([[1.0, -2.0], [4.0, 0.5], [3.0, 7.0]])\n>>> {api}{call}\n```"
        rfc = write_rfc(api, body, code, f"counterpart = '{counterpart}'", settings=SETTINGS)
        return verify(rfc, "--law", "counterpart", "--law", law)[law]

    return held_to


@pytest.mark.parametrize(("gain", "share", "told"), [(1, 0.1, ""), (0, 0.1, "first weights"), (1, 0.9, "in training")])
def test_a_layer_s_first_weights_and_running_statistics_are_compared(held_to, gain, share, told):
    cell = held_to("torch.nn.BatchNorm1d", "paddle.nn.Norm", NORM.format(gain=gain, share=share), "(2)(x)")
    assert cell["status"] == ("failed" if told else "passed")
    assert told in (cell["reason"] or "")


@pytest.mark.parametrize(("sign", "status"), [(1, "passed"), (-1, "failed")])
def test_an_optimizer_is_compared_until_it_diverges(held_to, sign, status):
    call = "(0.01, paddle.nn.Linear(2, 2).parameters())"
    assert held_to("torch.optim.SGD", "paddle.optimizer.Descent", DESCENT.format(sign=sign), call)["status"] == status


@pytest.mark.parametrize(("counterpart", "status"), [("torch.float_power", "passed"), ("torch.pow", "failed")])
def test_a_wider_result_is_right_where_pytorch_gives_it_too(held_to, counterpart, status):
    code = "def wide(x, y):\n    return x.astype('float64') ** y.astype('float64')"
    assert held_to(counterpart, "paddle.wide", code, "(x.abs(), x / 4)", "dtype")["status"] == status


def test_two_parameters_are_paired_with_the_items_of_a_tuple(write, run_cli):
    write("rfckit.toml", SETTINGS)
    found = compared(run_cli, "paddle.optimizer.Adam", "--compatible")["Adam"]
    assert (found["pairs"]["beta1"], found["pairs"]["beta2"], found["faults"]) == ("betas[0]", "betas[1]", [])
    working = {form["form"] for form in found["forms"] if not form["problem"]}
    assert {"our positions", "our keywords"} <= working


def test_a_generated_tensor_is_contiguous_although_pytorch_would_keep_its_strides(write, verify, tmp_path):
    write("rfckit.toml", f"package = 'own'\ndoctest.framework = 'torch'\ndoctest.device.cpu.python = '{PYTHON}'")
    example = '"""\n    >>> f(torch.ones(4), torch.ones(4))\n    """'
    note = f"print(target.is_contiguous(), file=open({str(tmp_path / 'seen')!r}, 'a'))"
    write("own.py", f"import torch\ndef f(x, target):\n    {example}\n    {note}\n    return x * 2")
    verify("--module", "own.f", "--law", "crash")
    assert set((tmp_path / "seen").read_text().split()) == {"True"}
