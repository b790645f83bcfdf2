from pathlib import Path

import pytest

from rfckit.documents.source import MAX_BYTES, Edit, Source, Span, read_source
from rfckit.errors import RfckitError


def test_only_real_line_ends_count():
    source = Source(Path("a.md"), "\ufeffa\u2028b\x0cc\r\nd\re")
    assert [source.position(source.text.index(each)) for each in "acde"] == [(1, 1), (1, 5), (2, 1), (3, 1)]


def test_an_edit_keeps_the_mark_the_line_ends_and_the_odd_spaces():
    source = Source(Path("a.md"), "\ufeff学\xa0old\r\nb\n")
    start = source.text.index("old")
    assert source.edited([Edit(Span(start, start + 3), "new\nline")]).saved == "\ufeff学\xa0new\r\nline\r\nb\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# a\n学习率".encode("gbk"), r"a\.md:2: not UTF-8"),
        ("# a".encode("utf-16"), "not UTF-8"),
        ("# a".encode("utf-16-le"), "not UTF-8"),
        (b"a" * (MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=["gbk", "utf-16", "utf-16 without a mark", "large"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    (tmp_path / "a.md").write_bytes(content)
    with pytest.raises(RfckitError, match=cause):
        read_source(tmp_path / "a.md")
