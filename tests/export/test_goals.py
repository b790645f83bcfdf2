"""What opens a page and fills a row of the overview, where the goals and the signature's section both have text."""

import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.export.page import reference_pages
from rfckit.export.subjects import exported_apis, implementation_code
from rfckit.project import load_project

RFC = """\
# paddle.foo 设计文档

| API名称 | paddle.foo、paddle.foo_、paddle.bar |
|---|---|

# 一、概述

## 1、功能目标

{goals}

## 2、意义

省事。

# 二、飞桨现状

# 三、设计思路与实现方案

## 命名与参数设计

`paddle.foo(x)`

{before}

- x (Tensor)：输入。

{after}

`paddle.foo_(x)`

`paddle.bar(x)`

# 四、测试和验收的考量
"""
NO_SUMMARY = "TODO(rfckit): 用一句话说明其功能"


@pytest.fixture
def read(tmp_path, catalogue):
    def summary_and_pages(goals, before="", after=""):
        source = Source(tmp_path / "rfc.md", RFC.format(goals=goals, before=before, after=after))
        analysis = Analysis(source, load_project(start=tmp_path), DiskTree())
        apis = exported_apis(analysis, implementation_code(analysis)[0])
        foo = next(api for api in apis if api.name == "paddle.foo")
        return foo.wording("zh").summary(), {path.stem: page for path, page in reference_pages(apis).items()}

    return summary_and_pages


@pytest.mark.parametrize(
    ("goals", "before", "after", "summary"),
    [
        ("在飞桨中新增 `paddle.foo`，把输入加倍。", "", "结果不会溢出。", "把输入加倍"),
        ("把输入加倍，同时新增 paddle.foo_。", "参数名沿用旧例。", "", "把输入加倍"),
        ("- `paddle.bar` 作为函数调用，减半。\n- `paddle.foo` 作为函数调用，加倍。", "", "", "加倍"),
        ("- `paddle.bar`：减半。\n- `paddle.foo`：把输入加倍。", "", "", "把输入加倍"),
        ("省去一次乘法。", "把输入加倍，公式为\n\n$$y = 2x$$", "", "把输入加倍"),
        ("新增 paddle.foo 和 paddle.foo_。", "注意：\n\n- 不会溢出。", "", NO_SUMMARY),
        ("为 paddle.foo 增加整数支持。", "", "结果不会溢出。", NO_SUMMARY),
        ("设输入为 $x$，则\n\n$$y = 2x$$", "", "", NO_SUMMARY),
    ],
)
def test_the_summary_says_what_the_api_does_or_is_a_gap(read, goals, before, after, summary):
    assert read(goals, before, after)[0] == summary


def test_the_goals_open_the_page_with_their_formula_and_a_reason_for_the_design_goes_to_a_gap(read):
    pages = read("新增 paddle.foo，加倍。\n\n$$y = 2x$$\n\n### 边界\n\n零不变。", "", "不会溢出。\n\n命名沿用旧例。")[1]
    page, _, gap = pages["foo_cn"].rpartition("TODO(rfckit)")
    assert "(x)\n\n加倍。\n\n.. math::\n\n    y = 2x\n\n.. rubric:: 边界\n\n零不变。\n\n不会溢出。\n\n参数\n" in page
    assert ("命名沿用旧例" in gap, "新增" in page + gap, "零不变" in pages["foo__cn"]) == (True, False, False)


def test_goals_without_a_summary_arrive_under_a_gap(read):
    page = read("新增 paddle.foo。\n\n$$y = 2x$$")[1]["foo_cn"]
    assert "TODO(rfckit): 说明 ``foo`` 的功能。\n\n.. math::\n\n    y = 2x\n" in page
