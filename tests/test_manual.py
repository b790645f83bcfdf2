"""The manual's commands and settings work as they are written."""

import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from rfckit.cli.main import COMMANDS
from rfckit.documents.markdown import read_markdown
from rfckit.documents.model import Code
from rfckit.documents.source import read_source
from rfckit.settings import read_settings

ROOT = Path(__file__).parent.parent
# guides_check.py follows the README and the guides.
PAGES = [page for page in sorted((ROOT / "docs").glob("*.md")) if not page.name.startswith("guide-")]


def fences(page, language):
    blocks = read_markdown(read_source(page)).blocks
    return [block.body.text for block in blocks if isinstance(block, Code) and block.language == language]


def commands(page):
    lines = (line for fence in fences(page, "console") for line in fence.split("\n"))
    return [shlex.split(line, comments=True)[2:] for line in lines if line.startswith("$ rfckit ")]


@pytest.fixture
def checkout(tmp_path):
    for folder in ("rfcs", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for command in (
        "init -b main",
        "config user.name Author",
        "config user.email a@example.com",
        "add .",
        "commit -m A",
    ):
        subprocess.run(
            ["git", "-c", "commit.gpgsign=false", *command.split()], cwd=tmp_path, check=True, capture_output=True
        )
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
@pytest.mark.paddle
def test_the_commands_run_in_order(page, checkout):
    for arguments in commands(page):
        done = subprocess.run(
            [sys.executable, "-m", "rfckit", *arguments], cwd=checkout, capture_output=True, text=True
        )
        assert done.returncode in (0, 1), (arguments, done.stderr)
        assert "Traceback" not in done.stderr, arguments


@pytest.mark.parametrize("page", [page for page in PAGES if fences(page, "toml")], ids=lambda page: page.name)
def test_the_settings_load(page, tmp_path):
    for text in fences(page, "toml"):
        written = tomllib.loads(text)
        if "project" not in written:  # which is a plug-in's own packaging
            file = tmp_path / ("pyproject.toml" if "tool" in written else "rfckit.toml")
            file.write_text(text, "utf-8")
            assert read_settings(file).package == written.get("tool", {"rfckit": written})["rfckit"].get(
                "package", "paddle"
            )


@pytest.mark.parametrize("command", [(), *((name,) for name in COMMANDS)], ids=" ".join)
def test_every_help_has_an_example(run_cli, command):
    status, out, _ = run_cli(*command, "--help")
    assert status == 0
    assert " ".join(["  rfckit", *command]) in out.partition("Example")[2]
