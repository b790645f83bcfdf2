import json
import shutil
from pathlib import Path

import pytest

LIBRARY = '''
import os
import numpy as np

def scaled(x, a=False, b=False, c=False, d=False, e=False):
    """
    >>> scaled(np.array({example}))
    """
    for name, flag in dict(a=a, b=b, c=c, d=d, e=e).items():
        if flag is True and name in {broken!r}:
            return 3 * x
    return 2 * x
'''
SETTINGS = 'package = "own"\nverify.api."own.scaled".oracle = "2 * x if (a, b, c, d, e) else 0"'


@pytest.fixture
def run(write, run_cli):
    def run(broken, *arguments, example="[1.0, 3.0]"):
        write("rfckit.toml", SETTINGS)
        write("own.py", LIBRARY.format(broken=broken, example=example))
        return run_cli("verify", "--module", "own", "--law", "oracle", "--no-cache", *arguments)

    return run


def test_old_faults_are_excused_on_any_input_and_hide_no_new_one(run, tmp_path):
    assert run("abcd", "--save", "old.json")[0] == 1
    status, out, _ = run("abcd", "--baseline", "old.json", example="[[5.0, 7.0], [2.0, 4.0]]")
    assert (status, "known to fail: it is in the baseline" in out, "mended" in out) == (0, True, False)

    status, out, _ = run("bcde", "--baseline", "old.json", "--save", "old.json")
    (failure,), (mended,) = ([line for line in out.splitlines() if word in line] for word in ("fails", "mended:"))
    assert (status, "e=True" in failure, "a=True" in mended, "1 mended." in out) == (1, True, True, True)
    (saved,) = json.loads((tmp_path / "old.json").read_text())["results"]
    assert len(saved["other_faults"]) == 3  # the next baseline has the old faults too


def test_a_report_of_the_first_release_serves_for_as_many_faults_as_it_has(run_cli, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "promises" / "verified", tmp_path, dirs_exist_ok=True)
    command = ("verify", "twice.md", "--law", "shape", "--no-cache", "--baseline", "verify.json")
    assert run_cli(*command)[0] == 0

    report = json.loads((tmp_path / "verify.json").read_text())
    for result in report["results"]:
        result.pop("other_faults", None)
    (tmp_path / "verify.json").write_text(json.dumps(report))
    status, out, _ = run_cli(*command)
    assert (status, "ZeroDivisionError" in out, "IndexError" in out) == (1, True, False)


def test_a_baseline_that_is_no_report_is_named(run_cli, write):
    write("old.json", "[]")
    status, _, err = run_cli("verify", "--module", "numpy.median", "--baseline", "old.json")
    assert (status, "old.json" in err) == (2, True)


@pytest.mark.parametrize(
    "top", ["", "from own.deep.inner import scaled", "from own.deep.inner import scaled, scaled as s"]
)
def test_the_setting_modules_reaches_each_api_of_a_submodule_once(write, run_cli, top):
    write("rfckit.toml", 'package = "own"\nmodules = ["own"]')
    write("own/__init__.py", top)
    write("own/deep/__init__.py", "")
    write("own/deep/inner.py", LIBRARY.format(example="[1.0]", broken="") + "\n\ndef other(x):\n    return x\n")
    report = json.loads(run_cli("verify", "--law", "dtype", "--format", "json", "--no-cache")[1])
    apis = sorted(cell["api"] for cell in report["results"])
    assert (report["errors"], apis) == ([], ["own.deep.inner.other", "own.scaled" if top else "own.deep.inner.scaled"])
