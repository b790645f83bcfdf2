import json
import shutil
import subprocess
import sys
import venv

import numpy
import pytest

from rfckit.bench.results import BENCH_REPORT
from rfckit.reports.bench import render_table

CASE = '[[cases]]\nname = "small"\ninputs.x = { shape = [3, 4] }\n'
REFERENCE = '[implementations]\nreference = "numpy.twice(x)"\n'


def own(name, call, framework="numpy", setup=""):
    return f"{name} = {{ framework = '{framework}', call = {json.dumps(call)}, setup = {json.dumps(setup)} }}\n"


def test_a_table_with_ratios(write_rfc, bench):
    write_rfc(CASE + REFERENCE + 'numpy = "x + x"')
    status, found, out = bench()
    assert status == 0
    assert found["numpy"]["accuracy"] == {"consistent": True, "num_outputs": 1, "diff": 0}
    ratio = found["numpy"]["forward"]["total"] / found["reference"]["forward"]["total"]
    assert "rfc.md:11: small on cpu" in out
    assert out.splitlines()[4].split()[-3:] == [f"{ratio:.2f}x", "0", "agrees"]


def test_json_is_a_line_per_record_in_paddles_format(write_rfc, run_cli):
    write_rfc(CASE + "repeat = 100\n" + REFERENCE + 'numpy = "x + x"\nshipped = "numpy.twice(x)"')
    status, out, err = run_cli("bench", "--format", "json")
    _, speed, accuracy = map(json.loads, out.splitlines())
    assert status == 0
    assert speed["speed"].pop("total") > 0
    assert speed == {
        "framework": "numpy",
        "version": numpy.__version__,
        "name": "small",
        "device": "CPU",
        "speed": {"repeat": 100, "begin": 10, "end": 90},
        "backward": False,
        "implementation": "numpy",
    }
    assert accuracy == {"name": "small", "consistent": True, "num_outputs": 1, "diff": 0.0, "implementation": "numpy"}
    assert f"shipped skipped: numpy {numpy.__version__} has no numpy.twice" in err


def test_each_kind_of_wrong_implementation_fails_and_the_rest_go_on(write_rfc, bench):
    wrong = {
        "value": ("y = x * 2\ny[2, 1] += 1\ny", "output[2, 1] is"),
        "shape": ("(x * 2).ravel()", "has shape [12]"),
        "nan": ("x * np.nan", "nan pattern"),
        "count": ("x * 2, x", "gives 2 outputs"),
        "nothing": ("None", "the call gave NoneType"),
        "raises": ("1 / 0", "ZeroDivisionError"),
        "typo": ("np.twise(x)", "AttributeError"),
        "exits": ("import os\nos._exit(3)", "exited with status 3"),
    }
    write_rfc(CASE + REFERENCE + "".join(own(name, call) for name, (call, _) in wrong.items()) + 'numpy = "x + x"')
    status, found, out = bench()
    assert (status, found["numpy"]["status"]) == (1, "passed")
    for name, (_, reason) in wrong.items():
        assert found[name]["status"] == "failed"
        assert reason in found[name]["reason"]
        assert f"{name} failed: " in out


def test_a_failure_is_an_inconsistent_record(write_rfc, run_cli):
    write_rfc(CASE + REFERENCE + 'numpy = "x * np.nan"\n' + own("raises", "1 / 0"))
    status, out, _ = run_cli("bench", "--format", "json")
    verdicts = [record for record in map(json.loads, out.splitlines()) if "consistent" in record]
    assert (status, [(record["consistent"], record["diff"]) for record in verdicts]) == (1, [(False, "nan")] * 2)


def test_a_failed_reference_leaves_nothing_to_compare_with(write_rfc, bench):
    write_rfc(CASE + '[implementations]\nreference = "1 / 0"\nnumpy = "x"')
    status, found, _ = bench()
    assert (status, found["reference"]["status"], found["numpy"]["status"]) == (1, "failed", "skipped")


