"""Libraries as their maintainers have them, with no more settings than `package`."""

import pytest


def test_an_example_sees_the_globals_of_its_module(library, verify):
    assert verify("--module", library("barelib"), "--law", "forms")["forms"]["status"] == "failed"


def test_a_skip_names_the_import_that_failed(library, verify):
    result = verify("--module", library("plotlib"), "--law", "forms")["forms"]
    assert (result["status"], "No module named 'a_plotting_package'" in result["reason"]) == ("skipped", True)


@pytest.mark.paddle
def test_a_library_on_paddle_has_its_planted_faults_and_its_own_version(library, run_cli):
    laws = (f"--law={law}" for law in ("gradient", "dtype", "shape", "forms"))
    status, out, _ = run_cli("verify", "--module", library("padlib"), "--no-cache", "--jobs", "1", *laws)
    failures = {(line.split()[0], line.split("`")[1]) for line in out.splitlines() if ") fails `" in line}
    planted = {"grad": "gradient", "dtype": "dtype", "mutates": "forms", "axis": "shape"}
    assert (status, failures) == (1, {(f"padlib.bad_{name}", law) for name, law in planted.items()})
    assert "on cpu (padlib 0.7, paddle " in out


def test_a_result_that_is_left_unwritten_or_written_elsewhere_is_no_fault(write, verify):
    write("rfckit.toml", 'package = "numpy"')
    assert verify("--module", "numpy.median", "--law", "shape")["shape"]["status"] == "passed"
    assert verify("--module", "numpy.negative", "--law", "shape")["shape"]["status"] == "passed"
