import datetime

import pytest

from rfckit.analysis.rfc.read import read_rfc
from rfckit.documents.read import read_document
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.profiles import load_profile

HEAD = "# paddle.spread 设计文档\n\n| API名称 | paddle.spread |\n|-|-|\n| 提交时间 | 2024-03-05 |\n\n"
DESIGN = "# 五、设计思路与实现方案\n\n## 命名与参数设计\n\n"
SIGNATURE = "`paddle.spread(x, axis=None, name=None)`\n\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="20240305_api_design_for_spread.md"):
        return read_rfc(read_document(Source(tmp_path / name, text)), load_profile("paddle"), DiskTree())

    return read


def proposed(proposal):
    return {each.api: each.param_names for each in proposal.proposes}


@pytest.mark.parametrize(
    "form",
    [
        "API设计为`paddle.spread(x,\naxis=None)`。",
        "- paddle.spread(x, axis=None) 作为函数调用",
        "### API `paddle.spread(x, axis)`",
        "```python\npaddle.spread(\n    x: Tensor,\n    axis: int = None\n)\n```",
        "```python\ndef spread(x, axis=None)\n    return x\n```",
    ],
)
def test_a_signature_is_read_wherever_it_stands(read, form):
    assert proposed(read(HEAD + DESIGN + form)) == {"paddle.spread": ["x", "axis"]}


def test_a_class_is_read_from_its_constructor(read):
    code = "```python\nclass Wave(Base):\n  def __init__(self, learning_rate): ...\n  def step(self, epoch): ...\n```"
    assert proposed(read(f"# paddle.optimizer.lr.Wave\n\n{DESIGN}{code}")) == {
        "paddle.optimizer.lr.Wave": ["learning_rate"]
    }


def test_quotations_cited_apis_and_examples_are_not_proposed(read):
    survey = "# 四、业内方案调研\n\n`torch.spread(input, dim)`\n\n```python\ndef spread(input, dim): ...\n```\n\n"
    design = f"{DESIGN}{SIGNATURE}参考 `paddle.sum(x, axis)`。\n\n```python\nimport paddle\npaddle.spread(a)\n```\n"
    proposal = read(HEAD + survey + design)
    assert proposed(proposal) == {"paddle.spread": ["x", "axis", "name"]}
    assert [each.param_names for each in proposal.foreign_signatures] == [["input", "dim"]] * 2


@pytest.mark.parametrize(
    ("introduction", "quoted"), [("PyTorch 的代码如下：", True), ("参考 PyTorch，实现如下：", False)]
)
def test_the_sentence_before_a_fence_says_whose_it_is(read, introduction, quoted):
    text = f"{HEAD}{DESIGN}{introduction}\n\n```python\ndef spread(input): ...\n```"
    assert read(text).quotes(text.index("def ")) == quoted


@pytest.mark.parametrize(
    "listed",
    [
        "- x (Tensor) - 输入\n- axis (int) - 维度，\n  可以为负\n    - None：全部\n- out (Tensor) - 结果",
        "> x – 输入\n> axis – 维度",
        "| 参数名 | 描述 |\n|-|-|\n| x | 输入 |\n| `axis` | 维度 |",
        "x：输入\naxis：维度\n\n返回：\n\n- values：结果",
        '```python\ndef spread(x, axis):\n """\n Args:\n  x (Tensor): a\n   note: b\n\n  axis (int): c\n """\n```',
    ],
)
def test_every_form_of_parameter_list(read, listed):
    (found,) = read(HEAD + DESIGN + SIGNATURE + listed).parameter_lists
    assert [entry.name.text for entry in found.entries] == ["x", "axis"]


def test_one_list_serves_a_function_and_its_method(read):
    (found,) = read(f"{HEAD}{DESIGN}{SIGNATURE}`Tensor.spread(axis=None)`\n\n- x：输入\n- axis：维度").parameter_lists
    assert [each.api for each in found.signatures] == ["paddle.spread", "paddle.Tensor.spread"]


@pytest.mark.parametrize("date", ["2024-03-05", "2024/3/5", "2024年3月5日", "2024.03.05", "20240305"])
def test_date_spellings_and_blank_rows(read, date):
    table = f"| API名称 | `paddle.spread` |\n|-|-|\n| | |\n| 提交时间<input type=checkbox> | {date}<br> |\n"
    metadata = read(table).metadata
    assert (metadata.date, metadata.value("api").text) == (datetime.date(2024, 3, 5), "paddle.spread")


