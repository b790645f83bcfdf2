"""Libraries as their maintainers have them, with no more settings than `package`."""

import pytest

SHIFT = '''
import enum

import numpy as np

Side = enum.Enum("Side", "LEFT RIGHT", module=__name__)


def shift(x, side):
    """
    >>> shift(np.array([1.0, 2.0]), Side.LEFT)
    """
    x += side.value + x.shape[0]
    return x
'''


def test_an_example_sees_the_globals_of_its_module(library, verify):
    assert verify("--module", library("barelib"), "--law", "forms")["forms"]["status"] == "failed"


def test_a_library_gets_one_thread_unless_its_device_asks_for_more(write, verify):
    code = 'import os\ndef f(x):\n    """\n    >>> f(np.ones(2))\n    """\n'
    write("own.py", code + "    raise ValueError(os.environ['OMP_NUM_THREADS'] + ' threads')")
    for device, count in (("", 1), ('[doctest.device.cpu]\nenvironment.OMP_NUM_THREADS = "3"', 3)):
        write("rfckit.toml", f'package = "own"\n{device}')
        assert f"{count} threads" in verify("--module", "own.f", "--law", "forms")["forms"]["reason"]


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
    write("rfckit.toml", 'package = "scipy"')
    assert verify("--module", "scipy.special.logit", "--law", "shape")["shape"]["status"] == "passed"


def test_a_library_s_enum_is_recorded_though_its_function_has_the_name_of_its_file(write, verify):
    write("rfckit.toml", 'package = "own"')
    write("own/__init__.py", "")
    write("own/sub/__init__.py", "from own.sub.shift import Side, shift")
    write("own/sub/shift.py", SHIFT)
    results = verify("--module", "own.sub.shift", "--law", "forms", "--law", "shape")
    assert (results["forms"]["status"], "Side['LEFT']" in results["forms"]["reproducer"]) == ("failed", True)
    assert (results["shape"]["status"], "IndexError" in results["shape"]["remarks"][0]["reason"]) == ("passed", True)


@pytest.mark.paddle
def test_an_alias_that_is_said_to_change_a_default_is_no_fault(verify):
    assert verify("--module", "paddle.median", "--law", "forms")["forms"]["status"] == "passed"


GUARDED = '''
import paddle


def ratio(x):
    """
    >>> ratio(paddle.to_tensor([1.0, 2.0, 4.0]))
    """
    spread = (x - x.mean()).square().sum()
    return x.sum() / (spread + paddle.finfo(x.dtype).eps)


def length(x):
    """
    >>> length(paddle.to_tensor([1.0, 2.0, 4.0]))
    """
    return (x * x).sqrt().square()
'''


@pytest.mark.paddle
@pytest.mark.parametrize(("name", "law"), [("ratio", "precision"), ("length", "gradient")])
def test_what_a_library_does_at_ties_and_zeros_is_a_remark(write, verify, name, law):
    write("rfckit.toml", 'package = "own"')
    write("own.py", GUARDED)
    result = verify("--module", f"own.{name}", "--law", law)[law]
    assert (result["status"], bool(result["remarks"])) == ("passed", True)
