"""The inputs in reported.txt, each of which once gave a wrong verdict."""

import re
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def reported(tmp_path):
    _, *parts = re.split(r"(?m)^-- (\S+) --\n", Path(__file__).with_name("reported.txt").read_text("utf-8"))
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")


@pytest.mark.paddle
def test_verdicts(results_of):
    failures = {
        "after_text_block.py": "expected `5`, got `4`",
        "blank-before-output.md": "expected `3`, got `2`",
        "fence-in-admonition.md": "expected `5`, got `4`",
        "fence-in-braces.md": "raised AssertionError",
        "framework-in-a-string.md": "expected `wrong`, got `same`",
        "myst-code-fence.md": "raised AttributeError: 'Tensor' object has no attribute 'no_such_method'",
        "none-for-printed-text.md": "expected `None`, got `a`",
        "prompt-without-space.md": "its prompt lacks the space after `>>>`",
        "reference-lacks-variant.md": "the reference implementation lacks paddle.twice_",
        "reference-misnamed.md": "the reference implementation lacks paddle.nanmean",
        "requirement-misspelt.md": "unknown requirement `env:CUP`; did you mean `env:CPU`?",
        "testoutput-wrong.rst": "expected `7.0`, got `2.0`",
        "thread-fails.md": "a thread raised AssertionError",
        "under-autodoc.rst": "expected `3`, got `2`",
        "unittest-fails.md": "the test test (__main__.T.test) raised AssertionError: 1 != 2",
    }
    passes = ["method-in-static-mode", "native-output", "reference-extends-api", "top-level-await", "unittest-passes"]
    results = results_of("doctest", "--jobs", "1")
    assert {Path(each["path"]).name: each["reason"] for each in results if each["status"] != "passed"} == failures
    assert {Path(each["path"]).stem for each in results} >= set(passes)


def test_updates(run_cli, tmp_path, configure):
    before = {path.name: path.read_text() for path in (tmp_path / "update").iterdir()}
    status, out, _ = run_cli("doctest", "update", "--update")
    assert {name: (tmp_path / "update" / name).read_text() for name in before} == before | {
        "backslash_in_docstring.py": before["backslash_in_docstring.py"].replace("    0\n", "    3\n"),
        "comment-after-output.md": before["comment-after-output.md"].replace("3  #", "2  #"),
    }
    assert status == 1
    assert "Not updated: this output cannot be written here" in out
    assert "Not updated: `Args:` looks like text" in out


def test_a_failure_below_an_escaped_line_end_has_its_own_line(results_of, configure):
    assert [each["failure_line"] for each in results_of("update/backslash_in_docstring.py")] == [7]


@pytest.mark.parametrize(
    ("style", "names", "statuses"),
    [
        ("sphinx", ["shared-state.rst", "testsetup.rst"], ["passed"] * 4),
        ("scipy", ["shared-state.rst", "numpy-scalar.md", "may-vary.md"], ["passed"] * 5),
        ("scipy", ["companion.md"], ["failed"]),
        ("default", ["companion.md"], ["failed"]),
    ],
)
def test_other_projects_conventions(results_of, write, style, names, statuses):
    write("rfckit.toml", f'package = "numpy"\n[doctest]\nstyle = "{style}"\n')
    assert [each["status"] for each in results_of(*(f"others/{name}" for name in names))] == statuses


def test_one_mismatch_after_many_prints_is_compared_a_bounded_number_of_times(verdicts, configure, monkeypatch):
    from rfckit.examples import mismatch

    compared, compare = [], mismatch.first_difference
    monkeypatch.setattr(mismatch, "first_difference", lambda *sides: compared.append(1) or compare(*sides))
    assert verdicts(f">>> print({list(range(20))})\n" * 400 + ">>> 1\n2") == ["failed: expected `2`, got `1`"]
    assert len(compared) < 30
