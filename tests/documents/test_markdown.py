import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rfckit.documents.dialect import MAX_NESTING
from rfckit.documents.markdown import read_markdown
from rfckit.documents.model import Code, Heading, Html, Table, inlines_of
from rfckit.documents.source import Source
from rfckit.errors import RfckitError


def read(text):
    return read_markdown(Source(Path("a.md"), text))


def blocks(text, kind):
    return [block for block in read(text).blocks if isinstance(block, kind)]


@pytest.mark.parametrize("prefix", ["", "  ", "> ", ">   "])
def test_a_fence_in_a_container_loses_its_prefix_and_keeps_its_lines(prefix):
    opener = {"": "text", "  ": "- item", "> ": "> text", ">   ": "> - item"}[prefix]
    document = read(f"{opener}\n{prefix}```python\n{prefix}if x:\n{prefix}    y = 1\n{prefix}```\n")
    (code,) = (block for block in document.blocks if isinstance(block, Code))
    assert code.body.text == "if x:\n    y = 1"
    assert document.source.position(code.body.offset(code.body.text.index("y"))) == (4, len(prefix) + 5)


@pytest.mark.parametrize("opening", ["~~~python", "``` Python ", "```python title"])
def test_the_language_is_the_first_word(opening):
    (code,) = blocks(f"{opening}\nx\n{opening[:3]}", Code)
    assert (code.language, code.closed) == ("python", True)


@pytest.mark.parametrize("text", ["```\nx\n", "```\nx", "```", "```py\nx\n```py\ny\n", "- ```\n  x\n\ntext\n"])
def test_a_fence_that_is_never_closed(text):
    assert not blocks(text, Code)[0].closed


def test_front_matter_is_no_heading():
    assert [each.inline.text.text for each in blocks("---\ntitle: a\n---\n# Title\n", Heading)] == ["Title"]


def test_a_bare_dunder_stays_as_written():
    assert read("call __init__ now").blocks[0].inline.text.text == "call __init__ now"


def test_cells_with_equal_text_and_escaped_bars():
    text = "| a | a |\n|-|-|\n| int\\|`x` | `x` |\n"
    header, row = blocks(text, Table)[0].rows
    assert [cell.text.span.start for cell in header.cells] == [2, 6]
    assert [cell.code_spans[0].span.start for cell in row.cells] == [text.index("x"), text.rindex("x")]


def test_inline_markup_is_located():
    text = "中文 `a` [b `c`](d.md) ![`e`](f.png) <br> ``g"
    inline = read(text).blocks[0].inline
    assert [span.text for span in inline.code_spans] == ["a", "c"]
    assert [(text[slice(*link.span)], link.image) for link in inline.links] == [
        ("[b `c`](d.md)", False),
        ("![`e`](f.png)", True),
    ]
    assert [tag.text for tag in inline.html] == ["<br>"]
    assert [text[slice(*span)] for span in inline.stray_backticks] == ["``"]


def test_nesting_up_to_the_limit_is_read_and_beyond_it_refused():
    assert read(">" * MAX_NESTING + " deep").blocks[0].inline.text.text == "deep"
    with pytest.raises(RfckitError, match=r"a\.md:1: .* deeper than the limit"):
        read(">" * 5000 + " deep")


PIECES = [
    *"`|#>-*[]()\\ \t\n\n\n",
    "```",
    "\r\n",
    "\u2028",
    "\x0c",
    "\xa0",
    "\u3000",
    "学习率",
    "😀",
    "name",
    "    ",
    "|-|-|",
    "<a>",
    "1. ",
]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_every_character_of_every_excerpt_stands_where_it_says(text):
    document = read(text)
    for block in document.blocks:
        excerpts = [block.body] if isinstance(block, Code | Html) else []
        for inline in inlines_of(block):
            excerpts += [inline.text, *inline.code_spans, *inline.html]
        for excerpt in excerpts:
            for index, character in enumerate(excerpt.text):
                assert character.isspace() or document.source.text[excerpt.offset(index)] == character


def test_front_matter_is_kept_with_its_place():
    document = read("---\ntitle: a\n---\n# Title\n")
    assert document.source[document.front_matter.span] == document.front_matter.text == "title: a"


def test_code_spans_are_the_same_where_the_parser_is_spared():
    rng = random.Random(0)
    for _ in range(3000):
        text = "a" + "".join(rng.choices(["`a`", *"``a \\$[]()!<>"], k=8))
        [quickly], [parsed] = read(text).inlines, read(f"{text} \\.").inlines  # an escape needs the parser
        assert quickly.code_spans == parsed.code_spans, text
