import os
import subprocess
import sys

import pytest

DEAD = "[Dead](lost.md)\n"


def paths(report):
    return [path for path, _, _ in report["brief"]]


def test_committed_staged_unstaged_and_untracked_changes_all_count(repo, check):
    repo.start({"unstaged.md": "Fine.\n", ".gitignore": "ignored.md\n"})
    repo.commit({"committed.md": DEAD})
    repo.write(dict.fromkeys(["staged.md", "unstaged.md", "untracked.md", "ignored.md"], DEAD))
    repo.git("add", "staged.md")
    assert paths(check()) == ["committed.md", "staged.md", "unstaged.md", "untracked.md"]
    assert paths(check("--no-untracked")) == ["committed.md", "staged.md", "unstaged.md"]


def test_what_the_base_did_since_is_not_ours(repo, check):
    repo.start({"a.md": DEAD, "b.md": "Fine.\n"})
    repo.git("switch", "main")
    repo.commit({"a.md": "Mended.\n"})
    repo.git("switch", "topic")
    repo.commit({"b.md": "Still fine.\n"})
    report = check()
    assert (report["status"], report["checked"]) == (0, 1)


def test_a_file_that_is_no_longer_tracked_keeps_its_old_findings(repo, check):
    repo.start({"a.md": DEAD})
    repo.git("rm", "--cached", "a.md")
    assert check()["status"] == 0


@pytest.mark.parametrize("name", ["设计 文档/卷积 & 池化.md", "a&b;$(c).md", '-"q"*.md', "UPPER.MD", "20260301_bare"])
def test_any_file_name(repo, check, name):
    repo.start({name: DEAD})
    repo.commit({name: DEAD + "\n[New](new.md)\n"})
    assert check()["brief"] == [(name, 3, "new.md")]


def test_a_chinese_name_in_the_c_locale(repo):
    repo.start({"设计.md": DEAD})
    repo.commit({"设计.md": DEAD + "\n[新](新.md)\n"})
    command = [sys.executable, "-m", "rfckit", "check", "--base", "main", "--lang", "zh"]
    done = subprocess.run(command, cwd=repo.root, env=os.environ | {"LC_ALL": "C"}, capture_output=True)
    assert done.returncode == 1
    assert done.stdout.decode().startswith("设计.md:3:1: 错误")


@pytest.mark.parametrize("settings", [{}, {"rfckit.toml": ""}])
def test_from_a_subfolder(repo, check, run_cli, settings):
    repo.start({"rfcs/a.md": DEAD, "docs/b.md": "Fine.\n"} | settings)
    repo.git("config", "diff.relative", "true")
    repo.commit({"rfcs/a.md": DEAD + "\n[New](new.md)\n"})
    assert check(cwd=repo.root / "docs")["brief"] == [("../rfcs/a.md", 3, "new.md")]
    _, annotations, _ = run_cli("check", "--base", "main", "--format", "github", cwd=repo.root / "docs")
    assert annotations.startswith("::error file=rfcs/a.md,line=3,")


def test_settings_that_are_named_through_a_link(repo, check, tmp_path):
    repo.start({"a.md": DEAD, "rfckit.toml": ""})
    repo.commit({"a.md": DEAD + "\n[New](new.md)\n"})
    (tmp_path / "link").symlink_to(repo.root)
    assert [found for *_, found in check("--config", tmp_path / "link/rfckit.toml")["brief"]] == ["new.md"]


def test_a_detached_merge_commit_as_github_checks_it_out(repo, check):
    repo.start({"a.md": DEAD})
    repo.commit({"ours.md": DEAD})
    repo.git("switch", "main")
    repo.commit({"theirs.md": DEAD})
    repo.git("switch", "--detach", "main")
    repo.git("merge", "--no-ff", "--no-edit", "topic")
    assert paths(check()) == ["ours.md"]


def test_a_linked_worktree(repo, check, tmp_path):
    repo.start({"a.md": DEAD})
    repo.git("worktree", "add", "--detach", tmp_path / "other", "main")
    (tmp_path / "other/b.md").write_text(DEAD)
    assert paths(check(cwd=tmp_path / "other")) == ["b.md"]


def test_before_the_first_commit_everything_is_new(repo, check):
    repo.write({"a.md": DEAD})
    repo.git("add", "a.md")
    assert paths(check("--base", "HEAD")) == ["a.md"]


def test_nothing_is_altered(repo, check):
    def snapshot():
        # As for anyone, `git diff` may refresh the times that the index caches.
        files = [path for path in repo.root.rglob("*") if path.is_file() and path.name != "index"]
        return repo.git("ls-files", "--stage"), {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    repo.start({"a.md": DEAD, "b.md": DEAD, "rfckit.toml": ""})
    repo.write({"a.md": DEAD + "More.\n", "b.md": None, "c.md": DEAD + "\n[New](new.md)\n", "rfckit.toml": "# new\n"})
    before = snapshot()
    assert paths(check()) == ["c.md"]
    assert snapshot() == before


@pytest.mark.parametrize(
    ("options", "base", "cure"),
    [
        (["--depth=1", "--no-single-branch"], "origin/main", "git fetch --unshallow"),
        (["--depth=1"], "origin/main", "fetch-depth: 0"),
        ([], "main", "did you mean `origin/main`?"),
        ([], "no-such-branch", "git branch --all"),
        ([], "--all", "unknown base `--all`"),
    ],
)
def test_a_base_that_cannot_be_found_gets_the_cure(repo, run_cli, tmp_path, options, base, cure):
    repo.start({"a.md": "Fine.\n"})
    repo.commit({"a.md": DEAD})
    repo.git("clone", *options, repo.root.as_uri(), tmp_path / "clone")
    status, out, err = run_cli("check", f"--base={base}", cwd=tmp_path / "clone")
    assert (status, out) == (2, "")
    assert cure in err


def test_the_cure_for_a_shallow_clone_works(repo, run_cli, tmp_path):
    repo.start({"a.md": "Fine.\n"})
    repo.commit({"a.md": DEAD})
    repo.git("clone", "--depth=1", repo.root.as_uri(), tmp_path / "clone")
    _, _, err = run_cli("check", "--base", "origin/main", cwd=tmp_path / "clone")
    for command in [quoted for quoted in err.split("`") if quoted.startswith("git ")]:
        subprocess.run(command, shell=True, cwd=tmp_path / "clone", check=True, capture_output=True)
    assert run_cli("check", "--base", "origin/main", cwd=tmp_path / "clone")[0] == 1


def test_unrelated_histories(repo, run_cli):
    repo.start({"a.md": "Fine.\n"})
    repo.git("switch", "--orphan", "apart")
    repo.commit({"b.md": "Fine.\n"})
    assert "no commit in common" in run_cli("check", "--base", "main", cwd=repo.root)[2]


def test_without_a_repository_or_without_git(repo, run_cli, monkeypatch):
    status, _, err = run_cli("check", "--base", "main")
    assert (status, "needs a git checkout" in err) == (2, True)
    monkeypatch.setenv("PATH", "")
    status, _, err = run_cli("check", "--base", "main", cwd=repo.root)
    assert (status, "needs git, which is not on the PATH" in err) == (2, True)
