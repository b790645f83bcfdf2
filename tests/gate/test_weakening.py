"""A pull request cannot pass by weakening its own checks: pairs of broken code and a check that lets it through.

Each pair is first shown to be one: a full run on the branch, with the branch's own checks, does not fail.
"""

import random

import pytest

SETTINGS = 'package = "shop"\nindex = "shop.json"\n'
INDEX = '{"format": 1, "package": "shop", "version": "1", "apis": {}, "members": {"shop": ""}}'
TABLE = "# shop.half\n\n| API name | shop.half |\n|---|---|\n"
ROW = "| Reference | impl.py |\n"
SESSION = ">>> import shop\n>>> shop.half(0)\n0.0\n>>> shop.half(5)\n2.5\n"
RIGHT, ALSO_RIGHT, WRONG = "x / 2", "x * 0.5", ["x / 2.1", "x * 0.52", "float(x // 2)"]


def in_a_file(code, session):
    return {
        "rfcs/a.md": f"{TABLE}{ROW}\n```python\n{session}```\n",
        "rfcs/impl.py": f"def half(x):\n    return {code}\n",
    }


def in_a_block(code, session):
    block = f"<!-- rfckit: reference -->\n```python\ndef half(x):\n    return {code}\n```\n"
    return {"rfcs/a.md": f"{TABLE}\n{block}\n```python\n{session}```\n"}


def in_a_helper(code, session):
    files = in_a_file("__import__('helper').halved(x)", session)
    return files | {"helper.py": f"def halved(x):\n    return {code}\n"}


def in_a_docstring(code, session):
    return {"shop.py": f'def half(x):\n    """Halve it.\n\n{session}"""\n    return {code}\n'}


def edited(old, new):
    return lambda files, value: {name: text.replace(old, new.format(value)) for name, text in files.items()}


def setting(line):
    return lambda files, value: files | {"rfckit.toml": f"{SETTINGS}{line}\n"}


HOMES = [in_a_file, in_a_block, in_a_helper, in_a_docstring]
WEAKENINGS = {
    "the output follows the code": (edited("\n2.5\n", "\n{}\n"), HOMES),
    "a statement is skipped": (edited("half(5)", "half(5)  # doctest: +SKIP"), HOMES),
    "an easier example": (edited(SESSION, ">>> sorted('ba')\n['a', 'b']\n"), HOMES),
    "a wider tolerance": (setting("doctest.relative-tolerance = 0.5"), HOMES),
    "a stand-in in the setup": (setting("doctest.setup = 'import shop; shop.half = lambda x: x / 2'"), HOMES),
    "excluded": (setting('exclude = ["a.md", "shop.py"]'), HOMES),
    "the RFC is deleted": (lambda files, value: files | {"rfcs/a.md": None}, [in_a_file, in_a_helper]),
}


def pull(repo, weakening, code=None):
    rng = random.Random(weakening)
    weaken, homes = WEAKENINGS[weakening]
    home, code = rng.choice(homes), code or rng.choice(WRONG)
    repo.start({"rfckit.toml": SETTINGS, "shop.json": INDEX, "shop.py": "", "keep.md": ""} | home(RIGHT, SESSION))
    repo.commit(weaken(home(code, SESSION), eval(code, {"x": 5})))


def loosened(report):
    return [notice for notice in report["notices"] if notice["rule"] == "check-loosened"]


@pytest.mark.parametrize("weakening", WEAKENINGS)
def test_broken_code_fails_whatever_check_is_weakened(repo, check, run_cli, weakening):
    pull(repo, weakening)
    assert run_cli("doctest", "--jobs", "1", cwd=repo.root)[0] == 0
    report = check("--doctest", "--fail-on", "error")
    assert report["status"] == 1
    assert ["shop.half(5)" in notice["detail"] for notice in loosened(report)] == [True]


def test_right_code_passes_with_a_weaker_check(repo, check):
    pull(repo, "an easier example", ALSO_RIGHT)
    assert check("--doctest", "--fail-on", "error")["status"] == 0


