"""`rfckit check --doctest`, mostly on plain Python, whose workers start at once."""

import shutil
import sys

import pytest

SETTINGS = {"rfckit.toml": '[doctest]\nframework = "python"\n'}


def session(*lines):
    return "\n".join(["```python", *lines, "```", ""])


PASSING, FAILING = session(">>> 1 + 1", "2"), session(">>> 2 + 2", "5")
RFC = "| API name | paddle.two |\n|---|---|\n| Reference | impl.py |\n\n" + session(
    ">>> import paddle", ">>> paddle.two()", "2"
)
IMPLEMENTATION = {"impl.py": "import helper\n\n\ndef two():\n    return helper.ONE * 2\n", "helper.py": "ONE = 1\n"}


def outcome(report):
    return report["status"], [(result["path"], result["status"]) for result in report["results"]]


def test_only_touched_documents_run_and_only_when_asked(repo, check, run_cli):
    repo.start(SETTINGS | {"old.md": FAILING})
    assert outcome(check("--doctest")) == (0, [])
    repo.commit({"new.md": PASSING + FAILING})
    assert outcome(check()) == (0, [])
    assert outcome(check("--doctest")) == (1, [("new.md", "passed"), ("new.md", "failed")])
    _, out, _ = run_cli("check", "--base", "main", "--doctest", cwd=repo.root)
    assert "new.md:6: the example fails on cpu" in out
    assert "Examples: 1 passed, 1 failed, 0 skipped." in out


def test_an_old_failure_is_excused_and_a_new_one_beside_it_is_not(repo, check):
    prose = "One.\n\nTwo.\n\nThree.\n\n"
    repo.start(SETTINGS | {"a.md": prose + FAILING})
    repo.write({"a.md": None, "b.md": prose + PASSING + FAILING})
    staged = repo.git("ls-files", "--stage"), repo.git("status", "--short")
    report = check("--doctest")
    assert outcome(report) == (0, [("b.md", "passed"), ("b.md", "skipped")])
    assert report["results"][1]["reason"].startswith("fails in the base too: ")
    assert (repo.git("ls-files", "--stage"), repo.git("status", "--short")) == staged
    repo.write({"b.md": prose + FAILING.replace("2 + 2", "3 + 3") + FAILING})
    assert outcome(check("--doctest")) == (1, [("b.md", "failed"), ("b.md", "skipped")])


@pytest.mark.parametrize("edit", [{"impl.py": "def two():\n    return 3\n"}, {"helper.py": "ONE = 2\n"}])
@pytest.mark.paddle
def test_code_that_breaks_an_untouched_example_is_blamed(repo, check, edit):
    repo.start(IMPLEMENTATION | {"a.md": RFC})
    repo.commit(edit)
    assert outcome(check("--doctest")) == (1, [("a.md", "failed")])


def test_a_package_that_is_installed_from_the_checkout_cannot_excuse_itself(repo, check, monkeypatch):
    rfc = session(">>> import our_own_package", ">>> our_own_package.two()", "2")
    module = "src/our_own_package/__init__.py"
    repo.start({"rfckit.toml": 'package = "our_own_package"\n', module: "def two(): return 2\n", "a.md": rfc})
    monkeypatch.syspath_prepend(repo.root / "src")
    monkeypatch.setenv("PYTHONPATH", str(repo.root / "src"))
    repo.commit({"a.md": "Reworded.\n\n" + rfc})
    assert outcome(check("--doctest")) == (0, [("a.md", "passed")])
    repo.commit({module: "def two(): return 333\n"})
    assert outcome(check("--doctest")) == (1, [("a.md", "failed")])


def test_the_base_runs_on_a_device_whose_interpreter_git_ignores(repo, check):
    settings = SETTINGS["rfckit.toml"] + '[doctest.device.other]\nplace = "cpu"\npython = "env/python"\n'
    repo.start({"rfckit.toml": settings, ".gitignore": "env/\n", "a.md": FAILING})
    repo.commit({"a.md": "Reworded.\n\n" + FAILING, "env/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'})
    (repo.root / "env/python").chmod(0o755)
    assert outcome(check("--doctest", "--device", "other")) == (0, [("a.md", "skipped")])


def test_an_absent_device_is_an_error(repo, run_cli):
    repo.start(SETTINGS)
    repo.commit({"a.md": PASSING})
    assert run_cli("check", "--base", "main", "--doctest", "--device", "gpu:7", cwd=repo.root)[0] == 2
    assert (
        run_cli("check", "--base", "main", "--device", "cpu", cwd=repo.root)[2]
        == "rfckit: --device needs --doctest or --verify\n"
    )


def test_a_package_that_is_installed_as_a_copy_cannot_excuse_itself(repo, check, monkeypatch, tmp_path):
    rfc = session(">>> from shop import core", ">>> core.TWO", "2")
    head = {"shop/__init__.py": "", "shop/core.py": "TWO = 3\n"}
    repo.start(SETTINGS | {"src/shop/__init__.py": "", "src/shop/core.py": "TWO = 2\n", "a.md": rfc})
    repo.commit({f"src/{name}": text for name, text in head.items()})
    shutil.copytree(repo.root / "src", tmp_path / "site-packages")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site-packages"))
    assert outcome(check("--doctest")) == (1, [("a.md", "failed")])


@pytest.mark.parametrize(
    ("helper", "expected"),
    [
        ("A, B, C = 1, 3, 9", "failed"),
        ("A, C = 1, 9", "failed"),
        ("A, B, C = 7, 2, 9", "failed"),
        ("A, B, C = 5, 2, 9", "skipped"),
    ],
    ids=["another wrong output", "an exception below", "wrong in another way", "partly mended"],
)
def test_an_old_failure_excuses_only_its_own_statement(repo, check, helper, expected):
    rfc = session(">>> import h", ">>> h.A", "5", ">>> h.B", "2", ">>> h.C", "3")
    repo.start(SETTINGS | {"a.md": rfc, "h.py": "A, B, C = 1, 2, 9"})
    repo.commit({"h.py": helper})
    assert outcome(check("--doctest"))[1] == [("a.md", expected)]


def test_an_old_failure_whose_output_varies_is_still_old(repo, check):
    rfc = session(">>> import os", ">>> os.getpid()", "0") + session(">>> import h", ">>> h.__file__, object()", "0")
    repo.start(SETTINGS | {"a.md": rfc, "h.py": ""})
    repo.commit({"a.md": "Reworded.\n\n" + rfc, "h.py": "# A comment\n"})
    assert outcome(check("--doctest")) == (0, [("a.md", "skipped")] * 2)