def test_a_random_case_passes_with_other_values(write_rfc, bench):
    write_rfc(CASE + "random = true\n" + REFERENCE + 'numpy = "np.random.rand(3, 4)"')
    status, found, _ = bench()
    assert (status, found["numpy"]["reason"]) == (0, "random, so only shapes are compared")


def test_each_runs_alone_in_a_process_of_its_own(write_rfc, bench, tmp_path):
    setup = f"import os; log = open({str(tmp_path / 'log')!r}, 'a'); scale = scale * 2"
    call = "print(os.getpid(), os.environ['OMP_NUM_THREADS'], file=log, flush=True)\nx *= scale\nx"
    write_rfc(CASE + "arguments.scale = 1\n" + REFERENCE + own("a", call, setup=setup) + own("b", call, setup=setup))
    assert bench()[0] == 0
    calls = (tmp_path / "log").read_text().splitlines()
    assert calls == [calls[0]] * 5 + [calls[-1]] * 5  # one to compare, one to warm up, and three to time
    assert calls[0] != calls[-1]
    assert calls[0].endswith(" 1")


def test_a_framework_that_is_not_installed_is_a_visible_skip(write_rfc, bench, tmp_path):
    venv.create(tmp_path / ".bare", symlinks=True)
    settings = 'interpreters = { torch = "nowhere/python", tensorflow = ".bare/bin/python", bare = ".bare/bin/python" }'
    write_rfc(CASE + REFERENCE + 'torch = "x"\ntensorflow = "x"\n' + own("bare", "x"), settings=settings)
    status, found, out = bench()
    assert (status, [one["status"] for one in found.values()]) == (0, ["passed", "skipped", "skipped", "skipped"])
    assert out.count("skipped: ") == 3
    assert "tensorflow is not installed" in found["tensorflow"]["reason"]
    assert bench("--no-skips")[0] == 2


def test_without_the_package_itself_the_cure_is_given(write_rfc, run_cli, tmp_path):
    venv.create(tmp_path / ".bare", symlinks=True)
    write_rfc(CASE + REFERENCE, "paddle", 'interpreters.paddle = ".bare/bin/python"')
    status, _, err = run_cli("bench")
    assert (status, "pip install" in err) == (2, True)


@pytest.mark.paddle
def test_gradients_that_nothing_checks_are_said_to_be_unchecked(write_rfc, bench):
    only_float32 = own("reference", "assert x.dtype == np.float32; x * 2")  # so it has no finite differences
    write_rfc(CASE + "backward = true\n[implementations]\n" + only_float32 + 'shipped = "x + x"', "paddle")
    status, found, _ = bench()
    assert (status, found["shipped"]["reason"]) == (0, "the reference has no gradients to compare")


