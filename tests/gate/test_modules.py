"""`modules` puts a package under the gate."""

import shutil

import pytest

SETTINGS = {"rfckit.toml": 'package = "mylib"\nmodules = ["mylib"]\n'}
CORE = '''import numpy as np

from mylib._helpers import mean


def center(x):
    """Subtract the mean.

    Args:
        x (ndarray): The numbers.

    Examples:
        >>> import mylib, numpy
        >>> mylib.center(numpy.array([1.0, 3.0])).tolist()
        [-1.0, 1.0]
    """
    return x - mean(x)


def same(x):
    """A copy.

    >>> same(np.array([1.0])).tolist()
    [1.0]
    """
    return x.copy()
'''
LIBRARY = {
    "mylib/__init__.py": 'from mylib.core import center, same\n\n__all__ = ["center", "same"]\n',
    "mylib/core.py": CORE,
    "mylib/_helpers.py": "def mean(x):\n    return x.mean()\n",
}
PLAIN = {
    "rfckit.toml": SETTINGS["rfckit.toml"],
    "src/mylib/__init__.py": "from .core import two, three\n",
    "src/mylib/core.py": "from ._one import ONE\n\n\n"
    'def two():\n    """\n    >>> two()\n    2\n    """\n    return 2 * ONE\n'
    '\n\ndef three():\n    """An old fault.\n\n    >>> three()\n    3\n    """\n    return 4\n',
    "src/mylib/_one.py": "ONE = 1\n",
}
BROKEN_AND_TOUCHED = {
    "src/mylib/_one.py": "ONE = 5\n",
    "src/mylib/core.py": PLAIN["src/mylib/core.py"].replace("return 4", "return 2 + 2"),
}


def statuses(report):
    return [result["status"] for result in report["results"]]


def install(repo, tmp_path, monkeypatch, how):
    folder = repo.root / "src"
    if how != "in place":
        folder = shutil.copytree(folder, tmp_path / "site-packages", dirs_exist_ok=True)
    if how == "built":
        (folder / "mylib/_native.so").touch()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))


@pytest.mark.usefixtures("two_laws")
def test_a_docstring_an_argument_and_an_example_give_three_failures(repo, check):
    repo.start(SETTINGS | LIBRARY)
    broken = CORE.replace("x (ndarray)", "y (ndarray)").replace("return x - mean(x)", "x += mean(x)\n    return x")
    repo.commit({"mylib/core.py": broken})
    report = check("--doctest", "--verify")
    assert (report["status"], {path for path, *_ in report["brief"]}) == (1, {"mylib/core.py"})
    assert statuses(report) == ["failed"]
    assert {(law["api"], law["path"]) for law in report["laws"]} == {("mylib.center", "mylib/core.py")}
    assert "forms" in {law["law"] for law in report["laws"] if law["status"] == "failed"}


@pytest.mark.usefixtures("two_laws")
def test_a_fault_is_not_hidden_by_deleting_the_docstring_s_example(repo, check):
    # No call can be guessed for it, so only the base's example shows the fault.
    keyed = CORE.replace("same(x)", "same(x, *, password)").replace("[1.0]))", "[1.0]), password='sesame')")
    keyed = keyed.replace("    return x.copy()", "    {'sesame': 1}[password]\n    return x.copy()")
    repo.start(SETTINGS | LIBRARY | {"mylib/core.py": keyed})
    core = keyed.replace("    >>> same(np.array([1.0]), password='sesame').tolist()\n    [1.0]\n", "")
    repo.commit({"mylib/core.py": core.replace("return x.copy()", "x += 1\n    return x - 1")})
    notice = check("--verify")["notices"][0]
    assert (notice["rule"], notice["subject"], "`forms`" in notice["message"]) == ("check-loosened", "mylib.same", True)


def test_a_named_file_fails_though_the_package_is_on_the_path(repo, check, tmp_path, monkeypatch):
    repo.start(PLAIN | {"rfckit.toml": 'package = "mylib"\n'})
    install(repo, tmp_path, monkeypatch, "in place")
    repo.commit(BROKEN_AND_TOUCHED)
    assert statuses(check("--doctest", "src/mylib/core.py")) == ["failed", "skipped"]


@pytest.mark.parametrize("copied", ["from the base", "from the branch"])
def test_each_side_runs_its_own_code(repo, check, tmp_path, monkeypatch, copied):
    repo.start(PLAIN)
    if copied == "from the base":
        install(repo, tmp_path, monkeypatch, "copy")
    repo.commit(BROKEN_AND_TOUCHED)
    if copied == "from the branch":
        install(repo, tmp_path, monkeypatch, "copy")
    assert statuses(check("--doctest")) == ["failed", "skipped"]