def test_a_bare_name_takes_its_path_from_the_goals_and_they_add_the_method(read):
    text = "# spread 设计文档\n\n| API名称 | spread |\n|-|-|\n\n# 一、概述\n\n新增 paddle.spread 和 Tensor.spread。"
    assert read(text).names == ("paddle.spread", "paddle.Tensor.spread")


def test_an_article_proposes_nothing(read):
    proposal = read("# 如何使用飞桨\n\n调用 `paddle.sum(x, dim)` 即可。", "guide.md")
    assert (proposal.names, proposal.proposes) == ((), ())


@pytest.mark.parametrize(
    "before",
    ["原有接口：\n\n```python\npaddle.spread(x, name=None)\n```\n\n修改后：", "The current API is `paddle.spread(x)`."],
)
def test_of_a_changed_api_the_new_form_is_proposed(read, before):
    assert proposed(read(f"{HEAD}{DESIGN}{before}\n\n{SIGNATURE}")) == {"paddle.spread": ["x", "axis", "name"]}


def test_an_existing_signature_stands_if_no_other_is_given(read):
    assert proposed(read(f"{HEAD}{DESIGN}现有接口：\n\n- {SIGNATURE}")) == {"paddle.spread": ["x", "axis", "name"]}


def test_apis_that_the_design_builds_on_are_not_proposed(read):
    others = "- `paddle.nanspread(x)`\n\n步骤：\n\n1. `paddle.max(x, axis)` 求最大值\n2. `paddle.subtract(a, b)` 相减"
    assert list(proposed(read(HEAD + DESIGN + SIGNATURE + others))) == ["paddle.spread", "paddle.nanspread"]


def test_a_helper_named_after_the_file_is_not_proposed(read):
    text = "# paddle.wide_spread\n\n`paddle.wide_spread(x)`\n\n```python\ndef ref_wide_spread(a): ...\n```"
    assert list(proposed(read(text, "20240305_api_design_for_wide_spread.md"))) == ["paddle.wide_spread"]


@pytest.mark.parametrize(
    "code", ["def Spread(x, axis=None): ...", "class Spread(Layer):\n    def __init__(self, x, axis=None): ..."]
)
def test_under_a_prose_title_the_design_defines_what_it_proposes(read, code):
    text = f"# Measuring width\n\n## Design Proposal\n\nWe add `paddle.nn.Spread`:\n\n```python\n{code}\n```"
    assert proposed(read(text, "width.md")) == {"paddle.nn.Spread": ["x", "axis"]}
    assert proposed(read(text.replace("We add", "It is like"), "width.md")) == {"Spread": ["x", "axis"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Design\n\n```python\ndef spread(x):\n    'The range.'\n```", ["spread"]),
        ("## Design\n\n`spread` is:\n\n```python\ndef spread(x):\n    return x\n```", ["spread"]),
        ("## Design\n\nWe add one function:\n\n```python\ndef spread(x):\n    return x\n```", ["spread"]),
        ("## Design\n\n```python\ndef spread(x):\n    return x\n```", ["spread"]),
        ("## Design\n\n```python\ndef spread(x): ...\ndef step(x):\n    return x\n```", ["spread"]),
        ("## Proposed API\n\n```python\ndef spread(x): ...\n```", ["spread"]),
        ("## Design\n\nA user writes:\n\n```python\ndef step(x):\n    return x\n```", []),
        ("## Design\n\n```python\ndef step(x):\n    pass\nloop(step)\n```", []),
        ("## Design\n\n```python\ndef forward(self, x): ...\n```", []),
        ("| 任务名称 | 复现模型 |\n|-|-|\n| 提交作者 | a |\n\n## 设计方案\n\n```python\ndef block(x): ...\n```", []),
        ("## Proposed interface\n\nWhen a user calls\n`paddle.add(q, ma)`, it dispatches.", []),
    ],
)
def test_under_a_prose_title_examples_and_helpers_are_not_proposed(read, text, expected):
    assert list(proposed(read(f"# Measuring width\n\n{text}", "width.md"))) == expected
