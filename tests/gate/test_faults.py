"""Pull requests that are right on main and wrong on the branch, though each leaves the faulty place untouched."""

import pytest

PLAIN = 'package = "shop"\nindex = "shop.json"\n'
INDEX = '{"format": 1, "package": "shop", "version": "1", "apis": {}, "members": {"shop": ""}}'
HEAD = "# shop.two\n\n| API name | shop.two |\n|---|---|\n| Reference | impl.py |\n\n"


def block(*lines):
    return "\n".join(["```python", *lines, "```", "", ""])


TWO = block(">>> import shop", ">>> shop.two()", "2")
CLOSE = block(">>> 1 / 3", "0.333333")
FAILING = block(">>> 2 + 2", "5")
SCRIPT = block("import math", "radius = 2", "print(math.pi * radius)")
BASE = {
    "rfckit.toml": PLAIN,
    "shop.json": INDEX,
    "shop.py": "",
    "lib/helper.py": "ONE = 1\n",
    "rfcs/impl.py": "from lib import helper\n\n\ndef two():\n    return helper.ONE * 2\n",
    "rfcs/two.md": HEAD + TWO,
    "rfcs/other.md": f"# Notes\n\n## Design\n\n{CLOSE}Then:\n\n{SCRIPT}An old failure:\n\n{FAILING}",
    "rfcs/links.md": "[The design](other.md#design)\n",
}
WAVE, FAULTY = "rfcs/20260101_api_design_for_paddle.wave", "# Waves\n\n[Dead](lost.md)\n"
OTHER = BASE["rfcs/other.md"]


@pytest.fixture
def pull(repo, check):
    def run(edits, *arguments, base=None):
        repo.start(BASE | (base or {}))
        repo.commit(edits)
        report = check("--doctest", *arguments)
        failed = [(each["path"], each["line"]) for each in report["results"] if each["status"] == "failed"]
        notices = [(each["path"], each["line"], each["rule"]) for each in report["notices"]]
        return report | {"blamed": failed + notices}

    return run


def test_a_helper_in_another_folder(pull):
    report = pull({"lib/helper.py": "ONE = 11\n"})
    assert (report["status"], report["blamed"]) == (1, [("rfcs/two.md", 8)])
    assert {result["path"] for result in report["results"]} == {"rfcs/two.md"}


def test_a_harmless_edit_of_the_helper_lists_the_example_that_imports_it(pull):
    report = pull({"lib/helper.py": "ONE = 3 - 2\n"})
    assert [(each["path"], each["status"]) for each in report["results"]] == [("rfcs/two.md", "passed")]


def test_a_tighter_tolerance(pull):
    report = pull(
        {"rfckit.toml": PLAIN + "[doctest]\nrelative-tolerance = 0\n"},
        base={"rfcs/other.md": block(">>> 1 / 3", "0.333336")},
    )
    assert (report["status"], report["blamed"][0]) == (1, ("rfcs/other.md", 2))
    assert report["changed_settings"] == ["doctest.relative-tolerance"]


@pytest.mark.parametrize(("text", "line"), [(OTHER + "Again:\n\n" + FAILING, 28), (FAILING + OTHER, 2)])
def test_a_second_copy_of_an_old_failure(pull, text, line):
    report = pull({"rfcs/other.md": text})
    assert (report["status"], report["blamed"]) == (1, [("rfcs/other.md", line)])


def test_a_misspelt_reference_row(pull):
    report = pull({"rfcs/two.md": HEAD.replace("Reference", "Refrence") + TWO}, "--fail-on", "error")
    assert (report["status"], [each[:2] for each in report["blamed"]]) == (1, [("rfcs/two.md", 8)])


def test_a_name_left_undefined_in_a_script(pull):
    report = pull({"rfcs/other.md": OTHER.replace("radius = 2\n", "")}, "--fail-on", "error")
    assert (report["status"], report["blamed"]) == (1, [("rfcs/other.md", 13, "check-example-skipped")])
    assert "radius" in report["notices"][0]["message"]


@pytest.mark.parametrize(
    ("edits", "place"),
    [
        ({"rfcs/other.md": OTHER.replace(SCRIPT, "")}, ("rfcs/other.md", 13)),
        ({"rfcs/two.md": None}, ("rfcs/two.md", 8)),
    ],
    ids=["deleted", "with its RFC"],
)
def test_an_example_that_is_gone_is_a_warning(pull, run_cli, repo, edits, place):
    report = pull(edits)
    assert (report["status"], report["blamed"]) == (1, [(*place, "check-example-gone")])
    status, out, _ = run_cli("check", "--base", "main", "--doctest", "--fail-on", "error", cwd=repo.root)
    assert status == 0
    assert "No longer run: 1 example." in out


