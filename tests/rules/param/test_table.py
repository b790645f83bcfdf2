"""The same fault is found in every layout, once, and what is no fault raises no alarm."""

import pytest

HEAD = "# paddle.spread 设计文档\n\n# 五、设计思路与实现方案\n\n## 命名与参数设计\n\n"
SIGNATURE = "`paddle.spread(x, axis=0, trim=1, name=None)`\n\n"
TESTS = "\n\n# 六、测试和验收的考量\n\n"


def items(row, head=""):
    return lambda names: head + "\n".join(row.format(name, number) for number, name in enumerate(names, 1))


def call(text):
    return lambda names: text.format(", ".join(f"{name}=v" for name in names[1:]))


def signature(text):
    defaults = ["", "=0", "=1", "=None"]
    return lambda names: text.format(", ".join(map(str.__add__, names, defaults)))


LAYOUTS = {
    "bare items": items("- {} 略"),
    "type first": items("- int {}：略"),
    "fields": items(":param {}: 略"),
    "headings": items("### {}\n\nSome words.\n"),
    "numpydoc": items("{} : int\n    Some words."),
    "table": items("| {} | 略 |", "| 字段 | 含义 |\n|-|-|\n"),
    "numbered table": items("| {1} | `{0}` | 略 |", "| 序号 | 字段 | 含义 |\n|-|-|-|\n"),
    "second signature": signature("完整的接口为 `paddle.spread({})`。"),
    "open def": signature("```python\ndef spread({}, **kwargs): ...\n```"),
    "example": call("```python\nout = paddle.spread(x, {})\n```"),
    "method call": call("```python\nout = x.spread({})\n```"),
    "inline call": call("例如 `out = paddle.spread(x, {})`。"),
    "prose": items("参数 `{}` 没有限制，结果对应 numpy 的结果。\n"),
}


@pytest.fixture
def findings(lint_text):
    return lambda design, head=HEAD: [each for each in lint_text(head + design) if each.rule.startswith("param-")]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("wrong", ["ratio", "tirm"])
def test_a_wrong_name_in_every_layout(findings, layout, wrong):
    assert findings(SIGNATURE + layout(["x", "axis", "trim", "name"])) == []
    (finding,) = findings(SIGNATURE + layout(["x", "axis", wrong, "name"]))
    assert finding.found == finding.source[finding.span] == wrong


def test_a_list_with_most_names_wrong(findings):
    found = findings(SIGNATURE + "- input：略\n- along：略\n- ratio：略\n- name：略")
    assert [(each.found, each.suggestion) for each in found] == [("input", "x"), ("along", "axis"), ("ratio", "trim")]


def test_one_fault_is_one_finding_with_its_other_places(findings):
    stale = (
        "- x：略\n- axis：略\n- ratio：略\n- name：略\n\n```python\npaddle.spread(x, ratio=2)\nx.spread(ratio=3)\n```"
    )
    (finding,) = findings(f"{SIGNATURE}`trim` 是比例。\n\n{stale}{TESTS}`ratio` 为负数。")
    assert [finding.source[each.span] for each in finding.related] == ["ratio", "ratio", "ratio", "trim"]
    assert len(finding.fix.edits) == 4


def test_two_statements_outvote_the_signature(findings):
    others = (
        "- x：略\n- axis：略\n- ratio：略\n- name：略\n\n```python\ndef spread(x, axis=0, ratio=1, name=None): ...\n```"
    )
    assert [(each.rule, each.found) for each in findings(SIGNATURE + others)] == [("param-mismatch", "trim")]


def test_a_rename_that_leaves_the_old_name_in_the_text(findings):
    text = f"{SIGNATURE}沿 `axis` 计算 `x` 的极差，去掉两端 `alpha` 个值。{TESTS}`alpha` 为负数时报错。"
    assert [(each.rule, each.found, each.suggestion) for each in findings(text.replace("去掉", "忽略"))] == [
        ("param-leftover", "alpha", "trim")
    ]


@pytest.mark.parametrize(
    "design",
    [
        pytest.param("`trim` 保留别名 `trim_`。\n\n```python\npaddle.spread(x, trim_=1)\n```", id="an alias"),
        pytest.param("- x：略\n- axis：略\n- dim：`axis` 的别名\n- trim：略\n- name：略", id="a listed alias"),
        pytest.param(
            "```python\n@alias('axis', 'dim')\ndef spread(x, axis=0, trim=1, name=None): ...\n\nx.spread(dim=0)\n```",
            id="a decorator's alias",
        ),
        pytest.param(
            "`paddle.spread_all(x, acgan_scale, name=None)` 与 `paddle.spread_any(x, acgan_scale_g, name=None)`",
            id="siblings",
        ),
        pytest.param("另一种重载为 `paddle.spread(x, other, name=None)`。", id="an overload"),
        pytest.param("本 API 没有 `out` 参数。`keepdims` 参数不需要。", id="a parameter that is declined"),
        pytest.param("```python\nimport torch\nimport paddle\nt.spread(dim=0)\n```", id="another framework's method"),
        pytest.param("## 其他\n\n```python\ntorch.spread(input, dim=0)\n```", id="quoted code under any heading"),
    ],
)
def test_no_alarm(findings, design):
    assert findings(SIGNATURE + design) == []


