import json

import pytest

DESIGN = "# 五、设计思路与实现方案\n\n## 命名与参数设计\n\n"


def rfc(api, design, before=""):
    return f"# {api} 设计文档\n\n{before}{DESIGN}{design}\n"


@pytest.fixture
def params(lint_text):
    def params(text):
        return [(each.rule, each.found, each.suggestion) for each in lint_text(text) if each.rule.startswith("param-")]

    return params


@pytest.mark.parametrize("name", ["CosineAnnealingWarmRestarts", "NeverShipped"])
def test_a_misspelling_is_shown_with_counted_precedent(lint_text, catalogue, name):
    api = f"paddle.optimizer.lr.{name}"
    code = f"```python\nclass {name}(LRScheduler):\n    def __init__(self, learning_rate, T_0): ...\n```"
    (finding,) = (
        each
        for each in lint_text(rfc(api, f"- `leaning_rates` - 学习率\n- `T_0` - 周期\n\n{code}"))
        if each.severity == "error"
    )
    others = [
        each
        for key, each in catalogue.index.apis.items()
        if key.rpartition(".")[0] == "paddle.optimizer.lr" and each.public and key != api
    ]
    users = sum("learning_rate" in each.param_names for each in others)
    assert (finding.source[finding.span], finding.suggestion) == ("leaning_rates", "learning_rate")
    assert finding.evidence.en == f"learning_rate: used by {users} of {len(others)} classes in paddle.optimizer.lr"


def test_a_released_api_is_not_its_own_precedent(params):
    assert ("param-convention", "dim", "axis") in params(
        rfc("paddle.cumprod", "`paddle.cumprod(x, dim=None, name=None)`")
    )


@pytest.mark.parametrize(
    "signature",
    [
        "paddle.optimizer.lr.Wave(learning_rate, T_0, last_epoch=-1)",
        "paddle.nn.functional.tilt_loss(input, label, name=None)",
        "paddle.distribution.Wide(loc, scale, dim)",
        "paddle.seek(x, sorter=None, betas=None, beta1=0, beta2=0, name=None)",
        "paddle.blend(input, x, y, name=None)",
        "paddle.gather_all(x, *args, **kwargs)",
        "paddle.cinfo(dtype)",
    ],
)
def test_precedent_is_local_and_rare_words_are_no_slips(params, signature):
    assert params(rfc(signature.partition("(")[0], f"`{signature}`")) == []


@pytest.mark.parametrize(
    ("signature", "expected"),
    [
        ("paddle.mix(input, other, name=None)", {"input": "x", "other": "y"}),
        ("paddle.mix(x1, x2, dim1=0, name=None)", {"x1": "x", "x2": "y", "dim1": "axis1"}),
        ("paddle.nn.functional.tilt_loss(input, target, eps=0, name=None)", {"target": "label", "eps": "epsilon"}),
        ("paddle.optimizer.lr.Wave(max_lr)", {"max_lr": "max_learning_rate"}),
    ],
)
def test_names_against_precedent(params, signature, expected):
    found = params(rfc(signature.partition("(")[0], f"`{signature}`"))
    assert found == [("param-convention", *pair) for pair in expected.items()]


def test_other_frameworks_and_notes_on_renaming_are_left_alone(params):
    survey = "# 三、业内方案调研\n\n`torch.spread(input, dim, kepdim)`\n\n- input：输入\n- dim：维度\n\n"
    design = "`paddle.spread(x, axis, name=None)`\n\n形参名 `input`->`x`，`dim`->`axis`。"
    design += "\n\n# 六、测试和验收的考量\n\n与 PyTorch 的 `dim` 一致。"
    assert params(rfc("paddle.spread", design, survey)) == []


def test_an_alias_is_a_keyword_that_an_api_takes(params):
    code = "```python\nimport paddle.nn.functional as F\npaddle.concat(xs, dim=0)\n"
    code += "F.mse_loss(a, lable=b)\npaddle.spread(a, axes=1)\n```"
    assert params(rfc("paddle.spread", f"`paddle.spread(x, axis, name=None)`\n\n{code}")) == [
        ("param-unknown-keyword", "lable", "label"),
        ("param-unknown-keyword", "axes", "axis"),
    ]


