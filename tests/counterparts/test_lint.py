import json
import subprocess
import sys
from pathlib import Path

import pytest

from rfckit.documents.source import read_source


def rfc(signature, survey, design="", title=None):
    title = title or signature.partition("(")[0]
    return f"# {title}\n\n## 业内方案调研\n\n{survey}\n\n## 设计思路与实现方案\n\n`{signature}`\n\n{design}\n"


@pytest.fixture
def said(lint_text):
    def findings(text, rules=("param-convention", "param-foreign", "api-prior-art"), name="rfc.md"):
        return [(found.found, found.suggestion) for found in lint_text(text, name) if found.rule in rules]

    return findings


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("operand-names", [("numpy.isbetween", None), ("elements", "x")]),
        ("name-of-the-counterpart", [("src", "values")]),
        ("misquoted-counterpart", [("dim", "axis"), ("1", "0"), ("numpy.nanspreads", None)]),
    ],
)
def test_reported_faults(name, expected, said):
    assert said(read_source(Path(__file__).with_name(f"{name}.md")).text) == expected


@pytest.mark.parametrize(
    ("signature", "expected"),
    [
        ("paddle.nn.MinPool2D(kernel_size, dilation=1, return_indices=False)", [("return_indices", "return_mask")]),
        ("paddle.fft.dct2(x, s=None, dim=(-2, -1), norm=None)", [("dim", "axes")]),
        ("paddle.fft.dct(x, n=None, dim=-1, norm=None)", [("dim", "axis")]),
        ("paddle.optimizer.Lion(params, weight_decay=0)", [("params", "parameters")]),
        ("paddle.nn.functional.wing_loss(input, target, reduction='mean')", [("target", "label")]),
        ("paddle.distribution.Wishart(dim, concentration)", []),
        ("paddle.window(a: int, periodic=True)", []),
    ],
)
def test_names_are_learned_from_the_nearest_apis(signature, expected, said):
    assert said(rfc(signature, "PyTorch 和 NumPy 都有此功能。")) == expected


def test_a_shipped_api_is_no_evidence_for_itself(said):
    """Paddle's own `heaviside` calls this parameter `y`, and no other API shows that."""
    assert said(rfc("paddle.heaviside(x, values)", "`torch.heaviside(input, values)`")) == []


def test_the_index_gives_a_name_that_the_rfc_does_not_quote(said):
    design = "- `x` (Tensor)：输入。\n- `mask` (Tensor)：形状与 source 无关。\n- `value` (Tensor)：要写入的值。"
    assert said(rfc("paddle.masked_scatter(x, mask, value)", "PyTorch 有此功能。", design)) == [("source", "value")]


@pytest.mark.parametrize(
    "survey",
    [
        "`torch.sum(t, dim=1, keepdim=True)`",  # a call
        "`torch.sum(t, axis=1)`",  # PyTorch accepts NumPy's names
        "`torch.linalg.cond(A, p=None, *, out=None)`",  # as its manual has it
        "`torch.max(input, other, *, out=None)`",  # an overload
        "`numpy.sum(a, axis=None, dtype=None, keepdims=<no value>)`",
        "PyTorch 没有 `torch.spread`。",
        "`torch.nn.Linear.weight` 和 `torch.cuda.anything`",  # what the index does not reach
    ],
)
def test_a_right_quotation_raises_no_alarm(survey, said):
    assert said(rfc("paddle.spread(x)", survey)) == []


def test_an_older_rfc_gets_only_hints(said):
    text = rfc("paddle.spread(x)", "`np.trapz`、`np.NaN` 和 `np.nanmdian`")
    assert said(text, name="20220301_spread.md") == []
    hints = said(text, ("shipped-outdated",), "20220301_spread.md")
    assert hints == [("np.trapz", None), ("np.NaN", "np.nan"), ("np.nanmdian", "np.nanmedian")]


def test_another_project_may_propose_what_its_library_lacks(said):
    assert said("# Add torch.spread\n\nWe propose `torch.spread(input, dim=None)`.\n") == []


def test_the_hint_leaves_out_what_the_package_usually_drops(lint_text):
    text = rfc("paddle.nn.functional.celu(x, name=None)", "`torch.nn.functional.celu(input, alpha=1.0, inplace=False)`")
    (hint,) = (found.message.en for found in lint_text(text) if found.rule == "api-left-out")
    assert "`alpha`" in hint and "inplace" not in hint


