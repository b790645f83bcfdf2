import re

import pytest

from rfckit.errors import RfckitError

NAME = "20260301_api_design_for_foo.md"
RFC = f"""\
# paddle.foo 设计文档

| API名称 | paddle.foo |
|---|---|
| 提交作者 | 林梅 |
| 提交时间 | 2026-03-01 |
| 版本号 | V1.0 |
| 依赖飞桨版本 | develop |
| 文件名 | {NAME}<br> |

# 一、概述
## 1、相关背景
甲
## 2、功能目标
乙
## 3、意义
丙
# 二、飞桨现状
丁
# 三、业内方案调研
# PyTorch
戊
# 四、对比分析
己
# 五、方案设计
## 命名与参数设计
庚
## 底层 OP 设计
辛
## API实现方案
壬
# 六、测试和验收的考量
癸
# 七、可行性分析及规划排期
子
# 八、影响面
丑
# 名词解释
"""


@pytest.fixture
def findings(lint_text):
    return lambda text, name=NAME: [found for found in lint_text(text, name) if found.rule.startswith("template-")]


def rules_of(findings):
    return [finding.rule.removeprefix("template-") for finding in findings]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("甲", "甲", []),
        ("2026-03-01", "2026/3/1", []),
        ("2026-03-01", "2026年3月1日", []),
        ("| 版本号", "| | |\n| 版本号", []),
        ("# 八、影响面", "**八、对其他模块的影响**", []),
        (f"{NAME}<br>", f"`{NAME}`", []),
        (f"{NAME}<br>", f"[{NAME}](https://example.org)", []),
        (f"{NAME}<br>", NAME.removesuffix(".md"), []),
        (f"{NAME}<br>", NAME.replace("_", "\\_"), []),
        ("癸", "`TODO` 和 `主要milestone` 只是例子", []),
        ("# 四、对比分析\n己\n", "", ["section-missing"]),
        ("## 底层 OP 设计\n辛\n", "", ["section-missing"]),
        ("## 底层 OP 设计\n辛\n## API实现方案\n壬\n", "", []),
        ("癸", "<!-- 以后再写 -->", ["section-empty"]),
        ("庚", "参考：[设计及命名规范](https://example.org)", ["section-empty"]),
        ("庚", "参考：[设计及命名规范](https://example.org)\n\n庚", []),
        ("子", "排期，主要 milestone", ["text-left"]),
        ("| paddle.foo |", "| 新增 API 名称 |", ["text-left"]),
        ("壬", "- 公式：待补充", ["todo"]),
        ("2026-03-01", "TODO", ["todo"]),
        ("林梅", "paddle.foo", ["row-malformed"]),
        ("林梅", "", ["row-malformed"]),
        ("V1.0", "latest", ["row-malformed"]),
        ("| 版本号", "| 参考实现 | gone.py |\n| 版本号", ["row-malformed"]),
        ("| 版本号 | V1.0 |\n", "", ["row-missing"]),
        ("2026-03-01", "2026-03-02", ["date"]),
        ("2026-03-01 |\n| 版本号 | V1.0", "2026-03-02 |\n| 版本号 | V2", []),
        ("2026-03-01 |\n| 版本号 | V1.0", "2027-03-01 |\n| 版本号 | V2", ["date"]),
    ],
)
def test_one_change_to_a_complete_rfc(findings, old, new, expected):
    assert old in RFC
    assert rules_of(findings(RFC.replace(old, new))) == expected


def test_a_missing_section_is_reported_where_it_belongs(findings):
    (finding,) = findings(RFC.replace("## 2、功能目标\n乙\n", ""))
    assert (finding.source[finding.span], finding.message.zh) == ("## 3、意义", "缺少章节“功能目标”")


def test_a_missing_table(findings):
    assert rules_of(findings(re.sub(r"(?m)^\|.*\n", "", RFC))) == ["row-missing"]


