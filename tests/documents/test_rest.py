from pathlib import Path

import pytest
from docutils.parsers.rst import directives, roles
from hypothesis import given, settings
from hypothesis import strategies as st

from rfckit.documents.model import Code, Directive, Heading, Html, Paragraph
from rfckit.documents.read import read_document
from rfckit.documents.source import Source
from rfckit.errors import RfckitError

PAGE = """\
求和
====

.. a comment
   of two lines

.. py:function:: pkg.total(x,
                           axis=None)

   Adds them up::

       total(x)

参数
----

- **x** - 输入，
  两行。

  - nested

- **axis** - indented
    too far

.. code-block:: Python
   :name: first
   :linenos:

   if x:
       y = 1

>>> 1 + 1
2
"""


def read(text, name="page.rst"):
    return read_document(Source(Path(name), text))


def excerpt_of(block):
    if isinstance(block, Heading | Paragraph):
        return block.inline.text
    return block.argument if isinstance(block, Directive) else block.body


def outline(document):
    position = document.source.position
    return [(type(each), position(each.span.start).line, excerpt_of(each).text) for each in document.blocks]


def test_blocks_come_in_order_with_their_lines():
    assert outline(read(PAGE)) == [
        (Heading, 1, "求和"),
        (Html, 4, "a comment\nof two lines"),
        (Directive, 7, "pkg.total(x,\n                        axis=None)"),
        (Paragraph, 10, "Adds them up::"),
        (Code, 12, "total(x)"),
        (Heading, 14, "参数"),
        (Paragraph, 17, "**x** - 输入，\n两行。"),
        (Paragraph, 20, "nested"),
        (Paragraph, 22, "**axis** - indented"),
        (Paragraph, 23, "too far"),
        (Code, 25, "if x:\n    y = 1"),
        (Code, 32, ">>> 1 + 1\n2"),
    ]


def test_blocks_know_their_level_language_and_list():
    document = read(PAGE)
    assert [each.level for each in document.blocks if isinstance(each, Heading)] == [1, 2]
    assert [each.language for each in document.blocks if isinstance(each, Code)] == ["", "python", "pycon"]
    items = [(each.list_depth, each.opens_item) for each in document.blocks if isinstance(each, Paragraph)]
    assert items == [(0, False), (1, True), (2, True), (1, True), (1, False)]
    assert not [fault for fault in document.faults if fault.level > 1]


@pytest.mark.parametrize("saved", ["\ufeff" + PAGE, PAGE.replace("\n", "\r\n"), PAGE.rstrip()])
def test_the_way_of_saving_changes_nothing(saved):
    assert outline(read(saved, "页面.RST")) == outline(read(PAGE))


def test_unusual_line_separators_do_not_shift_lines():
    assert outline(read("a\u2028b\x0cc\x85d\n\n-\tlast\tone\n"))[-1] == (Paragraph, 3, "last\tone")


PIECES = [
    *PAGE.split("\n"),
    "\t",
    "\t- a\tb",
    "",
    "",
    "  ",
    "\u2028",
    "😀 x",
    ".. note:: a",
    ":a: b",
    "=== ===",
    "[1]_",
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_every_span_holds_its_text(lines):
    document = read("\n".join(lines))
    starts = [block.span.start for block in document.blocks]
    assert starts == sorted(starts)
    for block in (each for each in document.blocks if excerpt_of(each)):
        for line in (each.stripped() for each in excerpt_of(block).lines() if each.text.strip()):
            assert document.source[line.span] == line.text
            assert block.span.start <= line.span.start and line.span.end <= block.span.end


@pytest.mark.parametrize(
    "directive",
    [".. include:: {}", ".. raw:: html\n   :file: {}", ".. csv-table::\n   :file: {}", ".. literalinclude:: {}"],
)
def test_no_directive_reads_a_file(tmp_path, directive):
    other = tmp_path / "other.rst"
    other.write_text("Private *text\n")
    document = read(directive.format(other) + "\n", str(tmp_path / "page.rst"))
    assert [type(block) for block in document.blocks] == [Directive]
    assert not [fault for fault in document.faults if fault.level > 1]


def test_docutils_is_left_as_it_was_found():
    before = directives.directive, roles.role, dict(roles._roles)
    read(".. role:: mine\n\n.. default-role:: math\n\n:mine:`a`\n")
    assert (directives.directive, roles.role, roles._roles) == before


def test_substitutions_are_not_expanded():
    definitions = "".join(f".. |a{n + 1}| replace:: {f'|a{n}| ' * 9}\n" for n in range(40))
    assert not read(f".. |a0| replace:: x\n{definitions}\n|a40|\n").faults


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- " * 30 + "a\n", "page.rst: blocks nest deeper than the limit of 40 levels"),
        ("- " * 2000 + "a\n", "page.rst: blocks nest deeper than the limit of 40 levels"),
        ("\n" * 20_000, "page.rst:20001: past the limit of 20,000 lines"),
        (("a" * 998 + "\n\n") * 501, "page.rst:1001: past the limit of 500,000 characters"),
        ("\n" + "a" * 10_001, "page.rst:2: past the limit of 10,000 characters in a line"),
        ("\n" + "*a b\n" * 2500, "page.rst:2: past the limit of 10,000 characters in a paragraph"),
    ],
    ids=["deep", "deeper than the stack", "lines", "size", "line", "paragraph"],
)
def test_past_a_limit_the_page_is_refused(text, message):
    with pytest.raises(RfckitError, match=message):
        read(text)


@pytest.mark.parametrize("mark", ["*a ", "`a ", "``a ", "|a ", "a_ "])
def test_a_flood_of_unclosed_markup_meets_a_limit(mark):
    with pytest.raises(RfckitError, match=r"a\.rst:\d+: past the limit of 1,000 faults"):
        read_document(Source(Path("a.rst"), f"{mark * 400}\n\n" * 3))


def test_a_flood_of_references_meets_a_limit():
    with pytest.raises(RfckitError, match="past the limit of 5,000 references"):
        read_document(Source(Path("a.rst"), "[#]_\n\n" * 5001))
