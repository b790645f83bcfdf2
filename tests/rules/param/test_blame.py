"""Which statement is blamed for a disagreement, and what is no disagreement at all."""

import pytest

HEAD = "# paddle.spread 设计文档\n\n# 五、设计思路与实现方案\n\n## 命名与参数设计\n\n"
SIGNATURE = "`paddle.spread(x, axis=None, keepdim=False, reduction='mean', name=None)`\n\n"
LIST = "- x：输入\n- axis：轴\n- keepdim：保留\n- reduction：`'none'` 或 `'mean'`\n- name：名称\n"
TESTS = "\n# 六、测试和验收的考量\n\n"


@pytest.fixture
def faults(lint_text):
    def faults(design, head=HEAD):
        findings = (each for each in lint_text(head + design) if each.rule.startswith(("param-", "api-")))
        return [(each.found, each.suggestion) for each in findings]

    return faults


@pytest.mark.parametrize(
    "more",
    [
        pytest.param("- none：不归约\n- mean：平均", id="values"),
        pytest.param("- values (Tensor)：返回值，极差", id="the result"),
        pytest.param("\n即 $spread(X)$。", id="a formula"),
        pytest.param(
            "\n`paddle.spread_to(x, y, name=None)`\n\n参数同上，另有：\n\n- y：形状\n- name：名称", id="additions"
        ),
        pytest.param("- PyTorch：略有不同", id="a note"),
        pytest.param("\nkernel 的参数：\n\n- dev_ctx：上下文\n- x：输入\n- axis：轴", id="a kernel's list"),
        pytest.param(
            "\n对照：\n\n| torch 参数 | 本文 |\n|-|-|\n| x | x |\n| dim | axis |\n| keepdim | 同 |", id="table"
        ),
        pytest.param("\n```yaml\n- op : spread\n  args : (Tensor x, bool keep_dim)\n```", id="an operator's name"),
        pytest.param("\n参考 PyTorch 的实现：\n\n```python\ndef spread(input, dim): ...\n```", id="quoted code"),
        pytest.param(f"{TESTS}```python\ndef spread(a, keepdims): ...\n```", id="a test's own version"),
        pytest.param(f"{TESTS}- Agrees with NumPy when\n  `keepdims` is set.", id="a wrapped sentence"),
        pytest.param(
            f"{TESTS}```python\nwith pytest.raises(TypeError):\n    paddle.spread(x, dim=0)\n```", id="meant to fail"
        ),
    ],
)
def test_what_stands_beside_the_list_is_no_fault(faults, more):
    assert faults(SIGNATURE + LIST + more) == []


def test_code_modelled_on_another_framework_is_the_authors_own(faults):
    code = "参考 PyTorch 的实现，代码如下：\n\n```python\ndef spread(x, dim, name): ...\n```"
    assert faults(f"`paddle.spread(x, axis, name)`\n\n{code}") == [("dim", "axis")]


@pytest.mark.parametrize(
    "design",
    [
        "- `paddle.spread(x, axis, name=None)`\n- `paddle.spread_all(x, axes, name=None)`",
        "- `paddle.spread(mean=0, name=None)`\n- `paddle.spread_(x, mean=0, name=None)`\n- `Tensor.spread_(mean=0)`",
        "- `paddle.spread1d(x, mode='L', name=None)`\n- `paddle.spread3d(x, mode='DHW', name=None)`\n\n"
        "参数：\n\n- x：输入\n- mode：默认为 'L'\n- name：名称",
    ],
    ids=["real names", "filling in place", "a shared list"],
)
def test_the_apis_of_one_rfc_may_differ(faults, design):
    assert faults(design, HEAD.replace("paddle.spread 设计文档", "设计文档")) == []


@pytest.mark.parametrize(("wrong", "right"), [("fwights", "fweights"), ("stat_phase", "start_phase")])
@pytest.mark.parametrize("elsewhere", ["- x：输入\n- {}：略\n- name：名称", "其中 {} 是可选的。"])
def test_between_two_unheard_of_spellings_the_one_that_lacks_a_letter_is_wrong(faults, wrong, right, elsewhere):
    assert faults(f"`paddle.spread(x, {wrong}, name=None)`\n\n{elsewhere.format(right)}") == [(wrong, right)]


@pytest.mark.parametrize(
    ("params", "slip"), [("x, aixs, name=None", ("aixs", "axis")), ("x, nme=None", ("nme", "name"))]
)
def test_a_short_name_is_a_slip_for_a_widely_used_one(faults, params, slip):
    assert faults(f"`paddle.spread({params})`") == [slip]


def test_a_slip_in_a_def_is_reported_once_and_not_in_its_body(faults):
    code = "```python\ndef spread(x, kepdim, name):\n    return x.max(keepdim=keepdim)\n```"
    assert faults(f"`paddle.spread(x, keepdim, name)`\n\n{code}") == [("kepdim", "keepdim")]


def test_a_layer_has_the_defaults_of_its_function(faults):
    function = "- `paddle.nn.functional.spread(x, p=0.5, bias=None, name=None)`\n"
    head = HEAD.replace("paddle.spread", "paddle.nn.Spread")
    assert faults(function + "- `paddle.nn.Spread(bias=False, p=0.5, name=None)`", head) == []
    assert faults(function + "- `paddle.nn.Spread(bias=False, p=0.1, name=None)`", head) == [("0.1", "0.5")]


def test_a_list_is_held_to_the_codes_defaults_where_the_signature_shows_none(faults):
    design = "`paddle.spread(x, r, name)`\n\n- x：输入\n- r：默认为 3\n- name：名称\n\n"
    assert faults(design + "```python\ndef spread(x, r=2, name=None): ...\n```") == [("3", "2")]


def test_a_rename_leaves_an_acronym_alone(run_cli, tmp_path):
    text = HEAD + "`paddle.spread(x, {0}, name=None)`\n\n`{0}` 是 LU 分解的结果。\n"
    (tmp_path / "rfc.md").write_text(text.format("LU"), "utf-8")
    run_cli("lint", "--select", "param", "--fix", "--unsafe-fixes")
    assert (tmp_path / "rfc.md").read_text("utf-8") == text.format("lu")


def test_a_signature_without_a_comma_is_reported_but_a_call_is_not(faults):
    assert faults("`paddle.spread(x axis=None, name=None)`") == [("paddle.spread", None)]
    assert faults(SIGNATURE + "如 `paddle.spread(x, [0, 1], name=None)`") == []


@pytest.mark.parametrize(
    "own", ["```python\ndef spread(x, axis=None, name=None): ...\n```", f"## API实现方案\n\n{SIGNATURE}"]
)
def test_a_quoted_signature_is_not_taken_for_the_one_that_follows(faults, own):
    assert faults(f"PyTorch 的是：\n\n```python\ntorch.spread(input, dim)\n```\n\n飞桨的是：\n\n{own}") == []


def test_a_second_api_does_not_take_the_place_of_one_that_has_only_a_def(faults):
    design = "```python\ndef spread(x, axis, name=None): ...\n```\n\n"
    design += "- `Tensor.spread(axis, name=None)`\n- `paddle.spread_like(x, name=None)`"
    assert faults(design, HEAD.replace("\n\n", "\n\n| API名称 | paddle.spread |\n|-|-|\n\n", 1)) == []
