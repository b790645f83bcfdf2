"""What an RFC shows without proposing it is not held against the proposal, and no fix rewrites it."""

import pytest

HEAD = "# paddle.spread\n\n## 命名与参数设计\n\n`paddle.spread(x, axis=None, keepdim=False, name=None)`\n\n"
OTHER = "spread(a, dim=0, keepdims=False)"
CALL = "paddle.spread(x, keepdims=True)"
SLIP = "paddle.spread(x, kepdim=True)"
TESTS = "## 测试和验收的考量\n\n"


def code(text):
    return f"```python\n{text}\n```\n\n"


@pytest.fixture
def found(lint_text):
    def lint(text):
        findings = lint_text(HEAD + text, "rfc.md")
        return [each for each in findings if each.rule.startswith(("param", "api")) and each.severity != "hint"]

    return lint


@pytest.mark.parametrize(
    "text",
    [
        f"| 库 | 写法 |\n|---|---|\n| NumPy | `{OTHER}` |\n",
        f"| 项目 | 飞桨 | JAX |\n|---|---|---|\n| 写法 | 见上 | `{OTHER}` |\n",
        f"- SciPy：`{OTHER}`\n",
        f"- SciPy\n  - `{OTHER}`\n",
        f"`{OTHER}` is what NumPy has.\n",
        code(f"# jax\n{OTHER}"),
        TESTS + code("want = values.spread(keepdims=True)"),
        TESTS + "- 期望值取 `values.spread(dim=0)`。\n",
        code("want = np_values.spread(keepdims=True)"),
    ],
)
def test_another_frameworks_version(found, text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    [
        f"~~`paddle.{OTHER}`~~\n",
        f"<del>paddle.{OTHER}</del>\n",
        f"> 李四：我更喜欢 `paddle.{OTHER}`。\n",
        f"> ```python\n> paddle.{OTHER}\n> ```\n",
        f"> `paddle.{OTHER}`\n",
        f"初稿的签名是 `paddle.{OTHER}`。\n",
        f"`paddle.{OTHER}` was turned down.\n",
        f"### 修订记录\n\n- `paddle.{OTHER}`\n",
        code(f"paddle.{OTHER}") + "这一写法已作废。\n",
        "上一版：\n\n" + code("paddle.spread(x, axis=0, out=None)") + "- x：输入\n- axis：轴\n- out：结果\n",
    ],
)
def test_a_design_that_is_not_the_one_proposed(found, text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    [
        f"{TESTS}- `{CALL}` 必须报错。\n",
        TESTS + code(f"y = {CALL}  # TypeError"),
        f"写作 `{CALL}` 同样有效。\n\n" + code(f"y = {CALL}"),
        code(f">>> {CALL}\nTraceback (most recent call last):"),
        f"`{CALL}` still works.\n",
        f"{TESTS}- 输入取 3-dim，与 `torch.sum(input, dim)` 比较。\n- 再取 4-dim。\n",
        "内部的 `argsort` 的 `stable` 参数取真。\n",
    ],
)
def test_a_name_that_is_meant_as_written(found, text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text", [f"试一下 `{CALL}`。\n", TESTS + code(f"y = {CALL}"), code("y = values.spread(keepdims=True)")]
)
def test_a_call_that_may_be_meant_so_gets_a_warning_and_no_fix(found, text):
    assert [(each.severity, each.fix) for each in found(text)] == [("warning", None)]


@pytest.mark.parametrize("text", [code(f"y = {CALL}"), f"别处的接口为 `{OTHER.replace(')', ', out=None)')}`。\n"])
def test_another_frameworks_name_in_a_call_or_a_further_signature_is_no_error(found, text):
    assert {(each.severity, each.fix) for each in found(text)} == {("warning", None)}


@pytest.mark.parametrize("call", [SLIP, "paddle.ones([2])\ny = y.spread(kepdim=True)"])
def test_a_call_in_an_example_is_an_error(found, call):
    assert [each.severity for each in found(code(f"y = {call}"))] == ["error"]


def test_a_mistake_on_purpose_excuses_no_other_place(found):
    [finding] = found(code(f"y = {SLIP}") + f"{TESTS}- 误写为 `{SLIP}` 时报错。\n")
    assert (finding.severity, len(finding.fix.edits)) == ("error", 1)


def test_a_renaming_reaches_a_call_that_fails_for_its_value_but_no_aside(lint_text):
    text = HEAD.replace("axis", "dim") + f"~~`dim` 必填~~\n\n{TESTS}- `paddle.spread(x, dim=9)` 会报错。\n"
    [finding] = (each for each in lint_text(text, "rfc.md") if each.rule == "param-convention")
    assert [edit.span.start for edit in finding.fix.edits] == [text.index("dim=None"), text.index("dim=9")]


@pytest.mark.parametrize(
    ("remark", "severity"), [("", "error"), ("（别处另做）", "warning"), ("。\n\nmidrange 还在评审", "warning")]
)
def test_an_api_that_is_on_its_way_is_no_error(found, remark, severity):
    findings = found(f"## API实现方案\n\n调用 `paddle.midrange`{remark}。\n")
    assert [(each.rule, each.severity) for each in findings] == [("api-unknown", severity)]


@pytest.mark.parametrize(("words", "severity"), [("调用", "warning"), ("调用已有的", "error")])
def test_an_api_that_a_cited_library_has_may_be_on_its_way(found, words, severity):
    text = f"## 业内方案调研\n\n有 `numpy.ptp`。\n\n## 设计思路与实现方案\n\n{words} `paddle.nanargmax`。\n"
    assert [each.severity for each in found(text) if each.rule == "api-unknown"] == [severity]


def test_a_foreign_api_may_be_cited_as_only_asked_for(found):
    assert found("## 业内方案调研\n\n`torch.spread` 停留在提案阶段。\n") == []


def test_a_counterparts_private_parameter_is_not_asked_for(lint_text):
    api = "nn.functional.softmin"
    text = f"# paddle.{api}\n\nAs `torch.{api}`.\n\n## Design\n\n`paddle.{api}(x, axis=-1, dtype=None, name=None)`\n"
    assert "api-left-out" not in [each.rule for each in lint_text(text, "rfc.md")]
