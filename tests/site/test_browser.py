from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def rfc(title, api, author, date, text):
    table = f"| API名称 | {api} |\n|-|-|\n| 提交作者 | {author} |\n| 提交时间 | {date} |"
    return f"# {title}\n\n{table}\n\n## 概述\n\n{text}\n"


WIDE = "+".join(f"x_{{{number}}}" for number in range(60))
RFCS = {
    "APIs/cosine": (
        "Cosine",
        "paddle.sgdr",
        "ann",
        "2023-09-25",
        "采用余弦退火调整学习率，参数是`learning_rate`和T_0。",
    ),
    "APIs/median": ("Median", "paddle.nanmedian", "李四(bo)", "2022-03-31", "中位数。余下的弦不退，火。 learning rate"),
    "APIs/cyclic": (
        "Cyclic",
        "paddle.cyclic",
        "bo",
        "2022-03-14",
        "学习率从 `base_learning_rate` 起。paddle or nanmedian",
    ),
    "Science/flow": (
        "Flow",
        "无",
        "cy",
        "2024-01-02",
        f"学习很快，频率很高。$\\frac{{a}}{{b}}$\n\n$${WIDE}$$\n\n${WIDE}$\n\n```\n{'long ' * 80}\n```\n\n"
        f"{'w' * 200}\n\n![a](https://images.example/a.png)",
    ),
}


@pytest.fixture(scope="module")
def site(publish_once):
    return publish_once({f"rfcs/{name}.md": rfc(*facts) for name, facts in RFCS.items()})


def test_search(site, visit):
    page = visit(site, "APIs/median.html")
    page.get_by_role("searchbox").fill("余弦退火")
    page.keyboard.press("Enter")
    expect(page.locator(".rfc-search li p")).to_contain_text("采用余弦退火调整学习率，参数是learning_rate和T_0。")
    expect(page.locator(".rfc-search li mark")).to_have_text("余弦退火")
    for query, titles in {
        "学习率": ["Cosine", "Cyclic"],
        "learning_rate": ["Cosine", "Cyclic"],
        '"learning rate"': ["Median"],
        "paddle.nanmedian": ["Median"],
        "paddle.nanmed": ["Median"],
        "nanmedians": [],
        "T_0": ["Cosine"],
        "退火 learning_rate": ["Cosine"],
        "学习率nanmedian": ["Cyclic"],
        "量子": [],
    }.items():
        page.get_by_role("searchbox").fill(query)
        expect(page.get_by_role("status")).to_contain_text(f"“{query}”")
        assert sorted(page.locator(".rfc-search li a").all_inner_texts()) == titles, query
    page.get_by_role("searchbox").fill("频率")
    page.get_by_role("link", name="Flow").click()
    expect(page.locator("h1")).to_have_text("Flow")


def titles(page):
    return page.locator("tr[data-area]:visible td:first-child a").all_inner_texts()


def test_filters(site, visit):
    page = visit(site, "index.html")
    assert titles(page) == ["Flow", "Cosine", "Median", "Cyclic"]
    page.get_by_role("link", name="2 proposed").click()
    expect(page.locator("output")).to_have_text("2 of 4 RFCs")
    page.get_by_label("Area").select_option("Science")
    assert titles(page) == []
    page.get_by_label("Area").select_option("APIs")
    assert titles(page) == ["Cosine", "Cyclic"]
    page.get_by_label("Filter").fill("ＡＮＮ sgdr")
    page.reload()
    assert titles(page) == ["Cosine"]
    assert page.locator(".rfc-group:visible").all_inner_texts() == ["2023"]


def test_sorting(site, visit):
    page = visit(site, "by-area.html")
    unsorted = titles(page)
    for expected in (["Cosine", "Cyclic", "Flow", "Median"], ["Median", "Flow", "Cyclic", "Cosine"], unsorted):
        page.get_by_role("button", name="Title").click()
        assert titles(page) == expected


def test_each_index_has_its_groups(site, visit):
    page = visit(site, "index.html")
    for tab, groups in {
        "By area": ["APIs", "Science"],
        "By author": ["ann", "cy", "李四(bo)"],
        "By API": ["paddle"],
    }.items():
        page.get_by_role("link", name=tab).click()
        expect(page.locator(".rfc-group")).to_have_text(groups)


def test_math_is_set_without_scripts_and_only_the_authors_images_are_fetched(site, visit):
    page = visit(site, "Science/flow.html", java_script_enabled=False)
    above, below = (part.bounding_box() for part in page.locator("mfrac > mi").all())
    assert above["y"] + above["height"] <= below["y"]
    assert page.outside == ["https://images.example/a.png"]


