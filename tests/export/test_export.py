"""Whole exports, judged by the tools that Paddle would use."""

import ast
import contextlib
import importlib.util
import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rfckit.cli.main import main
from rfckit.export.running import run_tests
from rfckit.project import load_project
from rfckit.workers.devices import named_device
from rfckit.workers.worker import Worker

pytestmark = pytest.mark.paddle

RFC = "20261225_api_design_for_nanvar.md"
# Runs the exported tests without rfckit: first as they are, then once for each change to the implementation.
RUN_TESTS = """
import io, json, sys, unittest
sys.modules["rfckit"] = None
import paddle, nanvar, test_nanvar

def failures(tests, stop):
    result = unittest.TextTestRunner(io.StringIO(), failfast=stop).run(unittest.TestSuite(tests))
    return [text for _, text in result.failures + result.errors]

found = {"": failures(unittest.defaultTestLoader.loadTestsFromModule(test_nanvar), False)}
original = open("nanvar.py").read()
for old, new in json.loads(sys.argv[1]):
    assert old in original, old
    open("changed.py", "w").write(changed := original.replace(old, new))
    exec(compile(changed, "changed.py", "exec"), module := {})
    paddle.nanvar, paddle.nanstd = module["nanvar"], module["nanstd"]
    tests = unittest.defaultTestLoader.loadTestsFromTestCase(test_nanvar.TestNanvar)
    found[new] = failures(tests, True)
json.dump(found, open("failures.json", "w"))
"""
WRONG = [
    ("return _variance(x, axis, unbiased, keepdim, name)", "return 1 + _variance(x, axis, unbiased, keepdim, name)"),
    ("count - 1 if unbiased else count", "count"),
    ("values - mean", "values.detach() - mean"),
    ("-rank <= one < rank", "-rank <= one <= rank"),
    ("variance if keepdim or not axes", "variance if not axes"),
    ("x = _widened(x)", "x = _widened(paddle.to_tensor(x.numpy(), stop_gradient=False) * 0 + x)"),  # not in static mode
]


@pytest.fixture(scope="module")
def exported(tmp_path_factory, request, catalogue):
    project = tmp_path_factory.mktemp("project")
    for name in (RFC, "nanvar.py"):
        shutil.copy(request.config.rootpath / "rfcs/APIs" / name, project)
    own = "".join(f'[verify.api."paddle.{name}"]\ncounterpart = false\n' for name in ("nanvar", "nanstd"))
    (project / "rfckit.toml").write_text(own)  # the oracle is enough here, and quicker
    with contextlib.chdir(project), contextlib.redirect_stdout(io.StringIO()):
        assert main(["export", RFC, "out"]) == 0
    return project / "out"


def without_docstrings(code):
    tree = ast.parse(code)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return [ast.dump(node) for node in tree.body if isinstance(node, ast.FunctionDef)]


def test_what_is_exported_from_nanvar(exported, run_cli):
    files = {file.name: file.read_text("utf-8") for file in exported.iterdir()}
    assert set(files) == {"nanvar_cn.rst", "nanstd_cn.rst", "nanvar.py", "test_nanvar.py", "nanvar_pull_request.txt"}
    assert "- **keepdim** (bool，可选) - 是否把被归约的轴保留为长度 1。默认值为 False。" in files["nanstd_cn.rst"]
    assert without_docstrings(files["nanvar.py"]) == without_docstrings(
        (exported.parent / "nanvar.py").read_text("utf-8")
    )
    assert ">>> print(paddle.nanvar(x, axis=1))" in files["nanvar.py"]
    assert files["nanvar.py"].startswith("# Copyright (c) ")
    tests = [
        node for node in ast.walk(ast.parse(files["test_nanvar.py"])) if getattr(node, "name", "").startswith("test_")
    ]
    assert [test.name for test in tests if not re.search(r"assert|self\.check", ast.unparse(test))] == []
    assert files["test_nanvar.py"].count("\n") <= 300
    assert "np.nanvar(" in files["test_nanvar.py"]

    status, out, _ = run_cli("lint", "out", "out/nanvar.py", "--format", "json", cwd=exported.parent)
    assert (status, json.loads(out)["findings"]) == (0, [])

    status, _, err = run_cli("export", RFC, "out", cwd=exported.parent)
    assert (status, "exists already" in err) == (2, True)
    assert {file.name: file.read_text("utf-8") for file in exported.iterdir()} == files

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    subprocess.run([sys.executable, "-c", RUN_TESTS, json.dumps(WRONG)], cwd=exported, env=environment, check=True)
    failures = json.loads((exported / "failures.json").read_text())
    assert failures.pop("") == []
    assert [change for change, found in failures.items() if not found] == []


