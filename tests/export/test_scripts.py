"""The exported tests of what no table holds."""

import json
import subprocess
import sys

import pytest

from rfckit.export.scripts import tidied

RFC = """\
# paddle.distribution.Ramp

| API name | paddle.distribution.Ramp |
|---|---|
| Reference | ramp.py |

`paddle.distribution.Ramp(power)`

```python
>>> ramp = paddle.distribution.Ramp(paddle.to_tensor([2.0, 3.0]))
>>> print(ramp.sample([4]).shape[0])
4
```
"""
CODE = """\
import paddle

class Ramp(paddle.distribution.Distribution):
    def __init__(self, power):
        self.power = power
        super().__init__(tuple(power.shape))

    def sample(self, shape=()):
        return self.rsample(shape).detach()

    def rsample(self, shape=()):
        return paddle.rand([*shape, *self.batch_shape], self.power.dtype) ** (1 / self.power)

    def log_prob(self, value):
        return self.power.log() + (self.power - 1) * value.log()

    def kl_divergence(self, other):
        return (self.power / other.power).log() + other.power / self.power - 1
"""
WRONG = [
    ("test_samples", "1 / self.power", "1.2 / self.power"),
    ("test_samples", "*self.batch_shape]", "1]"),
    ("test_rsample_has_gradients", "1 / self.power", "1 / self.power.detach() + 0 * self.power"),
    ("test_kl_divergence", "self.power - 1\n", "self.power - 0.9\n"),
]
RUN = """
import json, runpy, sys, unittest
original = open("ramp.py").read()
for name, old, new in json.loads(sys.argv[1]):
    assert old in original, old
    open("ramp.py", "w").write(original.replace(old, new))
    sys.modules.pop("ramp", None)
    assert runpy.run_path("test_ramp.py")["TestDistributionRampLaws"](name).run().failures, new
"""


@pytest.mark.paddle
def test_a_distribution_s_statistics_are_short_and_notice_wrong_code(run_cli, tmp_path, catalogue):
    (tmp_path / "rfc.md").write_text(RFC)
    (tmp_path / "ramp.py").write_text(CODE)
    assert "test_ramp.py: " not in run_cli("export", "rfc.md", "out")[2]
    tests = (tmp_path / "out/test_ramp.py").read_text("utf-8")
    assert [noise for noise in ("quadrature", "np.allclose", "[None]") if noise in tests] == []
    subprocess.run([sys.executable, "-B", "-c", RUN, json.dumps(WRONG)], cwd=tmp_path / "out", check=True)


def test_results_that_a_table_holds_are_not_listed_again():
    code = "assert f(1) > 0\nexpected = [np.array(2.0)]\nassert f(1) == expected[0]"
    assert (tidied(code, has_table=True), tidied(code)) == ("assert f(1) > 0", code)


def test_only_an_assignment_that_nothing_reads_is_dropped():
    kept = "x = paddle.to_tensor(1)\nx.add_(x)\nx = paddle.to_tensor(1)\nx = x + 1\n"
    assert tidied(f"x = paddle.to_tensor(0)\n{kept}") == kept
