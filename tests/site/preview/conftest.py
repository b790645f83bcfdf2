import subprocess

import pytest


@pytest.fixture
def preview(tmp_path, publish):
    """Commits `before`, writes `after` over it (None deletes a file), and builds the preview."""

    def build(before, after, *arguments, then=lambda: None):
        def write(files):
            for name, text in files.items():
                (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name).unlink() if text is None else (tmp_path / name).write_text(text, "utf-8")

        write({".gitignore": "out\n*.json\n"} | before)
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        for command in (["init", "--initial-branch=main"], ["add", "--all"], ["commit", "--message=The base"]):
            subprocess.run(["git", *identity, *command], cwd=tmp_path, check=True, capture_output=True)
        write(after)
        then()
        return publish({}, "--base", "main", *arguments)

    return build