def test_a_layers_list_may_describe_what_it_is_called_with(findings):
    design = "`paddle.nn.Spread(axis=0, name=None)`\n\n- axis：略\n- name：略\n- input：略\n- lengths：略\n\n"
    head = HEAD.replace("paddle.spread", "paddle.nn.Spread")
    assert [each.found for each in findings(design, head)] == ["lengths"]
    assert findings(design + "```python\ndef forward(self, input, lengths): ...\n```", head) == []


def test_a_truth_value_of_another_language(findings):
    (finding,) = findings("`paddle.spread(x, keepdim=true, name=None)`")
    assert (finding.found, finding.suggestion) == ("true", "True")


def test_a_decorator_whose_aliases_are_known_takes_no_others(findings):
    code = "```python\nimport paddle\npaddle.trace(input=x, dim1=0)\n```"
    assert [(each.found, each.suggestion) for each in findings(code)] == [("dim1", "axis1")]


def test_a_keyword_that_the_rfc_proposes_is_accepted(findings):
    code = "```python\nimport paddle\npaddle.optimizer.lr.StepDecay(0.1, 2, floor=0.01)\n```"
    head = "# A lower bound for decay\n\n## Design\n\n"
    assert [each.found for each in findings(code, head)] == ["floor"]
    assert findings(f"We propose a new keyword, `floor`.\n\n{code}", head) == []


@pytest.mark.parametrize(
    "text",
    [
        "We considered an `out` parameter.",
        "Pass it to an optimizer, whose `parameters` argument is unchanged.",
        "记 `n` 为元素个数，`dim` 为维数。",
        "## 底层OP设计\n\n参数：\n\n- x：略\n- axis：略\n- reduce_all：略",
        "```python\na = np.ones(3)\na.spread(keepdims=True)\n```",
        "We chose `trim` over `trimm`.",
        "- `x`、`trim`：略\n- `axis`：略\n- `name`：略",
        "例如\n\n`paddle.spread(a, b)` 与求和不同。",
    ],
)
def test_ordinary_remarks_raise_no_alarm(findings, text):
    assert findings(SIGNATURE + text) == []


def test_a_method_has_parameters_of_its_own(findings):
    text = "`paddle.nn.Wald(loc, scale, name=None)`\n\n- loc：略\n- scale：略\n- name：略\n\n方法：\n\n"
    head = HEAD.replace("spread", "nn.Wald")
    assert findings(text + "- `log_prob(value)`：参数 `value` 为取值。", head) == []
    assert [each.found for each in findings(text + "- `log_prob(v)`：参数 `value` 为取值。", head)] == ["value"]


def test_a_list_may_give_the_long_form_of_a_default(findings):
    text = "`paddle.spread(x, band='low', name=None)`\n\n- x：略\n- band：默认值为 '{}'。\n- name：略"
    assert findings(text.format("lowpass")) == []
    assert [each.rule for each in findings(text.format("high"))] == ["param-list-default"]


def test_a_docstring_in_a_fence_describes_only_its_own_def(findings):
    def code(name):
        return f'```python\ndef {name}(x, axis=0, trim=1, name=None):\n    """\n    Args:\n{args}    """\n```\n\n'

    args = "".join(f"        {name}: 略\n" for name in ("x", "axis", "ratio", "name"))
    own = "```python\ndef spread(x, axis=0, trim=1, name=None): ...\n```\n\n"
    assert [each.found for each in findings(code("spread"))] == ["ratio"]
    assert findings(own + code("helper")) == []


def test_two_slips_that_make_a_word_are_another_name(findings):
    assert findings("`paddle.spread(x, num_markers, name=None)`") == []
    assert [each.suggestion for each in findings("`paddle.spread(x, num_wrokrs, name=None)`")] == ["num_workers"]


@pytest.mark.parametrize("row", ["- ``{}``: Words.", ":param {}: Words.", "{} : int\n    Words."])
def test_a_list_in_a_rest_rfc(lint_text, row):
    def found(*names):
        text = "paddle.spread\n=============\n\n:Status: Draft\n\nDesign\n------\n\n"
        text += f"`{SIGNATURE.strip()}`\n\n{items(row)(names)}\n"
        return [(each.found, each.suggestion) for each in lint_text(text, "rfc.rst") if each.rule.startswith("param-")]

    assert found("x", "axis", "trim", "name") == []
    assert found("x", "axis", "ratio", "name") == [("ratio", "trim")]


def test_a_second_signature_counts_anywhere_in_the_design(findings):
    design = SIGNATURE + "## API实现方案\n\n{}`paddle.spread(x, axis=0, name=None)`。"
    assert [each.suggestion for each in findings(design.format("完整的接口为 "))] == ["trim"]
    assert findings(design.format("内部调用 ")) == []
