"""Whole exports, judged by the tools that Paddle would use."""

import ast
import contextlib
import io
import json
import os
import shutil
import subprocess
import sys

import pytest

from rfckit.cli.main import main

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
    found[new] = failures(sorted(tests, key=lambda test: "to_static" in test.id()), True)  # the slow ones last
json.dump(found, open("failures.json", "w"))
"""
WRONG = [
    ("return _variance(x, axis, unbiased, keepdim, name)", "return 1 + _variance(x, axis, unbiased, keepdim, name)"),
    ("count - 1 if unbiased else count", "count"),
    ("values - mean", "values.detach() - mean"),
    ("variance if keepdim or not axes", "variance if not axes"),
    ("x = _widened(x)", "x = _widened(paddle.to_tensor(x.numpy(), stop_gradient=False) * 0 + x)"),  # not in static mode
]


@pytest.fixture(scope="module")
def exported(tmp_path_factory, request, catalogue):
    project = tmp_path_factory.mktemp("project")
    for name in (RFC, "nanvar.py"):
        shutil.copy(request.config.rootpath / "rfcs/APIs" / name, project)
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
    assert set(files) == {"nanvar_cn.rst", "nanstd_cn.rst", "nanvar.py", "test_nanvar.py", "nanvar_pull_request.md"}
    assert "- **keepdim** (bool，可选) - 是否把被归约的轴保留为长度 1。默认值为 False。" in files["nanstd_cn.rst"]
    assert without_docstrings(files["nanvar.py"]) == without_docstrings(
        (exported.parent / "nanvar.py").read_text("utf-8")
    )
    assert ">>> print(paddle.nanvar(x, axis=1))" in files["nanvar.py"]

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
