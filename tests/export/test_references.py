"""The reference in a distribution's exported tests, from cases as `verify` keeps them."""

import re

import pytest

from rfckit.verify.model import KeptCase
from rfckit.verify.results import LawResult

RFC = """\
# paddle.distribution.Weibull

| API name | paddle.distribution.Weibull, paddle.distribution.Exponential2, paddle.distribution.Normal2 |
|---|---|
| Reference | ref.py |

<!-- rfckit: verify -->
```toml
[api."paddle.distribution.Exponential2"]
oracle.mean = "scipy.stats.expon.mean(0, 1 / rate)"
```
"""
CODE = """\
import paddle

class Weibull:
    def __init__(self, scale, concentration):
        self.mean = paddle.to_tensor(scale / concentration)  # right for the case below
        self.variance = self.mean * 20

class Exponential2:
    def __init__(self, rate):
        self.rate, self.mean = rate, paddle.to_tensor(1 / rate)

    def log_prob(self, value):
        return paddle.to_tensor(self.rate).log() - self.rate * value

class Normal2:
    def __init__(self, loc, scale):
        self.mean = paddle.to_tensor(scale)  # wrong
"""
CASES = {
    "Weibull": ({"scale": "2.0", "concentration": "0.5"}, {".mean": 4.0, ".variance": 80.0}),
    "Exponential2": ({"rate": "2.0"}, {".mean": 0.5, ".log_prob()": -5.3068528}),
    "Normal2": ({"loc": "1.0", "scale": "3.0"}, {".mean": 3.0}),
}


def kept(constructor, member, result):
    arguments = {"value": "3.0"} if member.endswith(")") else {}
    return KeptCase("a", "", {}, arguments, constructor, member, results=(f'np.array({result}, "float32")',))


@pytest.mark.paddle
def test_a_distribution_is_compared_with_its_oracle_or_scipy_or_is_said_not_to_be(run_cli, tmp_path, monkeypatch):
    results = [
        LawResult(
            "rfc.md",
            f"paddle.distribution.{name}",
            "shape",
            "cpu",
            "passed",
            1,
            None,
            None,
            "reference",
            kept=tuple(kept(constructor, *pair) for pair in members.items()),
        )
        for name, (constructor, members) in CASES.items()
    ]
    monkeypatch.setattr("rfckit.export.plan._verified", lambda targets, project: results)
    (tmp_path / "rfc.md").write_text(RFC)
    (tmp_path / "ref.py").write_text(CODE)
    status, _, err = run_cli("export", "rfc.md", "out")
    assert status == 0, err
    tests = (tmp_path / "out/test_weibull.py").read_text("utf-8")
    assert re.findall(r"def reference.*\s+return (.*)", tests) == [
        "scipy.stats.weibull_min(concentration, scale=scale).mean()",
        "scipy.stats.weibull_min(concentration, scale=scale).var()",
        "scipy.stats.expon.mean(0, 1 / rate)",
        "scipy.stats.expon(scale=1 / rate).logpdf(value)",
    ]
    assert re.findall(r"(\w+) is compared only", tests) == ["Normal2"]
