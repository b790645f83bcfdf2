"""A record holds exactly while each question that was asked has the same answer."""

import contextlib
import random
import shutil

import msgspec
import pytest

from rfckit.dependencies import Dependencies, RecordingTree
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError

NAMES = ["a.md", "b.py", "sub/a.md", "sub/设计.md"]


def answers(tree, root, questions):
    def answer(method, name):
        with contextlib.suppress(RfckitError):
            given = getattr(tree, method)(root / name)
            return given.text if method == "read" else given

    return [answer(*question) for question in questions]


def shuffle(root, rng, count):
    for name in rng.sample(NAMES, count):
        (root / name).unlink(missing_ok=True)
        if text := rng.choice(["", "one\n", "two\n"]):
            (root / name).write_text(text)


@pytest.mark.parametrize("stamps", [False, True])
def test_a_record_notices_every_answer_that_changes(tmp_path, stamps):
    (tmp_path / "sub").mkdir()
    rng, outcomes = random.Random(0), set()
    possible = [*((method, name) for method in ("read", "exists") for name in NAMES), ("names_in", "sub")]
    for _ in range(300):
        shuffle(tmp_path, rng, len(NAMES))
        questions, tree = rng.sample(possible, 3), RecordingTree(DiskTree(), tmp_path, stamps=stamps)
        before = answers(tree, tmp_path, questions)
        record = msgspec.json.decode(msgspec.json.encode(tree.record()), type=Dependencies)
        assert not record.changes(tmp_path)
        shuffle(tmp_path, rng, 1)
        outcomes.add((answers(DiskTree(), tmp_path, questions) == before, not record.changes(tmp_path)))
    assert outcomes - {(True, False)} == {(True, True), (False, False)}
    assert stamps or (True, False) not in outcomes  # a file that is saved again unchanged gets a new stamp


def test_digests_hold_in_a_checkout_on_windows(tmp_path):
    (tmp_path / "here").mkdir()
    (tmp_path / "here/a.py").write_bytes(b"one\ntwo\n")
    tree = RecordingTree(DiskTree(), tmp_path / "here")
    tree.note([tmp_path / "here/a.py"])
    shutil.move(tmp_path / "here", tmp_path / "there")
    (tmp_path / "there/a.py").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    assert tree.record().changes(tmp_path / "there") == []
    assert tree.record().changes(tmp_path / "here") == ["a.py"]


def test_only_the_settings_and_versions_that_both_sides_know_are_compared(tmp_path):
    record = RecordingTree(DiskTree(), tmp_path).record({"timeout": 15, "setup": ""}, {"paddle": "3.3.1"})
    assert record.changes(tmp_path, {"timeout": 15, "added later": 1}) == []
    assert record.changes(tmp_path, {"timeout": 5}, {"paddle": "3.4.0"}) == ["timeout", "paddle"]
    assert Dependencies().changes(tmp_path, {"timeout": 5}) == []
