import pytest

from rfckit.project import load_project
from rfckit.verify.results import VERIFY_REPORT, LawResult, VerifyReport
from rfckit.verify.targets import targets_in_files

RFC = """# paddle.trimvar 设计文档

| API名称 | paddle.trimvar |
|---|---|
| 提交作者 | 林梅 |

# 一、概述

计算输入张量的方差。[旧的链接](lost.md)，见[下文](#命名与参数设计)。

背景一。

背景二。

# 五、设计思路与实现方案

## 命名与参数设计

`paddle.trimvar(x, axis=None, keepdim=False, name=None)`

- `x` (Tensor)：输入。
- `axis` (int)：轴。
- `keepdim` (bool)：是否保留维度。
- `name` (str)：名称。

![图](plot.png)
"""
EDITED = RFC.replace("的方差", "的标准差").replace("keepdim=False, ", "keepdim=True, ddof=1, ") + "\n[新](new.md)\n"
OTHER = "# {0}\n\n" + "".join(f"Paragraph {number} of {{0}}.\n\n" for number in range(5))
BEFORE = {"rfcs/trimvar.md": RFC, "rfcs/plot.png": "old", "rfcs/same.md": OTHER.format("Same")}


def texts(page, selector):
    return [" ".join(each.get_text().split()) for each in page.select(selector)]


def kinds(built):
    headers = built.page("index").select(".rfc-revision > header")
    return [(header.select_one(".rfc-badge")["data-status"], header.p.get_text()) for header in headers]


def test_signatures_and_new_findings_stand_above_the_marked_text(preview):
    built = preview(BEFORE, {"rfcs/trimvar.md": EDITED})
    page = built.page("index")
    assert kinds(built) == [("changed", "trimvar.md")]
    assert texts(page, ".rfc-signatures li") == ["keepdim defaults to True, not False", "ddof=1 was added"]
    findings = " ".join(texts(page, ".rfc-new-findings .rfc-finding"))
    assert ("new.md" in findings, "ddof" in findings, "lost.md" in findings) == (True, True, False)
    assert (texts(page, "article del")[0], texts(page, "article ins")[0]) == ("方", "标准")
    assert not built.page("trimvar").select("article ins, article del")
    assert "same.html" in str(built.page("by-date"))


def test_each_kind_of_change_is_named(preview):
    before = BEFORE | {"rfcs/old.md": OTHER.format("Moved"), "rfcs/gone.md": OTHER.format("Gone") + "![x](gone.png)"}
    before |= {"rfcs/gone.png": "png", "rfcs/links.md": "[Gone](gone.md)\n", "rfcs/bad.md": "Fine.\n"}
    after = dict.fromkeys(["rfcs/old.md", "rfcs/gone.md", "rfcs/gone.png"]) | {"rfcs/plot.png": "new"}
    after |= {"rfcs/sub/moved.md": OTHER.format("Moved"), "rfcs/added.md": "# <b>A</b>\n", "rfcs/bad.md": "\0"}
    built = preview(before, after)
    assert kinds(built) == [
        ("new", "added.md"),
        ("unreadable", "bad.md"),
        ("deleted", "gone.md"),
        ("renamed", "old.md sub/moved.md"),
        ("affected", "links.md"),
        ("affected", "trimvar.md"),
    ]
    assert "rfcs/plot.png" in texts(built.page("index"), ".rfc-revision > header")[-1]


def test_only_the_verdicts_that_the_change_touches_are_new(preview, run_cli):
    old, edited = "```python\n>>> 1 + 1\n3\n```\n\n", "```python\n>>> 2 + 2\n{}\n```\n"
    before = {"rfckit.toml": '[doctest]\nframework = "python"\n', "rfcs/a.md": old + edited.format(4)}
    after = {"rfcs/a.md": old + edited.format(5)}
    built = preview(before, after, "--doctest-report", "r.json", then=lambda: run_cli("doctest", "--save", "r.json"))
    (verdict,) = built.page("index").select(".rfc-new-verdicts a")
    assert texts(built.page("index"), ".rfc-new-verdicts .rfc-badge") == ["failed"]
    assert (verdict.get_text(), verdict["href"]) == ("The example at line 6", "a.html#rfckit:example-6")
    assert built.page("a").find(id="rfckit:example-6")