def test_excluding_a_document_stops_its_examples(pull):
    report = pull({"rfckit.toml": PLAIN + 'exclude = ["two.md"]\n'})
    assert report["blamed"] == [("rfcs/two.md", 8, "check-example-gone"), ("rfckit.toml", 1, "check-settings-changed")]


@pytest.mark.parametrize(
    "edits",
    [
        {"rfcs/other.md": OTHER.replace("radius = 2", "radius = 3")},
        {"rfcs/other.md": OTHER.replace(SCRIPT, block(">>> sorted('ba')", "['a', 'b']"))},
        {"rfcs/other.md": OTHER.replace(SCRIPT, "").replace(FAILING, ""), "rfcs/new.md": FAILING + SCRIPT},
        {"rfcs/other.md": OTHER.replace(SCRIPT, block("# a sketch") + SCRIPT)},
        {"rfcs/two.md": None, "rfcs/renamed.md": HEAD + TWO},
    ],
    ids=["edited", "rewritten", "moved", "beside a new sketch", "renamed"],
)
def test_an_example_that_still_runs_is_not_lost(pull, edits):
    report = pull(edits)
    assert (report["status"], report["blamed"]) == (0, [])


def test_two_examples_joined_into_one_are_not_lost(pull):
    first, second = (">>> 1 + 1", "2"), (">>> 3 * 3", "9")
    report = pull({"a.md": block(*first, *second)}, base={"a.md": block(*first) + block(*second)})
    assert (report["status"], report["blamed"]) == (0, [])


def test_the_base_finds_the_data_that_git_ignores(pull, repo):
    repo.write({"lib/local.py": "SIZE = 3\n"})
    reads = block(">>> from lib import local", ">>> local.SIZE", "4")
    report = pull({"a.md": "Reworded.\n\n" + reads}, base={"a.md": reads, ".gitignore": "local.py\n"})
    assert (report["status"], report["blamed"]) == (0, [])


@pytest.mark.parametrize(
    ("setting", "name"), [('exclude = ["new.md"]', "exclude"), ('[lint]\nignore = ["markup"]', "lint.ignore")]
)
def test_settings_that_hide_a_fault_are_reported_with_it(pull, run_cli, repo, setting, name):
    report = pull({"rfckit.toml": f"{PLAIN}{setting}\n", "rfcs/new.md": "[Dead](lost.md)\n"})
    assert (report["status"], report["brief"], report["changed_settings"]) == (1, [], [name])
    assert "rfcs/new.md:1: [markup-link-dead]" in report["notices"][0]["detail"]
    for form in ("text", "github", "markdown", "sarif", "rdjson"):
        _, out, err = run_cli("check", "--base", "main", "--format", form, cwd=repo.root)
        assert "hide 1 of the findings" in out
        assert f"The settings changed: `{name}`." in out + err


def test_a_draft_that_moves_into_scope_brings_its_faults(pull):
    draft, settings = "One.\n\n[Dead](lost.md)\n", PLAIN + 'paths = ["rfcs"]\n'
    report = pull({"drafts/a.md": None, "rfcs/a.md": draft}, base={"drafts/a.md": draft, "rfckit.toml": settings})
    assert report["brief"] == [("rfcs/a.md", 3, "lost.md")]


def test_a_renamed_heading_that_another_file_links_to(pull):
    report = pull({"rfcs/other.md": OTHER.replace("## Design", "## Plan")})
    assert (report["status"], [path for path, *_ in report["brief"]]) == (1, ["rfcs/links.md"])


def test_an_rfc_whose_name_only_looks_as_if_it_had_an_extension(pull):
    report = pull({WAVE: FAULTY})
    assert (report["status"], (WAVE, 3, "lost.md") in report["brief"]) == (1, True)


def test_giving_that_rfc_its_extension_brings_no_old_fault(pull):
    assert pull({WAVE: None, f"{WAVE}.md": FAULTY}, base={WAVE: FAULTY})["status"] == 0


def test_an_example_that_is_commented_out_is_now_skipped(pull):
    report = pull({"rfcs/two.md": HEAD + "<!--\n" + TWO + "-->\n"})
    assert (report["status"], report["blamed"]) == (1, [("rfcs/two.md", 9, "check-example-skipped")])
