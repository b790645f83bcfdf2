"""Text that is left from another RFC: with that RFC as the evidence, and without it."""

import json
from pathlib import Path

import pytest

from rfckit.dependencies import RecordingTree
from rfckit.documents.tree import DiskTree
from rfckit.linting.linter import Linter
from rfckit.project import load_project

COPIED = Path(__file__).parents[1] / "inputs/wrong/copied"
PARETO, RAYLEIGH = "20260101_api_design_for_Pareto.md", "20260201_api_design_for_Rayleigh.md"
IN_CHINESE = "用 NumPy 按公式算出帕累托分布的均值和方差。"


def rfc(api, goal="", **sections):
    titles = {
        "survey": "业内方案调研",
        "design": "设计思路与实现方案",
        "tests": "测试和验收的考量",
        "other": "参考资料",
    }
    body = "".join(f"## {titles[role]}\n\n{text}\n\n" for role, text in sections.items())
    return f"# {api} 设计文档\n\n## 概述\n\n{goal or '新增'} `{api}`。\n\n{body}"


def pareto(text):
    return rfc("paddle.distribution.Pareto", "为飞桨新增帕累托分布", tests=text)


def rayleigh(text):
    return rfc("paddle.distribution.Rayleigh", "为飞桨新增瑞利分布", tests=text)


@pytest.fixture
def left(lint_text):
    return lambda text, name=RAYLEIGH: [f.found for f in lint_text(text, name) if f.rule == "api-leftover"]


def test_the_later_rfc_is_blamed_with_the_earlier_as_the_evidence(run_cli):
    findings = json.loads(run_cli("lint", COPIED, "--format", "json")[1])["findings"]
    assert [(Path(finding["path"]).name, finding["line"]) for finding in findings] == [(RAYLEIGH, 15), (RAYLEIGH, 19)]
    places = [(Path(place["path"]).name, place["line"]) for finding in findings for place in finding["related"]]
    assert places == [(PARETO, 15), (PARETO, 19)]


@pytest.mark.parametrize(
    ("original", "copy", "found"),
    [
        (IN_CHINESE, IN_CHINESE, ["帕累托分布"]),
        (IN_CHINESE, IN_CHINESE.replace(" ", "").replace("用", "- 用"), ["帕累托分布"]),
        (
            "Each method of `TestPareto` checks\none moment.",
            "Each method of TestPareto checks one moment.",
            ["TestPareto"],
        ),
        (f"先采样，{IN_CHINESE}", f"固定种子，{IN_CHINESE}", ["帕累托分布"]),
        ("先采样，测帕累托分布。", "固定种子，测帕累托分布。", []),
        (IN_CHINESE, "帕累托分布的尾部更重，需要另取样本量。", []),
        ("先测瑞利分布，再测帕累托分布的均值。", "先测瑞利分布，再测帕累托分布的均值。", []),
        (
            "The tests are like those of `Pareto` in every way.",
            "The tests are like those of `Pareto` in every way.",
            [],
        ),
        ("`Pareto` 类", "`Pareto` 类", []),
        ("用 NumPy 按公式算出均匀分布的均值和方差。", "用 NumPy 按公式算出均匀分布的均值和方差。", []),
    ],
)
def test_a_shared_sentence_must_speak_of_the_other_subject_alone(left, tmp_path, original, copy, found):
    (tmp_path / PARETO).write_text(pareto(original), "utf-8")
    assert left(rayleigh(copy)) == found


def test_the_cache_notices_an_edit_of_the_original(run_cli, tmp_path):
    (tmp_path / RAYLEIGH).write_text(rayleigh(IN_CHINESE), "utf-8")
    for original, status in (("无。", 0), (IN_CHINESE, 1), ("无。", 0)):
        (tmp_path / PARETO).write_text(pareto(original), "utf-8")
        assert run_cli("lint", RAYLEIGH, "--select", "api")[0] == status


