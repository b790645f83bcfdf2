import pytest


@pytest.fixture
def marked(lint_text):
    """Each markup finding as its rule, less the family, and the text under its caret."""
    return lambda text: [
        (finding.rule.removeprefix("markup-"), finding.source[finding.span])
        for finding in lint_text(text)
        if finding.rule.startswith("markup-")
    ]


@pytest.mark.parametrize(
    ("text", "rule", "shown"),
    [
        ("text\n\n~~~python\nx = 1\n", "fence-unclosed", "~~~python"),
        ("> ```py\n> x = 1\n\ntext\n", "fence-unclosed", "```py"),
        ("中文 `a` 和 `b\n", "code-span-unclosed", "`"),
        ("| a | b |\n|---|---|\n| `x | 2 |\n", "code-span-unclosed", "`"),
        ("无\n#附件\n", "heading-broken", "#附"),
        ("##\u3000背景\n", "heading-broken", "##\u3000背"),
        ("##1、背景\n", "heading-broken", "##1"),
        ("That is all.\n---\n", "heading-broken", "---"),
        ("| a | b |\n|---|\n| 1 | 2 |\n", "table-broken", "|---|"),
        ("> note\n| a | b |\n|---|---|\n", "table-broken", "|---|---|"),
        ("｜ a ｜ b ｜\n｜---｜---｜\n", "table-broken", "｜---｜---｜"),
        ("| a | b |\n|---|---|\n| 1 | 2 | 丢失 |\n", "table-broken", "丢失"),
        (".. code-block:: python\n", "rest-stray", ".. code-block::"),
        ("见 :ref:`api_guide`。\n", "rest-stray", ":ref:"),
        ('<img width="9" src="gone.png">\n', "link-dead", '"gone.png"'),
        ("![a](C:\\Users\\me\\a.png)\n", "link-dead", "![a](C:\\Users\\me\\a.png)"),
        ("[a]()\n", "link-dead", "[a]()"),
        ("# One\n\n[a](#two)\n", "link-dead", "[a](#two)"),
        ("[a][b]\n\n[b]: gone.md\n", "link-dead", "[a][b]"),
        ("# One\n\n[a](#one-1)\n", "link-dead", "[a](#one-1)"),
        ("[a](#pii)\n\n## Personal data {#pii}\n", "link-dead", "[a](#pii)"),
        ("[a](x%00y)\n", "link-dead", "[a](x%00y)"),
    ],
)
def test_reported(marked, text, rule, shown):
    assert marked(text) == [(rule, shown)]


@pytest.mark.parametrize(
    "text",
    [
        "````markdown\n```python\nx = 1\n```\n````\n",
        "```python\nx = 1\n```",
        "An escaped \\` and ``a ` inside``.\n",
        "#1234 fixed it.\n\n#include <cmath>\n\n#ff0000 is red\n\n- #note\n",
        "x = f(1)\n#a comment in code without a fence\n",
        "Title\n---\n",
        "| a | b |\n|---|---|\n| 1 \\| 2 | 3 | |\n| short |\n",
        "`:math:` and `.. note::` are reST.\n\n> :attr:`x` is quoted\n\n:::{note}\nMyST\n:::\n",
        "$a[i](x)$ and [web](https://example.org/a) and [mail](mailto:a@example.org)\n",
        '<!-- <img src="gone.png"> -->\n',
        '## 1. 概述\n\n<a id="Here"></a> [a](#1-概述) [b](#here) [c](#)\n',
        "Stable[^1]，也很快[^2]。\n\n[^1]: Kahan\n\n[^2]: 详见第三节。\n",
        "[below](#the-targettriple-table)\n\n## The `target.<triple>` table\n",
        "$$\n- a[i](x)\n$$\n",
    ],
)
def test_not_reported(marked, text):
    assert marked(text) == []


def test_links_to_files_that_exist(marked, tmp_path):
    (tmp_path / "图 片").mkdir()
    (tmp_path / "图 片/a.png").touch()
    assert marked("![a](图%20片/a.png?raw=true) [b](<./图 片>) [c](/图%20片/a.png#top)\n") == []


@pytest.mark.parametrize(("settings", "count"), [("", 0), ("[doc8]\nmax-line-length = 90\n", 1)])
def test_an_rfc_in_rest_has_a_line_length_only_where_doc8_is_configured(lint_text, tmp_path, settings, count):
    (tmp_path / "doc8.ini").write_text(settings)
    findings = lint_text(f":Status: Draft\n\n{'word ' * 30}end\n", "rfc.rst")
    assert [finding.rule for finding in findings] == ["markup-long-line"] * count


def test_directives_that_became_comments(lint_text):
    text = ".. py:function::paddle.abs(x)\n\n..note:: Text\n\n.. note: 一个冒号。\n\n.. todo: later\n\n.. tip:: Yes\n"
    found = [finding.found for finding in lint_text(text, "a.rst") if finding.rule == "markup-directive-broken"]
    assert found == [".. py:function::", "..note:: ", ".. note: "]


@pytest.mark.parametrize(
    ("name", "text", "safe"),
    [
        ("a.md", "##Background\n", True),
        ("a.md", "It is split into play and\n##ing by the tokenizer.\n", False),
        ("a.rst", "Prose. \n", True),
        ("a.rst", '>>> print("a ")\na \n', False),
    ],
)
def test_a_fix_that_may_change_the_meaning_is_unsafe(lint_text, name, text, safe):
    assert [each.fix.safe for each in lint_text(text, name) if each.fix] == [safe]


def test_a_substitution_of_raw_html_is_valid_rest(lint_text):
    assert not lint_text(".. |br| raw:: html\n\n   <br>\n\n.. |now| date::\n\nOne |br| |now|.\n", "a.rst")


def test_a_rest_target_that_names_a_missing_file_is_dead(lint_text, tmp_path):
    (tmp_path / "here.rst").write_text("Text.\n")
    targets = ".. _a: here.rst\n.. _b: gone.rst\n.. _c: a@example.org\n\n::\n\n  .. _d: shown.rst\n"
    findings = lint_text(f":Status: Draft\n\nSee a_, b_ and c_.\n\n{targets}", "0001-a.rst")
    assert [(each.rule, each.found) for each in findings] == [("markup-link-dead", "gone.rst")]


def test_a_directive_may_open_with_a_role(lint_text):
    assert not lint_text(".. seealso:: :ref:`indexing`\n\n.. note:: :func:`f` is slow.\n", "a.rst")