RUN_SCHEDULER_TESTS = """
import unittest, foo_decay, test_foo_decay

def run():
    return unittest.defaultTestLoader.loadTestsFromModule(test_foo_decay).run(unittest.TestResult())

right = run()
assert right.testsRun > 1 and right.wasSuccessful(), right.errors + right.failures
foo_decay.FooDecay.get_lr = lambda self: self.base_lr
assert run().failures
"""


def test_a_scheduler_from_new_gets_tests_that_pass_and_can_fail(run_cli, tmp_path, catalogue):
    rfc, code = run_cli("new", "paddle.optimizer.lr.FooDecay(lr, step=2, last_epoch=-1)")[1].split()
    formula = "return self.base_lr / (self.step_ + self.last_epoch)  # "
    (tmp_path / code).write_text((tmp_path / code).read_text().replace("raise NotImplementedError(", formula))
    (tmp_path / rfc).write_text((tmp_path / rfc).read_text("utf-8").replace("step()\nTODO\n", "step()\n"), "utf-8")
    assert run_cli("export", rfc, "out")[0] == 0
    subprocess.run([sys.executable, "-B", "-c", RUN_SCHEDULER_TESTS], cwd=tmp_path / "out", check=True)


FAULTY = """\
# paddle.scale_by

| API name | paddle.scale_by, paddle.Tensor.scale_by, paddle.nn.ScaleBy, paddle.optimizer.lr.HalfDecay |
|---|---|
| Reference | [scale.py](impl/scale.py) |

`paddle.scale_by(x, factor=2.0)`

`paddle.nn.ScaleBy(factor=2.0)`

<!-- rfckit: reference -->
```python
class ScaleBy(paddle.nn.Layer):
    def __init__(self, factor=2.0):
        super().__init__()
        self.factor = factor

    def forward(self, x):
        return scale_by(x, self.factor)

class HalfDecay(LRScheduler):
    def get_lr(self):
        return self.base_lr * math.pow(0.5, self.last_epoch)
```

```python
>>> print(paddle.nn.ScaleBy()(paddle.ones([2, 3])).shape)
[2, 3]
>>> print(paddle.to_tensor(1000.0).scale_by(1 / 3).item())
333.3333
>>> print(paddle.optimizer.lr.HalfDecay(0.5)())
0.5
```

```python
>>> print(paddle.scale_by(paddle.ones([2])).tolist())
[9.0, 9.0]
```
"""
# Paddle's checker compares text, with numbers rounded to five decimals.
RUN_EXAMPLES = """
import doctest, re, sys, paddle
class Checker(doctest.OutputChecker):
    def check_output(self, want, got, flags):
        return len({re.sub(r"\\d+\\.\\d+", lambda n: str(round(float(n[0]), 5)), text) for text in (want, got)}) == 1
runner = doctest.DocTestRunner(Checker())
for name in sys.argv[1:]:
    assert eval(name).__module__.startswith("paddle."), name
    runner.run(doctest.DocTestParser().get_doctest(eval(name).__doc__, {}, name, name, 0))
assert runner.tries and not runner.failures
"""