@pytest.mark.parametrize("address", ["index.html", "Science/flow.html", "APIs/median.html"])
def test_nothing_is_wider_than_a_phone(site, visit, address):
    page = visit(site, address, viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_dark_light_and_print(site, visit):
    page = visit(site, "APIs/median.html", color_scheme="dark")
    body, white = page.locator("body"), "rgb(255, 255, 255)"
    expect(body).not_to_have_css("background-color", white)
    page.emulate_media(media="print")
    expect(body).to_have_css("background-color", white)
    expect(page.locator(".site-bar")).to_be_hidden()
    page.emulate_media(media="screen")
    page.get_by_role("button", name="light and dark").click()
    page.reload()
    expect(body).to_have_css("background-color", white)


RUN = "window.ran=1"
AS_TEXT = f"&lt;img src=x onerror={RUN}&gt;&quot;&#39;"
SCRIPTS = f"""
<script>{RUN}</script>

<img src="x" onerror="{RUN}"> <svg onload="{RUN}"><script>{RUN}</script></svg> <details open ontoggle="{RUN}"></details>

[click](javascript:{RUN}) <a href=" JaVa&#9;script:{RUN}">click</a> <a href="data:text/html,a">click</a>

<iframe srcdoc="<script>parent.ran=1</script>"></iframe> <object data="https://elsewhere.example/o"></object>

<link rel="stylesheet" href="https://elsewhere.example/s.css">
<meta http-equiv="refresh" content="0;url=https://elsewhere.example/">
<style>body {{ background: url(https://elsewhere.example/b.png) }}</style><base href="https://elsewhere.example/">
<p style="background: url(https://elsewhere.example/p.png)" id="rfckit:main">a</p>
<video src="https://elsewhere.example/v"></video>

<math><mtext><table><mglyph><style><!--</style>
<img title="--&gt;&lt;img src=x onerror={RUN}&gt;"></table></mtext></math>

$\\text{{<img src=x onerror={RUN}>}}$ $\\href{{javascript:{RUN}}}{{click}}$ ![drawing](drawing.svg)

```{{raw}} html
<script>{RUN}</script>
```

```"><img src=x onerror={RUN}>
a
```

### needle {AS_TEXT}

<div title='

```
" onmouseover="{RUN}"><img src=x onerror={RUN}>
```

'>
"""


@pytest.fixture(scope="module")
def strangers_site(publish_once):
    return publish_once(
        {
            "rfcs/rfc.md": rfc(f"needle {AS_TEXT}", "paddle.f", AS_TEXT, "2024-01-01", f"{AS_TEXT}\x0b\n{SCRIPTS}"),
            "rfcs/drawing.svg": f'<svg xmlns="http://www.w3.org/2000/svg" onload="top.{RUN}"/>',
            f"rfcs/'><img src=x onerror={RUN}>/javascript:{RUN}.md": "# needle",
        }
    )


@pytest.mark.parametrize(
    "address", ["rfc.html", "index.html", "by-area.html", "by-author.html", "search.html?q=needle"]
)
def test_no_script_gets_through_even_without_the_policy(strangers_site, visit, address):
    page = visit(strangers_site, address, bypass_csp=True)
    expect(page.locator("main")).to_contain_text(f"needle <img src=x onerror={RUN}>\"'")
    for link in page.locator("article a", has_text="click").all():
        link.click()
    assert page.evaluate("window.ran") is None
    assert page.outside == []
    assert page.locator("main :is(iframe, object, style, link, meta, base, video, svg, script:not([src]))").count() == 0
    names = page.evaluate("[...document.querySelectorAll('*')].flatMap((element) => element.getAttributeNames())")
    assert [name for name in names if name.startswith("on")] == []
    assert set(page.evaluate("[...document.links].map((link) => link.protocol)")) <= {"http:", "https:"}


def test_the_policy_stops_a_script_that_did_get_through(strangers_site, visit):
    page = visit(strangers_site, "rfc.html")
    page.evaluate(f"document.body.append(Object.assign(document.createElement('script'), {{text: '{RUN}'}}))")
    assert page.evaluate("window.ran") is None


def test_titles_stay_text_in_the_feed(strangers_site):
    title = ElementTree.parse(strangers_site.folder / "feed.xml").find("{*}entry/{*}title")
    assert (title.text, title.attrib) == (f"needle <img src=x onerror={RUN}>\"'", {})
