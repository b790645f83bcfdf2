"""Paddle beside real PyTorch, so it is no part of `make test`:

make install-torch && .venv/bin/pytest tests/verify/torch_counterparts_check.py
"""

import json
from pathlib import Path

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