def put_into_paddle(out, copy):
    """Follows the instructions in a copy of the installed Paddle, whose other files are links."""
    if not copy.exists():
        shutil.copytree(
            Path(importlib.util.find_spec("paddle").origin).parent,
            copy / "paddle",
            copy_function=os.symlink,
            ignore=shutil.ignore_patterns("include", "__pycache__"),
        )

    def change(name, edit):
        file = copy / name.removeprefix("python/")
        text = edit(file.read_text("utf-8") if file.exists() else "")
        file.unlink(missing_ok=True)
        file.write_text(text, "utf-8")

    for guide in (file.read_text("utf-8") for file in out.glob("*_pull_request.txt")):
        for source, target in re.findall(r"\| `(.*)` \| (?:The end of )?`(python/[^`]*)`", guide):
            code = (out / source).read_text("utf-8")
            had = "(?m)^from (__future__|paddle.optimizer.lr) .*"
            change(target, lambda old, code=code, had=had: old + (re.sub(had, "", code) if old else code))
        for target, where, lines in re.findall(r"`(python/.*)`, (.*):\n\n```\n([^`]*)```", guide):
            listed = re.search("`(.*)`", where)
            place = rf"(?m)^{listed[1]} = \[.*\n" if listed else r"(?m)^(?=(?:__all__|tensor_method_func) = )"
            change(target, lambda old, place=place, lines=lines: re.sub(place, lambda at: at[0] + lines, old, count=1))


def test_what_fails_is_named_and_the_rest_runs_inside_paddle(run_cli, tmp_path, monkeypatch, catalogue):
    monkeypatch.setattr("rfckit.export.plan._verified", lambda targets, project: [])
    (tmp_path / "impl").mkdir()
    (tmp_path / "impl/scale.py").write_text(
        "from constants import ONE\ndef scale_by(x, factor=2.0): return x * factor * ONE"
    )
    (tmp_path / "constants.py").write_text("ONE = 1\n")
    (tmp_path / "rfc.md").write_text(FAULTY)
    status, _, err = run_cli("export", "rfc.md", "out")
    assert status == 1
    assert re.findall("example . of .*", err) == [
        "example 2 of `paddle.scale_by` fails: it prints [2.0, 2.0], but the RFC has [9.0, 9.0]"
    ]
    assert "TestScaleByLaws.test_output fails" in err
    assert "TODO(rfckit): this example fails" in (tmp_path / "out/scale.py").read_text("utf-8")

    put_into_paddle(tmp_path / "out", copy := tmp_path / "copy")
    shutil.copy(tmp_path / "out/constants.py", copy)
    apis = ["paddle.scale_by", "paddle.nn.ScaleBy", "paddle.optimizer.lr.HalfDecay"]
    subprocess.run([sys.executable, "-B", "-c", RUN_EXAMPLES, *apis], cwd=copy, check=True)


PRINTING = """\
>>> print(paddle.foo(2))
>>> y = paddle.foo(3)
>>> for number in (y, 4):
...     print(number)
>>> print(paddle.foo(5))
>>> print(paddle.foo(6))
5.0
6.0
>>> print(paddle.rand([1]).item())
>>> print(paddle.foo(7))
>>> # doctest: +SKIP('why not')
>>> print(paddle.foo(8))
"""


def test_what_an_example_prints_is_written_under_each_statement_unless_it_varies(
    run_cli, tmp_path, monkeypatch, catalogue, sample_rfc, sample_code
):
    monkeypatch.setattr("rfckit.export.plan._verified", lambda targets, project: [])
    (tmp_path / "foo.py").write_text(sample_code)
    (tmp_path / "rfc.md").write_text(sample_rfc.replace(">>> print(paddle.foo(2))\n2.0\n", PRINTING))
    assert "example 1" not in run_cli("export", "rfc.md", "out")[2]
    session = (tmp_path / "out/foo.py").read_text("utf-8").partition(">>> import paddle")[2].partition('"""')[0]
    lines = [line.strip()[:3] for line in session.strip().split("\n")]
    assert " ".join(lines) == ">>> 2.0 >>> >>> ... 3.0 4 >>> 5.0 >>> 6.0 >>> >>> 7.0 >>> >>>"


def test_a_test_that_never_ends_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("rfckit.export.running._TEST_SECONDS", 2)
    (tmp_path / "rfckit.toml").write_text('package = ""\ndoctest.timeout = 2')
    (tests := tmp_path / "test_a.py").write_text(
        "import time, unittest\nclass TestA(unittest.TestCase):\n    def test_a(self): time.sleep(600)\n"
    )
    with Worker(named_device("cpu", project := load_project(start=tmp_path))) as worker:
        assert list(run_tests(tests, worker, project)) == ["test_a.py: TestA.test_a: did not end within 2 s"]