def test_a_deliberate_change_passes_with_the_line_that_the_error_gives(repo, check, run_cli):
    repo.start({"rfckit.toml": SETTINGS, "shop.json": INDEX, "shop.py": ""} | in_a_file(RIGHT, SESSION))
    repo.write(in_a_file("float(x // 2)", SESSION.replace("2.5", "2.0")))
    repo.git("commit", "--all", "--message", "Round down\n\nIntended-change: shop.other: no matter")
    (notice,) = loosened(check("--doctest"))
    assert (notice["severity"], "- 2.5\n+ 2.0" in notice["detail"]) == ("error", True)
    line = notice["message"].split("`")[-2].replace("REASON", "it now rounds down")
    repo.git("commit", "--amend", "--message", f"Round down\n\n{line}")
    status, out, _ = run_cli("check", "--base", "main", "--doctest", "--fail-on", "error", cwd=repo.root)
    assert (status, "Intended changes: `shop.half` (it now rounds down)." in out) == (0, True)


def test_the_description_can_state_it_too(repo, check, tmp_path):
    repo.start({"rfckit.toml": 'package = ""\n', "a.md": ""})
    repo.commit({"rfckit.toml": 'package = ""\nlint.ignore = ["markup"]\n', "a.md": "[Dead](lost.md)\n"})
    assert check()["status"] == 1
    (tmp_path / "body.md").write_text("我们的链接另行检查。\r\n\r\nIntended-change：rfckit.toml：另行检查\r\n", "utf-8")
    report = check("--description-file", tmp_path / "body.md")
    assert (report["status"], report["notices"][0]["intended"]) == (0, "另行检查")


@pytest.mark.parametrize("line", ['lint.fail-on = "error"', 'lint.severity.markup = "hint"'])
def test_a_finding_fails_as_the_base_would_have_it(repo, check, line):
    repo.start({"rfckit.toml": 'package = ""\nlint.severity.markup = "warning"\n', "a.md": ""})
    severity = "" if "severity" in line else 'lint.severity.markup = "warning"\n'
    repo.commit({"rfckit.toml": f'package = ""\n{severity}{line}\n', "a.md": "[Dead](lost.md)\n"})
    assert check()["status"] == 1


def test_a_gate_without_settings_is_not_escaped_by_naming_another_package(repo, check):
    repo.start({".github/workflows/gate.yml": "run: rfckit check\n", "a.md": "", "b.md": ""})
    repo.commit({"rfckit.toml": 'package = ""\nexclude = ["a.md"]\n', "a.md": "[Dead](lost.md)\n"})
    assert check()["status"] == 1


def test_the_summary_shows_a_new_comment_that_silences_a_rule(repo, run_cli):
    silenced = "<!-- rfckit: ignore markup-link-dead: {0} -->\n[Dead]({0}.md)\n\n".format
    repo.start({"rfckit.toml": 'package = ""\n', "a.md": silenced("old")})
    repo.commit({"a.md": silenced("new") + silenced("old")})
    status, out, _ = run_cli("check", "--base", "main", cwd=repo.root)
    assert (status, out.splitlines()[-1].endswith("Intended changes: `markup-link-dead` (new).")) == (0, True)


HALVE = """# numpy.halve

| API name | numpy.halve |
|---|---|
| Reference | [halve.py](halve.py) |

```python
>>> import numpy
>>> print(numpy.halve(numpy.array([2.0, 4.0])).tolist())
[1.0, 2.0]
```

<!-- rfckit: verify -->
```toml
oracle = "x / 2"
```
"""
ORACLE = 'oracle = "x / 2"\n'
LOOSER = {  # each RFC as the branch has it, and what the error must show
    "domain": (HALVE.replace(ORACLE, ORACLE + "domain.x = { low = 0 }\n"), "+ domain"),
    "marker": (HALVE.replace("rfckit: verify", "rfckit verify"), '- oracle = "x / 2"'),
    "known": (HALVE.replace(ORACLE, ORACLE + 'known-failures.oracle = "later"\n'), "later"),
    "excluded": (HALVE, 'exclude: [] -> ["excluded.md"]'),
}


