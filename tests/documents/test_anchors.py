from pathlib import Path

import pytest

from rfckit.documents.anchors import Slugger
from rfckit.documents.markdown_anchors import anchors_of
from rfckit.documents.source import Source


@pytest.mark.parametrize(
    ("text", "anchor"),
    [
        ("1. Two  Words", "1-two--words"),
        ("一、概述（可选）", "一概述可选"),
        ("__init__ & co.", "__init__--co"),
        ("x² ½ ① Ⅳ", "x---ⅳ"),
        ("हिन्दी e\u0301", "हिन्दी-e\u0301"),
        ("😀 a—b\u3000c", "-abc"),
    ],
)
def test_a_slug_keeps_letters_marks_digits_and_hyphens(text, anchor):
    assert Slugger().slug(text) == anchor


def test_a_repeated_heading_is_numbered_past_those_that_are_taken():
    slugger = Slugger()
    assert [slugger.slug(text) for text in ("a", "a-1", "A", "a 1")] == ["a", "a-1", "a-2", "a-1-1"]


def test_anchors_come_from_the_rendered_text_and_from_html():
    text = "# [A](x) *b* `<c>` &amp; $d_1$\n\n<h2>E</h2>\n\n<a name=F></a> `<a id=no>`\n\n<!-- <a id=no> -->\n"
    assert anchors_of(Source(Path("a.md"), text)) == ["a-b-c--d_1", "e", "f"]
