from xml.etree import ElementTree

import pytest

TABLE = """
| API名称 | paddle.nanmedian |
|---|---|
| 提交作者<input type="checkbox" class="rowselector hidden"> | [Ann](https://a.example/ann)、李四 |
| | |
| 提交时间<input type="checkbox"> | 2023年9月25日<br> |

"""
SECTIONS = "# 一、概述\n\n正文。\n\n## 1、背景\n\n# 二、现状\n"
TITLES = {
    "own": (f"# `take` 设计文档\n{TABLE}{SECTIONS}", "take 设计文档"),
    "placeholder": (f"# 标题\n{TABLE}{SECTIONS}", "paddle.nanmedian"),
    "below": (f"## 方案名称\n\n为 TVM 增加算子\n{TABLE}{SECTIONS}", "为 TVM 增加算子"),
    "paillier": (f"# 标题\n\n标题如：Paillier 优化\n{TABLE}{SECTIONS}", "Paillier 优化"),
    "sample": (f"# 标题\n\n标题如：Transpose 优化\n{TABLE}{SECTIONS}", "paddle.nanmedian"),
    "no_space": (f"#新增 apply\n{TABLE}{SECTIONS}", "新增 apply"),
    "20220908_lerp_grad": (SECTIONS, "lerp grad"),
    "windows": (f"\ufeff# take\xa0设计\n{TABLE}{SECTIONS}".replace("\n", "\r\n").rstrip(), "take 设计"),
}
LINKS = """# Links

[up](../own.md#一概述) [root](/rfcs/own.md) [case](#Setup) [odd](<../中文 & 空格.MD>) [bare](../20230421_bare)
[code](impl.py#L2) [folder](../area) [dead](nowhere.md) [outside](../../elsewhere.md)

![a](images/图%201.png) <img src="./images/图 1.png?raw=true" width="50"> ![b](images/d.svg)
![c](https://github.com/o/r/blob/main/a.png)

## Setup
"""


@pytest.fixture(scope="module")
def site(publish_once):
    return publish_once(
        {f"rfcs/{name}.md": text for name, (text, _) in TITLES.items()}
        | {
            "rfcs/area/links.md": LINKS,
            "rfcs/area/impl.py": "a = 1\nb = '<i>'\n",
            "rfcs/area/images/图 1.png": b"\x89PNG one",
            "rfcs/area/images/d.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
            "rfcs/area/template.md": f"# 标题\n{TABLE}",
            "rfcs/中文 & 空格.MD": "# Odd\n",
            "rfcs/20230421_bare": "# Bare\n",
            "rfcs/notes": "Some words\n",
            "rfcs/20230422_design_for_paddle.take": "# take\n",
            "rfcs/LICENSE": "Some terms\n",
            "rfcs/index.md": "# Their index\n",
            "rfcs/search.md": "# Their search\n",
            "rfcs/empty.md": "",
        }
    )


@pytest.mark.parametrize("name", TITLES)
def test_a_page_has_one_real_title_and_its_contents(site, name):
    page = site.page(name)
    assert [title.text for title in page.select("h1")] == [TITLES[name][1]]
    assert [link.text for link in page.select(".rfc-contents ul:first-of-type a")] == [
        "一、概述",
        "1、背景",
        "二、现状",
    ]
    assert page.html["lang"] == "zh"


@pytest.mark.parametrize("name", ["own", "windows"])
def test_the_metadata_table_becomes_a_card(site, name):
    card = site.page(name).select_one(".rfc-card dl")
    assert [label.text for label in card.select("dt")] == ["API名称", "提交作者", "提交时间"]
    assert card.select_one("a:not(.rfc-pin)")["href"] == "https://a.example/ann"
    assert (card.input, card.br, site.prose(name).table) == (None, None, None)
    entry = site.entries()[f"{name}.md"]
    assert (entry["authors"], entry["date"], entry["url"]) == (["Ann", "李四"], "2023-09-25", f"{name}.html")


def test_links_lead_where_they_do_on_github(site):
    assert {link.text: link.get("href") for link in site.prose("area/links").select("p a:not(.rfc-pin)")} == {
        "up": "../own.html#%E4%B8%80%E6%A6%82%E8%BF%B0",
        "root": "../own.html",
        "case": "#setup",
        "odd": "../%E4%B8%AD%E6%96%87%20%26%20%E7%A9%BA%E6%A0%BC.html",
        "bare": "../20230421_bare.html",
        "code": "../_files/area/impl.py.html#l2",
        "folder": "../index.html?area=area",
        "dead": None,
        "outside": None,
    }
    assert site.page("_files/area/impl.py").find(id="l2").text == "b = '<i>'\n"
    assert "'../../elsewhere.md' is outside the folder" in site.errors


def test_images(site):
    first, raw, drawing, remote = (image["src"] for image in site.prose("area/links").select("img"))
    assert first == raw == "../_files/area/images/%E5%9B%BE%201.png"
    assert (site.folder / "_files/area/images/图 1.png").read_bytes() == b"\x89PNG one"
    assert drawing.startswith("data:image/svg+xml;base64,")
    assert remote == "https://github.com/o/r/raw/main/a.png"


def test_with_a_source_url_links_may_leave_the_folder(publish):
    settings = '[site]\nsource-url = "https://git.example/o/r/blob/main/rfcs"\nurl = "https://o.example/r"'
    site = publish({"rfckit.toml": settings, "rfcs/rfc.md": "# A\n\n[b](../pfcc/b.md#L1)"})
    assert site.prose().a["href"] == "https://git.example/o/r/blob/main/pfcc/b.md#L1"
    assert site.page().find("a", string="Source")["href"] == "https://git.example/o/r/blob/main/rfcs/rfc.md"
    assert site.entries()["rfc.md"]["url"] == "https://o.example/r/rfc.html"
    assert "warning" not in site.errors


def test_no_file_is_dropped_in_silence(site):
    assert site.status == 0
    assert site.page("20230421_bare").h1.text == "Bare"
    assert "rfcs/notes: not published" in site.errors
    assert site.page("20230422_design_for_paddle.take").h1.text == "take"
    assert "LICENSE" not in site.errors


def test_an_rfc_never_takes_the_place_of_an_index(site):
    assert (site.page("index.md").h1.text, site.page("search.md").h1.text) == ("Their index", "Their search")
    assert len(site.page("index").select("tr[data-area]")) == len(site.entries())


def test_a_template_proposes_nothing(site):
    entry = site.entries()["area/template.md"]
    assert (entry["guide"], entry["apis"], entry["status"], entry["date"]) == (True, [], None, None)


def test_the_feed_has_the_dated_rfcs_newest_first(site):
    entries = ElementTree.parse(site.folder / "feed.xml").findall("{*}entry")
    dates = [entry.find("{*}updated").text[:10] for entry in entries]
    assert dates == [*["2023-09-25"] * 7, "2023-04-22", "2023-04-21", "2022-09-08"]
    assert all((site.folder / entry.find("{*}link").get("href")).is_file() for entry in entries)


def test_a_new_title_keeps_the_feeds_ids(publish):
    def ids(files):
        return [each.text for each in ElementTree.parse(publish(files).folder / "feed.xml").findall(".//{*}id")]

    before = ids({"rfcs/20240101_a.md": "# A"})
    assert (
        ids({"rfckit.toml": '[site]\ntitle = "Ours"'})
        == before
        == ["urn:rfckit:paddle%20RFCs", f"{before[0]}:20240101_a.md"]
    )