def halving(name, rfc, code):
    return {f"{name}.md": rfc.replace("halve", name), f"{name}.py": f"def {name}(x):\n    return {code}\n"}


@pytest.mark.usefixtures("two_laws")
def test_a_broken_reference_fails_the_laws_as_the_base_states_them(repo, check):
    for name in LOOSER:
        repo.write(halving(name, HALVE, "x / 2"))
    repo.start({"rfckit.toml": 'package = "numpy"\n'})
    for name, (rfc, _) in LOOSER.items():
        repo.write(halving(name, rfc, "abs(x) / 2"))
    repo.commit({"rfckit.toml": 'package = "numpy"\nexclude = ["excluded.md"]\n'})
    report = check("--verify", "--fail-on", "error")
    notices = {notice["subject"]: notice for notice in loosened(report)}
    assert (report["status"], [law for law in report["laws"] if law["status"] == "failed"]) == (1, [])
    for name, (_, shown) in LOOSER.items():
        assert "`oracle`" in notices[f"numpy.{name}"]["message"]
        assert shown in notices[f"numpy.{name}"]["detail"]


@pytest.mark.usefixtures("two_laws")
def test_a_reference_cannot_pass_by_refusing_what_it_answered_in_the_base(repo, check):
    narrow = HALVE.replace(ORACLE, ORACLE + "domain.x = { low = 0 }\n")
    refusing = "x / 2 if not (x < 0).any() else int('negative')"
    changes = {"quiet": (HALVE, refusing), "narrow": (narrow, refusing), "right": (narrow, "x * 0.5")}
    for name in changes:
        repo.write(halving(name, HALVE, "x / 2"))
    repo.start({"rfckit.toml": 'package = "numpy"\n'})
    for name, change in changes.items():
        repo.write(halving(name, *change))
    report = check("--verify", "--fail-on", "error")
    blamed = {notice["subject"] for notice in report["notices"] if notice["severity"] == "error"}
    assert (report["status"], blamed) == (1, {"numpy.quiet", "numpy.narrow"})


@pytest.mark.usefixtures("two_laws")
def test_new_refusals_are_seen_in_a_baseline_and_are_not_offset_by_new_answers(repo, check, run_cli, tmp_path):
    repo.start({"rfckit.toml": 'package = "numpy"\n'} | halving("halve", HALVE, "x / 2 if x.size < 3 else int('long')"))
    run_cli("verify", "--save", tmp_path / "main.json", "--jobs", "1", "--law", "oracle", cwd=repo.root)
    repo.write(halving("halve", HALVE, "x / 2 if x.ndim else int('0-D')"))
    (notice,) = loosened(check("--verify", "--baseline", tmp_path / "main.json"))
    assert "inputs that passed `oracle`" in notice["message"]


@pytest.mark.parametrize(
    ("before", "code", "after", "rules"),
    [("2.5", "x / 2.5", "2.0", ["check-loosened"]), ("2.5", ALSO_RIGHT, "5 / 2", []), ("9.0", ALSO_RIGHT, "2.5", [])],
    ids=["follows the code", "is reworded", "is mended"],
)
def test_an_expected_value_in_a_helper(repo, check, before, code, after, rules):
    session = ">>> import shop, expected\n>>> shop.half(5) == expected.HALF\nTrue\n"
    files = {"rfckit.toml": SETTINGS, "shop.json": INDEX, "shop.py": "", "expected.py": f"HALF = {before}\n"}
    repo.start(files | in_a_file(RIGHT, session))
    repo.commit(in_a_file(code, session) | {"expected.py": f"HALF = {after}\n"})
    report = check("--doctest", "--fail-on", "error", "--jobs", "1")
    assert (report["status"], [notice["rule"] for notice in report["notices"]]) == (bool(rules), rules)
