"""Where globs go. tests/platforms/test_windows.py holds the plain ones to a shell."""

import json
import os

import pytest

SLIP = "##Plan\n"
OURS = ["rfcs/a.md", "rfcs/sub/b.md", "稿[旧]/c.md"]
OTHERS = ["node_modules/x/d.md", "venv/lib/site-packages/y/e.md", "_build/f.md", ".hidden/g.md", "稿旧/h.txt"]


@pytest.fixture
def linted(tmp_path, run_cli):
    for name in (*OURS, *OTHERS):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(SLIP)

    def linted(*paths):
        return [each["path"] for each in json.loads(run_cli("lint", "--format", "json", *paths)[1])["findings"]]

    return linted


def test_a_folder_whose_name_looks_like_a_glob(linted, tmp_path):
    assert linted("稿[旧]/*.md") == linted(tmp_path / "稿[旧]/*.md") == ["稿[旧]/c.md"]


def test_two_stars_fix_only_what_a_search_finds(linted, run_cli, tmp_path):
    assert linted("**/*.md") == linted(".") == OURS
    run_cli("lint", "--fix", "**/*.md")
    assert [name for name in (*OURS, *OTHERS) if (tmp_path / name).read_text() != SLIP] == OURS


def test_a_folder_that_a_search_skips_can_be_named(linted):
    assert linted("node_modules/**/*.md") == ["node_modules/x/d.md"]


def test_two_stars_at_the_end_leave_out_pictures(linted, tmp_path):
    (tmp_path / "rfcs/img").mkdir()
    (tmp_path / "rfcs/img/plot.png").write_bytes(b"\x89PNG\0")
    assert linted("rfcs/**") == OURS[:2]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_two_stars_follow_no_link(linted, tmp_path):
    (tmp_path / "rfcs/sub/up").symlink_to("..")
    assert linted("rfcs/**/*.md") == OURS[:2]