def test_a_compiled_package_has_its_old_faults_excused_by_a_baseline(repo, check, run_cli, tmp_path, monkeypatch):
    repo.start(PLAIN)
    install(repo, tmp_path, monkeypatch, "built")
    assert run_cli("doctest", "--save", tmp_path / "main.json", "--jobs", "1", cwd=repo.root)[0] == 1
    repo.commit(BROKEN_AND_TOUCHED)
    status, _, err = run_cli("check", "--base", "main", "--doctest", cwd=repo.root)
    assert (status, "build and install the branch" in err) == (2, True)
    install(repo, tmp_path, monkeypatch, "built")
    assert statuses(check("--doctest")) == ["failed", "failed"]
    assert statuses(check("--doctest", "--baseline", tmp_path / "main.json")) == ["failed", "skipped"]


def test_a_module_that_no_longer_imports_fails_though_no_api_uses_the_line(repo, check):
    repo.start(PLAIN | {"rfckit.toml": 'package = ""\nmodules = ["mylib"]\n'})
    repo.commit({"src/mylib/_one.py": "import absent_module\n\nONE = 1\n"})
    assert statuses(check("--doctest")) == ["failed", "failed"]


def test_putting_a_package_under_the_gate_passes_with_its_old_faults(repo, check):
    repo.start(LIBRARY | {"mylib/core.py": CORE.replace("x (ndarray)", "y (ndarray)"), "rfckit.toml": 'package = ""\n'})
    repo.commit({"rfckit.toml": 'package = ""\nmodules = ["mylib"]\n'})
    assert (check()["status"], check()["checked"]) == (0, 3)


def test_moving_the_package_brings_no_old_fault(repo, check):
    faulty = LIBRARY | {"mylib/core.py": CORE.replace("x (ndarray)", "y (ndarray)")}
    repo.start(SETTINGS | faulty)
    repo.commit(dict.fromkeys(faulty) | {f"src/{name}": text for name, text in faulty.items()})
    assert check()["status"] == 0


def test_a_page_whose_call_a_new_signature_breaks_is_blamed(repo, check):
    repo.start(SETTINGS | LIBRARY | {"a.md": "```python\nimport mylib\n\nmylib.same(x=1)\n```\n"})
    repo.commit({"mylib/core.py": CORE.replace("same(x)", "same(y)")})
    assert [path for path, *_ in check()["brief"]] == ["a.md"]


OLD = "def f(x, axis=-1): ...\nclass Layer:\n    def __init__(self, size): ...\n    def forward(self, x): ...\n"


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("axis=-1", "dim=-1", ["mylib.f"]),
        ("axis=-1", "axis=0", ["mylib.f"]),
        ("axis=-1", "keep=False, axis=-1", ["mylib.f"]),
        ("def f(", "def g(", ["mylib.f"]),
        ("size", "size, bias", ["mylib.Layer"]),
        ("self, x", "self, *, x", ["mylib.Layer.forward"]),
        ("class Layer", "class _Layer", ["mylib.Layer"]),
        ("axis=-1", "axis=-1, *, out=None", []),
        ("def f(x, axis=-1)", "LAST = -1\ndef f(x, axis=LAST)", []),
        ("def f(x, axis=-1)", "@alias('axis', 'dim')\ndef f(x, dim=-1)", []),
        ("    def forward(self, x): ...\n", "", ["mylib.Layer.forward"]),
    ],
)
def test_a_signature_that_breaks_callers_is_an_error(repo, check, old, new, broken):
    repo.start(SETTINGS | {"mylib/__init__.py": "from .core import *\n", "mylib/core.py": OLD})
    repo.commit({"mylib/core.py": OLD.replace(old, new)})
    report = check()
    assert (report["status"], [notice["subject"] for notice in report["notices"]]) == (bool(broken), broken)


@pytest.mark.usefixtures("two_laws")
@pytest.mark.parametrize(("old_code", "status"), [("x += 1\n    return x - 1", 0), ("return x.copy()", 1)])
def test_a_first_example_is_not_blamed_for_the_old_fault_that_it_uncovers(repo, check, old_code, status):
    bare = CORE.replace("    >>> same(np.array([1.0])).tolist()\n    [1.0]\n", "")
    repo.start(SETTINGS | LIBRARY | {"mylib/core.py": bare.replace("return x.copy()", old_code)})
    repo.commit({"mylib/core.py": CORE.replace("return x.copy()", "x += 1\n    return x - 1")})
    report = check("--verify", "--jobs", "1")
    (forms,) = (law for law in report["laws"] if law["law"] == "forms")
    assert (report["status"], bool(forms["known"])) == (status, not status)


@pytest.mark.usefixtures("two_laws")
@pytest.mark.parametrize(("old_import", "status"), [("absent_package", 0), ("math", 2)])
def test_a_module_that_lacks_something_optional_is_an_error_only_if_that_is_new(repo, check, old_import, status):
    plots = "import {}\n\n\ndef show():\n    return {}\n".format
    repo.start(SETTINGS | {"mylib/__init__.py": "", "mylib/plots.py": plots(old_import, 1)})
    repo.commit({"mylib/plots.py": plots("absent_package", 2)})
    assert check("--verify", "--jobs", "1")["status"] == status