@pytest.mark.paddle
def test_gradients_are_compared_and_only_the_reference_is_mounted(write_rfc, bench):
    calls = own("right", "x + x", "paddle") + own("detached", "x + x.detach()", "paddle")
    calls += own("constant", "(x * 2).detach()", "paddle") + 'numpy = "x * 2"\nshipped = "paddle.twice(x)"'
    write_rfc(CASE + "backward = true\n" + REFERENCE.replace("numpy", "paddle") + calls, "paddle")
    status, found, _ = bench()
    assert status == 1
    assert found["right"]["accuracy"] == {"consistent": True, "num_outputs": 2, "diff": 0}
    assert found["right"]["backward"]["repeat"] == 3
    assert found["detached"]["reason"].startswith("gradient of x[")
    assert found["constant"]["reason"].startswith("gradient of x[")
    assert (found["numpy"]["status"], found["numpy"]["reason"]) == ("passed", "gradients by finite differences")
    assert found["shipped"]["status"] == "skipped"


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("c++"), reason="sim needs a compiler")
@pytest.mark.paddle
def test_inputs_are_on_the_chosen_device(write_rfc, bench):
    call = "assert 'sim' in str(x.place)\npaddle.twice(x)"
    write_rfc(f"{CASE}[implementations]\nreference = {json.dumps(call)}\nnumpy = 'x * 2'", "paddle")
    status, found, _ = bench("--device", "sim")
    assert (status, found["reference"]["place"], found["numpy"]["reason"]) == (0, "sim:0", "on the cpu")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--device", "gpu:7"], "gpu:7"),
        (["--case", "large"], "no case is named `large`; there are small"),
        (["--save", "rfc.md"], "rfc.md: is not a bench report"),
        (["plain.md"], "no bench cases"),
        (["absent.md"], "no such file"),
    ],
)
def test_running_nothing_is_an_error(write_rfc, run_cli, tmp_path, arguments, message):
    write_rfc(CASE + REFERENCE)
    (tmp_path / "plain.md").write_text("# Plain\n")
    status, out, err = run_cli("bench", *arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_a_missing_reference_implementation_is_an_error(write_rfc, run_cli, tmp_path):
    path = write_rfc(CASE + REFERENCE)
    (tmp_path / "twice.py").unlink()
    assert "twice.py" in run_cli("bench")[2]
    path.write_text(path.read_text().replace("| Reference | [twice.py](twice.py) |\n", ""))
    status, _, err = run_cli("bench")
    assert (status, "names no reference implementation" in err) == (2, True)


def test_one_bad_file_does_not_stop_the_rest(write_rfc, run_cli):
    write_rfc("[[cases", name="a.md")
    write_rfc(CASE + REFERENCE, name="设计 b.md")
    status, out, err = run_cli("bench")
    assert (status, "a.md:11" in err, "设计 b.md:11: small" in out) == (2, True, True)


@pytest.mark.parametrize(
    ("file", "old", "new", "touched"),
    [
        ("rfc.md", "| A |", "| A and B |\n| Version | 2 |", []),
        ("rfc.md", "[5]", "[6]", ["large"]),
        ("rfc.md", 'numpy.twice(x)"', 'np.twice(x)"', ["small", "large"]),
        ("twice.py", "x * 2", "x + x", ["small", "large"]),
        ("rfckit.toml", "repeat = 3", "repeat = 2", ["small", "large"]),
    ],
)
def test_base_runs_only_what_a_change_touches(write_rfc, run_cli, tmp_path, file, old, new, touched):
    write_rfc(CASE + '[[cases]]\nname = "large"\ninputs.x = { shape = [5] }\n' + REFERENCE)
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Base"]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    (tmp_path / "rfc.md").rename(tmp_path / "renamed.md")
    status, out, err = run_cli("bench", "--base", "HEAD", "--format", "json")
    assert (status, [json.loads(line)["name"] for line in out.splitlines()]) == (0, touched)
    assert f"touches {len(touched)} of 2 cases" in err


@pytest.mark.parametrize(("edited", "count"), [("lib/helper.py", 1), ("lib/other.py", 0)])
def test_base_follows_imports_into_other_folders(write_rfc, run_cli, tmp_path, edited, count):
    write_rfc(CASE + REFERENCE)
    (tmp_path / "lib").mkdir()
    (tmp_path / "twice.py").write_text("from lib.helper import twice")
    (tmp_path / "lib" / "helper.py").write_text("twice = lambda x: x * 2")
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Base"]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / edited).write_text("twice = lambda x: x + x")
    assert f"touches {count} of 1 cases" in run_cli("bench", "--base", "HEAD")[2]


def test_a_saved_report_gives_its_reasons_in_either_language(write_rfc, bench, tmp_path):
    wrong = own("value", "x * 3") + own("raises", "1 / 0")
    write_rfc(CASE + REFERENCE + 'shipped = "numpy.twice(x)"\n' + wrong)
    _, saved, out = bench("--lang", "zh")
    assert "12 个元素中有 12 个超出 rtol" in out
    assert "抛出了 ZeroDivisionError" in out
    assert "没有 numpy.twice" in out
    assert "12 of 12 elements are beyond rtol" in saved["value"]["reason"]
    (case,) = BENCH_REPORT.load(tmp_path / "report.json").cases
    assert render_table(case, "rfc.md", "zh") in out
    assert "raises failed: raised ZeroDivisionError" in render_table(case, "rfc.md", "en")
