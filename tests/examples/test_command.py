import base64
import json
import sys
import venv

import pytest

from rfckit.examples.files import examples_in_files
from rfckit.examples.saved import load_report
from rfckit.project import load_project
from rfckit.workers import progress

pytestmark = pytest.mark.usefixtures("configure")
OTHER = '[doctest.device.other]\nplace = "cpu"\nenvironment = { ANSWER = "2" }'
HIDES_PADDLE = "import sys\nsys.path[:] = [entry for entry in sys.path if 'site-packages' not in entry]\n"
DEPENDS = "```python\n>>> import os; print(os.environ.get('ANSWER', 1))\n1\n```\n"


def test_the_matrix_says_what_differs_by_device(run_cli, write, configure):
    configure(OTHER)
    write("rfc.md", f"{DEPENDS}\n```python\nf(x)\n```\n")
    status, out, _ = run_cli("doctest", "rfc.md", "--device", "all")
    assert status == 1
    assert out.startswith("rfc.md:2: failed on other but passed on cpu: expected `1`, got `2`\n")
    assert out.endswith(
        "example   cpu      other\n"
        "rfc.md:2  passed   FAILED   differs by device\n"
        "rfc.md:7  skipped  skipped  a sketch: `f` is not defined\n\n"
        "Not run: 1 × a sketch: `f` is not defined\n"
        "cpu (demo 1.0): 1 passed, 0 failed, 1 skipped\n"
        "other (demo 1.0): 0 passed, 1 failed, 1 skipped\n"
        "2 examples in 1 file; 1 passed on one device and failed on another.\n"
    )


@pytest.mark.parametrize(
    ("settings", "device", "message"),
    [
        ("", "gpu:0", "device gpu:0 is absent"),
        ("", "sim", "device sim is absent"),
        ("", "gpu:first", "is not a device"),
        ('[doctest.device.cpu]\npython = "nowhere/python"', "cpu", "cannot start"),
    ],
)
def test_a_device_that_is_absent_is_an_error_even_with_nothing_to_run(
    run_cli, write, configure, settings, device, message
):
    configure(settings)
    status, out, err = run_cli("doctest", write("rfc.md", "No examples.\n"), "--device", device)
    assert (status, out, message in err) == (2, "", True)


def test_a_device_may_name_an_interpreter_that_has_no_rfckit(run_cli, verdicts, configure, tmp_path):
    venv.create(tmp_path / ".other", symlinks=sys.platform != "win32")
    configure('[doctest.device.cpu]\npython = ".other/bin/python"')
    block = "import sys, importlib.util\nassert '.other' in sys.prefix and not importlib.util.find_spec('msgspec')"
    assert verdicts(block) == ["passed"]
    configure('framework = "torch"\n[doctest.device.cpu]\npython = ".other/bin/python"')
    status, _, err = run_cli("doctest", "rfc.md")
    assert (status, "No module named 'torch'" in err) == (2, True)


def test_one_bad_file_does_not_stop_the_rest(run_cli, write, tmp_path):
    write("docs/good.md", "```python\n>>> 1\n1\n```\n")
    write("docs/broken.py", '""">>> 1"""\ndef f(:\n')
    (tmp_path / "docs/gbk.md").write_bytes("学习率".encode("gbk"))
    status, out, err = run_cli("doctest", "docs", "--module", "nowhere")
    assert (status, "1 passed" in out) == (2, True)
    assert all(
        part in err for part in ["gbk.md:1: not UTF-8", "broken.py:2: not valid Python", "nowhere: cannot import"]
    )


def test_a_module_includes_its_submodules_and_docstrings_made_at_run_time(write, results_of):
    write("demo/__init__.py", "from demo.maths import Shape, made\n__all__ = ['Shape']\n")
    write("demo/broken.py", "import not_installed\n")
    write(
        "demo/maths.py",
        '''
        class Shape:
            @property
            def sides(self):
                """
                >>> Shape().sides
                3
                """
                return 4
        def made(): pass
        made.__doc__ = ">>> 1 + {}\\n3".format(2)
        ''',
    )
    write("demo/unfinished.py", "todo")
    results = results_of("--module", "demo", "--module", "demo.maths")
    assert [(each["name"], each["status"]) for each in results] == [
        ("demo.Shape.sides", "failed"),
        ("demo.made", "passed"),
        ("demo.broken", "skipped"),
        ("demo.unfinished", "failed"),
    ]
    assert "No module named" in results[2]["reason"]
    assert results[3]["reason"] == "cannot load its module: NameError: name 'todo' is not defined"
    assert (results[0]["path"], results[0]["failure_line"]) == ("demo/maths.py", 5)