def test_the_laws_of_an_edited_implementation_are_new_verdicts(preview, publish, visit, tmp_path):
    def save_report():
        (target,), _ = targets_in_files([tmp_path / "rfcs/a.md"], load_project(start=tmp_path))
        cells = [("shape", "passed", None), ("dtype", "passed", None), ("gradient", "failed", "it is nan")]
        results = (
            LawResult("rfcs/a.md", "paddle.f", law, "cpu", status, 1, why, None, "reference", 1, digest=target.digest)
            for law, status, why in cells
        )
        VERIFY_REPORT.save(VerifyReport(tuple(results)), tmp_path / "v.json")

    rfc = "# paddle.f\n\n| API name | paddle.f |\n|---|---|\n| Reference | f.py |\n"
    before, after = {"rfcs/a.md": rfc, "rfcs/f.py": "def f(x): ...\n"}, {"rfcs/f.py": "def f(x): return x\n"}
    built = preview(before, after, "--verify-report", "v.json", then=save_report)
    links = built.page("index").select(".rfc-new-verdicts a")
    assert [link.get_text() for link in links] == ["paddle.f: Gradients", "paddle.f: Shapes, Dtypes"]
    assert all(built.page("a").find(id=link["href"].partition("#")[2]) for link in links)
    page = visit(publish({"rfckit.toml": 'language = "zh"'}, "--base", "main", "--verify-report", "v.json"), "")
    assert page.locator(".rfc-new-verdicts a").all_inner_texts() == ["paddle.f: 梯度", "paddle.f: 形状, 数据类型"]


def test_the_preview_follows_the_working_tree_and_leaves_nothing_in_a_plain_build(preview, publish):
    assert "No RFC has changed." in preview(BEFORE, {}).page("index").get_text()
    assert kinds(publish({"rfcs/trimvar.md": EDITED}, "--base", "main")) == [("changed", "trimvar.md")]
    built = publish({})
    assert "same.html" in str(built.page("index"))
    assert not built.files_with('rfc-revision"') + built.files_with("rfckit-preview.css")


def test_an_unknown_base_is_refused_with_the_cure(preview, publish):
    preview(BEFORE, {})
    built = publish({}, "--base", "trunk")
    assert (built.status, "unknown base `trunk`" in built.errors) == (2, True)


def test_in_chinese(preview):
    built = preview(BEFORE | {"rfckit.toml": '[site]\nlanguage = "zh"\n'}, {"rfcs/trimvar.md": EDITED})
    assert texts(built.page("index"), "h1, .rfc-signatures li:last-child") == ["相对 main 的修改", "新增 ddof=1"]


@pytest.mark.parametrize("width", [1280, 375])
def test_in_a_browser(preview, visit, width):
    page = visit(preview(BEFORE, {"rfcs/trimvar.md": EDITED}), "", viewport={"width": width, "height": 800})
    deleted, inserted = page.locator("article del").first, page.locator("article ins").first
    assert page.locator(".rfc-summary").bounding_box()["y"] < deleted.bounding_box()["y"]
    colours = {each.evaluate("mark => getComputedStyle(mark).backgroundColor") for each in (deleted, inserted)}
    assert len(colours - {"rgba(0, 0, 0, 0)"}) == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not page.get_by_text("背景二").is_visible()
    page.locator(".rfc-unchanged", has_text="背景二").locator("summary").click()
    assert page.get_by_text("背景二").is_visible()
    page.locator(".rfc-new-findings .rfc-finding", has_text="new.md").get_by_text("line").click()
    assert "new.md" in page.locator(":target").inner_text()
