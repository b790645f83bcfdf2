"""The exported tests of a function's other forms, from one case as `verify` keeps it."""

import json
import subprocess
import sys

import pytest

from rfckit.verify.model import KeptCase
from rfckit.verify.results import LawResult

RFC = """\
# paddle.twice

| API name | paddle.twice, paddle.twice_, paddle.Tensor.twice, paddle.Tensor.twice_ |
|---|---|
| Reference | twice.py |

`paddle.twice(x, *, out=None)`
"""
CODE = """\
import paddle
from paddle.utils.decorator_utils import param_one_alias

@param_one_alias(["x", "input"])
def twice(x, *, out=None):
    return x * 2 if out is None else paddle.assign(x * 2, out)

def twice_(x):
    return x.scale_(2)
"""
# Each change to the code, and the one test that must notice it.
WRONG = {
    "test_aliases": ('"input"', '"other"'),
    "test_out": ("paddle.assign(x * 2, out)", "x * 2"),
    "test_in_place": ("x.scale_(2)", "x * 2"),
}
RUN = """
import json, runpy, sys, unittest
original = open("twice.py").read()
for name, (old, new) in json.loads(sys.argv[1]).items():
    open("twice.py", "w").write(original.replace(old, new))
    sys.modules.pop("twice", None)
    tests = unittest.defaultTestLoader.loadTestsFromTestCase(runpy.run_path("test_twice.py")["TestTwice"])
    result = tests.run(unittest.TestResult())
    assert [test.id().rpartition(".")[2] for test, _ in result.failures + result.errors] == [name], name
"""


@pytest.mark.paddle
def test_each_form_has_a_test_that_fails_when_it_is_wrong(run_cli, tmp_path, monkeypatch, catalogue):
    case = KeptCase("a", "", {"x": 'np.array([1.5], "float32")'}, {"x": "x"}, results=('np.array([3.0], "float32")',))
    result = LawResult("rfc.md", "paddle.twice", "forms", "cpu", "passed", 1, None, None, "reference", kept=(case,))
    monkeypatch.setattr("rfckit.export.plan._verified", lambda targets, project: [result])
    (tmp_path / "rfc.md").write_text(RFC)
    (tmp_path / "twice.py").write_text(CODE)
    status, _, err = run_cli("export", "rfc.md", "out")
    assert status == 0, err
    subprocess.run([sys.executable, "-B", "-c", RUN, json.dumps(WRONG)], cwd=tmp_path / "out", check=True)
