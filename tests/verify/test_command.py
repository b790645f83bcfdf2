import json
import subprocess
import sys

import pytest

from rfckit.verify.registry import law_names
from rfckit.verify.saved import load_report

EXAMPLE = "```python\n>>> numpy.twice(numpy.array([1.0, 2.0]))\narray([2., 4.])\n```"
RIGHT, WRONG = "def twice(x):\n    return x + x\n", "def twice(x):\n    return x + abs(x)\n"
ORACLE = 'oracle = "2 * x"\n'
ONLY = ("--law", "oracle")


def test_the_matrix_has_every_law_and_the_promised_fields(write_rfc, verify):
    write_rfc("numpy.twice", EXAMPLE, RIGHT, ORACLE)
    found = verify()
    assert list(found) == list(law_names())
    for each in found.values():
        assert {"path", "api", "law", "device", "status", "cases", "reason", "reproducer"} <= set(each)
        assert (each["path"], each["api"], each["device"]) == ("rfc.md", "numpy.twice", "cpu")
        assert each["cases"] > 0 if each["status"] == "passed" else each["status"] == "skipped" and each["reason"]
    assert found["oracle"]["status"] == "passed"


def test_a_reproducer_fails_until_the_fault_is_mended(write_rfc, verify, write):
    write_rfc("numpy.twice", EXAMPLE, WRONG, ORACLE)
    script = write("elsewhere/reproduce.py", verify(*ONLY)["oracle"]["reproducer"])
    assert subprocess.run([sys.executable, script], capture_output=True, cwd=script.parent).returncode == 1
    write("own.py", RIGHT)
    assert subprocess.run([sys.executable, script], cwd=script.parent).returncode == 0


@pytest.mark.parametrize(
    ("code", "known", "status", "reason"),
    [
        (WRONG, '"the sign"', "skipped", "expected|oracle"),
        (RIGHT, '"the sign"', "failed", "passes, but is listed as a known failure (the sign)"),
        (WRONG, '{ reason = "r", against = "shipped" }', "failed", "oracle"),
        (WRONG, '{ reason = "r", devices = ["gpu"] }', "failed", "oracle"),
        (WRONG, '{ reason = "r", matching = ["raises"] }', "failed", "oracle"),
        (WRONG, '{ reason = "r", devices = ["cpu"], matching = ["twice("] }', "skipped", "oracle"),
    ],
)
def test_known_failures(write_rfc, verify, code, known, status, reason):
    write_rfc("numpy.twice", EXAMPLE, code, f"{ORACLE}known-failures.oracle = {known}")
    found = verify(*ONLY)["oracle"]
    assert (found["status"], "known" in found) == (status, status == "skipped")
    assert any(each in found["reason"] for each in reason.split("|"))


def test_the_code_in_the_design_is_tried_and_said_to_be(write_rfc, verify):
    write_rfc("numpy.twice", f"```python\n{WRONG}```\n\n{EXAMPLE}", block=ORACLE)
    found = verify(*ONLY)["oracle"]
    assert (found["status"], found["tested"]) == ("failed", "design")
    assert "no `Reference` row" in found["note"]
    assert verify(*ONLY, "--against", "shipped")["oracle"]["reason"] == "numpy.twice has not shipped"


def test_a_draft_with_an_undefined_name_gives_way_to_the_shipped_api(write_rfc, verify):
    write_rfc("numpy.flip", "```python\ndef flip(m):\n    return missing(m)\n```", block='oracle = "np.flip(m, axis)"')
    found = verify(*ONLY)["oracle"]
    assert (found["status"], found["tested"]) == ("passed", "shipped")
    assert found["note"] == "the code in the design is left out: `missing` is not defined"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def other(x): return x", "does not define `flip`"),
        ("def flip(m, axis=None): return m.nothing", "AttributeError"),
        ("def flip(:", "SyntaxError"),
        ("import os\nos.abort()", "it"),
    ],
)
def test_a_reference_that_is_no_use_fails_once_and_is_not_replaced(write_rfc, verify, code, cause):
    write_rfc("numpy.flip", code=code)
    first, *others = verify().values()
    assert (first["status"], first["tested"]) == ("failed", "reference")
    assert cause in first["reason"]
    assert {each["status"] for each in others} == {"skipped"}


def test_a_module_gives_its_public_apis_once(write, run_cli):
    write("rfckit.toml", 'package = "numpy"')
    write("demo.py", "from os import getcwd\ndef f(x): pass\nalias = f\ndef _hidden(): pass\nclass C: pass\n")
    status, out, _ = run_cli("verify", "--module", "demo", "--module", "demo.f", "--format", "json", *ONLY)
    assert (status, [each["api"] for each in json.loads(out)["results"]]) == (2, ["demo.C", "demo.f"])
    status, _, err = run_cli("verify", "--module", "demo.absent")
    assert (status, err.startswith("rfckit: demo.absent: cannot import it")) == (2, True)


