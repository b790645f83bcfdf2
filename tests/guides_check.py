"""Follows each guide, with real PyTorch, so it is no part of `make test`:

make install-torch && .venv/bin/pytest -n 2 tests/guides_check.py

A code block whose first line is `# FILE` is written to that file. A block of commands is run, and must print the lines
that it shows, in their order; `...` stands for any text. Blocks in `sh` and `bat` only install, and are not run.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from rfckit.documents.markdown import read_markdown
from rfckit.documents.model import Code
from rfckit.documents.source import read_source

ROOT = Path(__file__).parent.parent
GUIDES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("guide-*.md"))]
PROMPTS = {"console": r"^\$ ", "doscon": r"^> "}
FILE_NAME = re.compile(r"# (\S+\.(?:py|toml))\n")
DATE = re.compile(r"\b\d{8}(?=_)")


def environment(guide):
    """As after the guide's `pip install`."""
    variables = {
        **os.environ,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "GIT_CONFIG_GLOBAL": os.devnull,
        **{f"GIT_{role}_{field}": "author" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")},
    }
    if re.search(r"pip install .* torch$", guide.read_text("utf-8"), re.MULTILINE):
        (packages,) = (ROOT / ".venv-torch").glob("lib/*/site-packages")
        variables["PYTHONPATH"] = str(packages)
    return variables


def with_real_date(argument, folder):
    return next(folder.glob(DATE.sub("*", argument))).name if DATE.match(argument) else argument


def assert_shown(shown, printed, command):
    lines = iter(DATE.sub("DATE", printed).splitlines())
    for line in DATE.sub("DATE", shown).splitlines():
        if line not in ("", "..."):
            pattern = ".*".join(map(re.escape, line.split("...")))
            assert any(re.fullmatch(pattern, real) for real in lines), f"{command}\nlacks: {line}\n\n{printed}"


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.name)
def test_the_guide_prints_what_it_shows(guide, tmp_path):
    variables, commands = environment(guide), 0
    for block in read_markdown(read_source(guide)).blocks:
        if not isinstance(block, Code):
            continue
        if name := FILE_NAME.match(block.body.text):
            file = tmp_path / name[1]
            file.parent.mkdir(exist_ok=True)
            file.write_text(block.body.text + "\n", "utf-8")
        elif block.language in PROMPTS:
            for step in re.split(PROMPTS[block.language], block.body.text, flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                arguments = [with_real_date(argument, tmp_path) for argument in shlex.split(command)]
                done = subprocess.run(arguments, cwd=tmp_path, env=variables, capture_output=True, text=True)
                # Only a command whose output is shown may report a fault.
                assert done.returncode in ((0, 1) if shown.strip() else (0,)), (command, done.stdout, done.stderr)
                assert_shown(shown, done.stdout, command)
                commands += 1
    assert commands
