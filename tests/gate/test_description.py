import json

import pytest

from rfckit.linting.manual import fixtures
from rfckit.rules.registry import all_rules

TEMPLATE = "### PR types\n<!-- One of [ New | Fix ] -->\n\n### 描述\n请填写描述。\n\n- [ ] I ran `rfckit lint`\n"
PR_RULES = [rule for rule in all_rules().values() if rule.family == "pr"]


@pytest.fixture
def verdict(repo, check, tmp_path):
    def run(description, files=None):
        repo.start({"a.md": "Fine.\n"} | (files or {}))
        (tmp_path / "description.txt").write_bytes(description.encode())
        report = check("--description-file", tmp_path / "description.txt")
        assert report["status"] == bool(report["findings"])
        return [finding["rule"] for finding in report["findings"]]

    return run


@pytest.mark.parametrize(
    ("description", "rules"),
    [
        ("", ["pr-description-empty"]),
        ("\ufeff \r\n\u3000\n", ["pr-description-empty"]),
        ("<!-- Say why. -->", ["pr-description-unfilled"]),
        (TEMPLATE, ["pr-description-unfilled"]),
        (TEMPLATE.replace("\n", "  \r\n"), ["pr-description-unfilled"]),
        ("### 描述\n请填写描述。", ["pr-description-unfilled"]),
        (TEMPLATE.replace("请填写描述。", "新增 nanvar。"), []),
        (TEMPLATE + "\n修正错别字", []),
        ("# Fix a typo", []),
        ("![](https://example.com/before-and-after.png)", []),
    ],
)
def test_description(verdict, description, rules):
    assert verdict(description, {".github/PULL_REQUEST_TEMPLATE.md": TEMPLATE}) == rules


@pytest.mark.parametrize(
    "place", ["pull_request_template.txt", "docs/pull_request_template.md", ".github/PULL_REQUEST_TEMPLATE/rfc.md"]
)
def test_each_place_where_github_looks_for_a_template(verdict, place):
    assert verdict(TEMPLATE, {place: TEMPLATE}) == ["pr-description-unfilled"]


def test_the_template_of_the_base_counts_when_the_change_rewrites_it(repo, check, tmp_path):
    repo.start({"a.md": "Fine.\n", ".github/pull_request_template.md": TEMPLATE})
    repo.commit({".github/pull_request_template.md": "Say why.\n"})
    (tmp_path / "description").write_text(TEMPLATE, "utf-8")
    assert check("--description-file", tmp_path / "description")["status"] == 1


@pytest.mark.parametrize(
    ("rule", "fixture"), [pytest.param(rule, each, id=rule.name) for rule in PR_RULES for each in fixtures(rule)]
)
def test_the_examples_in_the_manual(verdict, rule, fixture):
    assert verdict(fixture.text) == ([rule.name] if fixture.role == "bad" else [])


@pytest.mark.parametrize("lint", ['ignore = ["pr"]', 'ignore = ["pr-description-empty"]', 'select = ["param"]'])
def test_the_settings_can_turn_it_off(verdict, lint):
    assert verdict("", {"rfckit.toml": f"[lint]\n{lint}\n"}) == []


@pytest.mark.parametrize(
    ("event", "status"),
    [
        ({"pull_request": {"body": None}}, 1),
        ({"pull_request": {"body": "新增 nanvar。", "title": "x"}}, 0),
        ({"ref": "refs/heads/main"}, 0),
    ],
)
def test_the_github_event(repo, check, tmp_path, monkeypatch, event, status):
    repo.start({"a.md": "Fine.\n"})
    (tmp_path / "event.json").write_text(json.dumps(event))
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    assert check()["status"] == status
    assert check("--description-file", "a.md")["status"] == 0


def test_a_description_that_cannot_be_read_is_an_error(repo, run_cli, monkeypatch):
    repo.start({"a.md": "Fine.\n"})
    status, _, err = run_cli("check", "--base", "main", "--description-file", "none.txt", cwd=repo.root)
    assert (status, err) == (2, "rfckit: none.txt: No such file or directory\n")
    monkeypatch.setenv("GITHUB_EVENT_PATH", "a.md")
    status, _, err = run_cli("check", "--base", "main", cwd=repo.root)
    assert (status, "a.md: not a GitHub event" in err) == (2, True)
