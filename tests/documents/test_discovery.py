import pytest

from rfckit.documents.discovery import find_documents
from rfckit.errors import RfckitError


def found(root, exclude=()):
    return [path.relative_to(root).as_posix() for path in find_documents([root], ["markdown"], root, exclude)]


def write(root, *names, text=""):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def test_documents_are_found_however_they_are_named(tmp_path):
    write(tmp_path, "A.MD", "20220330_eval", "设计/文档.markdown", "a.png", ".git/a.md", "_build/a.md", "LICENSE")
    write(tmp_path, "design", text="# Title\n\n| a | b |\n|---|---|\n")
    assert found(tmp_path) == ["20220330_eval", "A.MD", "design", "设计/文档.markdown"]


def test_a_loop_of_links_ends(tmp_path):
    write(tmp_path, "a/b.md")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert found(tmp_path) == ["a/b.md"]


def test_exclude_takes_folders_and_globs(tmp_path):
    write(tmp_path, "old/deep/a.md", "new/a.md", "new/draft_b.md")
    assert found(tmp_path, ["old/", "draft_*"]) == ["new/a.md"]


def test_a_path_that_yields_nothing_is_an_error(tmp_path):
    with pytest.raises(RfckitError, match="no documents"):
        found(tmp_path)
    with pytest.raises(RfckitError, match="no such file"):
        found(tmp_path / "missing")


def test_a_dated_name_that_only_looks_as_if_it_had_an_extension(tmp_path):
    texts = {"paddle.wave": "# paddle.wave\n", "run.sh": "# run it\n", "a.md.orig": "# A\n", "plot.png": "\x89PNG\0"}
    for name, text in texts.items():
        (tmp_path / f"20260101_{name}").write_text(text, "utf-8")
    assert [path.name for path in find_documents([tmp_path], ["markdown"], tmp_path)] == ["20260101_paddle.wave"]