def test_the_file_name_row_is_fixed_unless_the_file_is_at_fault(findings):
    (wrong_row,) = findings(RFC.replace(NAME, "20200301_design_for_bar.md"))
    assert wrong_row.source.edited(wrong_row.fix.edits).saved == RFC
    (wrong_file,) = findings(RFC, NAME.replace("foo", "fou"))
    assert wrong_file.fix is None
    undated = findings(RFC, "api_design_for_foo.md")
    assert [(found.suggestion, found.fix) for found in undated] == [(NAME, None), (None, None)]


@pytest.mark.parametrize(
    ("row", "name", "safe"),
    [
        ("xxx.md", NAME, True),
        ("TODO", NAME, True),
        (f"{NAME}.md", NAME, True),
        (f"提交的markdown设计文档文件名称，如：{NAME}", NAME, True),
        (NAME.replace("2026", "2020"), NAME, True),  # the date row agrees with the file
        (NAME, NAME.replace("2026", "2020"), False),  # it agrees with the row
        (f"提交的markdown设计文档文件名称，如：{NAME}", NAME.replace("design", "desing"), False),
        (NAME, NAME.replace("foo", "Foo"), False),
    ],
)
def test_the_file_name_fix_is_safe_only_where_the_row_loses_nothing(findings, row, name, safe):
    (finding,) = (found for found in findings(RFC.replace(NAME, row), name) if found.rule.endswith("name-row"))
    assert finding.fix.safe == safe


def test_no_typo_in_a_file_s_name_is_safely_copied_over_a_right_row(findings):
    for index in range(0, len(NAME), 2):
        for typo in (NAME[:index] + NAME[index + 1 :], f"{NAME[:index]}7{NAME[index + 1 :]}"):
            assert not any(found.fix and found.fix.safe for found in findings(RFC, typo)), typo


@pytest.mark.parametrize("name", ["api_design_template.md", "templates/api.md", "API模板.md"])
def test_a_template_is_not_held_to_itself(findings, name):
    assert findings(RFC.replace("甲", "TODO"), name) == []


def test_an_rfc_about_templates_is_held(findings):
    assert "todo" in rules_of(findings(RFC.replace("甲", "TODO"), "20260301_kernel_template.md"))


def test_an_article_follows_no_template(findings):
    assert findings("# 稀疏计算指南\n## 背景\nTODO\n## 对比\n## 测试\n## 计划\n## 影响\n", "guide.md") == []


def test_a_design_that_renumbers_its_sections_has_adapted_the_template(findings):
    design = (
        re.sub(r"# 四.*\n己\n|## [命底A].*\n", "", RFC).replace("API名称", "任务名称").replace("paddle.foo", "提速")
    )
    design = design.replace(NAME, "a.md").replace("可行性分析及规划排期", "排期规划")
    assert rules_of(findings(design, "a.md")) == ["section-missing"]
    assert findings(design.translate(str.maketrans("五六七八", "四五六七")), "a.md") == []


OWN = """\
# Name of the proposal

| Author | Your name |
|---|---|
| Version | 1.0 |

## Problem
Describe what hurts, and whom.

<!-- rfckit: ignore template-text-left: every proposal keeps this -->
This text is in the public domain.

## Remedy
## Cost
## Dissent (optional)
"""


def test_a_project_s_own_template(findings, lint_text, tmp_path):
    (tmp_path / "rfckit.toml").write_text('templates = ["form.md"]')
    (tmp_path / "form.md").write_text(OWN)
    assert lint_text(OWN, "form.md") == []
    copy = OWN.replace("## Remedy\n## Cost\n## Dissent (optional)\n", "## 2. remedy\nAspirin.\n")
    assert [found.source[found.span] for found in findings(copy, "a.md")] == [
        "Name of the proposal",
        "Your name",
        "Describe what hurts, and whom.",
        "## 2. remedy",
    ]
    assert "“Cost”" in findings(copy, "a.md")[-1].message.en


@pytest.mark.parametrize("content", [None, "no headings\n"])
def test_a_bad_own_template_names_the_setting(findings, tmp_path, content):
    (tmp_path / "rfckit.toml").write_text('templates = ["form.md"]')
    if content:
        (tmp_path / "form.md").write_text(content)
    with pytest.raises(RfckitError, match=r"form\.md: .*`templates`"):
        findings(RFC)
