import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

RFC = """```python
>>> import os; print(os.environ.get("ANSWER", 1))
1
```

```python
>>> import os; os.abort()
```

```python
f(x)
```
"""
BOTH = ["--rfckit", "--rfckit-device=cpu", "--rfckit-device=other"]


@pytest.fixture
def run_pytest(tmp_path):
    settings = 'package = "demo"\n[doctest.device.other]\nplace = "cpu"\nenvironment = { ANSWER = "2" }\n'
    (tmp_path / "rfckit.toml").write_text(settings)
    (tmp_path / "rfc.md").write_text(RFC)

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-p", "rfckit.pytest_plugin", "-p", "xdist.plugin", "-q", *arguments]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout

    return run


def test_it_is_off_until_asked_for(run_pytest):
    assert "no tests ran" in run_pytest()


def test_selection_last_failed_and_junit(run_pytest, tmp_path):
    out = run_pytest(*BOTH, "-k", "example-0 or example-2", "--junitxml=report.xml", "-rs")
    assert "rfc.md:2: failed on other: expected `1`, got `2`" in out
    assert "rfc.md:11: a sketch" in out
    cases = ElementTree.parse(tmp_path / "report.xml").iter("testcase")
    assert {case.get("name"): [child.tag for child in case] for case in cases} == {
        "example-0[cpu]": [],
        "example-0[other]": ["failure"],
        "example-2[cpu]": ["skipped"],
        "example-2[other]": ["skipped"],
    }
    (tmp_path / "rfc.md").write_text(f"The lines have moved.\n\n{RFC}")
    assert run_pytest(*BOTH, "--lf").splitlines()[-1].startswith("1 failed in")


def test_xdist_s_workers_fill_one_report(run_pytest, tmp_path):
    (tmp_path / "demo.py").write_text('"""\n>>> 1\n1\n"""\n')
    out = run_pytest(*BOTH, "--rfckit-module=demo", "-n", "2", "--rfckit-save=report.json", "rfc.md")
    assert "3 failed, 3 passed, 2 skipped" in out
    results = json.loads((tmp_path / "report.json").read_text())["results"]
    assert len(results) == 8
    assert [result["reason"] for result in results].count("crashed with SIGABRT") == 2


def test_an_absent_device_is_an_error_for_every_item(run_pytest):
    out = run_pytest("--rfckit", "--rfckit-device=gpu:0")
    assert "device gpu:0 is absent" in out
    assert out.splitlines()[-1].startswith("3 errors")