def test_the_reference_implementation_is_held_to_the_signature(params, tmp_path):
    (tmp_path / "spread.py").write_text("def spread(x, axis=0, keepdim=False, name=None): ...\n")
    table = "| API名称 | paddle.spread |\n|-|-|\n| 参考实现 | spread.py |\n\n"
    assert params(rfc("paddle.spread", "`paddle.spread(x, axis=-1, name=None)`", table)) == [
        ("param-mismatch", None, "keepdim"),
        ("param-default", "-1", "0"),
    ]


def test_an_operator_in_another_order(params):
    operator = "```yaml\n- op : blend\n  args : (Tensor x, float beta=1.0, float alpha=1.0)\n```"
    design = f"`paddle.blend(x, alpha=1.0, beta=1.0, name=None)`\n\n{operator}"
    assert params(rfc("paddle.blend", design)) == [("param-order", "beta, alpha", "alpha, beta")]


def test_a_rename_reaches_all_that_means_the_parameter_and_nothing_else(run_cli, tmp_path):
    text = rfc(
        "paddle.spread",
        "`paddle.spread(x, {0}=None, name=None)`\n\n- x：输入\n- {0}：维度\n- name：名称\n\n"
        "```python\ndef spread(x, {0}=None, name=None):\n    return paddle.cumprod(x, dim={0})\n```\n\n"
        "```python\n>>> paddle.spread(paddle.ones([2]), {0}=0)\n```\n\n# 六、测试和验收的考量\n\n- `{0}` 为负数",
        "# 三、业内方案调研\n\n`torch.spread(input, dim)` 沿 `dim` 计算。\n\n",
    )
    path = tmp_path / "rfc.md"
    path.write_text(text.format("dim"), "utf-8")
    run_cli("lint", "--select", "param", "--fix")
    assert path.read_text("utf-8") == text.format("dim")
    assert run_cli("lint", "--select", "param", "--fix", "--unsafe-fixes")[0] == 0
    assert path.read_text("utf-8") == text.format("axis")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip(),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("- ", "-\t"),
        lambda text: text.replace(",", "，").replace(":", "：").replace("(", "（").replace(")", "）"),
    ],
    ids=["windows", "non-breaking spaces", "tabs", "full-width"],
)
def test_files_as_people_save_them(lint_text, save):
    text = rfc(
        "paddle.spread", "`paddle.spread(x, axis=0, keepdim=False)`\n\n- x: a\n- axis (int): 默认 1\n- kepdim: b"
    )

    def places(text):
        return [(each.rule, each.source.position(each.span.start), each.found) for each in lint_text(text)]

    assert {"param-misspelt", "param-list-default", "param-missing-name"} <= {rule for rule, _, _ in places(text)}
    assert places(save(text)) == places(text)


def test_the_same_rules_on_an_english_rfc_for_numpy(run_cli, tmp_path):
    (tmp_path / "rfckit.toml").write_text('package = "numpy"\n')
    (tmp_path / "nep.md").write_text(
        "# numpy.nanspread\n\n## Related work\n\n`torch.nansum(input, dim, keepdim)`\n\n"
        "## Proposed API\n\n`np.nanspread(a, dim=None, keepdms=False)`\n\n"
        "## Implementation\n\n```python\nimport numpy as np\n\nnp.nanmax(np.zeors(3), axsi=0)\n```\n"
    )
    findings = json.loads(run_cli("lint", "--format", "json")[1])["findings"]
    assert [(each["found"], each["suggestion"]) for each in findings] == [
        ("dim", "axis"),
        ("keepdms", "keepdims"),
        ("np.zeors", "np.zeros"),
        ("axsi", "axis"),
    ]


def test_a_project_brings_its_own_naming_guide(run_cli, tmp_path):
    (tmp_path / "rfc.md").write_text("# numpy.spread\n\n`numpy.spread(a, along=None)`\n")
    (tmp_path / "rfckit.toml").write_text('package = "numpy"\n')
    assert run_cli("lint")[0] == 0
    guide = '{ avoid = "along", prefer = "axis" }, { avoid = "a", prefer = "tensor" }'
    (tmp_path / "rfckit.toml").write_text(f'package = "numpy"\n[profile]\nconventions = [{guide}]\n')
    findings = json.loads(run_cli("lint", "--format", "json")[1])["findings"]
    assert [each["suggestion"] for each in findings] == ["axis"]  # NumPy does not bear the second entry out


def test_name_is_asked_for_though_the_operand_has_another_framework_s_name(lint_text):
    findings = lint_text("# paddle.spread\n\n`paddle.spread(input, axis=None)`\n")
    assert {"param-convention", "param-missing-name"} <= {finding.rule for finding in findings}
