import json
import os
import subprocess

import pytest


class Repository:
    """A real git repository. `start` commits the base on `main` and leaves a branch checked out."""

    def __init__(self, root):
        self.root = root

    def git(self, *arguments):
        done = subprocess.run(["git", *map(str, arguments)], cwd=self.root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def write(self, files):
        """A content of None deletes the file, and with it a folder that it leaves empty, as git would."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                if not any(path.parent.iterdir()):
                    path.parent.rmdir()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "A change")

    def start(self, files):
        self.commit(files)
        self.git("switch", "--quiet", "--create", "topic")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)  # set when the tests run from a hook
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    repository = Repository(tmp_path / "repo")
    repository.root.mkdir()
    repository.git("init", "--quiet", "--initial-branch", "main")
    return repository


@pytest.fixture
def check(repo, run_cli):
    """The JSON report of `rfckit check --base main`, with its `status`, and its findings in `brief`."""

    def run(*arguments, cwd=None):
        status, out, err = run_cli("check", "--base", "main", "--format", "json", *arguments, cwd=cwd or repo.root)
        assert out, err
        report = json.loads(out)
        brief = [(finding["path"], finding["line"], finding["found"]) for finding in report["findings"]]
        return report | {"status": status, "brief": brief}

    return run


@pytest.fixture
def two_laws(monkeypatch):
    """For a test of whom the gate blames, which would take much longer with every law."""
    monkeypatch.setattr("rfckit.verify.row.law_names", lambda: ("oracle", "forms"))
