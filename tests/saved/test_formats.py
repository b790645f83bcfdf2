"""We replace only what we wrote."""

import json
import os

import msgspec
import pytest

from rfckit.errors import RfckitError
from rfckit.language import Text
from rfckit.saved.formats import SavedFormat
from rfckit.saved.writing import create_files


class Scores(msgspec.Struct):
    scores: dict[str, int]


SCORES = SavedFormat(Scores, "rfckit-scores", Text("a list of scores", "分数表"), "rfckit score")
VALUE = Scores({"林梅": 3})


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: json.dumps(json.loads(text), sort_keys=True),
    ],
    ids=["as it is", "on Windows", "reformatted"],
)
def test_our_file_loads_and_may_be_replaced(tmp_path, resave):
    SCORES.save(VALUE, file := tmp_path / "new/folder/scores.json")
    file.write_bytes(resave(file.read_text("utf-8")).encode())
    assert SCORES.load(file) == VALUE
    SCORES.save(Scores({}), file)
    assert SCORES.load(file) == Scores({})


@pytest.mark.parametrize("content", [b"", SCORES.encode(VALUE)[:45] + b"\n<<<<<<< HEAD\n"])
def test_an_empty_or_damaged_file_of_ours_may_be_replaced(tmp_path, content):
    (file := tmp_path / "scores.json").write_bytes(content)
    SCORES.save(VALUE, file)
    assert SCORES.load(file) == VALUE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# An RFC", "not a list of scores"),
        (b'{"kind": "rfckit-bench", "format": 1}', "not a list of scores; `rfckit score` writes one"),
        (b'{"kind": "rfckit-scores", "format": 2}', "has format 2, and this rfckit reads format 1"),
        (b'{"kind": "rfckit-scores", "format": 1}', "missing required field `scores`"),
        (SCORES.encode(VALUE).decode().encode("utf-16"), "not UTF-8"),
        (b'{"x":' + b"[" * 100_000, "not a list of scores"),
    ],
    ids=range(6),
)
def test_another_file_is_named_with_the_cause(tmp_path, content, cause):
    (file := tmp_path / "other.json").write_bytes(content)
    with pytest.raises(RfckitError, match=rf"other\.json: .*{cause}"):
        SCORES.load(file)


def test_a_file_that_takes_the_place_during_the_run_stays(tmp_path):
    SCORES.check_target(file := tmp_path / "scores.json")
    file.write_text("Mine.")
    with pytest.raises(RfckitError, match="left as it is"):
        SCORES.save(VALUE, file)
    assert file.read_text() == "Mine."


def test_what_could_never_be_written_is_refused_before_the_run(tmp_path):
    (tmp_path / "file").write_text("Mine.")
    os.mkfifo(tmp_path / "pipe")
    for target in (tmp_path, tmp_path / "pipe", tmp_path / "file/scores.json", tmp_path / ("x" * 300)):
        with pytest.raises(RfckitError):
            SCORES.check_target(target)


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can give a file away")
def test_owner_and_mode_survive(tmp_path):
    SCORES.save(VALUE, file := tmp_path / "scores.json")
    os.chown(file, 1234, 4321)
    file.chmod(0o640)
    SCORES.save(Scores({}), file)
    assert (file.stat().st_uid, file.stat().st_gid, file.stat().st_mode & 0o777) == (1234, 4321, 0o640)


def test_new_files_are_made_together_or_not_at_all(tmp_path):
    (tmp_path / "b.py").write_text("Mine.")
    with pytest.raises(RfckitError, match=r"b\.py: .*nothing was written"):
        create_files({tmp_path / "a.md": "New.", tmp_path / "b.py": "New."})
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("b.py", "Mine.")]
