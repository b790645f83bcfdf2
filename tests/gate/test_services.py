"""The base that the pre-commit hook and the Action choose. installs_check.py runs both as they are installed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

CHECKOUT = Path(__file__).parents[2]
DEAD = "[Dead](lost.md)\n"


@pytest.fixture
def hook(repo, run_cli):
    entry = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_bytes())[0]["entry"].split()[1:]

    def blamed():
        report = json.loads(run_cli(*entry, "--format", "json", cwd=repo.root)[1])
        return [finding["path"] for finding in report["findings"]]

    repo.start({"old.md": DEAD})
    repo.commit({"earlier.md": DEAD})
    return blamed


def test_a_commit_answers_for_what_is_staged(repo, hook, monkeypatch):
    repo.write({"staged.md": DEAD})
    repo.git("add", "--all")
    assert hook() == ["staged.md"]
    repo.commit({})
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")  # as git sets it for an amended message
    assert hook() == []


@pytest.mark.parametrize(("here", "other"), [("topic", "main"), ("main", "topic")])
def test_a_merge_answers_for_neither_branch(repo, hook, here, other):
    repo.git("switch", "main")
    repo.commit({"theirs.md": DEAD})
    repo.git("switch", here)
    repo.git("merge", "--no-commit", other)
    assert hook() == []
    repo.write({"resolved.md": DEAD})
    repo.git("add", "--all")
    assert hook() == ["resolved.md"]


def test_all_files_and_a_range(repo, hook, monkeypatch):
    repo.commit({"later.md": DEAD})
    assert hook() == ["earlier.md", "later.md"]
    with monkeypatch.context() as patch:
        patch.setenv("PRE_COMMIT_FROM_REF", "HEAD^")
        assert hook() == ["later.md"]
    repo.git("switch", "main")
    assert hook() == ["old.md"]


@pytest.fixture
def action(repo, tmp_path):
    """The Action's last step, on a branch that brings one warning: its status and what it printed."""
    step = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())["runs"]["steps"][-1]
    (command := tmp_path / "rfckit/bin/rfckit").parent.mkdir(parents=True)
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m rfckit "$@"\n')
    command.chmod(0o755)
    repo.start({"old.md": DEAD, "rfckit.toml": '[lint.severity]\nmarkup-link-dead = "warning"\n'})
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    repo.commit({"new.md": DEAD})
    usual = {
        "RUNNER_TEMP": str(tmp_path),
        "LANGUAGE_OF_FINDINGS": "en",
        "DEFAULT_BRANCH": "main",
        "PYTHON": str(command),
    }

    def run(**given):
        variables = os.environ | dict.fromkeys(step["env"], "") | usual | given
        shell = ["bash", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(shell, cwd=repo.root, env=variables, capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout

    return run


@pytest.mark.parametrize(
    ("given", "status"),
    [
        ({"GITHUB_BASE_REF": "main", "FAIL_ON": "error"}, 0),
        ({"BEFORE": "1" * 40, "GITHUB_REF_NAME": "topic"}, 1),
        ({"BEFORE": "0" * 40, "GITHUB_REF_NAME": "topic"}, 1),
        ({"BEFORE": "1" * 40, "GITHUB_REF_NAME": "main"}, 1),
    ],
    ids=["fail-on", "force push", "new branch", "force push to main"],
)
def test_the_action_finds_what_the_branch_brings(action, given, status):
    returned, out = action(**given)
    assert (returned, "file=new.md" in out, "old.md" in out) == (status, True, False)


def test_the_action_says_when_the_checkout_is_not_the_pull_requests_head(repo, action):
    request = {"GITHUB_BASE_REF": "main", "PULL_REQUEST_HEAD": repo.git("rev-parse", "HEAD").strip()}
    repo.git("switch", "--detach", "main")
    status, out = action(GITHUB_EVENT_NAME="pull_request_target", **request)
    assert (status, "is not checked out" in out) == (2, True)
    repo.git("merge", "--no-ff", "--no-edit", "topic")
    status, out = action(GITHUB_EVENT_NAME="pull_request", **request)
    assert (status, "those of the merge commit" in out) == (1, True)
