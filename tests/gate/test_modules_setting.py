"""`lint` and `doctest` read the setting `modules` besides `paths`."""

import json

import pytest

CORE = '''def scale(x, factor):
    """Scale it.

    Args:
        x (int): The number.
        factr (int): By how much.

    Examples:
        >>> scale(2, 3)
        7
    """
    return x * factor
'''


@pytest.mark.parametrize("folder", ["", "src/", "packages/mylib/src/"])
def test_the_source_is_found_in_the_project(repo, run_cli, folder):
    decoys = {"tests/mylib/__init__.py": "", "build/lib/mylib/__init__.py": ""}
    settings = {"rfckit.toml": 'package = ""\npaths = []\nmodules = ["mylib"]\n'}
    repo.write(settings | decoys | {f"{folder}mylib/__init__.py": "", f"{folder}mylib/core.py": CORE})
    for command, field in (("lint", "findings"), ("doctest", "results")):
        status, out, _ = run_cli(command, "--format", "json", cwd=repo.root)
        assert (status, {each["path"] for each in json.loads(out)[field]}) == (1, {f"{folder}mylib/core.py"})


def test_a_library_needs_no_documents(repo, run_cli):
    repo.write({"rfckit.toml": 'package = ""\nmodules = ["mylib"]\n', "mylib.py": ""})
    assert run_cli("lint", cwd=repo.root) == (0, "Checked 1 file. No findings.\n", "")


@pytest.mark.parametrize(("name", "cause"), [("mylb", "mylb: no module"), ("src/mylib", "`src/mylib` is none")])
def test_a_wrong_name_is_an_error(repo, run_cli, name, cause):
    repo.write({"rfckit.toml": f'package = ""\nmodules = ["{name}"]\n', "mylib.py": ""})
    status, _, err = run_cli("lint", cwd=repo.root)
    assert (status, cause in err) == (2, True)


def test_examples_run_the_source_and_not_an_older_installed_copy(repo, run_cli, tmp_path, monkeypatch):
    (installed := tmp_path / "site-packages").mkdir()
    (installed / "mylib.py").write_text("TWO = 2\n")
    monkeypatch.setenv("PYTHONPATH", str(installed))
    page = "```python\n>>> import mylib\n>>> mylib.TWO\n2\n```\n"
    repo.write({"rfckit.toml": 'package = ""\nmodules = ["mylib"]\n', "src/mylib.py": "TWO = 3\n", "a.md": page})
    status, out, _ = run_cli("doctest", cwd=repo.root)
    assert (status, "expected `2`, got `3`" in out) == (1, True)