def test_a_function_that_is_named_as_its_module_is_verified_itself(write, verify):
    write("rfckit.toml", 'package = "numpy"')
    write("own/__init__.py", "from .twice import twice")
    write("own/twice.py", "def twice(x): return 2 * x\ndef unrelated(x): return x")
    assert verify("--module", "own.twice", "--law", "forms")["forms"]["api"] == "own.twice"


def test_any_number_of_jobs_gives_the_same(write_rfc, run_cli):
    for name in "abc":
        write_rfc("numpy.twice", EXAMPLE, WRONG, ORACLE, f"{name}.md")
    runs = [run_cli("verify", "--format", "json", "--seed", 7, "--jobs", jobs, *ONLY)[:2] for jobs in (1, 3)]
    assert runs[0] == runs[1]
    assert runs[0][0] == 1


def test_a_bad_document_costs_only_itself(write_rfc, run_cli):
    write_rfc("numpy.twice", EXAMPLE, RIGHT, "oracle =", "bad.md")
    write_rfc("numpy.twice", EXAMPLE, RIGHT, ORACLE)
    status, out, err = run_cli("verify", *ONLY)
    assert (status, "1 passed" in out, err.startswith("rfckit: bad.md:")) == (2, True, True)


def test_a_saved_report_holds_in_another_checkout_and_replaces_nothing_else(write_rfc, run_cli, tmp_path):
    rfc = write_rfc("numpy.twice", EXAMPLE, WRONG, ORACLE)
    before = rfc.read_text()
    assert (run_cli("verify", "--save", "rfc.md")[0], rfc.read_text()) == (2, before)
    assert run_cli("verify", "--save", "out/report.json", *ONLY)[0] == 1
    assert tmp_path.name not in (tmp_path / "out" / "report.json").read_text()
    (result,) = load_report(tmp_path / "out" / "report.json", tmp_path).results
    assert subprocess.run([sys.executable, "-c", result.reproducer], cwd=tmp_path, capture_output=True).stderr.count(
        b"AssertionError"
    )
    assert list(result.dependencies.files) == ["own.py"]


def test_the_terminal_and_github_show_the_matrix_and_the_fault(write_rfc, run_cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    known = 'known-failures.shape = "<img src=x> @you\\n::error::x"'
    write_rfc("numpy.twice", EXAMPLE, "def twice(x):\n    return x + abs(x) + 0 * x.shape[0]\n", ORACLE + known)
    status, out, _ = run_cli("verify", "--format", "github", "--law", "shape", *ONLY)
    assert status == 1
    assert ["numpy.twice", "reference", "cpu", "known", "FAILED"] in [line.split() for line in out.splitlines()]
    assert "    import runpy" in out
    commands = [line for line in out.splitlines() if line.lstrip().startswith("::")]
    assert commands
    assert all(line.startswith("::error file=rfc.md,line=1,title=rfckit verify-oracle::") for line in commands)
    summary = (tmp_path / "summary").read_text("utf-8")
    assert "| numpy.twice | reference | cpu | ⚠️ known | ❌ |" in summary
    assert "\\<img" in summary
    assert "@you" not in summary


def test_a_misspelt_parameter_in_the_block_is_no_skip(write_rfc, run_cli, verify):
    write_rfc("numpy.twice", EXAMPLE, RIGHT, 'oracle = "2 * y"')
    found = verify(*ONLY)["oracle"]
    assert (found["status"], "does not use x" in found["reason"]) == ("failed", True)
    write_rfc("numpy.twice", EXAMPLE, RIGHT, "domain.y.low = 0")
    status, _, err = run_cli("verify")
    assert (status, "rfc.md: numpy.twice: `domain` names `y`" in err) == (2, True)


def test_bench_cases_serve_as_examples_where_there_is_no_other(write_rfc, verify):
    cases = '[[cases]]\nname = "a"\ninputs.x = { shape = [4] }\n[implementations]\nreference = "np.twice(x)"'
    body = f"<!-- rfckit: bench -->\n```toml\n{cases}\n```"
    path = write_rfc("numpy.twice", body, "def twice(x): return 3 * x", 'oracle = "2 * x"')
    assert "and the oracle" in verify(path, "--law", "oracle")["oracle"]["reason"]


@pytest.mark.parametrize("result", ["None", "2 * x + np.random.rand()"])
def test_a_result_that_the_oracle_cannot_judge_is_a_failure(write_rfc, verify, result):
    block = 'oracle = "2 * x"\nexamples = ["np.twice(np.ones(2))"]'
    path = write_rfc("numpy.twice", "", f"import numpy as np\ndef twice(x): return {result}", block)
    assert verify(path, "--law", "oracle")["oracle"]["status"] == "failed"


def test_examples_that_never_call_the_api_are_an_error(write_rfc, run_cli):
    status, _, err = run_cli("verify", write_rfc("numpy.twice", "", "def twice(x): return x", 'examples = ["twise()"]'))
    assert (status, "`examples` never calls it" in err) == (2, True)
