"""`rfckit check --verify`, on a reference implementation whose helper decides whether it is right."""

import json

import pytest

RFC = """# paddle.twice

| API name | paddle.twice |
|---|---|
| Reference | impl.py |

```python
>>> import paddle
>>> paddle.twice(paddle.to_tensor([1.0, 2.0])).shape[0]
2
```

<!-- rfckit: verify -->
```toml
oracle = "2 * x"
```
"""
BASE = {
    "rfcs/twice.md": RFC,
    "rfcs/impl.py": "from lib.helper import FACTOR\n\n\ndef twice(x, name=None):\n    return x * FACTOR\n",
    "lib/helper.py": "FACTOR = 2\n",
    "rfcs/abs.md": "# paddle.abs\n\n| API name | paddle.abs |\n|---|---|\n| Author | Mei |\n",
}
WRONG = {"lib/helper.py": "FACTOR = 2 + 1\n"}


def marks(report):
    return {(each["api"], each["known"] or each["status"]) for each in report["laws"] if each["law"] == "oracle"}


@pytest.mark.paddle
def test_a_helper_that_breaks_an_untouched_api_is_blamed(repo, check):
    repo.start(BASE)
    repo.commit(WRONG)
    report = check("--verify", "--fail-on", "error")
    assert (report["status"], marks(report)) == (1, {("paddle.twice", "failed")})


@pytest.mark.paddle
def test_an_old_fault_is_known_even_after_a_rename(repo, run_cli):
    repo.start(BASE | WRONG)
    repo.commit({"rfcs/twice.md": None, "rfcs/double.md": RFC + "\nReworded.\n"})
    status, out, _ = run_cli("check", "--base", "main", "--verify", "--format", "markdown", cwd=repo.root)
    assert (status, "0 failed" in out, "fails in the base too" in out) == (0, True, True)


@pytest.mark.paddle
def test_a_law_that_no_longer_runs_is_reported(repo, run_cli):
    repo.start(BASE)
    repo.commit({"rfcs/twice.md": RFC.replace('oracle = "2 * x"', "")})
    status, out, _ = run_cli("check", "--base", "main", "--verify", "--format", "sarif", cwd=repo.root)
    (result,) = json.loads(out)["runs"][0]["results"]
    assert (status, result["ruleId"], "`oracle`" in result["message"]["text"]) == (1, "check-law-skipped", True)


@pytest.mark.paddle
@pytest.mark.parametrize("edit", [{"notes.md": "Prose about `paddle.twice`.\n"}, {"plot.png": "png"}])
def test_a_change_that_touches_no_api_verifies_none(repo, check, edit):
    repo.start(BASE | WRONG)
    repo.commit(edit)
    report = check("--verify")
    assert (report["status"], report["laws"]) == (0, [])


@pytest.mark.paddle
def test_a_verify_block_that_the_change_breaks_is_an_error(repo, check):
    repo.start(BASE)
    repo.commit({"rfcs/twice.md": RFC.replace('"2 * x"', '"2 *"')})
    report = check("--verify")
    assert (report["status"], "not valid Python" in report["errors"][0]) == (2, True)


def start_with_numpy(repo, body="return x * 2"):
    """NumPy starts in a tenth of Paddle's time. Returns the RFC."""
    rfc = RFC.replace("paddle.to_tensor", "numpy.array").replace("paddle", "numpy")
    repo.start({"rfckit.toml": 'package = "numpy"\n', "a.md": rfc, "impl.py": f"def twice(x):\n    {body}\n"})
    return rfc


def test_an_old_fault_that_another_example_shows_is_old_and_one_of_another_cause_is_new(repo, check):
    repo.commit({"a.md": start_with_numpy(repo, "return x * 3").replace("1.0, 2.0", "5.0, 7.0")})
    assert marks(check("--verify")) == {("numpy.twice", "fails in the base too")}
    repo.commit({"impl.py": "def twice(x):\n    x *= 3\n    return x\n"})
    assert {each["law"] for each in check("--verify")["laws"] if each["status"] == "failed"} == {"forms"}


def test_an_old_fault_that_quotes_a_path_is_old(repo, check):
    start_with_numpy(repo, "return x * 2 if x.ndim else {}[__file__]")
    repo.commit({"impl.py": "# A comment\n" + (repo.root / "impl.py").read_text()})
    report = check("--verify")
    assert (report["status"], any(each["known"] for each in report["laws"])) == (0, True)


@pytest.mark.parametrize(
    ("old", "new", "status", "notices"),
    [
        ("| Reference | impl.py |\n", "", 1, ["check-law-skipped"]),
        ("numpy.twice", "doubling", 0, ["check-api-gone"]),
        ('"2 * x"', '"2 * x"\ndomain.y = { low = 0 }', 2, []),
    ],
)
def test_an_api_that_is_no_longer_verified_is_reported(repo, check, old, new, status, notices):
    rfc = start_with_numpy(repo).replace(old, new)
    repo.commit({"a.md": rfc if "numpy.twice" in rfc else "# Doubling\n"})
    report = check("--verify", "--fail-on", "error")
    assert (report["status"], [each["rule"] for each in report["notices"]]) == (status, notices)


@pytest.mark.usefixtures("two_laws")
def test_a_baseline_stands_in_for_the_base_and_the_change_cannot_edit_it(repo, check, run_cli):
    start_with_numpy(repo)
    save = ("verify", "--law", "oracle", "--jobs", "1", "--save")
    run_cli(*save, "right.json", cwd=repo.root)
    repo.commit({})
    repo.git("branch", "--force", "main")
    repo.write({"impl.py": "def twice(x):\n    return x * 3\n"})
    run_cli(*save, "../wrong.json", cwd=repo.root)
    repo.write({"right.json": (repo.root / "../wrong.json").read_bytes()})
    assert marks(check("--verify", "--baseline", "../wrong.json")) == {("numpy.twice", "fails in the base too")}
    assert marks(check("--verify", "--baseline", "right.json")) == {("numpy.twice", "failed")}
