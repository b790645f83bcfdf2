from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from rfckit.documents.source import Source
from rfckit.site.markup.headings import Outline
from rfckit.site.markup.render import Rendering
from rfckit.site.markup.sanitise import Resolver


def rendered(text):
    rendering = Rendering(Source(Path("rfc.md"), text), Resolver(), {})
    clean = Outline(rendering.slots).apply(rendering.clean(rendering.tokens))
    return BeautifulSoup(rendering.slots.filled(clean), "html.parser")


def test_headings_have_githubs_anchors():
    page = rendered("# 一、概述\n## 2.1 `_typing` 模块\n## API 设计\n## API 设计\n<h2 align=center>Raw &amp; Co</h2>")
    anchors = [heading["id"] for heading in page.select("h2, h3")]
    assert anchors == ["一概述", "21-_typing-模块", "api-设计", "api-设计-1", "raw--co"]


@pytest.mark.parametrize("info", ["{note} Mind <b>this</b>", "{warning}", 'python title="a.py"', "math (1)"])
def test_all_that_follows_a_fence_is_shown_unless_it_is_only_a_language(info):
    assert rendered(f"```{info}\nx\n```").select_one(".rfc-aside").text == info
    assert rendered("```python\nx\n```").text == "x\n"


def test_headings_nest_below_the_title_without_gaps():
    page = rendered("# a\n#### b\n## c\n# d\n\n<h1><div><h3>e</h3></div></h1>")
    assert [heading.name for heading in page.select("[id]")] == ["h2", "h3", "h3", "h2", "h3"]
    assert page.h1 is None


@pytest.mark.parametrize(
    ("text", "inline", "display"),
    [
        ("其中$x_i$是 $ y $ 和 $\\pi $", 3, 0),
        ("before $$a_1 * b_2 * c$$ after", 0, 1),
        ("so $`\\sqrt{x}`$", 1, 0),
        ("```math\n\\frac12\n```", 0, 1),
        ("$$\na\n+ b\n\n= c\n$$", 0, 1),
        ("公式：\n$$\nx^2\n$$\n其中", 0, 1),
        ("- item\n\n  $$\n  x\n  $$", 0, 1),
        ("| $a$ | b |\n|-|-|\n| $c$ | d |", 2, 0),
        ("$$\nx = 1 \\tag{式1}\n$$", 0, 1),
        ("so $$ \\begin{cases} 1 & \\text{if $x$ or $y$} \\end{cases} $$", 0, 1),
        ("$\\left\\\\{ x \\right\\\\}$ and $\\mathbb{E}\\_p\\[x\\]$", 2, 0),
        ("from $5 to $10, in $HOME/$USER or $PATH and ${X}", 0, 0),
        ("\\$x\\$, `$x$`, and $ then `a$`", 0, 0),
        ("$$\nnever closed\n\n## Next\n\n$$", 0, 0),
    ],
)
def test_math(text, inline, display):
    page = rendered(text)
    assert (len(page.select("math:not([display])")), len(page.select("math[display]"))) == (inline, display)
    assert not page.select(".rfc-tex")


def test_an_escaped_underscore_is_a_subscript_or_part_of_a_name():
    assert rendered("$y\\_{i}$").msub
    assert rendered("$learning\\_rate$").msub is None


def test_a_formula_that_cannot_be_set_shows_its_source():
    assert rendered("$\\nosuch{<b>}$").select_one(".rfc-tex").text == "\\nosuch{<b>}"


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("见（https://a.example/b_c_/__init__.py）。", "https://a.example/b_c_/__init__.py"),
        ("参考https://a.example/x，以及", "https://a.example/x"),
        ("(see https://a.example/f(x)).", "https://a.example/f(x)"),
        ("at www.a.example.", "http://www.a.example"),
        ("[https://a.example/text](https://a.example/link)", "https://a.example/link"),
    ],
)
def test_bare_urls(text, address):
    assert [link["href"] for link in rendered(text).select("a")] == [address]


def test_only_a_fence_with_a_language_is_highlighted():
    plain, unknown, python = rendered("```\ndef f\n```\n```nosuch\ndef f\n```\n```Python\ndef f\n```").select("pre")
    assert (plain.span, unknown.span, python.span.text) == (None, None, "def")


def test_mermaid_is_shown_as_labelled_source():
    page = rendered("```mermaid\ngraph TD\n  A-->B\n```")
    assert page.pre.text == "graph TD\n  A-->B\n"
    assert "Mermaid" in page.select_one(".rfc-caption").text


def test_task_lists_keep_their_boxes_and_other_boxes_go():
    page = rendered('- [x] done\n- [ ] open\n\nstray <input type="checkbox">')
    assert [box.has_attr("checked") for box in page.select("input")] == [True, False]


def test_html_may_wrap_markdown():
    page = rendered("<details><summary>More</summary>\n\n**a**<sup>2</sup>\n\n```\ncode\n```\n\n</details>")
    assert page.select("details strong + sup")
    assert page.details.pre.text == "code\n"


def test_a_tag_that_would_swallow_the_page_is_text():
    assert rendered("a <textarea> b\n\n**c**").select_one("p + p strong").text == "c"


def test_footnotes_alerts_and_strikethrough():
    page = rendered("a[^n] ~~b~~\n\n> [!WARNING]\n> c\n\n[^n]: d")
    assert page.find(id=page.sup.a["href"][1:]).text.startswith("d")
    assert page.s.text == "b"
    assert page.select(".markdown-alert-warning")


@pytest.mark.parametrize(
    "tex",
    [
        r"a = 1 \\ b = 2",
        r"a &= 1 \\ &= 2 \\",
        r"\begin{equation}\begin{split} a &= 1 \\ &= \mbox{two} \end{split}\label{a}\end{equation}",
        r"\begin{eqnarray} a &=& 1 \nonumber \\[2pt] b &=& 2 \end{eqnarray}",
        r"f = \begin{cases} 1 & x \\ 0 & y \end{cases}",
    ],
)
def test_a_formula_keeps_its_rows(tex):
    assert len(rendered(f"$$\n{tex}\n$$").select("mtr")) == 2


def test_emoji_are_shown_but_not_in_code_and_anchors():
    page = rendered("# :warning: Care\n\n:x: `:x:` :nosuch: a[1:100:2]")
    assert (page.h2["id"], page.h2.text, page.p.text) == ("warning-care", "⚠️ Care#", "❌ :x: :nosuch: a[1:100:2]")


def test_a_picture_keeps_its_sources_and_no_image_waits_to_be_scrolled_to():
    page = rendered('<picture><source media="(width > 1px)" srcset="a.png, b.png 2x"><img src="c.png"></picture>')
    assert page.select_one("picture > source").attrs == {"media": "(width > 1px)", "srcset": "a.png, b.png 2x"}
    assert page.img.attrs == {"src": "c.png"}
