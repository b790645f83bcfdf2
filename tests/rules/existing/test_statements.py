import pytest

RULES = {"api-unknown", "api-exists", "api-misquoted", "shipped-outdated"}
HEAD = "# paddle.foo\n\n## 飞桨现状\n\n{status}\n\n## 设计思路与实现方案\n\n`paddle.foo(x, name=None)`\n\n{design}\n"


@pytest.fixture
def found(lint_text):
    def lint(status="", design="", name="rfc.md"):
        findings = lint_text(HEAD.format(status=status, design=design), name)
        return [(finding.rule, finding.found) for finding in findings if finding.rule in RULES]

    return lint


def test_each_false_statement_is_one_finding(lint_text):
    design = (
        "用已有的 `paddle.safe_log` 和 `paddle.trace` 组合实现。\n\n"
        "```python\ndef foo(x, name=None):\n    return paddle.trace(x) * paddle.safe_log(x)\n```"
    )
    findings = lint_text(HEAD.format(status="飞桨没有 `paddle.log1p`。", design=design))
    assert [finding.found for finding in findings] == ["paddle.log1p", "paddle.safe_log"]
    assert len(findings[1].related) == 1


@pytest.mark.parametrize(
    "design",
    [
        "先调用 paddle.safe_log，再求和。",
        "1. 用`paddle.safe_log`取对数",
        "It is built on `paddle.trace` and `paddle.safe_log`.",
        "```python\ny = paddle.safe_log(x)\n```",
    ],
)
def test_an_invented_api_is_found(found, design):
    assert found(design=design) == [("api-unknown", "paddle.safe_log")]


@pytest.mark.parametrize(
    "design",
    [
        "新增 `paddle.safe_log`。之后调用 `paddle.safe_log`。",
        "If `paddle.safe_log` lands, it is better. It then calls `paddle.safe_log`.",
        "```python\ndef safe_log(x): ...\ny = paddle.safe_log(x)\n```",
        "```python\npaddle.safe_log(x, name=None)\n```",
        "```python\ny = 1  # paddle.safe_log(x)\n```",
        "调用 `paddle.fluid.layers.safe_log` 和 `paddle._C_ops.safe_log`。",
        "通过 `paddle.Tensor.foo` 或 `paddle.tensor.math.foo` 调用。",
        "使用 `paddle.zero` 初始化。",  # a near miss, which api-misspelt reports
        "### PyTorch\n\n它没有调用 `paddle.safe_log`。",
    ],
)
def test_a_planned_private_or_retired_name_is_left_alone(found, design):
    assert found(design=design) == []


@pytest.mark.parametrize(
    ("status", "names"),
    [
        ("目前 Paddle 中暂无 `paddle.log1p`、`paddle.bar` 和 `expm1` API，需要开发。", ["paddle.log1p", "expm1"]),
        ("飞桨目前并不支持paddle.log1p。", ["paddle.log1p"]),
        ("Paddle currently lacks `paddle.log1p`.", ["paddle.log1p"]),
        ("飞桨没有 `paddle.log1p` 的复数实现。", []),
        ("Paddle has no `paddle.sum` for sparse tensors.", []),
        ("`paddle.mean` 不支持 `paddle.complex`。", []),
        ("飞桨没有 sparse。", []),
        ("飞桨没有 `paddle.foo`。", []),
    ],
)
def test_what_the_package_is_said_to_lack(found, status, names):
    assert found(status=status) == [("api-exists", name) for name in names]


@pytest.mark.parametrize(
    ("status", "wrong"),
    [
        ("现有接口为 `paddle.trace(x, offset=0, dim1=0, dim2=1)`。", "dim1"),
        ("其签名为：\n\n```python\npaddle.trace(x, axis1=0, offset=0)\n```", "offset"),
        ("已有 `paddle.trace(x, offset=1, axis1=0, axis2=1, name=None)`。", "offset"),
        ("已有 `paddle.trace(x, offset=0)`。", None),
        ("已有 `paddle.get_default_dtype()`。", None),
        ("可以写作 `paddle.trace(matrix, axis2=0, axis1=1)`。", None),
        ("可以写作 `paddle.concat(xs, dim=0)`。", None),
    ],
)
def test_a_quoted_signature_is_told_from_a_call(found, status, wrong):
    assert found(status=status) == [("api-misquoted", wrong)] * bool(wrong)


def test_an_old_rfc_gets_hints_and_a_young_one_findings(found):
    text = {"status": "飞桨没有 `paddle.log1p`。", "design": "调用 `paddle.safe_log`。"}
    assert {rule for rule, _ in found(**text, name="20200101_foo.md")} == {"shipped-outdated"}
    assert {rule for rule, _ in found(**text, name="20990101_foo.md")} == {"api-exists", "api-unknown"}


@pytest.mark.parametrize(
    ("sentence", "rules"),
    [
        ("现有的 `paddle.linalg.windowed` 不支持步长。", ["api-unknown"]),
        ("如果已有 `paddle.linalg.windowed` 就不需要它。", []),
        ("与 `paddle.rolling_argmin` 不同，它取最大的那个。", []),
        ("调用 `paddle.rolling_argmin` 得到结果。", ["api-misspelt"]),
        ("`paddle.rolling_agrmax` 与其他 API 不同。", ["api-misspelt"]),
    ],
)
def test_what_a_sentence_says_of_a_name_that_does_not_exist(lint_text, sentence, rules):
    findings = lint_text(f"# paddle.rolling_argmax\n\n## 飞桨现状\n\n{sentence}\n", "20991201_rolling_argmax.md")
    assert [finding.rule for finding in findings if finding.rule.startswith("api-")] == rules