def test_a_long_run_shows_progress(run_cli, write, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_IN_A_LOG", 0)
    progress_lines = run_cli("doctest", write("rfc.md", "```python\n>>> 1\n2\n```\n\n" * 2))[2]
    assert "1 of 2 run, 1 failed" in progress_lines
    assert "2 of 2" not in progress_lines  # the report follows at once


@pytest.mark.parametrize(("session", "is_advised"), [(">>> 1\n2", True), (">>> 1 / 0", False)])
def test_update_is_advised_only_for_wrong_output(session, is_advised, run_cli, write):
    assert ("--update" in run_cli("doctest", write("rfc.md", f"```python\n{session}\n```\n"))[1]) == is_advised


def test_output_cannot_steer_the_terminal_or_a_ci_log(run_cli, write):
    out = run_cli("doctest", write("rfc.md", "```python\n>>> print('\\x1b[2J##[error]')\n1\n```\n"))[1]
    assert "\x1b" not in out
    assert "##[" not in out


def test_reports_from_two_machines_merge_into_one_matrix(run_cli, write, configure):
    configure(OTHER)
    write("rfc.md", DEPENDS)
    together = run_cli("doctest", "rfc.md", "--device", "cpu", "--device", "other")
    for device in ("cpu", "other"):
        run_cli("doctest", "rfc.md", "--device", device, "--save", f"reports/{device}.json")
    assert run_cli("doctest", "--merge", "reports/cpu.json", "reports/other.json") == together
    write("rfc.md", DEPENDS.replace("1", "2"))
    run_cli("doctest", "rfc.md", "--save", "reports/cpu.json")
    status, _, err = run_cli("doctest", "--merge", "reports/cpu.json", "reports/other.json")
    assert (status, "different versions of rfc.md:2" in err) == (2, True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "not a report"),
        ('{"findings": []}', "not a report"),
        ('{"kind": "rfckit-doctest", "format": 9}', "format 9"),
    ],
)
def test_a_file_that_is_no_report(run_cli, write, content, message):
    status, _, err = run_cli("doctest", "--merge", write("report.json", content))
    assert (status, message in err) == (2, True)


def test_a_saved_result_follows_its_example_and_goes_stale_with_it(run_cli, write, tmp_path):
    path = write("docs/rfc.md", DEPENDS)
    run_cli("doctest", "--save", tmp_path / "report.json", "rfc.md", cwd=path.parent)
    report = load_report(tmp_path / "report.json", tmp_path)

    def freshness(text):
        example = examples_in_files([write("docs/rfc.md", text)], load_project(start=tmp_path))[0][-1]
        return [result.digest == example.digest for result in report.results_for(example)]

    assert freshness(f"```python\n>>> 0\n```\n{DEPENDS}") == [True]
    assert freshness(DEPENDS.replace("1", "2")) == [False]


def test_a_saved_report_holds_the_plots(run_cli, write, configure, tmp_path):
    configure("timeout = 120")  # matplotlib's first import lists the fonts
    write("rfc.md", "```python\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\nplt.plot([2, 1])\n```\n")
    assert run_cli("doctest", "rfc.md", "--save", "report.json")[0] == 0
    plots = json.loads((tmp_path / "report.json").read_text())["results"][0]["plots"]
    assert [base64.b64decode(plot)[:4] for plot in set(plots)] == [b"\x89PNG"] * 2


def test_output_that_is_no_text_still_makes_a_report(verdicts):
    assert verdicts(
        ">>> raise ValueError(chr(0xD800))", ">>> import sys; n = sys.stdout.buffer.write(bytes([255]))\n1"
    ) == [
        "failed: raised ValueError: ?",
        "failed: expected `1`, got `\\`",
    ]


def test_a_framework_that_is_not_installed_comes_with_the_cure(run_cli, write, monkeypatch):
    write("rfckit.toml", "")
    monkeypatch.setenv("PYTHONPATH", str(write("site/sitecustomize.py", HIDES_PADDLE).parent))
    status, _, err = run_cli("doctest", write("rfc.md", "Text.\n"))
    assert (status, "No module named 'paddle'; run `pip install paddlepaddle" in err) == (2, True)