def test_only_the_rfcs_that_a_sentence_could_speak_of_are_opened(tmp_path, catalogue):
    for api in ("Pareto", "midrange", "nanmean", "spread"):
        (tmp_path / f"20260101_api_design_for_{api}.md").write_text(rfc(f"paddle.{api}"), "utf-8")
    (own := tmp_path / "20260201_api_design_for_trim.md").write_text(
        rfc("paddle.trim", tests="midrange 的每个分支"), "utf-8"
    )
    tree = RecordingTree(DiskTree(), tmp_path)
    Linter(load_project(start=tmp_path), catalogue, tree).lint(DiskTree().read(own))
    read = [path.name for path in tree.record().read(tmp_path) if path.suffix == ".md"]
    assert read == ["20260101_api_design_for_midrange.md"]


@pytest.mark.parametrize(
    ("api", "sections", "found"),
    [
        ("paddle.nanargmax", {"design": "在 cumsum_kernel.cc 中编写计算逻辑。"}, ["cumsum_kernel.cc"]),
        ("paddle.nanargmax", {"design": "添加 `LogcumsumexpInferMeta`。"}, ["LogcumsumexpInferMeta"]),
        ("paddle.nanargmax", {"design": "参考 cumsum_kernel.cc 编写计算逻辑。"}, []),
        ("paddle.nanargmax", {"design": "在 activation_kernel.cc 中添加计算逻辑。"}, []),
        ("paddle.spread", {"other": "[NumPy 的 nanmedian 文档](https://example.org/numpy.spread.html)"}, ["nanmedian"]),
        ("paddle.spread", {"other": "[NumPy 的 nanmedian 文档](https://example.org/numpy.nanmedian.html)"}, []),
        ("paddle.distribution.Rayleigh", {"design": "`Laplace` 类的初始化参数是 `scale`。"}, ["Laplace"]),
        ("paddle.distribution.Rayleigh", {"design": "随机数由 `Uniform` 产生。"}, []),
    ],
)
def test_without_the_original_another_api_must_stand_where_the_subject_belongs(left, api, sections, found):
    assert left(rfc(api, **sections), "rfc.md") == found


def test_a_name_that_lost_the_vote_is_followed_into_the_text(left):
    text = rfc("paddle.spread", design="`paddle.spread(x, name=None)`", tests="检查 nanmedian 的每个分支。")
    assert left(text.replace("# paddle.spread", "# paddle.nanmedian"), "design_for_spread.md") == ["nanmedian"]
    assert left(text, "design_for_spread.md") == []


@pytest.mark.parametrize(
    ("background", "found"),
    [("瑞利分布常见于信号处理。", ["帕累托分布"]), ("它是帕累托分布的变体，不是瑞利分布。", []), ("用处很多。", [])],
)
def test_a_copied_goal_is_left_over_if_the_overview_has_another_subject(left, tmp_path, background, found):
    goal = "新增帕累托分布，并给出它的矩。\n\n见"
    (tmp_path / PARETO).write_text(rfc("paddle.distribution.Pareto", goal), "utf-8")
    assert left(rfc("paddle.distribution.Rayleigh", f"{background}\n\n{goal}")) == found


def test_a_copied_goal_may_be_short(left, tmp_path):
    (tmp_path / PARETO).write_text(rfc("paddle.distribution.Pareto", "添加 Pareto 分布。见"), "utf-8")
    assert left(rfc("paddle.midrange", "添加 Pareto 分布。见")) == ["Pareto"]


@pytest.mark.parametrize(("first", "found"), [("paddle", ["torch.amin"]), ("torch", [])])
def test_another_frameworks_call_in_the_ported_code(left, first, found):
    code = f"```python\ndef midrange(x):\n    return ({first}.amax(x) + torch.amin(x)) / 2\n```"
    assert left(rfc("paddle.midrange", design=code)) == found


@pytest.mark.parametrize(
    ("shared", "found"),
    [("帕累托分布的尾部很重，适合描述收入。", ["帕累托分布"]), ("正态分布的尾部很轻，不适合描述收入。", [])],
)
def test_neither_rfc_need_announce_its_chinese_name(left, tmp_path, shared, found):
    (tmp_path / PARETO).write_text(rfc("paddle.distribution.Pareto", f"保费常用帕累托分布建模。{shared}见"), "utf-8")
    assert left(rfc("paddle.distribution.Rayleigh", f"该分布用于描述风速。{shared}见")) == found
