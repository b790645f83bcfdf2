"""What Windows does otherwise, as far as it can be shown on any system. wine_check.py runs the real thing."""

import json
import re
import subprocess
import sys
import urllib.request

import pytest

DEAD = "[Dead](lost.md)\n"
# What the registry says on a machine where some editor has claimed these files.
WITH_A_BAD_REGISTRY = """
import mimetypes, runpy
for suffix in (".js", ".css", ".svg"):
    mimetypes.add_type("text/plain", suffix)
runpy.run_module("rfckit", run_name="__main__")
"""


@pytest.fixture
def linted(tmp_path, run_cli):
    for name in ("a.md", "b.md", "[b].md", ".hidden.md", "rfcs/c.md", "rfcs/old/d.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(DEAD)

    def linted(*paths):
        return sorted(each["path"] for each in json.loads(run_cli("lint", "--format", "json", *paths)[1])["findings"])

    return linted


@pytest.mark.parametrize("pattern", ["*.md", "?.md", "rfcs/*", "*/*.md", "rfcs/**/*.md", "[ab].md"])
def test_a_glob_means_what_it_does_in_a_shell(linted, tmp_path, pattern):
    shell = ["bash", "-O", "globstar", "-c", f"printf '%s\\n' {pattern}"]
    expanded = subprocess.run(shell, cwd=tmp_path, capture_output=True, text=True).stdout.split()
    assert pattern not in expanded
    assert linted(pattern) == linted(tmp_path / pattern) == linted(*expanded) != []


def test_a_file_whose_name_looks_like_a_glob(linted):
    assert linted("[b].md") == ["[b].md"]


def test_a_glob_that_matches_nothing_is_an_error(linted, run_cli):
    assert run_cli("lint", "a.md", "*.rst") == (2, "", "rfckit: *.rst: no such file or folder\n")


def test_the_server_does_not_ask_the_registry_for_types(tmp_path):
    (tmp_path / "rfcs").mkdir()
    (tmp_path / "rfcs/a.md").write_text("# A\n")
    command = [sys.executable, "-c", WITH_A_BAD_REGISTRY, "html", "rfcs", "out", "--serve", "--port", "0"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://\S+", line) for line in server.stdout)))[0]
            for name, kind in {"a.js": "text/javascript", "a.css": "text/css", "a.svg": "image/svg+xml"}.items():
                (tmp_path / "out" / name).touch()
                with direct.open(address + name) as response:
                    assert response.headers.get_content_type() == kind
        finally:
            server.terminate()