def test_an_rfc_that_cites_no_library_loads_no_index(tmp_path, catalogue):
    (tmp_path / "rfc.md").write_text(rfc("paddle.spread(x, dim=None)", "无。"), "utf-8")
    code = (
        "from rfckit.cli.main import main; from rfckit.counterparts.libraries import library\n"
        "main(['lint', 'rfc.md', '--no-cache']); print('loaded', library.cache_info().currsize)"
    )
    out = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    assert "param-convention" in out and "loaded 0" in out


def test_names_tells_what_the_package_calls_a_foreign_parameter(run_cli):
    _, out, _ = run_cli("names", "return_indices", "--near", "paddle.nn.MinPool2D", "--format", "json")
    assert json.loads(out)["preferred"] == "return_mask"


def test_a_list_is_not_told_to_follow_a_name_that_should_go(lint_text):
    design = "- `kernel_size` (int)：窗口。\n- `return_mask` (bool)：是否返回索引。"
    text = rfc("paddle.nn.MinPool2D(kernel_size, return_indices=False)", "PyTorch 有此功能。", design)
    renamings = {(found.found, found.suggestion) for found in lint_text(text) if found.found and found.suggestion}
    assert renamings == {("return_indices", "return_mask")}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("u, s, v = paddle.linalg.svd(A)", [("A", "x")]),
        ("A = x.mT\nu, s, v = paddle.linalg.svd(A)", []),
        ("u, s, v = paddle.linalg.svd(x)  # as in svd(A)", []),
    ],
)
def test_the_counterpart_s_name_in_the_design_s_code(code, expected, said):
    text = rfc("paddle.linalg.pca_lowrank(x, q=None)", "`torch.pca_lowrank`", f"```python\n{code}\n```")
    assert said(text) == expected


@pytest.mark.parametrize("library", ["PyTorch", "NumPy", "SciPy", "TensorFlow"])
def test_the_guide_holds_whichever_library_is_cited(library, said):
    text = rfc("paddle.spread(input, dim=None, keepdim=False)", f"{library} 有此功能。")
    assert said(text) == [("input", "x"), ("dim", "axis")]


def test_a_function_that_follows_a_method_has_one_parameter_more(said):
    text = rfc("paddle.heaviside_(x, y)", "`torch.Tensor.heaviside_(values)`", "## 测试\n\n`values` 为空时报错。")
    assert said(text) == [("values", "y")]


@pytest.mark.parametrize(
    ("survey", "expected"),
    [
        ("PyTorch 提供 `torch.midrange`。", ["torch.midrange"]),
        ("`torch.sum(input, dim=None)` 和 `torch.midrange` 都可用。", ["torch.midrange"]),
        ("没有对应函数，有人写过 `torch.midrange`。", []),
        ("Neither `torch.midrange` nor `numpy.midrange` exists.", []),
        ("| 接口 | 支持 |\n|---|---|\n| `torch.midrange` | 否 |", []),
        ("`torch.utils.data.BatchSampler(dataset, batch_size, drop_last)`", ["dataset"]),
        ("`numpy.take(values, indices, axis=3)`", []),
    ],
)
def test_only_what_is_quoted_as_a_fact_must_exist(survey, expected, said):
    assert [found for found, _ in said(rfc("paddle.spread(x)", survey))] == expected


@pytest.mark.parametrize(("remark", "hints"), [("", 1), ("暂不支持 `period`。", 0)])
def test_the_survey_may_say_why_an_option_is_left_out(remark, hints, said):
    text = rfc("paddle.interp(x, xp, fp, left=None, right=None)", f"`numpy.interp` 最常用。{remark}")
    assert len(said(text, rules=("api-left-out",))) == hints


def test_the_counterparts_name_is_replaced_by_the_right_spelling_of_ours(said):
    design = "- `x` (Tensor)：输入。\n- `mask` (Tensor)：形状与 source 无关。\n- `value` (Tensor)：要写入的值。"
    assert said(rfc("paddle.masked_scatter(x, mask, vlaue)", "PyTorch 有此功能。", design)) == [("source", "value")]
