"""Files that the first release stored still open, and its JSON has only gained fields.

project/stored and printed/ were written by commit 368e983. Never write them again.
"""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from rfckit.project import load_project
from rfckit.reports.verify import matrix_text
from rfckit.verify.results import VERIFY_REPORT
from rfckit.verify.targets import targets_in_files

HERE = Path(__file__).parent
PAGE = "20250101_api_design_for_twice"
COMMANDS = {
    "lint": "lint --format json",
    "show": "show --format json",
    "names": "names values --format json",
    "rules": "rules param-misspelt --format json",
    "doctest": "doctest --format json",
    "bench": "bench --format json",
    "check": "check --base HEAD --doctest --format json",
}


@pytest.fixture
def project(tmp_path):
    shutil.copytree(HERE / "project", tmp_path, dirs_exist_ok=True)
    return tmp_path


def records(text):
    """One JSON value, or one on each line."""
    return [json.loads(line) for line in text.splitlines()] if "}\n{" in text else json.loads(text)


def fields(value, path=""):
    """Each place in a JSON value that holds something, with its type: `.findings[].line: number`."""
    if isinstance(value, dict):
        return {field for key, inner in value.items() for field in {f"{path}.{key}", *fields(inner, f"{path}.{key}")}}
    if isinstance(value, list):
        return {field for inner in value for field in fields(inner, f"{path}[]")}
    return set() if value is None else {f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"}


def badges(project):
    page = BeautifulSoup((project / "out" / f"{PAGE}.html").read_text("utf-8"), "html.parser")
    return [(badge["data-status"], badge.get_text(strip=True)) for badge in page.select(".rfc-badge[data-status]")]


@pytest.mark.parametrize("name", COMMANDS)
def test_json_output_keeps_its_fields(name, project, run_cli):
    for step in ("init", "add rfckit.toml stored tiny", "commit -m A") if name == "check" else ():
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *step.split()], cwd=project, check=True, capture_output=True)
    status, out, err = run_cli(*COMMANDS[name].split())
    assert status in (0, 1), err
    assert fields(records((HERE / "printed" / f"{name}.json").read_text("utf-8"))) - fields(records(out)) == set()


@pytest.mark.parametrize("name", ["doctest", "bench"])
def test_a_saved_report_may_be_replaced_and_keeps_its_fields(name, project, run_cli):
    file = project / "stored" / f"{name}.json"
    old = file.read_text("utf-8")
    status, _, err = run_cli(name, "--save", file)
    assert status in (0, 1), err
    assert file.read_text("utf-8") != old
    assert fields(json.loads(old)) - fields(json.loads(file.read_text("utf-8"))) == set()


def test_a_stored_index_opens_whole_and_is_still_that_of_its_package(project, run_cli, monkeypatch):
    (finding,) = json.loads(run_cli("lint", "--format", "json")[1])["findings"]
    assert (finding["found"], finding["suggestion"]) == ("valeus", "values")
    monkeypatch.syspath_prepend(project)
    monkeypatch.setenv("RFCKIT_CACHE_DIR", str(project / "cache"))
    assert run_cli("index", "stored/index.json", "--check")[0] == 0


def test_stored_results_are_shown_and_turn_stale_only_with_a_change(project, run_cli):
    assert run_cli("html", "rfcs", "out")[0] == 0
    statuses = [status for status, _ in badges(project)]
    assert "stale" not in statuses
    assert [status for status, text in badges(project) if "cpu: " in text] == ["passed", "failed", "passed"]
    assert ("passed", "agrees") in badges(project)

    implementation = project / "rfcs" / "twice.py"
    implementation.write_text(implementation.read_text().replace("+ offset", "- offset"))
    assert run_cli("html", "rfcs", "out")[0] == 0
    assert [status for status, text in badges(project) if "cpu: " in text] == ["stale"] * 3


def test_the_list_of_rfcs_keeps_its_fields_and_their_values(project, run_cli):
    assert run_cli("html", "rfcs", "out")[0] == 0
    old, new = (json.loads(file.read_bytes()) for file in (HERE / "printed/rfcs.json", project / "out/api/rfcs.json"))

    def without_additions(new, old):
        if isinstance(old, dict):
            return {key: without_additions(new[key], old[key]) for key in old}
        return [without_additions(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new

    assert without_additions(new, old) == old


def test_a_verify_report_of_27be38b_opens_whole_is_current_and_keeps_its_english():
    folder = HERE / "verified"  # never write it again
    stored, report = json.loads((folder / "verify.json").read_text("utf-8")), VERIFY_REPORT.load(folder / "verify.json")
    assert json.loads(VERIFY_REPORT.encode(report))["results"] == stored["results"]
    (target,), _ = targets_in_files([folder / "twice.md"], load_project(start=folder))
    assert not any(map(target.outdates, report.results))
    failed = next(result for result in stored["results"] if result["status"] == "failed")
    assert failed["reason"] in matrix_text(report, "zh")
