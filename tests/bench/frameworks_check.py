"""Needs real PyTorch and TensorFlow, so it is no part of `make test`:

make install-torch install-tensorflow && .venv/bin/pytest tests/bench/frameworks_check.py
"""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CASE = """
[[cases]]
name = "several"
inputs = { x = { shape = [3, 4] }, unused = { shape = [] }, index = { shape = [5], dtype = "int64", high = 3 } }
backward = true
[implementations]
reference = "paddle.twice(x[index]), x.argmax(1)"
"""
CALLS = {
    "torch": {
        "right": "x[index] * 2, x.argmax(1)",
        "value": "x[index] * 2.001, x.argmax(1)",
        "gradient": "(x + x.detach())[index], x.argmax(1)",
    },
    "tensorflow": {
        "right": "tf.gather(x, index) * 2, tf.argmax(x, 1)",
        "value": "tf.gather(x, index) * 2.001, tf.argmax(x, 1)",
        "gradient": "tf.gather(x + tf.stop_gradient(x), index), tf.argmax(x, 1)",
    },
}


@pytest.mark.parametrize("framework", CALLS)
def test_a_right_implementation_passes_and_wrong_ones_fail(write_rfc, bench, framework):
    calls = [f"{name} = {{ framework = '{framework}', call = '{call}' }}" for name, call in CALLS[framework].items()]
    python = json.dumps(str(ROOT / f".venv-{framework}" / "bin" / "python"))
    write_rfc(CASE + "\n".join(calls), "paddle", f"interpreters.{framework} = {python}")
    status, found, _ = bench("--no-skips")
    assert status == 1
    assert (found["right"]["status"], found["right"]["accuracy"]["num_outputs"]) == ("passed", 4)
    assert found["right"]["backward"]["total"] > 0
    assert found["value"]["reason"].startswith("output 0[")
    assert found["gradient"]["reason"].startswith("gradient of x[")
